//! What a suite of JUnit tests already covers and kills, as far as it runs in a confined worker.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use base::error::Result;
use java::api::{Name, local_name};
use jvm::workers::{Launcher, SuiteJvm, SuiteTest};
use model::exec::{Goal, GoalKind};

use crate::build::Module;

/// Tests are tried on a mutant in ever larger groups, since most mutants fall to the first.
const GROWTH: usize = 6;
const MOST_NAMED: usize = 4;

pub struct Baseline<'a> {
    jvm: SuiteJvm<'a>,
    /// Those that pass.
    pub tests: Vec<SuiteTest>,
    /// How many do not, where a class that cannot start, hangs or ends the JVM counts as one.
    pub failures: usize,
    /// The classes of those.
    failing: Vec<Name>,
    /// For each goal, the tests that reach it.
    reaching: Vec<Vec<usize>>,
}

impl<'a> Baseline<'a> {
    /// The goals are those of the subjects and of the classes nested in them. `more` goes first on
    /// the class path.
    pub fn start(
        launcher: &'a Launcher,
        module: &Module,
        subjects: &[Name],
        more: &[PathBuf],
    ) -> Result<Self> {
        let probed: BTreeSet<Name> = subjects
            .iter()
            .flat_map(|subject| module.api.index.family(*subject))
            .collect();
        let jvm = SuiteJvm::start(
            launcher,
            &[more, &module.layout.test_run_path].concat(),
            &probed.into_iter().collect::<Vec<_>>(),
        )?;
        Ok(Self {
            reaching: vec![Vec::new(); jvm.goals.len()],
            jvm,
            tests: Vec::new(),
            failures: 0,
            failing: Vec::new(),
        })
    }

    pub fn goals(&self) -> &[Goal] {
        &self.jvm.goals
    }

    pub fn of_kind(&self, kind: GoalKind) -> Vec<usize> {
        (0..self.goals().len())
            .filter(|goal| self.goals()[*goal].kind == kind)
            .collect()
    }

    /// Runs the classes' tests, and returns their positions.
    pub fn add(&mut self, classes: &[Name]) -> Result<Range<usize>> {
        let start = self.tests.len();
        for class in classes {
            let tests = self.jvm.survey(*class)?;
            let failures = tests.as_ref().map_or(1, |tests| {
                tests.iter().filter(|test| !test.has_passed).count()
            });
            self.failures += failures;
            if failures > 0 {
                self.failing.push(*class);
            }
            for test in tests.into_iter().flatten().filter(|test| test.has_passed) {
                for goal in &test.goals {
                    if let Some(reaching) = self.reaching.get_mut(*goal) {
                        reaching.push(self.tests.len());
                    }
                }
                self.tests.push(test);
            }
        }
        Ok(start..self.tests.len())
    }

    pub fn reaching(&self, goal: usize, among: &Range<usize>) -> Vec<usize> {
        self.reaching[goal]
            .iter()
            .copied()
            .filter(|test| among.contains(test))
            .collect()
    }

    /// One of the tests that fails for the mutant. Those that reach least are tried first, as they
    /// are about it.
    pub fn killer(&mut self, mutant: usize, mut tests: Vec<usize>) -> Result<Option<usize>> {
        tests.sort_by_key(|test| self.tests[*test].goals.len());
        let mut size: usize = 1;
        while let Some(class) = tests.first().map(|test| self.tests[*test].class) {
            let of_class = tests.extract_if(.., |test| self.tests[*test].class == class);
            let group: Vec<usize> = of_class.take(size).collect();
            let batch: Vec<&SuiteTest> = group.iter().map(|test| &self.tests[*test]).collect();
            if let Some(position) = self.jvm.killer(mutant, &batch)? {
                return Ok(group.get(position).copied());
            }
            size = size.saturating_mul(GROWTH);
        }
        Ok(None)
    }

    /// A note for the user, if some tests could not be counted.
    pub fn caveat(&self) -> Option<String> {
        if self.failures == 0 {
            return None;
        }
        let named = self.failing.iter().take(MOST_NAMED);
        let mut classes: Vec<&str> = named.map(|class| local_name(class)).collect();
        if self.failing.len() > MOST_NAMED {
            classes.push("...");
        }
        Some(format!(
            "note: {} of the existing tests do not pass in a confined JVM, and count for nothing \
             (in {})",
            self.failures,
            classes.join(", ")
        ))
    }
}
