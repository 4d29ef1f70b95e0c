//! From the archive of a finished search to regression tests: select, observe, settle, and choose
//! assertions.

mod choose;
mod clues;
mod collaborators;
pub mod cover;
mod deepen;
mod doubts;
mod expectation;
mod finish;
mod hunt;
mod kill;
mod messages;
mod observations;
mod observe;
mod observers;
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
use model::sequence::{Branch, Sequence, TestCase};
use rules::spec::Rule;

use self::finish::tests_for;
pub use self::kill::{Killer, kills};
pub use self::promises::Promised;
pub use self::replay::{Behaviour, Departure, Repinned, Replay, pin};
use self::score::Score;
use self::select::Aim;
pub(crate) use self::settle::shows_identity_hash;
pub use self::steady::{Rejection, steady};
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
