//! Chooses few and short tests that together do all that the repeated calls did, and that hold
//! anywhere.

use std::collections::BTreeSet;

use java::api::{Name, is_within};
use model::sequence::{Assertion, Expected, Literal};
use rustc_hash::{FxHashMap, FxHashSet};

use super::replay::{Candidate, Replayer, says_something};
use super::{Reach, Value};
use crate::suite::cover::{Cover, drop_redundant};
use crate::suite::{Rejection, steady};

/// A test that is unsteady leaves its aims to others, so many times.
const ROUNDS: usize = 3;
const SHRINK_EFFORT: usize = 16;
/// A call from the chosen classes gets a test for its own sake only if that is no dearer than this.
const DEAREST_NESTED: usize = 100;

/// A reason to keep a test.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aim {
    /// It reaches a branch or a method.
    Goal(usize),
    /// The call whose result it asserts is what reaches it.
    AssertedGoal(usize),
    /// It calls a member directly, which ends in one of a few ways.
    Ending(Name, Name, Name, Option<Name>, bool),
}

/// Tests of the program's own calls are preferred, and then those of public members.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Outermost,
    Public,
    Internal,
}

struct Entry {
    candidate: Candidate,
    tier: Tier,
    cost: usize,
    aims: Vec<Aim>,
}

impl Entry {
    /// Its aims, and what it reaches on the way.
    fn achieved(&self) -> impl Iterator<Item = Aim> {
        let others = self
            .aims
            .iter()
            .copied()
            .filter(|aim| !matches!(aim, Aim::Goal(_)));
        others.chain(
            self.candidate
                .goals
                .iter()
                .map(|(goal, _)| Aim::Goal(*goal)),
        )
    }
}

/// Notes among the replayer's failures the calls whose tests were unsteady.
pub fn select(replayer: &mut Replayer, candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut left: Vec<Entry> = candidates
        .into_iter()
        .map(|candidate| entry(replayer, candidate))
        .collect();
    let mut kept: Vec<Entry> = Vec::new();
    for _ in 0..ROUNDS {
        let covered = kept.iter().flat_map(Entry::achieved).collect();
        let mut chosen = cover(&mut left, covered);
        chosen.sort_by_key(|entry| std::cmp::Reverse((entry.tier, entry.cost)));
        drop_redundant(
            &mut chosen,
            kept.iter().flat_map(Entry::achieved),
            |entry| entry.achieved().collect(),
        );
        shorten(replayer, &mut chosen, &kept);
        let count = chosen.len();
        let steady = steady_entries(replayer, chosen);
        let is_done = steady.len() == count;
        kept.extend(steady);
        if is_done {
            break;
        }
        left.retain(|entry| !replayer.failures.contains_key(&entry.candidate.call));
    }
    kept.sort_by_key(|entry| entry.candidate.call);
    kept.into_iter().map(|entry| entry.candidate).collect()
}

fn entry(replayer: &Replayer, candidate: Candidate) -> Entry {
    let call = &replayer.history.calls[candidate.call];
    let is_inside_a_test = replayer
        .history
        .around(candidate.call)
        .any(|outer| replayer.repeated.contains(&outer));
    let tier = match (replayer.is_public(call), call.depth) {
        (_, 0) => Tier::Outermost,
        (true, _) => Tier::Public,
        (false, _) => Tier::Internal,
    };
    let cost = cost(&candidate);
    let test = &candidate.test;
    let is_weak = test.assertions.iter().all(|assertion| match assertion {
        Assertion::Is(var, expected) => *var < test.act || *expected == Expected::NotNull,
        _ => false,
    });
    // What only sets up a nested call, or builds an object from its fields, is no reason for a
    // test.
    let counts_set_up = tier == Tier::Outermost && candidate.reach != Reach::Fields;
    let goals = candidate
        .goals
        .iter()
        .filter(|(_, is_own)| *is_own || counts_set_up);
    let mut aims: Vec<Aim> = goals.map(|(goal, _)| Aim::Goal(*goal)).collect();
    let is_plain = cost <= DEAREST_NESTED && !is_weak && candidate.differences == 0;
    if tier == Tier::Outermost || (is_plain && (tier == Tier::Public || !is_inside_a_test)) {
        let goals = replayer.executor.goals();
        let is_near =
            |goal: usize| tier == Tier::Outermost || is_within(&goals[goal].class, &call.owner);
        let own = candidate
            .goals
            .iter()
            .filter(|(goal, is_own)| *is_own && !is_weak && is_near(*goal));
        aims.extend(own.map(|(goal, _)| Aim::AssertedGoal(*goal)));
        let gives_little = call.result.as_ref().is_some_and(Value::is_default);
        aims.push(Aim::Ending(
            call.owner,
            call.name,
            call.descriptor,
            call.threw,
            gives_little,
        ));
    }
    Entry {
        candidate,
        tier,
        cost,
        aims,
    }
}

/// How much there is to read. A line counts ten, and so do 200 characters of data.
fn cost(candidate: &Candidate) -> usize {
    let test = &candidate.test;
    let given: usize = test
        .sequence
        .literals()
        .filter_map(|(.., literal)| literal.as_text())
        .map(<[u16]>::len)
        .sum();
    let expected = test.assertions.iter().map(|assertion| match assertion {
        Assertion::Is(_, Expected::Literal(Literal::Text(text))) => text.len(),
        _ => 0,
    });
    30 + 10 * test.act + (given + expected.sum::<usize>()) / 20 + 30 * candidate.differences
}

/// Takes, tier by tier, the entry that adds most for its cost.
fn cover(left: &mut Vec<Entry>, mut covered: FxHashSet<Aim>) -> Vec<Entry> {
    let worth = |entry: &Entry, covered: &FxHashSet<Aim>| {
        let added = entry
            .aims
            .iter()
            .filter(|aim| !covered.contains(aim))
            .count();
        (1_000_000 * added).div_ceil(entry.cost)
    };
    let mut chosen = Vec::new();
    for tier in [Tier::Outermost, Tier::Public, Tier::Internal] {
        let mut entries = Cover::new(left.extract_if(.., |entry| entry.tier == tier));
        while let Some(best) = entries.take_best(|entry| worth(entry, &covered)) {
            covered.extend(best.achieved());
            chosen.push(best);
        }
        left.extend(entries.into_rest());
    }
    chosen
}

fn tally<'e>(entries: impl Iterator<Item = &'e Entry>) -> FxHashMap<Aim, usize> {
    let mut counts = FxHashMap::default();
    for aim in entries.flat_map(Entry::achieved) {
        *counts.entry(aim).or_default() += 1;
    }
    counts
}

/// Leaves out earlier calls, as long as the recorded results hold and the suite loses no aim.
/// Values stay as they are.
fn shorten(replayer: &mut Replayer, chosen: &mut [Entry], kept: &[Entry]) {
    let mut counts = tally(chosen.iter().chain(kept));
    for current in chosen {
        let mut without = BTreeSet::new();
        let mut parts = vec![current.candidate.optional.clone()];
        for _ in 0..SHRINK_EFFORT {
            let Some(part) = parts.pop().filter(|part| !part.is_empty()) else {
                break;
            };
            let fewer: BTreeSet<usize> = without.iter().chain(&part).copied().collect();
            let shorter = replayer
                .without(&current.candidate, fewer.clone())
                .map(|found| entry(replayer, found));
            let loses_nothing = |shorter: &Entry| {
                let aims: FxHashSet<Aim> = shorter.achieved().collect();
                shorter.candidate.differences <= current.candidate.differences
                    && shorter.cost < current.cost
                    && current
                        .achieved()
                        .all(|aim| counts[&aim] > 1 || aims.contains(&aim))
            };
            if let Some(shorter) = shorter.filter(loses_nothing) {
                for aim in current.achieved() {
                    *counts.entry(aim).or_default() -= 1;
                }
                for aim in shorter.achieved() {
                    *counts.entry(aim).or_default() += 1;
                }
                (*current, without) = (shorter, fewer);
            } else if part.len() > 1 {
                let (first, second) = part.split_at(part.len() / 2);
                parts.extend([second.to_vec(), first.to_vec()]);
            }
        }
    }
}

/// Drops the assertions that vary with the machine or the moment, and the tests that are left with
/// none.
fn steady_entries(replayer: &mut Replayer, mut chosen: Vec<Entry>) -> Vec<Entry> {
    let tests = chosen
        .iter_mut()
        .map(|entry| std::mem::take(&mut entry.candidate.test))
        .collect();
    let mut kept = Vec::new();
    for (mut entry, steadied) in chosen.into_iter().zip(steady(replayer.executor, tests)) {
        match steadied {
            Ok(test) if says_something(&test) => {
                entry.candidate.test = test.without_unused_observers();
                kept.push(entry);
            }
            other => {
                let rejection = other.err().unwrap_or(Rejection::NothingSteady);
                replayer
                    .failures
                    .insert(entry.candidate.call, rejection.to_string());
            }
        }
    }
    kept
}
