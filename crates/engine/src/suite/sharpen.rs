//! Adds to a suite's tests the assertions that it takes to catch the mutants which they run into.

use std::collections::BTreeSet;

use java::api::{Name, is_within};
use model::exec::{Executor, Goal, GoalKind, Mode, Taint};
use model::sequence::{Assertion, Expected, TestCase};

use super::Suite;
use super::kill::{Killer, kills};
use super::steady::steady;
use crate::oracle::Rulebook;

/// A mutant that so many tests cannot tell is likely to be harmless.
const MOST_TRIES: usize = 6;
const MOST_ADDED: usize = 2;
const LONGEST_TEXT: usize = 200;

/// The executor has mutants afterwards, and so other numbers for its goals.
pub fn sharpen(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    subject: Name,
    suite: &mut Suite,
    has_time: &dyn Fn() -> bool,
) {
    executor.add_mutants();
    let is_own = |goal: &Goal| goal.kind == GoalKind::Mutant && is_within(&goal.class, &subject);
    let mut alive: BTreeSet<usize> = (0..executor.goals().len())
        .filter(|goal| is_own(&executor.goals()[*goal]))
        .collect();
    let mut tests: Vec<TestCase> = suite.tests.iter().map(|(_, test)| test.clone()).collect();
    let runs: Vec<_> = tests
        .iter()
        .map(|test| executor.run_one(&test.sequence, Mode::BRIEF))
        .collect();
    let meeting = |mutant: usize| {
        let mut found: Vec<usize> = (0..runs.len())
            .filter(|test| {
                runs[*test]
                    .reached
                    .iter()
                    .any(|reached| reached.goal == mutant)
            })
            .collect();
        found.sort_by_key(|test| runs[*test].reached.len());
        found
    };
    alive.retain(|mutant| {
        has_time()
            && !meeting(*mutant)
                .into_iter()
                .any(|test| kills(rules.catalog, executor, &tests[test], *mutant))
    });

    let (mut killer, mut added) = (Killer::new(rules), vec![0; tests.len()]);
    for mutant in alive.into_iter().take_while(|_| has_time()) {
        let (amended, others): (Vec<usize>, Vec<usize>) = meeting(mutant)
            .into_iter()
            .partition(|test| added[*test] > 0);
        if amended
            .iter()
            .any(|test| kills(rules.catalog, executor, &tests[*test], mutant))
        {
            continue;
        }
        let has_room = |test: &usize| {
            added[*test] < MOST_ADDED
                && !runs[*test].is_tainted(Taint::CLOCK | Taint::RANDOM | Taint::ENVIRONMENT)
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
                let is_sound = !executor
                    .run_one(&sharper.sequence, Mode::DETAILED)
                    .fails(rules.catalog, &sharper);
                (is_sound && kills(rules.catalog, executor, &sharper, mutant))
                    .then_some((index, sharper))
            });
        if let Some((index, sharper)) = sharper {
            (tests[index], added[index]) = (sharper, added[index] + 1);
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
        }
    }
}

/// The test with the one assertion of another, which makes the same calls up to the act.
fn joined(test: &TestCase, other: TestCase) -> Option<TestCase> {
    let [Assertion::Is(var, expected)] = &other.assertions[..] else {
        return None;
    };
    let is_long = matches!(expected, Expected::Literal(literal) if literal.as_text().is_some_and(|text| text.len() > LONGEST_TEXT));
    let is_taken = |known: &Assertion| {
        matches!(known, Assertion::Throws(..)) || (*var <= test.act && known.vars()[0] == *var)
    };
    if is_long || test.assertions.iter().any(is_taken) {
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
