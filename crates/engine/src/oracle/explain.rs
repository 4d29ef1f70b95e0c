//! Asks the comments about each cure of an accident: do they demand it, waive it, or say nothing?

use std::rc::Rc;

use java::api::Name;
use model::exec::{Executor, Outcome, Thrown};
use model::sequence::Sequence;
use rules::spec::{Claim, Condition, Rule};
use rules::translate::question::{Answer, Edit, Question};

use super::cures::{Change, Cure, completed, cures};
use super::exceptions::{NULL_POINTER, site_of};
use super::fault::{Gap, Whose};
use super::protocol::is_finisher;
use super::repair::tidied;
use super::rulebook::Rulebook;
use super::unset::{field_and_setter, field_set_by};
use crate::inputs::Builder;

/// Each costs a question to the model, and a look at the fields.
const MOST_CURES: usize = 12;

pub enum Explanation {
    /// A sentence asks for an edit that makes the failure vanish.
    Demanded(Rc<Rule>, Option<Sequence>),
    /// A sentence promises that the caller need not make it.
    Waived(Rc<Rule>),
    /// It sets a field that was never set, and no sentence says either way.
    Undocumented(Gap, Option<Sequence>),
    None,
}

pub struct Failure<'f> {
    pub sequence: &'f Sequence,
    pub outcome: &'f Outcome,
    pub thrown: &'f Thrown,
}

pub fn explain(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    failure: &Failure,
) -> Explanation {
    let mut cures = cures(rules, executor, builder, failure.sequence, failure.thrown);
    cures.truncate(MOST_CURES);
    let mut waiver = None;
    let mut first_gap = None;
    for cure in &cures {
        let gap = gap(rules, executor, failure, cure);
        match ask(rules, failure, cure, gap.is_some()) {
            // The user has said that the order is not needed, so it is no gap either.
            Answer::Demanded(rule) if !rules.is_in_force(&rule) => return Explanation::None,
            Answer::Demanded(rule) => {
                let repaired = repaired(rules, executor, builder, failure, cure);
                if repaired.is_some() || gap.is_some() {
                    return Explanation::Demanded(Rc::new(rule), repaired);
                }
            }
            Answer::Waived(rule) => waiver = waiver.or(Some(rule)),
            Answer::Silent => {}
        }
        first_gap = first_gap.or(gap.map(|gap| (gap, cure)));
    }
    if let Some(rule) = waiver {
        return Explanation::Waived(Rc::new(as_promise(rule)));
    }
    if failure.is_of_object_method() {
        return Explanation::None;
    }
    if let Some((gap, cure)) = first_gap {
        if let Some(rule) = allowing_null(rules, failure, gap) {
            return Explanation::Waived(rule);
        }
        let repaired = repaired(rules, executor, builder, failure, cure);
        return Explanation::Undocumented(gap, repaired);
    }
    without_cure(rules, executor, failure).unwrap_or(Explanation::None)
}

/// The code can name the missing call, though no repair with it has run.
fn without_cure(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    failure: &Failure,
) -> Option<Explanation> {
    let (sequence, last) = (failure.sequence, failure.sequence.last_index());
    let site = site_of(failure.thrown)?;
    let mut inputs = sequence[last]
        .vars()
        .map(|var| (var, failure.class_of(var)));
    let object = inputs.find(|(_, class)| rules.catalog.api.is_subclass(*class, &site.class));
    let (field, call) = field_and_setter(rules, executor, sequence, failure.thrown, object)?;
    if sequence[..last]
        .iter()
        .any(|earlier| earlier.op.name() == call.name)
    {
        return None;
    }
    let on = object.map_or(Whose::Receiver, |(var, _)| failure.whose(var));
    let edit = match (on, object) {
        (Whose::Argument(argument), Some((_, class))) => Edit::Prepare {
            argument,
            class: class.as_str(),
            method: &call.name,
        },
        _ => Edit::CallFirst(&call.name),
    };
    let class = rules.class_at(sequence, failure.outcome, last)?;
    let question = Question {
        class: &class,
        call: sequence[last].op.name(),
        edit,
        is_about_field: true,
    };
    Some(match rules.ask(question) {
        Answer::Demanded(rule) if !rules.is_in_force(&rule) => Explanation::None,
        Answer::Demanded(rule) => Explanation::Demanded(Rc::new(rule), None),
        Answer::Waived(rule) => Explanation::Waived(Rc::new(as_promise(rule))),
        Answer::Silent => Explanation::Undocumented(Gap { call, field, on }, None),
    })
}

/// Only a sequence that has passed.
fn repaired(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    failure: &Failure,
    cure: &Cure,
) -> Option<Sequence> {
    let passing = completed(rules, executor, builder, cure)?;
    Some(tidied(rules, executor, builder, passing, failure.sequence))
}

fn ask(rules: &Rulebook, failure: &Failure, cure: &Cure, sets_field: bool) -> Answer {
    let change = &cure.change;
    let (sequence, last) = (failure.sequence, failure.sequence.last_index());
    let Some(class) = rules.class_at(sequence, failure.outcome, last) else {
        return Answer::Silent;
    };
    let (object, method) = match change {
        Change::Added { object, op, .. } => (Some(*object), op.name()),
        Change::Dropped(index) => (sequence[*index].receiver(), sequence[*index].op.name()),
    };
    let Some(object) = object else {
        return Answer::Silent;
    };
    let edit = match (change, failure.whose(object)) {
        // If the call passes after one such call and fails after two, it is not their order that matters.
        (Change::Dropped(_), _) if failure.calls_of(object, method) > 1 => return Answer::Silent,
        (Change::Dropped(_), Whose::Receiver) => Edit::LeaveOut(method),
        (Change::Dropped(_), _) | (_, Whose::Other) => return Answer::Silent,
        // The caller has done what such a sentence asks for.
        _ if failure.calls_of(object, method) > 0 => return Answer::Silent,
        (_, Whose::Receiver) if method == sequence[last].op.name() => return Answer::Silent,
        (_, Whose::Receiver) => Edit::CallFirst(method),
        (_, Whose::Argument(argument)) => Edit::Prepare {
            argument,
            class: failure.class_of(object).as_str(),
            method,
        },
    };
    // A null that goes away with an earlier call is one that this call has left.
    let clears_field = matches!(edit, Edit::LeaveOut(_)) && failure.thrown.class == NULL_POINTER;
    rules.ask(Question {
        class: &class,
        call: sequence[last].op.name(),
        edit,
        is_about_field: sets_field || clears_field,
    })
}

fn gap(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    failure: &Failure,
    cure: &Cure,
) -> Option<Gap> {
    let Change::Added { object, op, .. } = &cure.change else {
        return None;
    };
    // Without a sentence, a failure that goes away after an added `close` shows nothing.
    if is_finisher(op.name()) {
        return None;
    }
    let class = failure.class_of(*object);
    let field = field_set_by(
        rules,
        executor,
        failure.sequence,
        failure.thrown,
        cure,
        class,
    )?;
    Some(Gap {
        call: op.member()?,
        field,
        on: failure.whose(*object),
    })
}

/// If the object's own setter may be given null, to be without that field is a documented state.
fn allowing_null(rules: &Rulebook, failure: &Failure, gap: Gap) -> Option<Rc<Rule>> {
    if gap.on != Whose::Receiver || gap.call.parameters.len() != 1 {
        return None;
    }
    let class = rules.class_at(
        failure.sequence,
        failure.outcome,
        failure.sequence.last_index(),
    )?;
    let of_setter = rules.of_call(class, gap.call);
    let allows = of_setter
        .iter()
        .find(|bound| bound.is_promise && bound.rule.claim == Claim::AllowsNull(0))?;
    Some(allows.rule.clone())
}

/// "Optional" is a promise, and not the order that it waives.
fn as_promise(rule: Rule) -> Rule {
    let claim = Claim::Promises {
        guard: Condition::Always,
        property: Condition::Unknown,
    };
    Rule { claim, ..rule }
}

impl Failure<'_> {
    /// Collections and debuggers call these on any object, at any time.
    fn is_of_object_method(&self) -> bool {
        let op = &self.sequence[self.sequence.last_index()].op;
        matches!(
            (op.name(), op.parameters().len()),
            ("equals", 1) | ("hashCode" | "toString", 0)
        )
    }

    fn is_same(&self, var: Option<usize>, object: usize) -> bool {
        var.is_some_and(|var| self.outcome.identity(var) == self.outcome.identity(object))
    }

    fn whose(&self, object: usize) -> Whose {
        let call = &self.sequence[self.sequence.last_index()];
        if self.is_same(call.receiver(), object) {
            return Whose::Receiver;
        }
        let mut arguments = call.arguments().iter();
        arguments
            .position(|arg| self.is_same(arg.var(), object))
            .map_or(Whose::Other, Whose::Argument)
    }

    fn class_of(&self, object: usize) -> Name {
        let object = self.outcome.object(object);
        object.map(|object| object.class).unwrap_or_default()
    }

    /// How often the method is called on the object before the last call.
    fn calls_of(&self, object: usize, method: &str) -> usize {
        let earlier = self.sequence[..self.sequence.last_index()].iter();
        earlier
            .filter(|call| call.op.name() == method && self.is_same(call.receiver(), object))
            .count()
    }
}
