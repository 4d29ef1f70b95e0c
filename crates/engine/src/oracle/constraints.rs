//! Finds the injection annotations and validation constraints that a failing sequence has not met.

use std::rc::Rc;

use java::api::{Member, MemberKind, Visibility, source_file};
use model::exec::{Executor, Mode, Outcome, Value};
use model::sequence::{Arg, Catalog, Constrained, Constraint, MOST_STATEMENTS, Sequence};
use rules::spec::{Access, Claim, Condition, Origin, Rule};

use super::protocol::{Broken, Lapse};
use super::rulebook::Rulebook;

/// An input of the statement `at` that annotations constrain.
struct Input {
    at: usize,
    position: usize,
    constrained: Rc<Constrained>,
}

/// The values to check, and the statements that give them.
struct Probes<'p> {
    catalog: &'p Catalog<'p>,
    sequence: Sequence,
    probes: Vec<Probe>,
}

/// One value that has to meet its constraints, and what is to be mended if it does not.
struct Probe {
    constrained: Rc<Constrained>,
    value: Arg,
    /// The statement that gives its size or its magnitude.
    measure: Option<usize>,
    at: usize,
    lapse: Lapse,
}

/// Arguments count as they were passed, and fields as they stand before the last call.
pub fn unmet(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    sequence: &Sequence,
    outcome: &Outcome,
) -> Vec<Broken> {
    let (catalog, last) = (rules.catalog, sequence.last_index());
    let inputs = constrained_inputs(catalog, sequence);
    let mut probes = Probes {
        catalog,
        sequence: sequence.filtered(|index| index < last).0,
        probes: Vec::new(),
    };
    for Input {
        at,
        position,
        constrained,
    } in &inputs
    {
        if *at == last || constrained.member.kind != MemberKind::Field {
            let value = sequence[*at].args[*position].clone();
            probes.add(constrained, value, *at, Lapse::Argument(*position));
        }
    }
    let mut uninitialised = Vec::new();
    for (object, ty) in sequence.objects() {
        let (Some(class), Some(_)) = (ty.class_name(), outcome.object(object)) else {
            continue;
        };
        // What the subject itself has made is not the test's to answer for.
        if object == last || sequence[object].op.has_receiver() {
            continue;
        }
        let is_on_object = |at: usize| {
            at == object
                || sequence[at]
                    .receiver()
                    .is_some_and(|var| outcome.identity(var) == object)
        };
        for field in catalog.constrained_fields(class).iter() {
            let sets_it =
                |input: &&Input| input.constrained.name == field.name && is_on_object(input.at);
            let (at, lapse) = match inputs.iter().rfind(sets_it) {
                Some(input) => (input.at, Lapse::Argument(input.position)),
                None => (last, Lapse::Unset(object, field.name)),
            };
            let read = catalog.field_read(ty, field.member);
            let value = Arg::Var(probes.sequence.attempt(&read, [Arg::Var(object)]));
            probes.add(field, value, at, lapse);
        }
        if let Some(method) = catalog.initialiser(class)
            && !(object..=last).any(|at| is_on_object(at) && sequence[at].op.name() == method.name)
        {
            uninitialised.push(Broken {
                rule: rule(method, format!("@PostConstruct void {method}")),
                at: last,
                lapse: Lapse::MissingPreparation(object),
            });
        }
    }
    let mut broken = probes.run(executor);
    broken.extend(uninitialised);
    broken.retain(|broken| rules.is_in_force(&broken.rule));
    broken
}

fn constrained_inputs(catalog: &Catalog, sequence: &Sequence) -> Vec<Input> {
    let mut inputs = Vec::new();
    for (at, statement) in sequence.iter().enumerate() {
        for position in 0..statement.args.len() {
            if let Some(constrained) = catalog.constrained_input(&statement.op, position) {
                inputs.push(Input {
                    at,
                    position,
                    constrained,
                });
            }
        }
    }
    inputs
}

impl Probes<'_> {
    fn add(&mut self, constrained: &Rc<Constrained>, value: Arg, at: usize, lapse: Lapse) {
        let measure = self.measure(&value);
        self.probes.push(Probe {
            constrained: constrained.clone(),
            value,
            measure,
            at,
            lapse,
        });
    }

    fn measure(&mut self, value: &Arg) -> Option<usize> {
        let ty = self.sequence[value.var()?].op.output;
        if ty.is_plain() {
            return None;
        }
        let op = ["size", "doubleValue"]
            .iter()
            .find_map(|name| self.catalog.method(ty, name, &[], &self.sequence))?;
        Some(self.sequence.attempt(&op, [value.clone()]))
    }

    /// The constraints that the values do not meet.
    fn run(self, executor: &mut dyn Executor) -> Vec<Broken> {
        if self.probes.is_empty() || self.sequence.len() > MOST_STATEMENTS {
            return Vec::new();
        }
        let run = if self.sequence.is_empty() {
            Outcome::default()
        } else {
            executor.run_one(&self.sequence, Mode::DETAILED)
        };
        let probes = self.probes.into_iter();
        probes.filter_map(|probe| probe.judged(&run)).collect()
    }
}

impl Probe {
    fn judged(self, run: &Outcome) -> Option<Broken> {
        let value = match &self.value {
            Arg::Literal(literal) => Value::Literal(literal.clone()),
            Arg::Var(var) => run.value(*var)?.clone(),
        };
        let measure = match (self.measure.and_then(|at| run.value(at)), &value) {
            (Some(Value::Literal(number)), _) => number.as_number(),
            (_, Value::Object(object)) => object.length.map(|length| length as f64),
            _ => None,
        };
        let is_met = |constraint: &Constraint| match &value {
            Value::Literal(literal) => constraint.allows(literal),
            Value::Object(_) => measure.is_none_or(|measure| constraint.allows_measure(measure)),
        };
        let Constrained {
            member,
            name,
            ty,
            constraints,
        } = &*self.constrained;
        let unmet = constraints.iter().find(|constraint| !is_met(constraint))?;
        let sentence = format!("{} {} {name}", unmet.written, ty.simple_name())
            .trim_end()
            .to_owned();
        Some(Broken {
            rule: rule(member, sentence),
            at: self.at,
            lapse: self.lapse,
        })
    }
}

fn rule(member: &Member, sentence: String) -> Rc<Rule> {
    Rc::new(Rule {
        class: member.owner.to_string(),
        member: member.name.to_string(),
        params: member
            .parameters
            .iter()
            .map(|ty| ty.simple_name())
            .collect(),
        access: if member.visibility == Visibility::Public {
            Access::Public
        } else {
            Access::Package
        },
        claim: Claim::Requires(Condition::Unknown),
        sentence,
        origin: Origin::Annotation,
        file: source_file(&member.owner),
        line: 0,
        inherited_from: None,
        advice: false,
    })
}
