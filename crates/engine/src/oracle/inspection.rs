//! Surrounds a sequence's last call with observers, and states what their values have to be.
//!
//! The harness knows no contract: a check is these statements and a predicate on their results.
//! So the error test is the same statements.

use std::rc::Rc;

use java::api::{Name, STRING, Type};
use model::exec::Outcome;
use model::sequence::{Arg, Catalog, Expr, Literal, MOST_STATEMENTS, Sequence};
use rules::spec::{Claim, Comparison, Condition, Origin, Relation, Rule, Term};

use super::contracts;
use super::protocol::{Broken, Lapse, order_of};
use super::rulebook::{Bound, Rulebook};

pub enum Demand {
    Holds(Expr),
    /// The last call throws this exception, or a subclass.
    Throws(Name),
    /// The last call does not throw this exception, or a subclass.
    NeverThrows(&'static str),
    /// This observer does not throw.
    Returns(usize),
}

/// If `given` is true, the demand has to be met.
pub struct Check {
    pub given: Expr,
    /// Has to be true as well, but the error test does not show it.
    pub premise: Expr,
    pub demand: Demand,
    /// What tells this check from others about the same code. It goes into the finding's id.
    pub kind: String,
    /// What is wrong if it fails.
    pub complaint: String,
    pub rule: Option<Rc<Rule>>,
    /// The object and the method at fault, where that is not the last call.
    pub blames: Option<(Name, &'static str)>,
    pub confidence: u8,
}

/// A `@throws` tag of the last call.
pub struct Documented {
    pub bound: Bound,
    pub exception: String,
    pub condition: Expr,
}

pub struct Inspection {
    pub sequence: Sequence,
    /// Where each statement of the plain sequence went.
    pub places: Vec<usize>,
    pub checks: Vec<Check>,
    pub documented: Vec<Documented>,
    preconditions: Vec<(Expr, Rc<Rule>, usize)>,
}

impl Inspection {
    pub fn new(rules: &Rulebook, plain: &Sequence, outcome: &Outcome) -> Self {
        let mut inspection = Self {
            sequence: Sequence::default(),
            places: Vec::new(),
            checks: Vec::new(),
            documented: Vec::new(),
            preconditions: Vec::new(),
        };
        for index in 0..plain.len() {
            let statement = plain[index].renumbered(|var| inspection.places[var]);
            let bound = rules.of_statement(plain, outcome, index);
            let mut call = CallTerms {
                catalog: rules.catalog,
                receiver: statement
                    .args
                    .first()
                    .filter(|_| statement.op.has_receiver())
                    .cloned(),
                arguments: statement.arguments().to_vec(),
                result: None,
            };
            for Bound { rule, .. } in bound.iter() {
                let state = order_of(rule).and_then(|order| order.state.as_ref());
                if let Some(condition) = if let Claim::Requires(condition) = &rule.claim {
                    Some(condition)
                } else {
                    state
                } {
                    let holds = call.condition(condition, &mut inspection.sequence);
                    inspection.preconditions.push((holds, rule.clone(), index));
                }
            }
            if index < plain.last_index() {
                inspection.places.push(inspection.sequence.len());
                inspection.sequence.push(statement);
                continue;
            }
            let guards = inspection.guards(&call, &bound);
            let mut contracts =
                contracts::Contracts::before(rules, plain, outcome, &mut inspection);
            let last = inspection
                .sequence
                .attempt(&statement.op, statement.args.clone());
            inspection.places.push(last);
            if outcome.value(index).is_some() {
                call.result = Some(Arg::Var(last)).filter(|_| !statement.op.output.is_void());
                call.receiver = call.receiver.or(call
                    .result
                    .clone()
                    .filter(|_| statement.op.is_constructor()));
                inspection.promises(&call, &bound, guards);
            }
            contracts.after(&mut inspection);
        }
        inspection
    }

    pub fn call(&self) -> usize {
        self.places[self.places.len() - 1]
    }

    /// Whether running it can tell anything that the plain sequence does not.
    pub fn is_worth_running(&self) -> bool {
        !self.checks.is_empty() && self.sequence.len() <= MOST_STATEMENTS
    }

    /// Evaluates what has to be known before the call: `@throws` conditions, and the guards of
    /// promises.
    fn guards(&mut self, call: &CallTerms, rules: &[Bound]) -> Vec<Expr> {
        let guard_of = |bound: &Bound| match &bound.rule.claim {
            Claim::Promises { guard, .. } if bound.is_promise => {
                call.condition(guard, &mut self.sequence)
            }
            Claim::Throws {
                exception,
                condition,
            } => {
                let condition = call.condition(condition, &mut self.sequence);
                if bound.is_promise && condition != Expr::Unknown {
                    let complaint = format!(
                        "does not throw the documented {}",
                        java::api::simple_name(exception)
                    );
                    self.checks.push(promise(
                        bound,
                        condition.clone(),
                        Demand::Throws(exception.as_str().into()),
                        complaint,
                    ));
                }
                self.documented.push(Documented {
                    bound: bound.clone(),
                    exception: exception.clone(),
                    condition,
                });
                Expr::Unknown
            }
            _ => Expr::TRUE,
        };
        rules.iter().map(guard_of).collect()
    }

    fn promises(&mut self, call: &CallTerms, rules: &[Bound], guards: Vec<Expr>) {
        for (bound, guard) in rules
            .iter()
            .zip(guards)
            .filter(|(bound, guard)| bound.is_promise && *guard != Expr::Unknown)
        {
            let property = match &bound.rule.claim {
                Claim::Promises { property, .. } => call.condition(property, &mut self.sequence),
                Claim::Order(order) if order.relation == Relation::Ensures => {
                    let observed = order.other.iter().map(|other| {
                        let result = call
                            .ensured(&other.name, &mut self.sequence)
                            .unwrap_or(Expr::Unknown);
                        if other.negated {
                            result.negated()
                        } else {
                            result
                        }
                    });
                    match observed.collect::<Vec<_>>() {
                        mut only if only.len() == 1 => only.remove(0),
                        several => Expr::Or(several),
                    }
                }
                _ => continue,
            };
            if !property.vars().is_empty() {
                self.checks.push(promise(
                    bound,
                    guard,
                    Demand::Holds(property),
                    "does not do what its comment promises".into(),
                ));
            }
        }
    }

    /// Notes the user's conditions that throw, or name what is not there. Silence would pass for a
    /// check.
    pub fn note_undecided(&self, rules: &Rulebook, run: &Outcome) {
        let before = self
            .preconditions
            .iter()
            .map(|(holds, rule, _)| (holds, rule));
        let checked = self
            .checks
            .iter()
            .filter_map(|check| Some((&check.given, check.rule.as_ref()?)));
        let thrown = self
            .documented
            .iter()
            .map(|tag| (&tag.condition, &tag.bound.rule));
        let mut undecided = rules.undecided.borrow_mut();
        for (condition, rule) in before
            .chain(checked)
            .chain(thrown)
            .filter(|(_, rule)| rule.origin == Origin::User)
        {
            let is_stated = rule
                .claim
                .conditions()
                .iter()
                .all(|condition| condition.is_fully_known());
            if is_stated
                && run.steps.len() > self.call()
                && run.holds(condition).is_none()
                && !undecided.contains(rule)
            {
                undecided.push(rule.clone());
            }
        }
    }

    /// The conditions on arguments and states that were false, by the plain sequence's statements.
    pub fn broken_conditions(&self, outcome: &Outcome) -> Vec<Broken> {
        let broken = self
            .preconditions
            .iter()
            .filter(|(holds, ..)| outcome.holds(holds) == Some(false));
        broken
            .map(|(_, rule, at)| Broken {
                rule: rule.clone(),
                at: *at,
                lapse: Lapse::Condition,
            })
            .collect()
    }
}

fn promise(bound: &Bound, given: Expr, demand: Demand, complaint: String) -> Check {
    // A subclass often means to depart from a comment that it only inherits.
    let confidence = if bound.rule.inherited_from.is_some() {
        50
    } else {
        80
    };
    let kind = if matches!(demand, Demand::Throws(_)) {
        complaint.clone()
    } else {
        "promise".into()
    };
    Check {
        given,
        premise: Expr::TRUE,
        demand,
        kind,
        complaint,
        rule: Some(bound.rule.clone()),
        blames: None,
        confidence,
    }
}

/// Appends a call of the named observer, if the variable's type has one.
pub fn observe(
    catalog: &Catalog,
    sequence: &mut Sequence,
    target: &Arg,
    name: &str,
    args: &[Arg],
) -> Option<usize> {
    let ty = match target {
        Arg::Var(var) => sequence[*var].op.output,
        Arg::Literal(literal) => literal.static_type()?,
    };
    let op = catalog
        .method(ty, name, args, sequence)
        .filter(|_| sequence.len() < MOST_STATEMENTS - 1)?;
    Some(sequence.attempt(&op, std::iter::once(target).chain(args).cloned()))
}

/// Turns the terms of a condition into the values of one call.
struct CallTerms<'a> {
    catalog: &'a Catalog<'a>,
    receiver: Option<Arg>,
    arguments: Vec<Arg>,
    result: Option<Arg>,
}

impl CallTerms<'_> {
    fn condition(&self, condition: &Condition, sequence: &mut Sequence) -> Expr {
        let mut term = |term: &Term| self.term(term, sequence).unwrap_or(Expr::Unknown);
        match condition {
            Condition::Always => Expr::TRUE,
            Condition::Unknown => Expr::Unknown,
            Condition::IsNull(tested) => {
                term(tested).compare(Comparison::Equal, Literal::Null.into())
            }
            Condition::Holds(tested) => term(tested),
            Condition::Compare(left, comparison, right) => {
                term(left).compare(*comparison, term(right))
            }
            Condition::ContainsNull(tested) => match term(tested) {
                Expr::Value(Arg::Var(var)) => Expr::ContainsNull(
                    sequence.attempt(&self.catalog.look(sequence[var].op.output), [Arg::Var(var)]),
                ),
                _ => Expr::Unknown,
            },
            Condition::Not(inner) => self.condition(inner, sequence).negated(),
            Condition::And(parts) => Expr::And(
                parts
                    .iter()
                    .map(|part| self.condition(part, sequence))
                    .collect(),
            ),
            Condition::Or(parts) => Expr::Or(
                parts
                    .iter()
                    .map(|part| self.condition(part, sequence))
                    .collect(),
            ),
        }
    }

    fn term(&self, term: &Term, sequence: &mut Sequence) -> Option<Expr> {
        Some(match term {
            Term::Receiver => Expr::Value(self.receiver.clone()?),
            Term::Argument(position) => Expr::Value(self.arguments.get(*position)?.clone()),
            Term::Result => Expr::Value(self.result.clone()?),
            Term::Integer(value) => i32::try_from(*value)
                .map_or(Literal::Long(*value), Literal::Int)
                .into(),
            Term::Decimal(value) => Literal::Double(value.to_bits()).into(),
            Term::Boolean(truth) => Literal::Boolean(*truth).into(),
            Term::Text(text) => Literal::text(text).into(),
            Term::Length(of) => {
                let target = self.value(of, sequence)?;
                let ty = target
                    .var()
                    .map_or(Type::named(STRING), |var| sequence[var].op.output);
                if ty.component().is_some() || ty.is(STRING) {
                    return Some(Expr::Length(Expr::Value(target).into()));
                }
                Expr::var(
                    ["size", "length"]
                        .iter()
                        .find_map(|name| observe(self.catalog, sequence, &target, name, &[]))?,
                )
            }
            Term::Observer { target, name, args } => {
                let target = self.value(target, sequence)?;
                let args: Vec<Arg> = args
                    .iter()
                    .map(|arg| self.value(arg, sequence))
                    .collect::<Option<_>>()?;
                Expr::var(observe(self.catalog, sequence, &target, name, &args)?)
            }
            Term::Java(snippet) => {
                let class = self.catalog.api.class(snippet.class().as_str().into())?;
                let member = class
                    .members
                    .iter()
                    .find(|member| member.name == *snippet.method)?;
                let result = self.result.iter().filter(|_| snippet.result.is_some());
                let args: Vec<Arg> = self
                    .receiver
                    .iter()
                    .chain(&self.arguments)
                    .chain(result)
                    .cloned()
                    .collect();
                (args.len() == member.parameters.len() && sequence.len() < MOST_STATEMENTS - 1)
                    .then_some(())?;
                Expr::var(sequence.attempt(&self.catalog.as_declared(member), args))
            }
            Term::Sum(left, right) => Expr::Sum(
                self.term(left, sequence)?.into(),
                self.term(right, sequence)?.into(),
            ),
            Term::Difference(left, right) => Expr::Difference(
                self.term(left, sequence)?.into(),
                self.term(right, sequence)?.into(),
            ),
        })
    }

    fn value(&self, term: &Term, sequence: &mut Sequence) -> Option<Arg> {
        match self.term(term, sequence)? {
            Expr::Value(arg) => Some(arg),
            _ => None,
        }
    }

    /// An `ensures` rule names only the observer: `isEmpty()`, or `contains` of the call's one
    /// argument.
    fn ensured(&self, name: &str, sequence: &mut Sequence) -> Option<Expr> {
        let receiver = self.receiver.as_ref()?;
        let same_argument = Some(&self.arguments[..]).filter(|arguments| arguments.len() == 1);
        let mut ask = |args: &[Arg]| observe(self.catalog, sequence, receiver, name, args);
        ask(&[]).or_else(|| ask(same_argument?)).map(Expr::var)
    }
}
