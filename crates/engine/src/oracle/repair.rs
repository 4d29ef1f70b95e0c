//! Edits a failing sequence until it breaks no rule, to learn whether the broken rule caused the
//! failure.

use model::exec::{Executor, Mode, Outcome};
use model::sequence::{MOST_STATEMENTS, Op, Sequence};
use rules::spec::Origin;

use super::assess::{Assessment, Standing, assess};
use super::cause::Cause;
use super::constraints;
use super::protocol::{self, Broken, Lapse};
use super::rulebook::Rulebook;
use crate::edit::with_input;
use crate::inputs::Builder;
use crate::shrink::shrink;

const ATTEMPTS: usize = 48;
const MOST_EDITS: usize = 6;
const SHRINK_EFFORT: usize = 60;

pub enum Repair {
    /// The call returns.
    Cures(Sequence),
    /// The accident has gone, but the call was refused on purpose in all repairs.
    EndsInRefusal,
    /// The call fails though no rule is broken.
    StillFails(Sequence),
    NotFound,
}

/// A repair keeps the failing call, breaks no rule and adds no null.
pub fn repair<'a>(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder<'a>,
    failing: &Sequence,
    broken: &[Broken],
) -> Repair {
    let (mut cured, mut returns, mut still_fails) = (None, None, None);
    let mut is_refused = false;
    for _ in 0..ATTEMPTS {
        let Some((candidate, assessment)) =
            builder.plainly(|builder| attempt(rules, executor, builder, failing, broken))
        else {
            continue;
        };
        let simplest = |best: &mut Option<Sequence>| {
            if best
                .as_ref()
                .is_none_or(|best| candidate.complexity() < best.complexity())
            {
                *best = Some(candidate.clone());
            }
        };
        match assessment.standing {
            Standing::Returned => {
                cured = Some(candidate);
                break;
            }
            Standing::Expected { .. } if !finishes_more(&candidate, failing) => is_refused = true,
            Standing::Faulty(_) if assessment.outcome.value(candidate.last_index()).is_some() => {
                simplest(&mut returns)
            }
            Standing::Faulty(_) => simplest(&mut still_fails),
            _ => {}
        }
    }
    match (cured.or(returns), still_fails) {
        (Some(repaired), _) => Repair::Cures(tidied(rules, executor, builder, repaired, failing)),
        _ if is_refused => Repair::EndsInRefusal,
        (None, Some(sequence)) => Repair::StillFails(sequence),
        (None, None) => Repair::NotFound,
    }
}

/// Of several unmet annotations, keeps the one that alone ends the failure with this cause, if
/// there is one.
pub fn narrow_to_culprit(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    failing: &Sequence,
    broken: &mut Vec<Broken>,
    cause: &Cause,
) {
    let is_annotation = |broken: &Broken| broken.rule.origin == Origin::Annotation;
    if broken.iter().filter(|broken| is_annotation(broken)).count() < 2 {
        return;
    }
    let culprit = broken
        .iter()
        .filter(|broken| is_annotation(broken))
        .find(|broken| {
            builder
                .plainly(|builder| mend(builder, failing, broken))
                .is_some_and(|mended| {
                    let assessment = assess(rules, executor, &mended);
                    !matches!(assessment.standing, Standing::Unusable)
                        && assessment
                            .faults()
                            .iter()
                            .all(|fault| fault.cause != *cause)
                })
        });
    if let Some(culprit) = culprit.cloned() {
        broken.retain(|broken| !is_annotation(broken));
        broken.push(culprit);
    }
}

/// Gives the fields and arguments of a test the values that their annotations demand, as far as it
/// still `serves`.
pub fn validated(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    mut sequence: Sequence,
    serves: &mut dyn FnMut(&Sequence, &Outcome) -> bool,
) -> Sequence {
    let mut lapses_of = |sequence: &Sequence| {
        let outcome = executor.run_one(sequence, Mode::BRIEF);
        serves(sequence, &outcome).then(|| constraints::unmet(rules, executor, sequence, &outcome))
    };
    let Some(mut lapses) = lapses_of(&sequence).filter(|lapses| !lapses.is_empty()) else {
        return sequence;
    };
    for attempt in 0..ATTEMPTS {
        let Some(lapse) = lapses.get(attempt % lapses.len().max(1)) else {
            break;
        };
        let Some(mended) = builder.plainly(|builder| mend(builder, &sequence, lapse)) else {
            continue;
        };
        if let Some(fewer) = lapses_of(&mended).filter(|left| left.len() < lapses.len()) {
            (sequence, lapses) = (mended, fewer);
        }
    }
    shrink(sequence, builder, SHRINK_EFFORT, &mut |simpler, _| {
        lapses_of(simpler).is_some_and(|left| left.len() <= lapses.len())
    })
}

/// A refusal after an added `close()` shows nothing.
fn finishes_more(repaired: &Sequence, failing: &Sequence) -> bool {
    let finishers = |sequence: &Sequence| {
        sequence
            .iter()
            .filter(|statement| protocol::is_finisher(statement.op.name()))
            .count()
    };
    finishers(repaired) > finishers(failing)
}

/// Shrinks what the repair added, and leaves the calls that were there.
pub fn tidied(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    repaired: Sequence,
    failing: &Sequence,
) -> Sequence {
    let shared = |sequence: &Sequence| {
        failing
            .iter()
            .filter(|old| sequence.iter().any(|new| new.op.id == old.op.id))
            .count()
    };
    let standing = std::mem::discriminant(&assess(rules, executor, &repaired).standing);
    let kept = shared(&repaired);
    shrink(repaired, builder, SHRINK_EFFORT, &mut |candidate, _| {
        shared(candidate) >= kept && {
            let assessment = assess(rules, executor, candidate);
            assessment.broken.is_empty()
                && assessment.outcome.returned() == candidate.len()
                && std::mem::discriminant(&assessment.standing) == standing
        }
    })
}

fn attempt(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    failing: &Sequence,
    broken: &[Broken],
) -> Option<(Sequence, Assessment)> {
    let mut sequence = mend(builder, failing, broken.first()?)?;
    for _ in 0..MOST_EDITS + broken.len() {
        let assessment = assess(rules, executor, &sequence);
        match assessment.broken.first() {
            Some(next) => sequence = mend(builder, &sequence, next)?,
            None => return Some((sequence, assessment)),
        }
    }
    None
}

/// One edit that may mend one broken rule. It chooses at random, so it is worth calling again.
pub fn mend(builder: &mut Builder, sequence: &Sequence, broken: &Broken) -> Option<Sequence> {
    let statement = &sequence[broken.at];
    match broken.lapse {
        Lapse::MissingCall(object) | Lapse::MissingPreparation(object) => {
            let op = named_call(builder, sequence, object, broken)?;
            let at = if builder.rng.bool() {
                broken.at
            } else {
                object + 1
            };
            with_call(builder, sequence, at, object, &op)
        }
        Lapse::EarlierCall(earlier) => match builder.rng.u8(..3) {
            0 if broken.at < sequence.last_index() => moved_before(sequence, broken.at, earlier),
            1 if broken.at < sequence.last_index() => without(sequence, broken.at),
            _ => without(sequence, earlier),
        },
        Lapse::Condition
            if broken.others().is_empty()
                && !statement.arguments().is_empty()
                && builder.percent(75) =>
        {
            let position = builder
                .rng
                .usize(statement.args.len() - statement.arguments().len()..statement.args.len());
            with_input(sequence, (broken.at, position), |head| {
                builder.argument(head, &statement.op, position)
            })
        }
        Lapse::Argument(position) => with_input(sequence, (broken.at, position), |head| {
            builder.argument(head, &statement.op, position)
        }),
        Lapse::Unset(object, field) => {
            let ty = sequence[object].op.output;
            let constrained_fields = builder.catalog.constrained_fields(ty.class_name()?);
            let writer = builder.catalog.writer(
                ty,
                constrained_fields
                    .iter()
                    .find(|constrained| constrained.name == field)?,
            );
            with_call(builder, sequence, object + 1, object, &writer)
        }
        // Any call may bring the state about, or may have spoilt it.
        Lapse::Condition => {
            let object = builder.rng.choice(statement.vars().collect::<Vec<_>>())?;
            let earlier = (0..broken.at).rfind(|index| sequence[*index].receiver() == Some(object));
            if let Some(earlier) = earlier
                && builder.percent(30)
            {
                return without(sequence, earlier);
            }
            let mut named = named_call(builder, sequence, object, broken);
            if named.is_some() && !builder.percent(60) {
                named = None;
            }
            let setters = builder.setters(sequence[object].op.output);
            let op = named.or_else(|| builder.rng.choice(setters.iter()).cloned())?;
            with_call(builder, sequence, broken.at, object, &op)
        }
    }
}

fn named_call(
    builder: &mut Builder,
    sequence: &Sequence,
    object: usize,
    broken: &Broken,
) -> Option<Op> {
    let methods = builder.catalog.methods(sequence[object].op.output);
    let others = broken.others();
    let is_named = |op: &&Op| {
        op.member()
            .is_some_and(|member| protocol::names_any(&others, member))
    };
    builder
        .rng
        .choice(methods.iter().filter(is_named).collect::<Vec<_>>())
        .cloned()
}

pub fn with_call(
    builder: &mut Builder,
    sequence: &Sequence,
    at: usize,
    object: usize,
    op: &Op,
) -> Option<Sequence> {
    if object >= at {
        return None;
    }
    let mut edited = sequence.clone();
    edited.insert_at(at, |head| builder.call(head, op, Some(object)))?;
    (edited.len() <= MOST_STATEMENTS).then_some(edited)
}

pub fn without(sequence: &Sequence, dropped: usize) -> Option<Sequence> {
    let (edited, places) = sequence.filtered(|index| index != dropped);
    places[sequence.last_index()].map(|_| edited)
}

fn moved_before(sequence: &Sequence, moved: usize, before: usize) -> Option<Sequence> {
    if sequence[moved].vars().any(|var| var >= before) {
        return None;
    }
    let mut edited = sequence.clone();
    edited.insert_at(before, |head| head.push(sequence[moved].clone()));
    without(&edited, moved + 1)
}
