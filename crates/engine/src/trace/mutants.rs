//! Lets recorded tests catch the mutants that their calls run into: by more assertions, and by
//! tests of further calls.

use std::collections::BTreeSet;

use java::api::Name;
use model::exec::{Executor, Mode, Trial};
use model::sequence::TestCase;

use super::replay::Candidate;
use crate::oracle::Rulebook;
use crate::suite::{Score, sharpen, steady};

/// A test that takes more method calls and loop rounds is not run again for each mutant.
const MOST_FUEL: u64 = 400_000;

/// Takes of the `spare` ones, of which the best come first, those that kill a further mutant. The
/// executor has other numbers for its goals afterwards.
pub fn strengthen(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    kept: &mut Vec<Candidate>,
    mut spare: Vec<Candidate>,
) {
    let mut subjects: Vec<Name> = kept.iter().map(|one| one.subject).collect();
    subjects.sort();
    subjects.dedup();
    let mut are_quick = quick(executor, &spare).into_iter();
    spare.retain(|_| are_quick.next() == Some(true));
    let are_quick = quick(executor, kept);
    let mut score = Score::start(executor, &subjects);

    let tried = kept
        .iter_mut()
        .zip(are_quick)
        .filter(|(_, is_quick)| *is_quick);
    let mut tests: Vec<&mut TestCase> = tried.map(|(one, _)| &mut one.test).collect();
    sharpen(rules, executor, &mut tests, &mut score, &|| true);
    let first = tests.len();
    tests.extend(spare.iter_mut().map(|one| &mut one.test));
    sharpen(rules, executor, &mut tests, &mut score, &|| true);

    let mut killed = BTreeSet::<usize>::new();
    let mut kills = score.kills[first..].iter();
    spare.retain(|_| {
        let before = killed.len();
        killed.extend(kills.next().into_iter().flatten());
        killed.len() > before
    });
    let steadied = steady(executor, spare.iter().map(|one| one.test.clone()).collect());
    for (one, steadied) in spare.into_iter().zip(steadied) {
        if steadied.is_ok_and(|test| test.assertions == one.test.assertions) {
            kept.push(one);
        }
    }
    kept.sort_by_key(|one| one.call);
}

fn quick(executor: &mut dyn Executor, candidates: &[Candidate]) -> Vec<bool> {
    let sequences = candidates.iter().map(|one| &one.test.sequence);
    let runs = executor.run(&Vec::from_iter(sequences.map(Trial::plain)), Mode::BRIEF);
    let fuel = runs.iter().map(|run| {
        run.steps
            .iter()
            .map(|step| u64::from(step.fuel))
            .sum::<u64>()
    });
    fuel.map(|fuel| fuel <= MOST_FUEL).collect()
}
