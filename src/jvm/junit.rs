//! A worker that compiles generated tests, or runs them under real JUnit.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::wire::{Reader, Request, Writer};
use super::{Launcher, Surroundings, Worker};
use crate::emit::Junit;
use crate::error::{Error, Result};

const COMPILE_PATIENCE: Duration = Duration::from_secs(1800);
const TEST_PATIENCE: Duration = Duration::from_secs(20);

pub struct CompileError {
    pub file: PathBuf,
    pub line: usize,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TestResult {
    Passed,
    Failed {
        /// In the test method, or zero if the failure did not pass through it.
        line: usize,
        is_assertion: bool,
        exception: String,
    },
}

pub struct TestJvm<'a> {
    launcher: &'a Launcher,
    options: Vec<String>,
    surroundings: Surroundings,
    worker: Option<Worker>,
}

impl<'a> TestJvm<'a> {
    pub fn start(launcher: &'a Launcher, options: &[&str], surroundings: Surroundings) -> Result<Self> {
        let options = options.iter().map(|option| (*option).to_owned()).collect();
        let mut jvm = Self { launcher, options, surroundings, worker: None };
        jvm.worker()?;
        Ok(jvm)
    }

    fn worker(&mut self) -> Result<&mut Worker> {
        let start = || Worker::start(self.launcher, &self.options, self.surroundings);
        let worker = self.worker.take().map_or_else(start, Ok)?;
        Ok(self.worker.insert(worker))
    }

    /// The folder that this JVM can write classes to. It goes when the JVM does.
    pub fn scratch(&mut self) -> Result<PathBuf> {
        Ok(self.worker()?.scratch())
    }

    /// Jupiter's parts have to be of one version, so ours come first. JUnit 4 is the user's, if they have it.
    fn with_junit(&self, class_path: &[PathBuf], junit: Junit) -> Vec<PathBuf> {
        let mut all = class_path.to_vec();
        let at = if junit == Junit::Five { 0 } else { all.len() };
        all.splice(at..at, self.launcher.junit_jars());
        all
    }

    pub fn compile(
        &mut self,
        sources: &[PathBuf],
        class_path: &[PathBuf],
        junit: Junit,
        out: &Path,
    ) -> Result<Vec<CompileError>> {
        let class_path = std::env::join_paths(self.with_junit(class_path, junit))
            .map_err(|error| Error::Input(format!("cannot pass on the class path: {error}")))?;
        let mut request = Writer::new(Request::Compile);
        request.paths(&[self.launcher.harness()]);
        let (class_path, out) = (class_path.to_string_lossy(), out.to_string_lossy());
        request.texts(&[
            "-proc:none",
            "-nowarn",
            "-Xmaxerrs",
            "100000",
            // Otherwise errors of flow, such as an uncaught exception, show only once all others are mended.
            "--should-stop=ifError=FLOW",
            "-sourcepath",
            "",
            "-cp",
            &class_path,
            "-d",
            &out,
        ]);
        request.paths(sources);
        let reply = self.worker()?.ask(&request.0, COMPILE_PATIENCE);
        let reply = reply.map_err(|death| Error::Failure(format!("the Java compiler failed: {}", death.cause)))?;
        let error = |reader: &mut Reader| {
            Some(CompileError {
                file: reader.text()?.into(),
                line: reader.i32()?.max(0) as usize,
                message: reader.text()?,
            })
        };
        Reader::new(&reply, &mut Vec::new()).list(error).ok_or_else(garbled)
    }

    /// Runs `Class#method` names in order, in a new class loader. A test that ends the JVM has failed.
    pub fn run(&mut self, tests: &[String], class_path: &[PathBuf], junit: Junit) -> Result<Vec<TestResult>> {
        let mut class_path = self.with_junit(class_path, junit);
        class_path.push(self.launcher.harness());
        let mut results = Vec::with_capacity(tests.len());
        let mut end = tests.len();
        let mut fatal = Vec::new();
        while results.len() < tests.len() {
            if fatal.last() == Some(&results.len()) {
                results.push(TestResult::Failed {
                    line: 0,
                    is_assertion: false,
                    exception: "the JVM died or hung".into(),
                });
                fatal.pop();
                end = fatal.last().copied().unwrap_or(tests.len());
                continue;
            }
            let part = &tests[results.len()..end];
            let mut request = Writer::new(Request::Test);
            request.text(if junit == Junit::Five { "Junit5" } else { "Junit4" });
            request.paths(&class_path);
            request.texts(part);
            match self.worker()?.ask(&request.0, TEST_PATIENCE) {
                Ok(reply) => {
                    let mut names = Vec::new();
                    let mut reader = Reader::new(&reply, &mut names);
                    results.extend(
                        part.iter().map(|_| result(&mut reader)).collect::<Option<Vec<_>>>().ok_or_else(garbled)?,
                    );
                }
                Err(death) => {
                    self.worker = None;
                    let (item, _) =
                        death.at.ok_or_else(|| Error::Failure(format!("JUnit did not start: {}", death.cause)))?;
                    end = results.len() + item;
                    fatal.push(end);
                }
            }
        }
        Ok(results)
    }
}

fn result(reader: &mut Reader) -> Option<TestResult> {
    if !reader.flag()? {
        return Some(TestResult::Passed);
    }
    Some(TestResult::Failed {
        line: reader.i32()?.max(0) as usize,
        is_assertion: reader.flag()?,
        exception: reader.text()?,
    })
}

fn garbled() -> Error {
    Error::Failure("the harness sent a garbled reply".into())
}
