//! Compiles the tests and runs them under real JUnit, uninstrumented, before they are handed over.
//!
//! A regression test has to pass in JVMs that differ in test order, identity hashes, zone, locale
//! and environment. An assertion that fails is dropped, or else its test. An error test has to
//! fail.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use junit::emit::{Rendered, TestFile};

use crate::workers::{Diagnostic, Launcher, Surroundings, TestJvm, TestPlatform, TestResult};

/// After this many rounds, a failing assertion takes its test with it, so that the rounds end.
const LENIENT_ROUNDS: usize = 2;

const COMPILER: &[&str] = &["-Xmx2g", "-Xmn128m"];
const AS_IT_IS: &[&str] = &["-Xmx512m"];
const FAR_EAST: &[&str] = &[
    "-Xmx512m",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=2",
    "-XX:ActiveProcessorCount=3",
    "-Duser.timezone=Pacific/Kiritimati",
    "-Duser.language=tr",
    "-Duser.country=TR",
    "-Duser.name=someone",
    "-Duser.home=/nowhere",
];
const OLD_WINDOWS: &[&str] = &[
    "-Xmx512m",
    "-Duser.timezone=America/Los_Angeles",
    "-Duser.language=de",
    "-Duser.country=DE",
    "-Dfile.encoding=ISO-8859-1",
    "-Dline.separator=\r\n",
];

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

    /// Takes, by test, the lines to drop and why. A line of `None` drops the test.
    fn amend(&mut self, faults: BTreeMap<usize, (BTreeSet<Option<usize>>, String)>) {
        for (test, (lines, reason)) in faults.into_iter().rev() {
            let method = &mut self.file.tests[test];
            if lines
                .iter()
                .rev()
                .all(|line| line.is_some_and(|line| method.drop_assertion(line)))
            {
                self.dropped_assertions += lines.len();
            } else {
                self.dropped_tests
                    .insert(self.file.tests.remove(test).name, reason);
            }
        }
    }
}

type Faults = BTreeMap<usize, BTreeMap<usize, (BTreeSet<Option<usize>>, String)>>;

fn note(
    faults: &mut Faults,
    candidate: usize,
    (test, line): (usize, Option<usize>),
    reason: String,
) {
    faults
        .entry(candidate)
        .or_default()
        .entry(test)
        .or_insert_with(|| (BTreeSet::new(), reason))
        .0
        .insert(line);
}

pub struct Verifier<'a> {
    /// Does not run tests, so that none of them can take the compiled classes with it.
    compiler: TestJvm<'a>,
    runners: [TestJvm<'a>; 3],
    platform: &'a TestPlatform,
}

impl<'a> Verifier<'a> {
    pub fn start(launcher: &'a Launcher, platform: &'a TestPlatform) -> Result<Self> {
        let runner = |options, surroundings| TestJvm::start(launcher, options, surroundings);
        let runners = [
            runner(FAR_EAST, Surroundings::Foreign)?,
            runner(OLD_WINDOWS, Surroundings::Usual)?,
            runner(AS_IT_IS, Surroundings::Usual)?,
        ];
        Ok(Self {
            compiler: runner(COMPILER, Surroundings::Usual)?,
            runners,
            platform,
        })
    }

    pub fn verify(mut self, candidates: &mut [Candidate]) -> Result<()> {
        let folder = self.compiler.scratch()?;
        let classes = folder.join("classes");
        crate::workers::keep_mockito_in_process(&classes)?;
        let mut rendered = BTreeMap::new();
        let mut pending: BTreeSet<usize> = (0..candidates.len()).collect();
        let with_tests = [std::slice::from_ref(&classes), &self.platform.run_path].concat();
        for round in 0.. {
            self.compile(candidates, &pending, &mut rendered, &folder)?;
            let faults = self.run_passing(
                candidates,
                &pending,
                &rendered,
                &with_tests,
                round < LENIENT_ROUNDS,
            )?;
            pending = faults.keys().copied().collect();
            faults
                .into_iter()
                .for_each(|(index, faults)| candidates[index].amend(faults));
            if pending.is_empty() {
                break;
            }
        }
        self.run_failing(candidates, &with_tests)
    }

    /// Drops the tests that do not compile, until the rest does. Warnings are suppressed where they
    /// arise.
    fn compile(
        &mut self,
        candidates: &mut [Candidate],
        pending: &BTreeSet<usize>,
        rendered: &mut BTreeMap<usize, Rendered>,
        folder: &Path,
    ) -> Result<()> {
        loop {
            let mut sources = BTreeMap::new();
            for index in pending
                .iter()
                .copied()
                .filter(|index| !candidates[*index].file.tests.is_empty())
            {
                let (path, source) = (
                    folder.join("src").join(candidates[index].file.path()),
                    candidates[index].file.render(),
                );
                let write = || fs::write(&path, &source.text);
                fs::create_dir_all(path.parent().unwrap_or(folder))
                    .and_then(|()| write())
                    .or_failure(|| format!("cannot write {}", path.display()))?;
                rendered.insert(index, source);
                sources.insert(path, index);
            }
            if sources.is_empty() {
                return Ok(());
            }
            let paths: Vec<PathBuf> = sources.keys().cloned().collect();
            let complaints = self.compiler.compile(
                &paths,
                self.platform,
                &folder.join("src"),
                &folder.join("classes"),
            )?;
            let (warnings, errors): (Vec<_>, Vec<_>) = complaints
                .into_iter()
                .partition(|found| found.lint.is_some());
            let mut faults = Faults::new();
            suppress(&warnings, &sources, rendered, candidates);
            for error in &errors {
                let index = *sources.get(&error.file).ok_or_else(|| {
                    Error::Failure(format!("cannot compile the tests: {}", error.message))
                })?;
                let reason = format!(
                    "it does not compile: {}",
                    error.message.lines().next().unwrap_or_default()
                );
                let tests = match rendered[&index].origin(error.line) {
                    Some((test, _)) => test..test + 1,
                    // An error in an import shows in the tests that use it as well.
                    None if errors.iter().any(|other| {
                        other.file == error.file && rendered[&index].origin(other.line).is_some()
                    }) =>
                    {
                        0..0
                    }
                    None => 0..candidates[index].file.tests.len(),
                };
                tests.for_each(|test| note(&mut faults, index, (test, None), reason.clone()));
            }
            if faults.is_empty() {
                // An annotation changes neither the code nor how a failure maps to its line in what
                // was compiled.
                return Ok(());
            }
            faults
                .into_iter()
                .for_each(|(index, faults)| candidates[index].amend(faults));
        }
    }

    fn run_passing(
        &mut self,
        candidates: &[Candidate],
        pending: &BTreeSet<usize>,
        rendered: &BTreeMap<usize, Rendered>,
        class_path: &[PathBuf],
        is_lenient: bool,
    ) -> Result<Faults> {
        let mut tests = tests_of(candidates, Must::Pass);
        tests.retain(|(index, _)| pending.contains(index));
        let mut faults = Faults::new();
        let mut rng = fastrand::Rng::with_seed(tests.len() as u64);
        // Each run has a new class loader, and so new static state and new identity hashes for its
        // enums.
        for (pass, runner) in [2, 0, 1, 1, 2]
            .into_iter()
            .enumerate()
            .filter(|_| !pending.is_empty())
        {
            match pass {
                0 => {}
                1 => tests.reverse(),
                _ => {
                    // JUnit is much quicker with the tests of a class together.
                    let salt = rng.usize(..) | 1;
                    rng.shuffle(&mut tests);
                    tests.sort_by_key(|(index, _)| (index + 1).wrapping_mul(salt));
                }
            }
            let results = self.runners[runner].run(
                &names_of(candidates, &tests),
                class_path,
                self.platform.junit,
            )?;
            for ((index, test), result) in tests.iter().zip(results) {
                if let TestResult::Failed {
                    line,
                    is_assertion,
                    exception,
                } = result
                {
                    let line = rendered[index]
                        .origin(line)
                        .and_then(|(_, line)| line)
                        .filter(|_| is_assertion && is_lenient);
                    note(
                        &mut faults,
                        *index,
                        (*test, line),
                        format!("it does not pass in every JVM: {exception}"),
                    );
                }
            }
        }
        Ok(faults)
    }

    fn run_failing(&mut self, candidates: &mut [Candidate], class_path: &[PathBuf]) -> Result<()> {
        let has_timeout =
            |(index, test): &(usize, usize)| candidates[*index].file.tests[*test].has_timeout;
        let (hangs, mut tests): (Vec<_>, Vec<_>) = tests_of(candidates, Must::Fail)
            .into_iter()
            .partition(has_timeout);
        let runner = &mut self.runners[2];
        let mut results = runner.run(
            &names_of(candidates, &tests),
            class_path,
            self.platform.junit,
        )?;
        for hang in hangs {
            results.extend(runner.run(
                &names_of(candidates, &[hang]),
                class_path,
                self.platform.junit,
            )?);
            tests.push(hang);
            // It has left its thread spinning, which would slow all after it.
            runner.retire();
        }
        let mut faults = Faults::new();
        for ((index, test), _) in tests
            .iter()
            .zip(results)
            .filter(|(_, result)| *result == TestResult::Passed)
        {
            note(
                &mut faults,
                *index,
                (*test, None),
                "the failure does not repeat under JUnit".into(),
            );
        }
        faults
            .into_iter()
            .for_each(|(index, faults)| candidates[index].amend(faults));
        Ok(())
    }
}

/// Marks the tests that javac warns of, so that they compile under `-Werror`.
fn suppress(
    warnings: &[Diagnostic],
    sources: &BTreeMap<PathBuf, usize>,
    rendered: &BTreeMap<usize, Rendered>,
    candidates: &mut [Candidate],
) {
    for warning in warnings {
        let (Some(index), Some(lint)) = (sources.get(&warning.file), &warning.lint) else {
            continue;
        };
        let file = &mut *candidates[*index].file;
        match rendered[index].origin(warning.line) {
            Some((test, _)) => file.tests[test].suppressed.insert(lint.clone()),
            None => file.suppressed.insert(lint.clone()),
        };
    }
}

fn tests_of(candidates: &[Candidate], must: Must) -> Vec<(usize, usize)> {
    let wanted = candidates
        .iter()
        .enumerate()
        .filter(|(_, candidate)| candidate.must == must);
    wanted
        .flat_map(|(index, candidate)| {
            (0..candidate.file.tests.len()).map(move |test| (index, test))
        })
        .collect()
}

fn names_of(candidates: &[Candidate], tests: &[(usize, usize)]) -> Vec<String> {
    tests
        .iter()
        .map(|(index, test)| {
            format!(
                "{}#{}",
                candidates[*index].file.class(),
                candidates[*index].file.tests[*test].name
            )
        })
        .collect()
}
