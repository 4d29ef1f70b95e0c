//! Asks the comments about each cure of an accident: do they demand it, waive it, or say nothing?

use std::rc::Rc;

use java::api::Name;
use model::exec::{Executor, Outcome, Thrown, Value};
use model::sequence::{Literal, Sequence};
use rules::spec::{Claim, Condition, Rule};
use rules::translate::question::{Answer, Edit, Question, asks_for_more_than};

use super::cures::{Change, Cure, completed, cures};
use super::exceptions::{NULL_POINTER, site_of};
use super::fault::{Gap, Whose};
use super::protocol::is_finisher;
use super::repair::tidied;
use super::rulebook::{Rulebook, allowing_null};
use super::setters::field_and_setter;
use super::unset::field_set_by;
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
    /// A sentence may ask for such an edit, but the reader is not sure.
    Unsure(Rc<Rule>),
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
    let cost = crate::cost::cost(failure.sequence, failure.outcome);
    let mut cures = cures(
        rules,
        executor,
        builder,
        failure.sequence,
        failure.thrown,
        cost,
    );
    cures.truncate(MOST_CURES);
    let (mut waiver, mut hint, mut first_gap) = (None, None, None);
    for cure in &cures {
        let gap = gap(rules, executor, failure, cure);
        match answer_for(rules, failure, &cure.change, gap.is_some()) {
            // The user has said that the order is not needed, so it is no gap either.
            Answer::Demanded(rule) if !rules.is_in_force(&rule) => return Explanation::None,
            Answer::Demanded(rule) => {
                let repaired = repaired(rules, executor, builder, failure, cure);
                if repaired.is_some() || gap.is_some() {
                    return Explanation::Demanded(Rc::new(rule), repaired);
                }
            }
            Answer::Waived(rule) => waiver = waiver.or(Some(rule)),
            Answer::Unsure(rule) if cure.next_failure.is_none() => hint = hint.or(Some(rule)),
            Answer::Unsure(_) | Answer::Silent => {}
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
        if let Some(rule) = allowing_unset(rules, failure, gap) {
            return Explanation::Waived(rule);
        }
        let repaired = repaired(rules, executor, builder, failure, cure);
        return Explanation::Undocumented(gap, repaired);
    }
    let unsure = hint.map(|rule| Explanation::Unsure(Rc::new(rule)));
    let by_code = without_cure(rules, executor, failure);
    by_code.or(unsure).unwrap_or(Explanation::None)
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
    let edit = object.and_then(|(var, _)| failure.edit_for(var, &call.name));
    let edit = edit.unwrap_or(Edit::CallFirst(&call.name));
    Some(match failure.ask(rules, edit, true) {
        Answer::Demanded(rule) if !rules.is_in_force(&rule) => Explanation::None,
        Answer::Demanded(rule) => Explanation::Demanded(Rc::new(rule), None),
        Answer::Waived(rule) => Explanation::Waived(Rc::new(as_promise(rule))),
        Answer::Unsure(_) | Answer::Silent => {
            Explanation::Undocumented(Gap { call, field, on }, None)
        }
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

/// What the comments say of a change.
fn answer_for(rules: &Rulebook, failure: &Failure, change: &Change, sets_field: bool) -> Answer {
    let (object, before, method) = match change {
        Change::Dropped(index) => return answer_for_omission(rules, failure, *index),
        Change::Added { object, before, op } => (*object, *before, op.name()),
    };
    // The added call may only have let a later one succeed: "after `advance` has returned true".
    let later = before..failure.sequence.last_index();
    for index in later.filter(|index| failure.is_call_on(*index, object)) {
        let edit = failure.edit_for(object, failure.sequence[index].op.name());
        if failure.has_said_no(index)
            && let Some(edit) = edit
            && let demand @ Answer::Demanded(_) = failure.ask(rules, edit, sets_field)
        {
            return demand;
        }
    }
    let Some(edit) = failure.edit_for(object, method) else {
        return Answer::Silent;
    };
    let answer = failure.ask(rules, edit, sets_field);
    match (failure.calls_of(object, method), &answer) {
        (0, _) => answer,
        (made, Answer::Demanded(rule)) if asks_for_more_than(&rule.sentence, made) => answer,
        // The caller has done what the sentence asks for.
        _ => Answer::Silent,
    }
}

fn answer_for_omission(rules: &Rulebook, failure: &Failure, index: usize) -> Answer {
    let dropped = &failure.sequence[index];
    // If the call passes after one such call and fails after two, it is not their order that matters.
    let is_about_order = dropped.receiver().is_some_and(|object| {
        failure.whose(object) == Whose::Receiver && failure.calls_of(object, dropped.op.name()) <= 1
    });
    if !is_about_order {
        return Answer::Silent;
    }
    // A null that goes away with an earlier call is one that this call has left.
    let clears_field = failure.thrown.class == NULL_POINTER;
    failure.ask(rules, Edit::LeaveOut(dropped.op.name()), clears_field)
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
fn allowing_unset(rules: &Rulebook, failure: &Failure, gap: Gap) -> Option<Rc<Rule>> {
    if gap.on != Whose::Receiver || gap.call.parameters.len() != 1 {
        return None;
    }
    let class = rules.class_at(
        failure.sequence,
        failure.outcome,
        failure.sequence.last_index(),
    )?;
    allowing_null(&rules.of_call(class, gap.call), 0)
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
    fn ask(&self, rules: &Rulebook, edit: Edit, is_about_field: bool) -> Answer {
        let last = self.sequence.last_index();
        let Some(class) = rules.class_at(self.sequence, self.outcome, last) else {
            return Answer::Silent;
        };
        let is_on_input = |index: &usize| {
            let receiver = self.sequence[*index].receiver();
            receiver.is_some_and(|object| self.whose(object) != Whose::Other)
        };
        let earlier = (0..last).filter(|index| is_on_input(index) && !self.has_said_no(*index));
        let called: Vec<&str> = earlier
            .map(|index| self.sequence[index].op.name())
            .collect();
        rules.ask(Question {
            called: &called,
            class: &class,
            call: self.sequence[last].op.name(),
            edit,
            is_about_field,
        })
    }

    /// What an earlier call of `method` on the object is to the failing call, if a comment can ask for it.
    fn edit_for<'m>(&self, object: usize, method: &'m str) -> Option<Edit<'m>> {
        match self.whose(object) {
            Whose::Receiver if method == self.sequence.last()?.op.name() => None,
            Whose::Receiver => Some(Edit::CallFirst(method)),
            Whose::Argument(argument) => Some(Edit::Prepare {
                argument,
                class: self.class_of(object).as_str(),
                method,
            }),
            Whose::Other => None,
        }
    }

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

    fn is_call_on(&self, index: usize, object: usize) -> bool {
        self.is_same(self.sequence[index].receiver(), object)
    }

    fn has_said_no(&self, index: usize) -> bool {
        self.outcome.value(index) == Some(&Value::Literal(Literal::Boolean(false)))
    }

    /// How often the method is called on the object before the last call, and does not return false.
    fn calls_of(&self, object: usize, method: &str) -> usize {
        (0..self.sequence.last_index())
            .filter(|index| self.sequence[*index].op.name() == method)
            .filter(|index| self.is_call_on(*index, object) && !self.has_said_no(*index))
            .count()
    }
}
