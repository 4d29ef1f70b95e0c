//! Makes tests of drafts: adds observers, finds out which values are steady, and chooses the
//! assertions.

use model::exec::{Executor, Mode, Outcome, Taint};
use model::sequence::{Sequence, TestCase};
use rustc_hash::FxHashSet;

use super::deepen::safely_observed;
use super::observe::Observed;
use super::settle::{Settled, settle};
use super::steady::{admit, confirmed};
use super::{Draft, Rejection, Suite, choose, output};
use crate::oracle::Rulebook;

pub fn tests_for(rules: &Rulebook, executor: &mut dyn Executor, mut drafts: Vec<Draft>) -> Suite {
    for draft in drafts.iter_mut().filter(|draft| draft.throws.is_none()) {
        if let Some(printing) = output::captured(rules.catalog, executor, &draft.sequence) {
            draft.sequence = printing;
        }
    }
    let mut banned = FxHashSet::default();
    let observed: Vec<Observed> = drafts
        .iter()
        .map(|draft| safely_observed(rules, executor, &draft.sequence, &mut banned))
        .collect();
    let before: Vec<_> = observed
        .iter()
        .map(|observed| executor.run_one(&observed.before, Mode::DETAILED))
        .collect();
    let after: Vec<&Sequence> = observed.iter().map(|observed| &observed.after).collect();
    let settled = settle(executor, &after);
    let mut suite = Suite::default();
    for (((draft, observed), settled), before) in
        drafts.into_iter().zip(observed).zip(settled).zip(before)
    {
        match test_for(rules, executor, &draft, observed, &settled, &before) {
            Ok(test) => suite.tests.push((draft, test)),
            Err(rejection) => suite.rejected.push((draft.sequence, rejection)),
        }
    }
    suite
}

fn test_for(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    draft: &Draft,
    observed: Observed,
    settled: &Settled,
    before: &Outcome,
) -> Result<TestCase, Rejection> {
    let act = draft.sequence.last_index();
    admit(&draft.sequence, act, settled)?;
    if settled.outcome.thrown(act).map(|thrown| thrown.class) != draft.throws {
        return Err(Rejection::Erratic);
    }
    let test = confirmed(
        executor,
        choose::assertions(rules.catalog, observed, act, settled, before),
    )?;
    if !is_worth_keeping(&test, settled) {
        return Err(Rejection::NothingSteady);
    }
    let purpose = match (&draft.explained_by, draft.sequence[act].op.member()) {
        (Some(rule), _) => Some(rule.sentence.clone()),
        (None, Some(member)) if draft.throws.is_none() => rules.purpose_of(member),
        (None, _) => None,
    };
    Ok(TestCase {
        branches: draft.branches.clone(),
        purpose,
        ..test.without_unused_observers()
    })
}

fn is_worth_keeping(test: &TestCase, settled: &Settled) -> bool {
    if test
        .assertions
        .iter()
        .flat_map(|assertion| assertion.vars())
        .any(|var| var >= test.act)
    {
        return true;
    }
    // That a call returns is worth a test only if returning is all that it does.
    let call = &test.sequence[test.act].op;
    let only_returns = call.output.is_void() || call.is_constructor();
    only_returns && !settled.outcome.is_tainted(Taint::ENVIRONMENT)
}
