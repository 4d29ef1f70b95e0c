//! From the archive of a finished search to regression tests: select, observe, settle, and choose
//! assertions.

mod choose;
mod clues;
mod collaborators;
pub mod cover;
mod deepen;
mod doubts;
mod expectation;
mod hunt;
mod kill;
mod messages;
mod observations;
mod observe;
mod output;
mod parts;
mod promises;
mod prune;
mod replay;
mod score;
mod select;
mod serial;
mod settle;
mod sharpen;
mod steady;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeSet;
use std::rc::Rc;

use java::api::Name;
use model::exec::{Ending, Executor, Mode, Outcome, Taint};
use model::sequence::{Branch, Fixture, Sequence, TestCase};
use rules::spec::Rule;
use rustc_hash::FxHashSet;

pub use self::kill::{Killer, kills};
use self::observe::Observed;
pub use self::promises::Promised;
pub use self::replay::{Behaviour, Departure, Repinned, Replay, pin};
use self::score::Score;
use self::select::Aim;
use self::settle::Settled;
pub(crate) use self::settle::shows_identity_hash;
pub use self::steady::{Rejection, steady};
use crate::inputs::is_wait;
use crate::oracle::Rulebook;
use crate::search::Search;

/// A sequence that is to become a test.
pub struct Draft {
    pub sequence: Sequence,
    /// The class of the last call's receiver, or of its member.
    pub class: Name,
    pub goals: BTreeSet<usize>,
    /// All the code's goals that it reaches, whether or not they deserve a test.
    pub reached: Vec<usize>,
    /// The exception that its last call is expected to throw, and the rule that says so.
    pub throws: Option<Name>,
    pub explained_by: Option<Rc<Rule>>,
    /// The exception is not from the code under test, nor from a check that this has asked for.
    fails_elsewhere: bool,
    branches: Vec<Branch>,
}

impl Draft {
    fn act_name(&self) -> &'static str {
        self.sequence[self.sequence.last_index()].op.name()
    }
}

#[derive(Default)]
pub struct Suite {
    pub tests: Vec<(Draft, TestCase)>,
    /// The tests of the promises that have held.
    pub promised: Vec<Promised>,
    /// The sequences that got no test, with the reason.
    pub rejected: Vec<(Sequence, Rejection)>,
}

/// What the choice of tests may spend.
pub trait Budget {
    /// Once it is false, tests are shrunk less, and mutants are not tried.
    fn has_time(&self) -> bool;

    /// Whether to go on searching for tests that kill more mutants. A round is one batch.
    fn may_hunt(&self, rounds: u32, last_kill: u32) -> bool;
}

pub fn assemble(search: &mut Search, rules: &Rulebook, budget: &dyn Budget) -> Suite {
    let has_time = &|| budget.has_time();
    rules.ledger().close();
    let mut tried = BTreeSet::new();
    let drafts = select::select(
        search,
        rules,
        Aim::LastCall,
        BTreeSet::new(),
        &mut tried,
        has_time,
    );
    let mut suite = tests_for(rules, search.executor, drafts);
    // Other sequences may reach what the rejected ones were chosen for, if only in their set-up.
    let goals = suite.tests.iter().flat_map(|(draft, _)| &draft.goals);
    let covered = goals.copied().collect();
    let reserves = select::select(search, rules, Aim::AllCalls, covered, &mut tried, has_time);
    if !reserves.is_empty() {
        suite
            .tests
            .extend(tests_for(rules, search.executor, reserves).tests);
    }
    suite.promised = promises::tests(search, rules, has_time);
    if search.tries_mutants() && !suite.tests.is_empty() {
        let score = has_time().then(|| strengthen(search, rules, &mut suite, budget));
        prune::prune(
            &mut suite,
            &search.archive,
            search.executor.goals(),
            score.as_ref(),
        );
    }
    messages::tell_causes_apart(&mut suite);
    suite
}

/// Adds assertions and tests for the mutants that survive.
fn strengthen(
    search: &mut Search,
    rules: &Rulebook,
    suite: &mut Suite,
    budget: &dyn Budget,
) -> Score {
    messages::tell_causes_apart(suite);
    let mut score = Score::start(search.executor, search.builder.subject.name);
    let goals = search.executor.goals();
    score
        .alive
        .retain(|mutant| !search.archive.has_ceded_method_of(&goals[*mutant]));
    sharpen::sharpen(rules, search.executor, suite, &mut score, &|| {
        budget.has_time()
    });
    // The mutants are the subject's, which is not what such tests are for.
    score.is_complete &= !search.archive.is_aimed;
    if !score.is_complete {
        return score;
    }
    let tested = suite
        .tests
        .iter()
        .map(|(draft, _)| draft.sequence.clone())
        .collect();
    let drafts = hunt::hunt(search, rules, &score, tested, &|rounds, last_kill| {
        budget.may_hunt(rounds, last_kill)
    });
    if !drafts.is_empty() {
        suite
            .tests
            .extend(tests_for(rules, search.executor, drafts).tests);
        sharpen::sharpen(rules, search.executor, suite, &mut score, &|| true);
    }
    score
}

fn tests_for(rules: &Rulebook, executor: &mut dyn Executor, mut drafts: Vec<Draft>) -> Suite {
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
    let settled = settle::settle(
        executor,
        &observed
            .iter()
            .map(|observed| &observed.after)
            .collect::<Vec<_>>(),
    );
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
    steady::admit(&draft.sequence, act, settled)?;
    if settled.outcome.thrown(act).map(|thrown| thrown.class) != draft.throws {
        return Err(Rejection::Erratic);
    }
    let test = steady::confirmed(
        executor,
        choose::assertions(rules.catalog, observed, act, settled, before),
    )?;
    if !is_worth_keeping(&test, settled) {
        return Err(Rejection::NothingSteady);
    }
    let member = draft.sequence[act].op.member();
    Ok(TestCase {
        branches: draft.branches.clone(),
        purpose: match &draft.explained_by {
            Some(rule) => Some(rule.sentence.clone()),
            None => member
                .filter(|_| draft.throws.is_none())
                .and_then(|member| rules.purpose_of(member)),
        },
        ..test.without_unused_observers()
    })
}

/// Leaves out the observers that would be stopped, since that ends the sequence.
fn safely_observed(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    sequence: &Sequence,
    banned: &mut FxHashSet<usize>,
) -> Observed {
    let outcome = executor.run_one(sequence, Mode::BRIEF);
    let act = sequence.last_index();
    let mut after = observe::observed(rules, sequence, &outcome, banned);
    let mut looked_into = sequence.len();
    let mut has_waited = !outcome.is_tainted(Taint::THREADS) || outcome.value(act).is_none();
    let mut parts = parts::Parts::of(act);
    loop {
        let run = executor.run_one(&after, Mode::DETAILED);
        let stopped = run
            .steps
            .iter()
            .position(|step| matches!(step.ending, Ending::Stopped(..)));
        match stopped {
            Some(index) if index > act => {
                // Another future may well be done.
                if !is_wait(&after[index].op) {
                    banned.insert(after[index].op.id);
                }
                let is_kept =
                    |other: usize| other <= act || after[other].op.id != after[index].op.id;
                let (kept, places) = after.filtered(is_kept);
                looked_into = places[..looked_into].iter().flatten().count();
                parts.renumber(&places);
                after = kept;
                continue;
            }
            Some(_) => break,
            None => {}
        }
        let length = after.len();
        deepen::look_into(rules, &mut after, act, looked_into, &run, banned);
        if after.len() == length && !std::mem::replace(&mut has_waited, true) {
            deepen::ask_again_later(rules.catalog, &mut after, act);
        }
        if after.len() == length && !outcome.is_tainted(Taint::THREADS) {
            parts.look_further(rules, executor, &mut after, &run, banned);
        }
        if after.len() == length {
            break;
        }
        looked_into = if after[length].op.fixture() == Some(Fixture::AwaitThreads) {
            after.len()
        } else {
            length
        };
    }
    Observed::of(after, act)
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
