//! Compiles the tests and runs them under real JUnit, uninstrumented, before they are handed over.
//!
//! A regression test has to pass in JVMs that differ in test order, identity hashes, zone, locale
//! and environment. An assertion that fails is dropped, or else its test. An error test has to
//! fail.
//!
//! This file has the JVMs, and `rounds` decides what their results mean.

mod rounds;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::fs;
use std::path::PathBuf;

use base::error::{Context, Result};
pub use rounds::{Candidate, Must};
use rounds::{Machine, Run, Toolchain};

use crate::threads::in_parallel;
use crate::workers::{
    Diagnostic, Launcher, Surroundings, TestJvm, TestPlatform, TestResult, keep_mockito_in_process,
};

/// Most code runs only a few times here, so compiling it costs more than it saves.
const COLD: &str = "-XX:CompileThresholdScaling=3";
const COMPILER: &[&str] = &["-Xmx2g", "-Xmn128m", COLD];
const AS_IT_IS: &[&str] = &["-Xmx512m", COLD];
const FAR_EAST: &[&str] = &[
    "-Xmx512m",
    COLD,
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
    COLD,
    "-Duser.timezone=America/Los_Angeles",
    "-Duser.language=de",
    "-Duser.country=DE",
    "-Dfile.encoding=ISO-8859-1",
    "-Dline.separator=\r\n",
];

pub struct Verifier<'a> {
    /// Does not run tests, so that none of them can take the compiled classes with it.
    compiler: TestJvm<'a>,
    /// By [`Machine`].
    runners: [TestJvm<'a>; 3],
    platform: TestPlatform,
    sources: PathBuf,
    classes: PathBuf,
}

impl<'a> Verifier<'a> {
    pub fn start(launcher: &'a Launcher, platform: TestPlatform) -> Result<Self> {
        let runners = [
            TestJvm::start(launcher, FAR_EAST, Surroundings::Foreign)?,
            TestJvm::start(launcher, OLD_WINDOWS, Surroundings::Usual)?,
            TestJvm::start(launcher, AS_IT_IS, Surroundings::Usual)?,
        ];
        let mut compiler = TestJvm::start(launcher, COMPILER, Surroundings::Usual)?;
        let folder = compiler.scratch()?;
        Ok(Self {
            compiler,
            runners,
            platform,
            sources: folder.join("src"),
            classes: folder.join("classes"),
        })
    }

    pub fn verify(&mut self, candidates: &mut [Candidate]) -> Result<()> {
        keep_mockito_in_process(&self.classes)?;
        rounds::verify(self, candidates)
    }

    /// Runs tests that it has verified in several batches, now all in one class loader.
    pub fn run_together(&mut self, candidates: &mut [Candidate]) -> Result<()> {
        rounds::run_together(self, candidates)
    }
}

impl Toolchain for Verifier<'_> {
    fn compile(&mut self, sources: &[(&PathBuf, &str)]) -> Result<Vec<Diagnostic>> {
        let mut paths = Vec::new();
        for (name, text) in sources {
            let path = self.sources.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&self.sources))
                .and_then(|()| fs::write(&path, text))
                .or_failure(|| format!("cannot write {}", path.display()))?;
            paths.push(path);
        }
        let mut diagnostics =
            self.compiler
                .compile(&paths, &self.platform, &self.sources, &self.classes)?;
        for diagnostic in &mut diagnostics {
            if let Ok(name) = diagnostic.file.strip_prefix(&self.sources) {
                diagnostic.file = name.to_owned();
            }
        }
        Ok(diagnostics)
    }

    /// The machines work side by side.
    fn run(&mut self, runs: &[Run]) -> Result<Vec<Vec<TestResult>>> {
        let class_path = [std::slice::from_ref(&self.classes), &self.platform.run_path].concat();
        let (class_path, junit) = (&class_path, self.platform.junit);
        let mut results = in_parallel(self.runners.iter_mut().enumerate(), |(number, jvm)| {
            let own = runs
                .iter()
                .filter(|(machine, _)| *machine as usize == number);
            own.map(|(_, tests)| jvm.run(tests, class_path, junit))
                .collect::<Result<VecDeque<_>>>()
        })?;
        let next = |(machine, _): &Run| results[*machine as usize].pop_front();
        Ok(runs.iter().filter_map(next).collect())
    }

    fn restart(&mut self, machine: Machine) {
        self.runners[machine as usize].retire();
    }
}
