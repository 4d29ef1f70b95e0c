//! Searches for the edits to the order of calls that make an accident vanish, whether or not a rule
//! is known. What such a cure means is for [`super::explain`] to say.

use java::api::{MemberKind, Type, Visibility};
use model::exec::{Executor, Frame, Mode, Outcome, Thrown, Trial};
use model::sequence::{Op, Sequence, Statement};

use super::exceptions::{is_on_purpose, site_of};

use super::repair::{with_call, without};
use super::rulebook::Rulebook;
use crate::inputs::Builder;

/// How often the arguments of an added call are drawn.
const DRAWS: usize = 3;
/// If that has cured nothing: a call that sets an object up often wants arguments that are hard to get.
const PATIENT_DRAWS: usize = 30;
const MOST_CANDIDATES: usize = 400;
/// An object may need so many more calls before it works.
const MOST_FURTHER_CALLS: usize = 6;

#[derive(Clone)]
pub enum Change {
    /// A call on the variable `object` is added before the statement `before`.
    Added {
        object: usize,
        before: usize,
        op: Op,
        /// Another call that is added before it.
        after: Option<Op>,
    },
    /// This statement is left out.
    Dropped(usize),
}

/// One change after which the last call no longer fails in the same way.
pub struct Cure {
    pub change: Change,
    pub edited: Sequence,
    /// What the last call throws now, if it does not return.
    pub next_failure: Option<Thrown>,
}

/// At most one for each change. Those after which the call returns come first.
pub fn cures(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    failing: &Sequence,
    thrown: &Thrown,
) -> Vec<Cure> {
    let mut candidates = omissions(failing);
    candidates.extend(additions(rules, builder, failing, DRAWS));
    let mut cures = tried(executor, candidates, thrown);
    if cures.iter().all(|cure| cure.next_failure.is_some()) {
        let candidates = additions(rules, builder, failing, PATIENT_DRAWS);
        cures.extend(tried(executor, candidates, thrown));
    }
    drop_needless_pairs(executor, failing, thrown, &mut cures);
    cures.sort_by_key(|cure| (cure.next_failure.is_some(), cure.edited.complexity()));
    let mut distinct: Vec<Cure> = Vec::new();
    for cure in cures {
        if !distinct.iter().any(|known| known.change.is(&cure.change)) {
            distinct.push(cure);
        }
    }
    distinct
}

/// The edited sequence, with whatever other calls it takes for the last one to return.
pub fn completed(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    cure: &Cure,
) -> Option<Sequence> {
    let mut sequence = cure.edited.clone();
    let mut failures: Vec<Thrown> = cure.next_failure.iter().cloned().collect();
    if failures.is_empty() {
        return Some(sequence);
    }
    while failures.len() <= MOST_FURTHER_CALLS {
        let candidates = additions(rules, builder, &sequence, DRAWS);
        let is_new = |next: &Thrown| failures.iter().all(|old| !is_same_failure(old, next));
        let rank = |cure: &Cure| {
            let is_refused = |next| is_on_purpose(rules, next);
            let failure = cure.next_failure.as_ref();
            (failure.map(is_refused), cure.edited.complexity())
        };
        let best = tried(executor, candidates, failures.last()?)
            .into_iter()
            .filter(|cure| cure.next_failure.as_ref().is_none_or(is_new))
            .min_by_key(rank)?;
        sequence = best.edited;
        match best.next_failure {
            Some(next) => failures.push(next),
            None => return Some(sequence),
        }
    }
    None
}

impl Change {
    fn is(&self, other: &Change) -> bool {
        match (self, other) {
            (Change::Dropped(left), Change::Dropped(right)) => left == right,
            (
                Change::Added { object, op, .. },
                Change::Added {
                    object: other_object,
                    op: other_op,
                    ..
                },
            ) => object == other_object && op.name() == other_op.name(),
            _ => false,
        }
    }
}

/// Of two added calls, the first may have done all the work. It is then the cure.
fn drop_needless_pairs(
    executor: &mut dyn Executor,
    failing: &Sequence,
    thrown: &Thrown,
    cures: &mut Vec<Cure>,
) {
    let mut firsts = Vec::new();
    let mut needless = Vec::new();
    for cure in cures.iter() {
        let mut alone = Vec::new();
        if let Change::Added {
            object,
            before,
            after: Some(first),
            ..
        } = &cure.change
        {
            let added = *before..before + cure.edited.len() - failing.len();
            let is_first = |index: &usize| {
                cure.edited[*index].op.id == first.id
                    && cure.edited[*index].receiver() == Some(*object)
            };
            let end = added.clone().find(is_first).unwrap_or(*before);
            let (edited, _) = cure
                .edited
                .filtered(|index| index <= end || !added.contains(&index));
            let change = Change::Added {
                object: *object,
                before: *before,
                op: first.clone(),
                after: None,
            };
            alone = tried(executor, vec![(change, edited)], thrown);
        }
        needless.push(!alone.is_empty());
        firsts.extend(alone);
    }
    let mut needless = needless.into_iter();
    cures.retain(|_| needless.next() != Some(true));
    cures.extend(firsts);
}

fn omissions(failing: &Sequence) -> Vec<(Change, Sequence)> {
    let mut candidates = Vec::new();
    for (index, statement) in failing[..failing.last_index()].iter().enumerate() {
        if statement.receiver().is_some()
            && let Some(edited) = without(failing, index)
        {
            candidates.push((Change::Dropped(index), edited));
        }
    }
    candidates
}

/// Each call that may change an object, just before the last use of that object.
fn additions(
    rules: &Rulebook,
    builder: &mut Builder,
    failing: &Sequence,
    draws: usize,
) -> Vec<(Change, Sequence)> {
    let mut calls = Vec::new();
    for (object, ty) in failing.objects() {
        let uses_it = |statement: &Statement| statement.vars().any(|var| var == object);
        if let Some(before) = failing.iter().rposition(uses_it) {
            calls.extend(
                preparations(rules, ty)
                    .into_iter()
                    .map(|op| (object, before, op)),
            );
        }
    }
    let was_plain = std::mem::replace(&mut builder.is_plain, true);
    let mut candidates = Vec::new();
    for draw in 0..draws {
        for (object, before, op) in calls.iter().rev().cloned() {
            if candidates.len() == MOST_CANDIDATES {
                break;
            }
            let mut after = None;
            let edited = match draw {
                // The missing call may itself need one before it.
                DRAWS.. if draw % 2 == 1 => {
                    let mut others = calls.iter().filter(|(other, ..)| *other == object).cycle();
                    let (.., first) = others.nth((draw - DRAWS) / 2).expect("it is one of them");
                    after = Some(first.clone());
                    let prepared = with_call(builder, failing, before, object, first);
                    prepared.and_then(|prepared| {
                        let before = before + prepared.len() - failing.len();
                        with_call(builder, &prepared, before, object, &op)
                    })
                }
                1.. if op.parameters().is_empty() => None,
                _ => with_call(builder, failing, before, object, &op),
            };
            let change = Change::Added {
                object,
                before,
                op,
                after,
            };
            candidates.extend(edited.map(|edited| (change, edited)));
        }
    }
    builder.is_plain = was_plain;
    candidates
}

/// The public methods that may get an object of the library ready.
fn preparations(rules: &Rulebook, ty: Type) -> Vec<Op> {
    let may_prepare = |op: &&Op| {
        op.member().is_some_and(|member| {
            member.kind == MemberKind::Method
                && member.visibility == Visibility::Public
                && rules.is_examined(member.owner)
                && !member.only_reads
        })
    };
    if !ty
        .class_name()
        .is_some_and(|class| rules.is_examined(class))
    {
        return Vec::new();
    }
    let methods = rules.catalog.methods(ty);
    methods.iter().filter(may_prepare).cloned().collect()
}

/// Runs the candidates in one batch, and keeps those that get to the last call and past the failure.
fn tried(
    executor: &mut dyn Executor,
    candidates: Vec<(Change, Sequence)>,
    failure: &Thrown,
) -> Vec<Cure> {
    let trials: Vec<Trial> = candidates
        .iter()
        .map(|(_, sequence)| Trial::plain(sequence))
        .collect();
    if trials.is_empty() {
        return Vec::new();
    }
    let outcomes: Vec<Outcome> = executor.run(&trials, Mode::DETAILED);
    let mut cures = Vec::new();
    for ((change, edited), outcome) in candidates.into_iter().zip(outcomes) {
        let last = edited.last_index();
        let next_failure = match outcome.thrown(last) {
            Some(next) if !is_same_failure(next, failure) => Some(next.clone()),
            None if outcome.value(last).is_some() => None,
            _ => continue,
        };
        cures.push(Cure {
            change,
            edited,
            next_failure,
        });
    }
    cures
}

/// One line can fail on two nulls, which only the message tells apart. Its numbers are the input's.
fn is_same_failure(left: &Thrown, right: &Thrown) -> bool {
    fn key(thrown: &Thrown) -> (&str, Option<&Frame>, String) {
        let message = thrown.message.as_deref().unwrap_or_default();
        let words = message.replace(|letter: char| !letter.is_alphabetic(), "");
        (&thrown.class, site_of(thrown), words)
    }
    key(left) == key(right)
}
