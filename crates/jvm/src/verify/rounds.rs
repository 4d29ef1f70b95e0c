//! Decides which tests and assertions to drop for what javac and JUnit say, round after round,
//! until the rest holds. It knows no file and no JVM.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use base::error::{Error, Result};
use junit::emit::{Rendered, TestFile};
use tracing::debug;

use crate::workers::{Diagnostic, TestResult};

/// After this many rounds, a failing assertion takes its test with it, so that the rounds end.
const LENIENT_ROUNDS: usize = 2;
/// To find one takes about ten runs.
const MOST_POLLUTERS: usize = 3;

/// The runs of one round. Each has a new class loader, and so new static state and new identity
/// hashes for its enums.
const RUNS: [(Machine, Order); 5] = [
    (Machine::AsItIs, Order::AsWritten),
    (Machine::FarEast, Order::Reversed),
    (Machine::OldWindows, Order::Shuffled),
    (Machine::OldWindows, Order::Shuffled),
    (Machine::AsItIs, Order::Shuffled),
];

/// What a JVM pretends to run on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Machine {
    FarEast,
    OldWindows,
    AsItIs,
}

enum Order {
    AsWritten,
    Reversed,
    Shuffled,
}

/// A machine, and `Class#method` names in the order in which they are to run there.
pub type Run = (Machine, Vec<String>);

/// javac and JUnit.
pub trait Toolchain {
    /// Takes each file's path under the source root, and its text. A diagnostic has that path too.
    fn compile(&mut self, sources: &[(&PathBuf, &str)]) -> Result<Vec<Diagnostic>>;

    /// Has a result for each test of each run. Those on one machine go in order.
    fn run(&mut self, runs: &[Run]) -> Result<Vec<Vec<TestResult>>>;

    /// Ends all that tests have left running.
    fn restart(&mut self, machine: Machine);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Must {
    Pass,
    Fail,
    Compile,
}

pub struct Candidate<'f> {
    pub file: &'f mut TestFile,
    pub must: Must,
    /// The tests that were taken out of the file, by name, with the reason.
    pub dropped_tests: BTreeMap<String, String>,
    pub dropped_assertions: usize,
}

impl<'f> Candidate<'f> {
    pub fn new(file: &'f mut TestFile, must: Must) -> Self {
        Self {
            file,
            must,
            dropped_tests: BTreeMap::new(),
            dropped_assertions: 0,
        }
    }

    /// Drops the lines at fault, or the test if it cannot do without one of them. Returns whether the test stays.
    fn amend(&mut self, test: usize, fault: Fault) -> bool {
        let method = &mut self.file.tests[test];
        for line in fault.lines.iter().rev() {
            let is_dropped = line.is_some_and(|line| method.drop_assertion(line));
            if !is_dropped {
                let name = self.file.tests.remove(test).name;
                debug!("dropping {}#{name}: {}", self.file.name, fault.reason);
                self.dropped_tests.insert(name, fault.reason);
                return false;
            }
        }
        self.dropped_assertions += fault.lines.len();
        true
    }
}

/// The positions of a candidate, and of a test in its file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TestId {
    file: usize,
    test: usize,
}

struct Fault {
    /// `None` stands for the test as a whole.
    lines: BTreeSet<Option<usize>>,
    /// The first that was found.
    reason: String,
}

#[derive(Default)]
struct Faults(BTreeMap<TestId, Fault>);

impl Faults {
    fn add(&mut self, id: TestId, line: Option<usize>, reason: String) {
        let fault = self.0.entry(id).or_insert_with(|| Fault {
            lines: BTreeSet::new(),
            reason,
        });
        fault.lines.insert(line);
    }

    fn add_failure(&mut self, id: TestId, line: Option<usize>, exception: &str) {
        self.add(
            id,
            line,
            format!("it does not pass in every JVM: {exception}"),
        );
    }

    /// Returns the files that have changed, each with whether a test that stays has.
    fn amend(self, candidates: &mut [Candidate]) -> BTreeMap<usize, bool> {
        let mut changed = BTreeMap::new();
        // From the back, so that the positions of the other tests stay.
        for (id, fault) in self.0.into_iter().rev() {
            *changed.entry(id.file).or_default() |= candidates[id.file].amend(id.test, fault);
        }
        changed
    }
}

pub fn verify(tools: &mut dyn Toolchain, candidates: &mut [Candidate]) -> Result<()> {
    let mut rounds = Rounds {
        tools,
        pending: (0..candidates.len()).collect(),
        candidates,
        compiled: BTreeMap::new(),
    };
    let mut round = 0;
    while !rounds.pending.is_empty() {
        debug!(
            "verifying {} test classes, round {}",
            rounds.pending.len(),
            round + 1
        );
        rounds.compile()?;
        let faults = rounds.run_passing(round < LENIENT_ROUNDS)?;
        // The others have passed both before and after a test that goes, so they do not need it.
        let mut changed = faults.amend(rounds.candidates);
        changed.retain(|_, has_new_test| *has_new_test);
        rounds.pending = changed.into_keys().collect();
        round += 1;
    }
    let faults = rounds.run_failing()?;
    faults.amend(rounds.candidates);
    Ok(())
}

/// Drops the tests that fail when all run in one shuffled order. They are compiled already.
pub fn run_together(tools: &mut dyn Toolchain, candidates: &mut [Candidate]) -> Result<()> {
    let mut rounds = Rounds {
        tools,
        pending: BTreeSet::new(),
        candidates,
        compiled: BTreeMap::new(),
    };
    for _ in 0..MOST_POLLUTERS {
        let mut tests = rounds.tests_that(Must::Pass);
        let mut rng = fastrand::Rng::with_seed(tests.len() as u64);
        shuffle(&mut tests, &mut rng);
        let (mut faults, runs) = (Faults::default(), [(Machine::AsItIs, tests)]);
        let results = rounds.run(&runs)?;
        let has_polluter = rounds.blame_polluters(&runs, &results, &mut faults)?;
        for (id, result) in results {
            if let TestResult::Failed { exception, .. } = result {
                faults.add_failure(id, None, &exception);
            }
        }
        faults.amend(rounds.candidates);
        if !has_polluter {
            break;
        }
    }
    Ok(())
}

struct Rounds<'a, 'f> {
    tools: &'a mut dyn Toolchain,
    candidates: &'a mut [Candidate<'f>],
    /// The files that have not passed as they are now.
    pending: BTreeSet<usize>,
    /// Each file as javac last saw it, which is what the lines of failures refer to.
    compiled: BTreeMap<usize, Rendered>,
}

/// The position of each candidate, by the path of its source.
type Files = BTreeMap<PathBuf, usize>;

impl Rounds<'_, '_> {
    /// Drops the tests that do not compile, until the rest does. Warnings are suppressed where they
    /// arise, which changes no code, and so takes no further run of javac.
    fn compile(&mut self) -> Result<()> {
        loop {
            let files = self.render_pending();
            if files.is_empty() {
                return Ok(());
            }
            let sources: Vec<_> = files
                .iter()
                .map(|(path, file)| (path, self.compiled[file].text.as_str()))
                .collect();
            let mut errors = Vec::new();
            for diagnostic in self.tools.compile(&sources)? {
                let Some(lint) = diagnostic.lint else {
                    errors.push(diagnostic);
                    continue;
                };
                if let Some(file) = files.get(&diagnostic.file) {
                    self.suppress(*file, diagnostic.line, lint);
                }
            }
            let changed = self.blame(&errors, &files)?.amend(self.candidates);
            if changed.is_empty() {
                return Ok(());
            }
        }
    }

    fn render_pending(&mut self) -> Files {
        let mut files = Files::new();
        for &index in &self.pending {
            let file = &self.candidates[index].file;
            if !file.tests.is_empty() {
                self.compiled.insert(index, file.render());
                files.insert(file.path().into(), index);
            }
        }
        files
    }

    /// Marks the test or the class that javac warns of, so that it compiles under `-Werror`.
    fn suppress(&mut self, index: usize, line: usize, lint: String) {
        let file = &mut *self.candidates[index].file;
        match self.compiled[&index].origin(line) {
            Some((test, _)) => file.tests[test].suppressed.insert(lint),
            None => file.suppressed.insert(lint),
        };
    }

    fn blame(&self, errors: &[Diagnostic], files: &Files) -> Result<Faults> {
        let mut faults = Faults::default();
        for error in errors {
            let Some(&file) = files.get(&error.file) else {
                return Err(Error::Failure(format!(
                    "cannot compile the tests: {}",
                    error.message
                )));
            };
            let summary = error.message.lines().next().unwrap_or_default();
            for test in self.tests_at_fault(file, error, errors) {
                faults.add(
                    TestId { file, test },
                    None,
                    format!("it does not compile: {summary}"),
                );
            }
        }
        Ok(faults)
    }

    /// The positions of the tests that one of the `errors` costs a file.
    fn tests_at_fault(
        &self,
        index: usize,
        error: &Diagnostic,
        errors: &[Diagnostic],
    ) -> Vec<usize> {
        let (file, rendered) = (&self.candidates[index].file, &self.compiled[&index]);
        if let Some((test, _)) = rendered.origin(error.line) {
            return vec![test];
        }
        let line = rendered.text.lines().nth(error.line.wrapping_sub(1));
        let users = line.map_or(Vec::new(), |line| file.users_of(line));
        // An error in an import shows in the tests that use it as well.
        let is_in_a_test =
            |other: &Diagnostic| other.file == error.file && rendered.origin(other.line).is_some();
        if !users.is_empty() || errors.iter().any(is_in_a_test) {
            return users;
        }
        (0..file.tests.len()).collect()
    }

    fn run_passing(&mut self, is_lenient: bool) -> Result<Faults> {
        let mut tests = self.tests_that(Must::Pass);
        tests.retain(|id| self.pending.contains(&id.file));
        let mut faults = Faults::default();
        let mut rng = fastrand::Rng::with_seed(tests.len() as u64);
        let runs = RUNS.map(|(machine, order)| {
            match order {
                Order::AsWritten => {}
                Order::Reversed => tests.reverse(),
                Order::Shuffled => shuffle(&mut tests, &mut rng),
            }
            (machine, tests.clone())
        });
        let results = self.run(&runs)?;
        self.blame_polluters(&runs, &results, &mut faults)?;
        for (id, result) in results {
            let TestResult::Failed {
                line,
                is_assertion,
                exception,
            } = result
            else {
                continue;
            };
            let assertion = match self.compiled[&id.file].origin(line) {
                Some((_, statement)) if is_assertion && is_lenient => statement,
                _ => None,
            };
            faults.add_failure(id, assertion, &exception);
        }
        Ok(faults)
    }

    /// A test that makes another fail would do so to further ones in another order. Returns whether
    /// there is one.
    fn blame_polluters(
        &mut self,
        runs: &[(Machine, Vec<TestId>)],
        results: &[(TestId, TestResult)],
        faults: &mut Faults,
    ) -> Result<bool> {
        let starts = runs.iter().flat_map(|(machine, tests)| {
            (1..=tests.len()).map(move |end| (*machine, &tests[..end]))
        });
        let failed = starts
            .zip(results)
            .filter(|(_, (_, result))| *result != TestResult::Passed);
        let (mut victims, mut polluters) = (BTreeSet::new(), BTreeSet::new());
        for ((machine, tests), (victim, _)) in failed {
            let is_explained = tests.iter().any(|test| polluters.contains(test));
            if !is_explained && victims.len() < 2 * MOST_POLLUTERS && victims.insert(*victim) {
                polluters.extend(self.polluter(machine, &tests[..tests.len() - 1], *victim)?);
            }
        }
        for polluter in &polluters {
            faults.add(*polluter, None, "it makes a later test fail".into());
        }
        Ok(!polluters.is_empty())
    }

    /// The one among the `earlier` tests after which the victim fails, though it passes alone.
    fn polluter(
        &mut self,
        machine: Machine,
        mut earlier: &[TestId],
        victim: TestId,
    ) -> Result<Option<TestId>> {
        let mut fails_after = |tests: &[TestId]| -> Result<bool> {
            let results = self.run(&[(machine, [tests, &[victim]].concat())])?;
            Ok(results
                .last()
                .is_some_and(|(_, result)| *result != TestResult::Passed))
        };
        if earlier.is_empty() || fails_after(&[])? {
            return Ok(None);
        }
        while earlier.len() > 1 {
            let (first, second) = earlier.split_at(earlier.len() / 2);
            earlier = if fails_after(first)? { first } else { second };
        }
        Ok(fails_after(earlier)?.then_some(earlier[0]))
    }

    fn run_failing(&mut self) -> Result<Faults> {
        let has_timeout = |id: &TestId| self.candidates[id.file].file.tests[id.test].has_timeout;
        let (hangs, others): (Vec<_>, Vec<_>) = self
            .tests_that(Must::Fail)
            .into_iter()
            .partition(has_timeout);
        let mut results = self.run(&[(Machine::AsItIs, others)])?;
        for hang in hangs {
            results.extend(self.run(&[(Machine::AsItIs, vec![hang])])?);
            // It has left its thread spinning, which would slow all after it.
            self.tools.restart(Machine::AsItIs);
        }
        let mut faults = Faults::default();
        for (id, result) in results {
            if result == TestResult::Passed {
                faults.add(id, None, "the failure does not repeat under JUnit".into());
            }
        }
        Ok(faults)
    }

    fn tests_that(&self, must: Must) -> Vec<TestId> {
        let mut tests = Vec::new();
        for (file, candidate) in self.candidates.iter().enumerate() {
            if candidate.must == must {
                tests.extend((0..candidate.file.tests.len()).map(|test| TestId { file, test }));
            }
        }
        tests
    }

    fn run(&mut self, runs: &[(Machine, Vec<TestId>)]) -> Result<Vec<(TestId, TestResult)>> {
        let name = |id: &TestId| {
            let file = &self.candidates[id.file].file;
            format!("{}#{}", file.class(), file.tests[id.test].name)
        };
        let named = |(machine, tests): &(Machine, Vec<TestId>)| {
            (*machine, tests.iter().map(name).collect())
        };
        let results = self
            .tools
            .run(&runs.iter().map(named).collect::<Vec<_>>())?;
        let ids = runs.iter().flat_map(|(_, tests)| tests).copied();
        Ok(ids.zip(results.into_iter().flatten()).collect())
    }
}

/// Keeps the tests of a class together, since JUnit is much quicker then.
fn shuffle(tests: &mut [TestId], rng: &mut fastrand::Rng) {
    let salt = rng.usize(..) | 1;
    rng.shuffle(tests);
    tests.sort_by_key(|id| (id.file + 1).wrapping_mul(salt));
}
