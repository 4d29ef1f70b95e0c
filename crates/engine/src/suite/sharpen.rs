//! Adds to a suite's tests the assertions that it takes to catch the mutants which they run into.

use model::exec::{Executor, Taint};
use model::sequence::{Assertion, Expected, Literal, TestCase};

use super::Suite;
use super::kill::{Killer, kills, tells_apart};
use super::score::Score;
use super::steady::steady;
use crate::oracle::Rulebook;

/// A mutant that so many tests cannot tell is likely to be harmless.
const MOST_TRIES: usize = 6;
const MOST_ADDED: usize = 3;
const LONGEST_TEXT: usize = 200;

/// Takes the tests that the `score` does not know yet.
pub fn sharpen(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    suite: &mut Suite,
    score: &mut Score,
    has_time: &dyn Fn() -> bool,
) {
    let first = score.runs.len();
    let mut tests: Vec<TestCase> = suite.tests.iter().map(|(_, test)| test.clone()).collect();
    score.enter(
        rules.catalog,
        executor,
        &Vec::from_iter(&tests[first..]),
        has_time,
    );

    let (mut killer, mut added) = (Killer::new(rules), vec![0; tests.len()]);
    let mut gains = vec![Vec::new(); tests.len()];
    for (mutant, meeting) in score.meetings(first).into_iter().take_while(|_| has_time()) {
        let (amended, others): (Vec<usize>, Vec<usize>) =
            meeting.into_iter().partition(|test| added[*test] > 0);
        if let Some(test) = amended
            .iter()
            .find(|test| kills(rules.catalog, executor, &tests[**test], mutant))
        {
            gains[*test].push(mutant);
            continue;
        }
        let has_room = |test: &usize| {
            added[*test] < MOST_ADDED
                && !score.runs[*test].is_tainted(Taint::CLOCK | Taint::RANDOM | Taint::ENVIRONMENT)
        };
        let sharper = others
            .into_iter()
            .chain(amended)
            .filter(has_room)
            .take(MOST_TRIES)
            .find_map(|index| {
                let test = &tests[index];
                let sharper = joined(
                    test,
                    killer.observe(executor, &test.sequence.through(test.act), mutant)?,
                )?;
                tells_apart(rules.catalog, executor, &sharper, mutant).then_some((index, sharper))
            });
        if let Some((index, sharper)) = sharper {
            (tests[index], added[index]) = (sharper, added[index] + 1);
            gains[index].push(mutant);
        }
    }

    let amended: Vec<usize> = (0..tests.len()).filter(|test| added[*test] > 0).collect();
    if amended.is_empty() {
        return;
    }
    let steadied = steady(
        executor,
        amended.iter().map(|test| tests[*test].clone()).collect(),
    );
    for (index, steadied) in amended.into_iter().zip(steadied) {
        if let Ok(test) = steadied
            && test.assertions.len() == tests[index].assertions.len()
        {
            suite.tests[index].1 = test;
            score.alive.retain(|mutant| !gains[index].contains(mutant));
            score.kills[index].extend(&gains[index]);
        }
    }
}

/// The test with the one assertion of another, which makes the same calls up to the act.
fn joined(test: &TestCase, other: TestCase) -> Option<TestCase> {
    let [Assertion::Is(var, expected)] = &other.assertions[..] else {
        return None;
    };
    let is_long = match expected {
        Expected::Literal(Literal::Text(text)) => text.len() > LONGEST_TEXT,
        _ => false,
    };
    let is_taken = |known: &Assertion| {
        matches!(known, Assertion::Throws(..)) || (*var <= test.act && known.vars()[0] == *var)
    };
    // A check in the set-up has to be one that a reader takes in at a glance.
    let blurs_set_up = *var < test.act && !matches!(expected, Expected::Literal(_));
    let ties_observers = matches!(expected, Expected::SameAs(twin) if *twin > test.act);
    if is_long || blurs_set_up || ties_observers || test.assertions.iter().any(is_taken) {
        return None;
    }
    let mut joined = test.clone();
    // What follows the act is the observer, with those that it needs.
    let added = test.sequence.last_index() - test.act;
    let moved = |var: usize| if var > test.act { var + added } else { var };
    joined.sequence.extend(
        other
            .sequence
            .iter()
            .skip(test.act + 1)
            .map(|observer| observer.renumbered(moved)),
    );
    let mut assertion = other.assertions[0].clone();
    assertion.visit_vars(&mut |var| *var = moved(*var));
    joined.assertions.push(assertion);
    Some(joined)
}
