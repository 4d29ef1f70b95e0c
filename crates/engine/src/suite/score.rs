//! Which of the subject's mutants each test of a suite kills.

use std::collections::{BTreeMap, BTreeSet};

use java::api::{Name, is_within};
use model::exec::{Executor, GoalKind, Mode, Outcome, Reached};
use model::sequence::{Catalog, TestCase};

use crate::batch::run_all;

/// A mutant is tried on so many tests at once, and on the next only if it has survived.
const TESTS_AT_ONCE: usize = 10;

pub struct Score {
    pub alive: BTreeSet<usize>,
    /// For each test so far, its plain run and the mutants that it is known to kill.
    pub runs: Vec<Outcome>,
    pub kills: Vec<BTreeSet<usize>>,
    /// Whether the time has sufficed to try every mutant.
    pub is_complete: bool,
    /// By goal: its number in the search, where there were no mutants.
    old_numbers: Vec<Option<usize>>,
}

impl Score {
    /// The executor has mutants afterwards, and so other numbers for its goals.
    pub fn start(executor: &mut dyn Executor, subject: Name) -> Self {
        executor.add_mutants();
        let goals = executor.goals();
        let mut count = 0..;
        let is_mutant = |goal: &usize| goals[*goal].kind == GoalKind::Mutant;
        let old_number = |goal| if is_mutant(&goal) { None } else { count.next() };
        let mutants = (0..goals.len()).filter(is_mutant);
        Self {
            alive: mutants
                .filter(|goal| is_within(&goals[*goal].class, &subject))
                .collect(),
            runs: Vec::new(),
            kills: Vec::new(),
            is_complete: true,
            old_numbers: (0..goals.len()).map(old_number).collect(),
        }
    }

    /// Takes the tests that follow those which it knows.
    pub fn enter(
        &mut self,
        catalog: &Catalog,
        executor: &mut dyn Executor,
        tests: &[&TestCase],
        has_time: &dyn Fn() -> bool,
    ) {
        let first = self.runs.len();
        let sequences = tests.iter().map(|test| &test.sequence);
        self.runs.extend(run_all(executor, sequences, Mode::BRIEF));
        self.kills.resize(self.runs.len(), BTreeSet::new());
        for (mutant, meeting) in self.meetings(first) {
            self.is_complete &= has_time();
            if !self.is_complete {
                continue;
            }
            for some in meeting.chunks(TESTS_AT_ONCE) {
                let sequences = some.iter().map(|test| &tests[test - first].sequence);
                let runs = run_all(executor, sequences, Mode::under(mutant));
                for (test, run) in some.iter().zip(runs) {
                    if run.fails(catalog, tests[test - first]) {
                        self.kills[*test].insert(mutant);
                        self.alive.remove(&mutant);
                    }
                }
                if !self.alive.contains(&mutant) {
                    break;
                }
            }
        }
    }

    /// For each living mutant, the tests from `first` on in which it computes something else. Those
    /// that run least code come first.
    pub fn meetings(&self, first: usize) -> BTreeMap<usize, Vec<usize>> {
        let mut tests: Vec<usize> = (first..self.runs.len()).collect();
        tests.sort_by_key(|test| self.runs[*test].reached.len());
        let mut meetings = BTreeMap::<usize, Vec<usize>>::new();
        for test in tests {
            for reached in self.runs[test]
                .reached
                .iter()
                .filter(|one| self.alive.contains(&one.goal))
            {
                meetings.entry(reached.goal).or_default().push(test);
            }
        }
        meetings
    }

    /// The run with its goals as the search has numbered them.
    pub fn without_mutants(&self, mut run: Outcome) -> Outcome {
        let renumbered = |reached: &Reached| {
            let goal = (*self.old_numbers.get(reached.goal)?)?;
            Some(Reached { goal, ..*reached })
        };
        run.reached = run.reached.iter().filter_map(renumbered).collect();
        run
    }
}
