//! Chooses few and short sequences that together reach all that the search has reached.

use std::collections::BTreeSet;
use std::rc::Rc;

use model::exec::{Ending, Executor, Mode, Outcome, Taint};
use model::sequence::Sequence;
use rules::spec::Origin;

use super::cover::{Cover, drop_redundant};
use super::{Draft, clues, doubts, serial, values};
use crate::batch::run_all;
use crate::cost::{affordable, cost};
use crate::inputs::Builder;
use crate::oracle::{Assessment, Rulebook, Standing, assess, broken_order, unmet, validated};
use crate::search::Search;
use crate::shrink::shrink;

const SHRINK_EFFORT: usize = 120;
const LEAST_SHRINK_EFFORT: usize = 30;

struct Candidate {
    /// Its place among the archive's, or none for a pinned one.
    place: Option<usize>,
    sequence: Sequence,
    goals: BTreeSet<usize>,
    throws: bool,
}

/// What a candidate is chosen for, and has to reach however it is shrunk.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// So its set-up has only what that call needs.
    LastCall,
    AllCalls,
}

/// The drafts add to what is `covered`. `tried` holds the candidates that have had their turn.
pub fn select(
    search: &mut Search,
    rules: &Rulebook,
    aim: Aim,
    mut covered: BTreeSet<usize>,
    tried: &mut BTreeSet<usize>,
    has_time: &dyn Fn() -> bool,
) -> Vec<Draft> {
    let mut sequences = search.archive.candidates();
    if aim == Aim::AllCalls && search.is_guided() {
        sequences.extend(serial::round_trips(search).into_iter().map(Rc::new));
    }
    let outcomes = run_all(
        search.executor,
        sequences.iter().map(Rc::as_ref),
        Mode::BRIEF,
    );
    let candidates = sequences
        .iter()
        .zip(&outcomes)
        .enumerate()
        .filter(|(place, _)| !tried.contains(place))
        .map(|(place, (sequence, outcome))| Candidate {
            place: Some(place),
            goals: aims(search, aim, sequence, outcome),
            throws: outcome.returned() < sequence.len(),
            sequence: Sequence::clone(sequence),
        });
    // Coverage tools give no credit for the code before an exception, so normal calls go first.
    let (throwing, returning): (Vec<_>, Vec<_>) =
        candidates.partition(|candidate| candidate.throws);
    let mut drafts = Vec::new();
    for candidates in [returning, throwing] {
        drafts.extend(cover(
            search,
            rules,
            candidates,
            &mut covered,
            tried,
            has_time,
        ));
    }
    for sequence in std::mem::take(&mut search.pinned) {
        let pinned = Candidate {
            place: None,
            sequence,
            goals: BTreeSet::new(),
            throws: true,
        };
        let draft = refine(search, rules, pinned, None, has_time());
        let is_repeat = |new: &Draft| {
            drafts.iter().any(|old: &Draft| {
                (old.class, old.throws, old.act_name()) == (new.class, new.throws, new.act_name())
            })
        };
        drafts.extend(draft.filter(|draft| !is_repeat(draft)));
    }
    drafts
}

/// Few drafts of the candidates, whose goals join the `covered`.
fn cover(
    search: &mut Search,
    rules: &Rulebook,
    candidates: Vec<Candidate>,
    covered: &mut BTreeSet<usize>,
    tried: &mut BTreeSet<usize>,
    has_time: &dyn Fn() -> bool,
) -> Vec<Draft> {
    let mut candidates = Cover::new(candidates);
    let covered_before = covered.clone();
    let mut chosen = Vec::new();
    while let Some(candidate) = take_best(&mut candidates, covered) {
        let place = candidate.place;
        tried.extend(place);
        if let Some(draft) = refine(search, rules, candidate, Some(&*covered), has_time()) {
            covered.extend(&draft.goals);
            chosen.push((place, draft));
        }
    }
    chosen.sort_by_key(|(_, draft)| std::cmp::Reverse(draft.sequence.complexity()));
    // One that is not needed now may be, if another is rejected.
    tried.retain(|place| chosen.iter().all(|(own, _)| *own != Some(*place)));
    drop_redundant(&mut chosen, covered_before, |(_, draft)| {
        draft.goals.iter().copied().collect()
    });
    tried.extend(chosen.iter().filter_map(|(place, _)| *place));
    chosen.into_iter().map(|(_, draft)| draft).collect()
}

fn aims(search: &mut Search, aim: Aim, sequence: &Sequence, run: &Outcome) -> BTreeSet<usize> {
    let (archive, last) = (&mut search.archive, sequence.last_index());
    if aim == Aim::AllCalls {
        return archive.worthy_goals(&search.targets, sequence, run);
    }
    let mut goals = archive.worthy_goals_from(last, &search.targets, sequence, run);
    // A hash code tells nothing of the other code that goes into it.
    if sequence[last].op.name() == "hashCode" {
        goals.retain(|goal| {
            archive
                .goal(*goal)
                .is_none_or(|it| it.method.starts_with("hashCode("))
        });
    }
    goals
}

/// The one that adds most for its size, with only the goals that it adds.
fn take_best(candidates: &mut Cover<Candidate>, covered: &BTreeSet<usize>) -> Option<Candidate> {
    let worth = |candidate: &Candidate| {
        let added = candidate
            .goals
            .iter()
            .filter(|goal| !covered.contains(goal))
            .count();
        10_000 * added / (60 + 14 * candidate.sequence.len())
    };
    let mut best = candidates.take_best(worth)?;
    best.goals.retain(|goal| !covered.contains(goal));
    Some(best)
}

/// Shrinks a candidate, and makes sure that it pins neither a bug nor an accident. It has to add to
/// what is `covered`.
fn refine(
    search: &mut Search,
    rules: &Rulebook,
    candidate: Candidate,
    covered: Option<&BTreeSet<usize>>,
    has_time: bool,
) -> Option<Draft> {
    let Search {
        builder,
        executor,
        targets,
        archive,
        ..
    } = search;
    let last_ending =
        |sequence: &Sequence, outcome: &Outcome| match outcome.ending(sequence.last_index()) {
            Ending::Returned(_) => Some(None),
            Ending::Threw(thrown) => Some(Some(thrown.class)),
            _ => None,
        };
    let original = executor.run_one(&candidate.sequence, Mode::BRIEF);
    let ending = last_ending(&candidate.sequence, &original)?;
    let class = rules.class_at(
        &candidate.sequence,
        &original,
        candidate.sequence.last_index(),
    );
    let misuses = broken_order(rules, &candidate.sequence, &original).len();
    let effort = affordable(SHRINK_EFFORT, cost(&candidate.sequence, &original));
    let effort = if has_time {
        effort.max(LEAST_SHRINK_EFFORT)
    } else {
        (effort / 2).max(candidate.sequence.len())
    };
    let mut serves = |other: &Sequence, outcome: &Outcome| {
        last_ending(other, outcome) == Some(ending)
            && (covered.is_some() || rules.class_at(other, outcome, other.last_index()) == class)
            && rules.catalog.policy.admits(other)
            && [Taint::ANY, Taint::ZONE, Taint::ENVIRONMENT]
                .into_iter()
                .all(|source| original.is_tainted(source) || !outcome.is_tainted(source))
            && archive
                .worthy_goals(targets, other, outcome)
                .is_superset(&candidate.goals)
            && broken_order(rules, other, outcome).len() <= misuses
    };
    let shortest = shrink(candidate.sequence, builder, effort, &mut |simpler, _| {
        serves(simpler, &executor.run_one(simpler, Mode::BRIEF))
    });
    let mut sequence = presentable(rules, *executor, builder, shortest, &mut serves);
    // The value of a hash code is no behaviour to pin. That objects made alike share it, is.
    if sequence[sequence.last_index()].op.name() == "hashCode" && ending.is_none() {
        sequence.concatenate(&sequence.clone());
    }
    let (draft, outcome) = draft(rules, *executor, sequence)?;
    let goals = archive.worthy_goals(targets, &draft.sequence, &outcome);
    covered
        .is_none_or(|covered| !goals.is_subset(covered))
        .then_some(Draft { goals, ..draft })
}

/// Gives a shrunk sequence valid objects and a person's values, as far as it still `serves`.
fn presentable(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    mut sequence: Sequence,
    serves: &mut dyn FnMut(&Sequence, &Outcome) -> bool,
) -> Sequence {
    let act = sequence[sequence.last_index()].op.name();
    if !matches!(act, "equals" | "hashCode" | "toString") {
        sequence = validated(rules, executor, builder, sequence, serves);
    }
    let mut lapses = |calls: &Sequence| {
        let run = executor.run_one(calls, Mode::BRIEF);
        serves(calls, &run).then(|| unmet(rules, executor, calls, &run).len())
    };
    let Some(most) = lapses(&sequence) else {
        return sequence;
    };
    values::chosen(rules.catalog, sequence, &mut |other| {
        lapses(other).is_some_and(|count| count <= most)
    })
}

/// `None` if the sequence would pin a bug or an accident. The draft has no goals yet.
pub fn draft(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    sequence: Sequence,
) -> Option<(Draft, Outcome)> {
    if doubts::cannot_fail(rules.catalog, &sequence) {
        return None;
    }
    let Assessment {
        standing,
        broken,
        outcome,
    } = assess(rules, executor, &sequence);
    let explained_by = match standing {
        // The user has said that such a call is not to be made.
        Standing::Returned
            if broken
                .iter()
                .any(|broken| broken.rule.origin == Origin::User) =>
        {
            return None;
        }
        Standing::Returned => None,
        Standing::Expected {
            explained_by: None, ..
        } if is_refused_by_dependency(rules, &sequence, &outcome) => return None,
        Standing::Expected {
            explained_by,
            is_intended: true,
        } => explained_by,
        _ => return None,
    };
    let class = rules.class_at(&sequence, &outcome, sequence.last_index())?;
    let thrown = outcome.thrown(sequence.last_index());
    Some((
        Draft {
            branches: clues::branches(executor.goals(), &sequence, &outcome),
            fails_elsewhere: thrown
                .is_some_and(|it| doubts::fails_elsewhere(rules.catalog, class, it)),
            sequence,
            class,
            goals: BTreeSet::new(),
            reached: outcome.reached.iter().map(|one| one.goal).collect(),
            throws: thrown.map(|thrown| thrown.class),
            explained_by,
        },
        outcome,
    ))
}

/// Whether the exception comes from a dependency's object that the test has made, and so tells
/// nothing of the subject.
fn is_refused_by_dependency(rules: &Rulebook, sequence: &Sequence, outcome: &Outcome) -> bool {
    let (catalog, last) = (rules.catalog, sequence.last_index());
    let Some((thrown, class)) = outcome
        .thrown(last)
        .zip(rules.class_at(sequence, outcome, last))
    else {
        return false;
    };
    let called = thrown
        .frames
        .iter()
        .rev()
        .find(|frame| catalog.api.is_dependency(frame.class, class));
    called
        .filter(|frame| {
            frame.method != "<init>" && !catalog.is_subclass(class, frame.class.as_str())
        })
        .is_some_and(|frame| {
            (0..last)
                .filter_map(|var| outcome.object(var))
                .any(|object| catalog.is_subclass(object.class, frame.class.as_str()))
        })
}
