//! Follows the rules on call order through a sequence, for each object.

use std::rc::Rc;

use java::api::{Member, Name, Type};
use model::exec::Outcome;
use model::sequence::Sequence;
use rules::lexicon::names::FINISHERS;
use rules::spec::{Claim, Order, Origin, Other, Relation, Rule};

use super::rulebook::{Bound, Rulebook, takes};

/// A rule that a sequence breaks.
#[derive(Clone, Debug)]
pub struct Broken {
    pub rule: Rc<Rule>,
    /// The statement that breaks it.
    pub at: usize,
    pub lapse: Lapse,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Lapse {
    /// One of the rule's other methods has not been called on this variable.
    MissingCall(usize),
    /// The rule's own member is to be called before this one, and has not been called on this
    /// variable.
    MissingPreparation(usize),
    /// This earlier statement forbids the call.
    EarlierCall(usize),
    /// A condition on the arguments or on an object's state is false.
    Condition,
    /// The input at this position does not meet an annotation.
    Argument(usize),
    /// Nothing has set this field of this variable, and it does not meet an annotation.
    Unset(usize, Name),
}

impl Broken {
    /// The methods of which a call may mend it.
    pub fn others(&self) -> Vec<Other> {
        match self.lapse {
            Lapse::MissingPreparation(_) => vec![Other::named(&self.rule.member)],
            _ => order_of(&self.rule)
                .map(|order| order.other.clone())
                .unwrap_or_default(),
        }
    }
}

/// The rule to quote for a failure. An object that was never set up fails whatever else the
/// sequence has skipped.
pub fn most_basic(broken: &[Broken]) -> Option<&Broken> {
    broken.iter().max_by_key(|broken| {
        order_of(&broken.rule).is_some_and(|order| order.relation == Relation::Then)
    })
}

pub fn order_of(rule: &Rule) -> Option<&Order> {
    match &rule.claim {
        Claim::Order(order) => Some(order),
        _ => None,
    }
}

pub fn names_any(others: &[Other], member: &Member) -> bool {
    others.iter().any(|other| names(other, member))
}

fn names(other: &Other, member: &Member) -> bool {
    other.name == "*"
        || (other.name == *member.name
            && other
                .params
                .as_ref()
                .is_none_or(|params| takes(member, params)))
}

pub fn is_finisher(name: &str) -> bool {
    let name = name.to_lowercase();
    FINISHERS.contains(&name.as_str())
}

/// A call before the last that finishes with an object.
pub fn earlier_finisher(sequence: &Sequence) -> Option<&'static Member> {
    let mut members = sequence[..sequence.last_index()]
        .iter()
        .filter_map(|statement| statement.op.member());
    members.find(|member| is_finisher(&member.name))
}

/// A call on an object: a statement's own, or one that the stack trace shows on an object passed
/// in.
struct Call {
    statement: usize,
    object: usize,
    member: &'static Member,
    rules: Rc<[Bound]>,
}

impl Call {
    /// The object whose calls the order is about: the call's own, or one of its arguments.
    fn bound_object(&self, order: &Order, sequence: &Sequence, outcome: &Outcome) -> Option<usize> {
        let Some(argument) = order.argument else {
            return Some(self.object);
        };
        let var = sequence[self.statement].arguments().get(argument)?.var()?;
        Some(outcome.identity(var))
    }
}

/// The rules that the order of calls breaks. A state that has an observer is left to the
/// inspection.
pub fn broken_order(rules: &Rulebook, sequence: &Sequence, outcome: &Outcome) -> Vec<Broken> {
    let calls = calls_of(rules, sequence, outcome);
    let mut broken = Vec::new();
    for (position, call) in calls.iter().enumerate() {
        for Bound { rule, .. } in call.rules.iter() {
            let Some(order) = order_of(rule) else {
                continue;
            };
            let Some(object) = call.bound_object(order, sequence, outcome) else {
                continue;
            };
            let now = lapse_at(order, call, object, &calls[..position])
                .map(|lapse| (call.statement, lapse));
            let later = later_lapse(order, call, sequence, outcome);
            for (at, lapse) in now.into_iter().chain(later) {
                broken.push(Broken {
                    rule: rule.clone(),
                    at,
                    lapse,
                });
            }
        }
    }
    broken.extend(unprepared(rules, &calls, sequence, outcome));
    broken.sort_by_key(|broken| broken.at);
    broken
}

/// `after`, `before` and `once` bind the call itself, by what has been called on the object so far.
fn lapse_at(order: &Order, call: &Call, object: usize, earlier: &[Call]) -> Option<Lapse> {
    if order.state.is_some() {
        return None;
    }
    let mut earlier = earlier.iter().filter(|other| other.object == object);
    let is_named = |other: &Call| names_any(&order.other, other.member);
    let is_repeat = |other: &Call| other.member.name == call.member.name;
    let forbidding = match order.relation {
        Relation::After => {
            let has_object = call.member.has_receiver() || order.argument.is_some();
            return (has_object && !earlier.any(is_named)).then_some(Lapse::MissingCall(object));
        }
        Relation::Before => earlier
            .rfind(|other| other.member.name != "<init>" && !is_repeat(other) && is_named(other))?,
        Relation::Once => earlier.rfind(|other| is_repeat(other))?,
        _ => return None,
    };
    Some(Lapse::EarlierCall(forbidding.statement))
}

/// "Call this before `start`" may forbid the other order, or demand the call. Where `start` fails,
/// a repair tells which.
fn unprepared(
    rules: &Rulebook,
    calls: &[Call],
    sequence: &Sequence,
    outcome: &Outcome,
) -> Vec<Broken> {
    let at = sequence.last_index();
    if outcome.thrown(at).is_none_or(|thrown| thrown.deliberate) {
        return Vec::new();
    }
    let failing = calls.iter().find(|call| {
        call.statement == at && call.member.has_receiver() && !is_finisher(&call.member.name)
    });
    let Some((failing, class)) = failing.zip(rules.class_at(sequence, outcome, at)) else {
        return Vec::new();
    };
    let demands = |rule: &&Rc<Rule>| {
        let comes_first = order_of(rule).is_some_and(|order| {
            order.relation == Relation::Before
                && order.argument.is_none()
                && order
                    .other
                    .iter()
                    .any(|other| other.name != "*" && names(other, failing.member))
        });
        let is_called = calls
            .iter()
            .any(|call| call.object == failing.object && *call.member.name == rule.member);
        comes_first && may_demand_call(rule) && !is_called
    };
    let lapse = Lapse::MissingPreparation(failing.object);
    rules
        .of_class(class)
        .iter()
        .filter(demands)
        .map(|rule| Broken {
            rule: rule.clone(),
            at,
            lapse: lapse.clone(),
        })
        .collect()
}

/// "Must not be called after `start`" is the same relation, but only forbids.
fn may_demand_call(rule: &Rule) -> bool {
    let sentence = rule.sentence.to_lowercase();
    let says = |words: [&str; 2]| {
        sentence
            .split(|letter: char| !letter.is_alphabetic())
            .any(|word| words.contains(&word))
    };
    rule.origin != Origin::Throws && (says(["before", "prior"]) || !says(["after", "once"]))
}

/// `then` and `last` bind the uses that follow the call, as the receiver or as an argument.
fn later_lapse(
    order: &Order,
    call: &Call,
    sequence: &Sequence,
    outcome: &Outcome,
) -> Option<(usize, Lapse)> {
    let uses_object = |index: &usize| {
        sequence[*index]
            .vars()
            .any(|var| outcome.identity(var) == call.object)
    };
    let mut later_uses = (call.statement + 1..sequence.len()).filter(uses_object);
    let is_named = |index: usize| {
        let receiver = sequence[index].receiver().map(|var| outcome.identity(var));
        receiver == Some(call.object)
            && sequence[index]
                .op
                .member()
                .is_some_and(|member| names_any(&order.other, member))
    };
    match order.relation {
        Relation::Last => {
            let at = later_uses.find(|index| sequence[*index].op.name() != call.member.name)?;
            Some((at, Lapse::EarlierCall(call.statement)))
        }
        Relation::Then if !order.other.iter().all(|other| is_finisher(&other.name)) => {
            if later_uses.clone().any(is_named) {
                return None;
            }
            // Other set-up may come first, so only the last use is held against the rule.
            Some((later_uses.next_back()?, Lapse::MissingCall(call.object)))
        }
        _ => None,
    }
}

fn calls_of(rules: &Rulebook, sequence: &Sequence, outcome: &Outcome) -> Vec<Call> {
    let own = sequence
        .iter()
        .enumerate()
        .filter_map(|(index, statement)| {
            Some(Call {
                statement: index,
                object: outcome.identity(statement.receiver().unwrap_or(index)),
                member: statement.op.member()?,
                rules: rules.of_statement(sequence, outcome, index),
            })
        });
    let last = sequence.last_index();
    let wrapped = passed_in_call(rules, sequence, outcome).and_then(|(object, member)| {
        let rules = rules.of_call(outcome.object(object)?.class, member?);
        Some(Call {
            statement: last,
            object,
            member: member?,
            rules,
        })
    });
    own.chain(wrapped).collect()
}

/// If the last call failed inside an object that the test passed in: that object, and the method
/// entered.
pub fn passed_in_call(
    rules: &Rulebook,
    sequence: &Sequence,
    outcome: &Outcome,
) -> Option<(usize, Option<&'static Member>)> {
    let catalog = rules.catalog;
    let last = sequence.last_index();
    let frames = &outcome.thrown(last)?.frames;
    let own_class = rules.class_at(sequence, outcome, last)?;
    let receiver = sequence[last].receiver().map(|var| outcome.identity(var));
    let passed: Vec<usize> = sequence
        .passed_vars()
        .map(|var| outcome.identity(var))
        .filter(|var| Some(*var) != receiver)
        .collect();
    // The outermost frame is the statement's own call.
    frames.iter().rev().skip(1).find_map(|frame| {
        let runs_in =
            |class| class == frame.class || catalog.is_subclass(class, frame.class.as_str());
        let object = *passed.iter().find(|var| {
            outcome
                .object(**var)
                .is_some_and(|object| runs_in(object.class))
        })?;
        if runs_in(own_class) || frame.class == java::api::OBJECT {
            return None;
        }
        let members = catalog.members(Type::named(&outcome.object(object)?.class));
        let entered = members
            .iter()
            .map(|found| found.member)
            .find(|member| member.name == frame.method);
        // A static helper of the same class is not a call on the object.
        (entered.is_some() || frame.is_jdk).then_some((object, entered))
    })
}
