//! An [`Executor`] whose subject is a Rust function.

use std::collections::BTreeMap;

use java::api::Name;
use model::exec::{
    Content, Ending, Executor, Frame, Goal, GoalKind, Hazard, Mode, NearMiss, Object, Outcome,
    Reached, Step, Taint, Thrown, Trial, Value, Variation,
};
use model::sequence::{Action, Arg, Literal, Statement};

/// Says how a call ends. A constructor that returns nothing gives its new object.
pub type Script = fn(&mut Call) -> Ending;

/// Fields that were never set are zero.
type Fields = BTreeMap<&'static str, i64>;

pub struct FakeExecutor {
    subject: Name,
    script: Script,
    goals: Vec<Goal>,
    /// How many it has, once they are added.
    pub mutants: usize,
    statics: Fields,
    watches: bool,
    /// How many sequences it has run.
    pub runs: usize,
}

fn goal(kind: GoalKind, class: Name) -> Goal {
    Goal {
        kind,
        class,
        method: "".into(),
        line: 0,
        words: "".into(),
        lines: Vec::new(),
    }
}

impl FakeExecutor {
    /// The subject has so many branches, of which the script reaches each by its number.
    pub fn new(subject: Name, branches: usize, script: Script) -> Self {
        Self {
            subject,
            script,
            goals: vec![goal(GoalKind::Branch, subject); branches],
            mutants: 0,
            statics: Fields::new(),
            watches: false,
            runs: 0,
        }
    }

    fn run_trial(&mut self, trial: &Trial, mode: Mode) -> Outcome {
        self.runs += 1;
        let mut outcome = Outcome::default();
        let mut heap = vec![Fields::new(); trial.sequence.len()];
        for statement in trial.sequence.iter() {
            let is_there = |var: usize| {
                outcome
                    .value(var)
                    .is_some_and(|value| *value != Value::Literal(Literal::Null))
            };
            let step = if statement.vars().all(is_there) {
                let statics_before = self.statics.clone();
                let (variation, statics, outcome, heap) =
                    (trial.variation, &mut self.statics, &mut outcome, &mut heap);
                let mut call = Call {
                    statement,
                    mode,
                    variation,
                    statics,
                    outcome,
                    heap,
                    taint: Taint::default(),
                };
                let ending = call.run(self.script);
                let mut taint = call.taint;
                if self.watches && self.statics != statics_before {
                    taint.0 |= Taint::CHANGED_STATIC_STATE;
                }
                Step {
                    ending,
                    taint,
                    trace: 0,
                    fuel: 0,
                }
            } else {
                Ending::Skipped.into()
            };
            outcome
                .reached
                .retain(|reached| reached.goal < self.goals.len());
            let goes_on = match step.ending {
                Ending::Returned(_) => true,
                Ending::Stopped(..) => false,
                Ending::Threw(_) | Ending::Skipped => statement.may_throw,
            };
            outcome.steps.push(step);
            if !goes_on {
                break;
            }
        }
        outcome
    }
}

impl Executor for FakeExecutor {
    fn goals(&self) -> &[Goal] {
        &self.goals
    }

    fn run(&mut self, trials: &[Trial], mode: Mode) -> Vec<Outcome> {
        trials
            .iter()
            .map(|trial| self.run_trial(trial, mode))
            .collect()
    }

    fn renew(&mut self, watch: bool) {
        self.statics.clear();
        self.watches = watch;
    }

    fn add_mutants(&mut self) {
        self.goals
            .extend(vec![goal(GoalKind::Mutant, self.subject); self.mutants]);
    }
}

/// One call, as the script sees it. Inputs are counted with the receiver as the first.
pub struct Call<'c> {
    statement: &'c Statement,
    pub mode: Mode,
    pub variation: Variation,
    pub statics: &'c mut Fields,
    pub taint: Taint,
    outcome: &'c mut Outcome,
    /// By the variable that made the object.
    heap: &'c mut Vec<Fields>,
}

impl Call<'_> {
    fn run(&mut self, script: Script) -> Ending {
        let op = &self.statement.op;
        match &op.action {
            Action::Call { .. } if op.is_constructor() => match script(self) {
                Ending::Returned(_) => self.makes(&op.member().expect("it is a call").owner),
                failure => failure,
            },
            Action::Call { .. } | Action::SerialCopy => script(self),
            Action::Array => self.makes_array(self.statement.args.len()),
            Action::Stub(_) => self.makes("p.Test$$Stub"),
            Action::Mock => self.makes("java.lang.reflect.Proxy"),
            _ => Ending::Skipped,
        }
    }

    pub fn name(&self) -> &'static str {
        if matches!(self.statement.op.action, Action::SerialCopy) {
            "serialCopy"
        } else {
            self.statement.op.name()
        }
    }

    fn literal(&self, input: usize) -> Option<&Literal> {
        match self.statement.args.get(input)? {
            Arg::Literal(literal) => Some(literal),
            Arg::Var(var) => match self.outcome.value(*var)? {
                Value::Literal(literal) => Some(literal),
                Value::Object(_) => None,
            },
        }
    }

    pub fn int(&self, input: usize) -> i64 {
        self.literal(input)
            .and_then(Literal::as_integer)
            .unwrap_or(0)
    }

    pub fn text(&self, input: usize) -> String {
        String::from_utf16_lossy(
            self.literal(input)
                .and_then(Literal::as_text)
                .unwrap_or_default(),
        )
    }

    pub fn is_null(&self, input: usize) -> bool {
        self.literal(input) == Some(&Literal::Null)
    }

    pub fn length(&self, input: usize) -> usize {
        self.statement.args[input]
            .var()
            .and_then(|var| self.outcome.object(var)?.length)
            .unwrap_or(0)
    }

    /// Whether the two inputs are one object.
    pub fn is_same(&self, first: usize, second: usize) -> bool {
        self.statement.args[first] == self.statement.args[second]
    }

    /// A field of the receiver.
    pub fn get(&self, field: &str) -> i64 {
        self.field_of(0, field).unwrap_or(0)
    }

    /// `None` if the input is no object.
    pub fn field_of(&self, input: usize, field: &str) -> Option<i64> {
        let var = self
            .statement
            .args
            .get(input)?
            .var()
            .filter(|var| self.outcome.object(*var).is_some())?;
        Some(self.heap[var].get(field).copied().unwrap_or(0))
    }

    /// Sets a field of the receiver, or else of the object that the call makes.
    pub fn set(&mut self, field: &'static str, value: i64) -> Ending {
        let object = self
            .statement
            .receiver()
            .unwrap_or(self.outcome.steps.len());
        self.heap[object].insert(field, value);
        nothing()
    }

    pub fn add(&mut self, field: &'static str, amount: i64) -> Ending {
        self.set(field, self.get(field).saturating_add(amount))
    }

    /// A branch that is taken if the two are equal, and has the next number if not.
    pub fn compares(&mut self, branch: usize, left: i64, right: i64) -> bool {
        let statement = self.outcome.steps.len();
        let goal = branch + usize::from(left != right);
        if self
            .outcome
            .reached
            .iter()
            .all(|reached| reached.goal != goal)
        {
            self.outcome.reached.push(Reached { goal, statement });
        }
        if self.mode.steers && left != right {
            let (at, distance) = (
                Reached {
                    goal: branch,
                    statement,
                },
                left.abs_diff(right) as f64,
            );
            let operands = Some((Literal::Long(left), Literal::Long(right)));
            self.outcome.near_misses.push(NearMiss {
                at,
                distance,
                operands,
            });
        }
        left == right
    }

    /// The real value, unless the run is under this mutant. Mutants are numbered after the branches.
    pub fn mutable(&mut self, goal: usize, real: i64, mutated: i64) -> i64 {
        if real != mutated {
            let statement = self.outcome.steps.len();
            self.outcome.reached.push(Reached { goal, statement });
        }
        if self.mode.mutant == Some(goal) {
            mutated
        } else {
            real
        }
    }

    pub fn makes(&self, class: &str) -> Ending {
        Ending::Returned(Value::Object(Object {
            class: class.into(),
            twin: None,
            length: None,
            content: Content::Opaque,
        }))
    }

    /// A new object of the receiver's class, with this one field.
    pub fn makes_copy(&mut self, field: &'static str, value: i64) -> Ending {
        self.heap[self.outcome.steps.len()].insert(field, value);
        let original = self.statement.args[0]
            .var()
            .and_then(|var| self.outcome.object(var));
        self.makes(&original.expect("the first input is an object").class)
    }

    pub fn makes_array(&self, length: usize) -> Ending {
        let class = "[Ljava.lang.Object;".into();
        Ending::Returned(Value::Object(Object {
            class,
            twin: None,
            length: Some(length),
            content: Content::Opaque,
        }))
    }

    fn thrown(&self, class: &str) -> Thrown {
        let member = self.statement.op.member().expect("only calls throw");
        let frame = Frame {
            class: member.owner,
            method: member.name,
            line: 1,
            is_jdk: false,
        };
        let class = if class.contains('.') {
            class.to_owned()
        } else {
            format!("java.lang.{class}")
        };
        Thrown {
            class: class.as_str().into(),
            deliberate: false,
            message: None,
            frames: vec![frame],
        }
    }

    /// An accident in the method's own code.
    pub fn fails(&self, class: &str) -> Ending {
        Ending::Threw(Box::new(self.thrown(class)))
    }

    pub fn fails_with(&self, class: &str, message: &str) -> Ending {
        Ending::Threw(Box::new(Thrown {
            message: Some(message.into()),
            ..self.thrown(class)
        }))
    }

    /// A `throw` statement.
    pub fn refuses(&self, class: &str) -> Ending {
        Ending::Threw(Box::new(Thrown {
            deliberate: true,
            ..self.thrown(class)
        }))
    }

    pub fn refuses_with(&self, class: &str, message: &str) -> Ending {
        Ending::Threw(Box::new(Thrown {
            deliberate: true,
            message: Some(message.into()),
            ..self.thrown(class)
        }))
    }

    /// An exception from a method of the JDK, such as `java.lang.String.charAt`.
    pub fn fails_in(&self, method: &str, class: &str, message: &str) -> Ending {
        let (owner, name) = method.rsplit_once('.').expect("a method has a class");
        let mut thrown = Thrown {
            message: Some(message.into()),
            ..self.thrown(class)
        };
        thrown.frames.insert(
            0,
            Frame {
                class: owner.into(),
                method: name.into(),
                line: 1,
                is_jdk: true,
            },
        );
        Ending::Threw(Box::new(thrown))
    }

    /// Returns if the run has this much fuel.
    pub fn burns(&self, fuel: u64) -> Ending {
        if fuel <= self.mode.fuel {
            nothing()
        } else {
            Ending::Stopped(Hazard::Fuel, String::new())
        }
    }
}

pub fn nothing() -> Ending {
    Ending::Returned(Value::Literal(Literal::Null))
}

pub fn int(value: i64) -> Ending {
    Ending::Returned(Value::Literal(Literal::Int(value as i32)))
}

pub fn truth(value: bool) -> Ending {
    Ending::Returned(Value::Literal(Literal::Boolean(value)))
}

pub fn text(value: &str) -> Ending {
    Ending::Returned(Value::Literal(Literal::text(value)))
}
