//! From the archive of a finished search to regression tests: select, observe, settle, and choose
//! assertions.

mod choose;
mod cover;
mod kill;
mod observe;
mod replay;
mod select;
mod settle;
mod sharpen;

use std::collections::BTreeSet;
use std::rc::Rc;

use java::api::Name;
use model::exec::{Ending, Executor, Mode, Taint};
use model::sequence::{Assertion, Expected, Sequence, TestCase};
use rules::spec::Rule;
use rustc_hash::FxHashSet;

pub use self::kill::{Killer, kills};
use self::observe::Observed;
pub use self::replay::{Behaviour, Departure, Repinned, Replay, pin};
pub use self::settle::{Steadiness, settle, sweep};
use crate::oracle::Rulebook;
use crate::search::{Search, Technique};

/// A sequence that is to become a test.
pub struct Draft {
    pub sequence: Sequence,
    /// The class of the last call's receiver, or of its member.
    pub class: Name,
    pub goals: BTreeSet<usize>,
    /// The exception that its last call is expected to throw, and the rule that says so.
    pub throws: Option<Name>,
    pub explained_by: Option<Rc<Rule>>,
}

impl Draft {
    fn act_name(&self) -> &'static str {
        self.sequence[self.sequence.last_index()].op.name()
    }
}

#[derive(Default)]
pub struct Suite {
    pub tests: Vec<(Draft, TestCase)>,
    /// The sequences that got no test, with the reason.
    pub rejected: Vec<(Sequence, &'static str)>,
}

pub fn assemble(search: &mut Search, rules: &Rulebook) -> Suite {
    let drafts = select::select(search, rules);
    let mut suite = tests_for(rules, search.executor, drafts);
    if search.uses(Technique::Mutants) && !suite.tests.is_empty() && !search.builder.subject.is_jdk
    {
        sharpen::sharpen(
            rules,
            search.executor,
            search.builder.subject.name,
            &mut suite,
        );
    }
    suite
}

fn tests_for(rules: &Rulebook, executor: &mut dyn Executor, drafts: Vec<Draft>) -> Suite {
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
    executor.renew(false);
    let mut suite = Suite::default();
    for (((draft, observed), settled), before) in
        drafts.into_iter().zip(observed).zip(settled).zip(before)
    {
        let act = draft.sequence.last_index();
        let test = match () {
            _ if settled.pollutes => Err("it changes static state that other tests would see"),
            // What it can load depends on how the tests are started.
            _ if draft
                .sequence
                .iter()
                .any(|statement| statement.op.name() == "getSystemClassLoader") =>
            {
                Err(ERRATIC)
            }
            _ if (0..=act).any(|index| settled.of(index) == Steadiness::Erratic)
                || settled.outcome.thrown(act).map(|thrown| thrown.class) != draft.throws =>
            {
                Err(ERRATIC)
            }
            _ => confirmed(
                executor,
                choose::assertions(rules.catalog, observed, act, &settled, &before),
                &settled,
            ),
        };
        match test {
            Ok(test) => suite.tests.push((draft, test)),
            Err(reason) => suite.rejected.push((draft.sequence, reason)),
        }
    }
    suite
}

const ERRATIC: &str = "whether it throws depends on the machine, the time, chance or earlier tests";
const NOTHING_STEADY: &str = "its result depends on the machine, the time, chance or earlier tests";

/// Leaves out the observers that would be stopped, since that ends the sequence.
fn safely_observed(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    sequence: &Sequence,
    banned: &mut FxHashSet<usize>,
) -> Observed {
    let outcome = executor.run_one(sequence, Mode::BRIEF);
    loop {
        let observed = observe::observed(rules, sequence, &outcome, banned);
        let run = executor.run_one(&observed.after, Mode::BRIEF);
        let stopped = run
            .steps
            .iter()
            .position(|step| matches!(step.ending, Ending::Stopped(..)));
        if !stopped
            .filter(|index| *index >= sequence.len())
            .is_some_and(|index| banned.insert(observed.after[index].op.id))
        {
            return observed;
        }
    }
}

/// Runs the test as it will be written, without the observers that were not chosen, which may have
/// had effects.
fn confirmed(
    executor: &mut dyn Executor,
    mut test: TestCase,
    settled: &settle::Settled,
) -> Result<TestCase, &'static str> {
    let swept = settle::sweep(executor, &test.sequence);
    if (0..=test.act).any(|index| swept.of(index) == Steadiness::Erratic) {
        return Err(ERRATIC);
    }
    test.assertions.retain(|assertion| match assertion {
        Assertion::Is(var, Expected::Literal(literal))
            if swept.outcome.value(*var) != Some(&model::exec::Value::Literal(literal.clone())) =>
        {
            false
        }
        Assertion::Is(var, _) => swept.of(*var) == Steadiness::Steady,
        _ => true,
    });
    let says_something = test
        .assertions
        .iter()
        .any(|assertion| assertion.vars().iter().any(|var| *var >= test.act));
    // That a call returns is worth a test only if returning is all that it does.
    let call = &test.sequence[test.act].op;
    let only_returns = (call.output.is_void() || call.is_constructor())
        && !settled.outcome.is_tainted(Taint::ENVIRONMENT)
        || (settled.of(test.act) == Steadiness::Varies && !test.assertions.is_empty());
    if says_something || only_returns {
        Ok(test.without_unused_observers())
    } else {
        Err(NOTHING_STEADY)
    }
}
