//! Turns a sequence on which a mutant computes something else into a short test that fails for that
//! mutant.

use model::exec::{Content, Ending, Executor, Mode, Outcome, Value};
use model::sequence::{Assertion, Catalog, Expected, MOST_STATEMENTS, Sequence, TestCase};
use rustc_hash::FxHashSet;

use super::deepen::safely_observed;
use super::expectation::expectation;
use super::steady;
use crate::inputs::Builder;
use crate::oracle::{Rulebook, Standing, assess};
use crate::shrink::shrink;

const SHRINK_EFFORT: usize = 240;

pub struct Killer<'k> {
    rules: &'k Rulebook<'k>,
    /// The observers that have been stopped for a hazard.
    banned: FxHashSet<usize>,
}

/// Whether the test, which passes as the code is, fails for the mutant.
pub fn kills(
    catalog: &Catalog,
    executor: &mut dyn Executor,
    test: &TestCase,
    mutant: usize,
) -> bool {
    executor
        .run_one(&test.sequence, Mode::under(mutant))
        .fails(catalog, test)
}

/// Whether the test passes as the code is, and fails for the mutant.
pub fn tells_apart(
    catalog: &Catalog,
    executor: &mut dyn Executor,
    test: &TestCase,
    mutant: usize,
) -> bool {
    let plain = executor.run_one(&test.sequence, Mode::DETAILED);
    !plain.fails(catalog, test) && kills(catalog, executor, test, mutant)
}

impl<'k> Killer<'k> {
    pub fn new(rules: &'k Rulebook<'k>) -> Self {
        Self {
            rules,
            banned: FxHashSet::default(),
        }
    }

    /// The sequence with one assertion that the mutant fails, and no observer that this does not
    /// need.
    pub fn observe(
        &mut self,
        executor: &mut dyn Executor,
        sequence: &Sequence,
        mutant: usize,
    ) -> Option<TestCase> {
        let (catalog, act) = (self.rules.catalog, sequence.last_index());
        let observed = safely_observed(self.rules, executor, sequence, &mut self.banned).after;
        if observed.len() > MOST_STATEMENTS {
            return None;
        }
        let plain = executor.run_one(&observed, Mode::DETAILED);
        if plain.returned() < act {
            return None;
        }
        let mutated = executor.run_one(&observed, Mode::under(mutant));
        let differing =
            (0..observed.len()).filter(|index| plain.ending(*index) != mutated.ending(*index));
        differing.take(4).find_map(|index| {
            let sequence = if index < act {
                observed.through(index)
            } else {
                observed.clone()
            };
            let assertions = assertion(catalog, &observed, &plain, index)
                .into_iter()
                .collect();
            let test = TestCase {
                sequence,
                act: act.min(index),
                assertions,
                has_effect: index > act,
                ..TestCase::default()
            };
            let test = test.without_unused_observers();
            tells_apart(catalog, executor, &test, mutant).then_some(test)
        })
    }

    /// Strips what the kill does not need. `None` if the test would pin a bug, misuse or luck.
    pub fn refine(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        test: &TestCase,
        mutant: usize,
    ) -> Option<TestCase> {
        let rules = self.rules;
        let is_fair = |executor: &mut dyn Executor, sequence: &Sequence| {
            let assessment = assess(rules, executor, sequence);
            match assessment.standing {
                Standing::Returned => assessment.broken.is_empty(),
                Standing::Expected { is_intended, .. } => is_intended,
                _ => false,
            }
        };
        let own = test.sequence.through(test.act);
        if !is_fair(executor, &own) {
            return None;
        }
        let shortest = shrink(own, builder, SHRINK_EFFORT, &mut |simpler, _| {
            self.observe(executor, simpler, mutant)
                .is_some_and(|test| test.act == simpler.last_index())
                && is_fair(executor, simpler)
        });
        let test = self.observe(executor, &shortest, mutant)?;
        let assertions = test.assertions.len();
        let test = steady(executor, vec![test]).pop()?.ok()?;
        if test.assertions.len() < assertions {
            return None;
        }
        kills(rules.catalog, executor, &test, mutant).then_some(test)
    }
}

/// All that a test can say about one statement of a run.
pub fn assertion(
    catalog: &Catalog,
    sequence: &Sequence,
    run: &Outcome,
    index: usize,
) -> Option<Assertion> {
    let op = &sequence[index].op;
    match run.ending(index) {
        Ending::Threw(thrown) => Some(Assertion::Throws(
            index,
            catalog.declarable(java::api::Type::named(&thrown.class)),
        )),
        Ending::Returned(Value::Object(object)) if object.content == Content::Withheld => None,
        Ending::Returned(value)
            if !op.output.is_void() && !op.is_constructor() && op.name() != "hashCode" =>
        {
            let twin = run
                .object(index)
                .and_then(|object| object.twin)
                .map(Expected::SameAs);
            Some(Assertion::Is(
                index,
                expectation(catalog, value, op.output)
                    .or(twin)
                    .unwrap_or(Expected::NotNull),
            ))
        }
        _ => None,
    }
}
