//! A worker that compiles generated tests, or runs them under real JUnit.

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::error::{Context, Error, Result};
use junit::emit::Junit;

use super::wire::{Reader, Request, Writer, garbled};
use super::{Launcher, Surroundings, Worker};
use crate::jdk::javac::{Compilation, Diagnostic, Sources};

const COMPILE_PATIENCE: Duration = Duration::from_secs(1800);
const TEST_PATIENCE: Duration = Duration::from_secs(20);

/// How a module's build compiles and runs its tests.
#[derive(Clone)]
pub struct TestPlatform {
    pub junit: Junit,
    /// Whether the class paths have that JUnit. If not, ours is added.
    pub has_junit: bool,
    pub compile_path: Vec<PathBuf>,
    pub run_path: Vec<PathBuf>,
    pub javac_options: Vec<String>,
    /// The Java module that the tests are compiled into, with its module path.
    pub patched_module: Option<(String, Vec<PathBuf>)>,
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
    options: &'a [&'a str],
    surroundings: Surroundings,
    worker: Option<Worker>,
}

impl<'a> TestJvm<'a> {
    pub fn start(
        launcher: &'a Launcher,
        options: &'a [&'a str],
        surroundings: Surroundings,
    ) -> Result<Self> {
        let mut jvm = Self {
            launcher,
            options,
            surroundings,
            worker: None,
        };
        jvm.worker()?;
        Ok(jvm)
    }

    fn worker(&mut self) -> Result<&mut Worker> {
        let start = || Worker::start(self.launcher, self.options, self.surroundings);
        let worker = self.worker.take().map_or_else(start, Ok)?;
        Ok(self.worker.insert(worker))
    }

    /// Ends the JVM, with any thread that a test has left running. The next request starts another.
    pub fn retire(&mut self) {
        self.worker = None;
    }

    /// The folder that this JVM can write classes to. It goes when the JVM does.
    pub fn scratch(&mut self) -> Result<PathBuf> {
        Ok(self.worker()?.scratch())
    }

    /// Jupiter's parts have to be of one version, so ours come first. JUnit 4 is the user's, if
    /// they have it.
    fn with_junit(&self, class_path: &[PathBuf], junit: Junit) -> Vec<PathBuf> {
        let mut all = class_path.to_vec();
        let at = if junit == Junit::Five { 0 } else { all.len() };
        all.splice(at..at, self.launcher.junit_jars());
        all
    }

    /// Returns the errors, and the warnings of `-Xlint:all`. The sources lie under `root`, and the
    /// classes go to `out`.
    pub fn compile(
        &mut self,
        sources: &[PathBuf],
        platform: &TestPlatform,
        root: &Path,
        out: &Path,
    ) -> Result<Vec<Diagnostic>> {
        let mut class_path = platform.compile_path.clone();
        if !platform.has_junit {
            class_path.extend(self.launcher.junit_jars());
        }
        let compilation = Compilation {
            sources: Sources::Tests {
                root,
                build_options: &platform.javac_options,
                patched_module: platform.patched_module.as_ref(),
            },
            class_path,
            out,
        };
        let options = compilation.options()?;
        let options: Vec<_> = options
            .iter()
            .map(|option| option.to_string_lossy())
            .collect();
        let mut request = Writer::new(Request::Compile);
        request.paths(&[self.launcher.harness()]);
        request.texts(&options);
        request.paths(sources);
        let reply = self.worker()?.ask(&request.0, COMPILE_PATIENCE);
        let reply = reply.map_err(|death| {
            Error::Failure(format!("the Java compiler failed: {}", death.cause))
        })?;
        Reader::new(&reply, &mut Vec::new())
            .list(diagnostic)
            .ok_or_else(garbled)
    }

    /// Runs `Class#method` names in order, in a new class loader. A test that ends the JVM has
    /// failed.
    pub fn run(
        &mut self,
        tests: &[String],
        class_path: &[PathBuf],
        junit: Junit,
    ) -> Result<Vec<TestResult>> {
        let mut class_path = self.with_junit(class_path, junit);
        class_path.push(self.launcher.harness());
        let driver = match junit {
            Junit::Four => "Junit4",
            Junit::Five => "Junit5",
        };
        let mut results = Vec::with_capacity(tests.len());
        // A death costs the results of its request, so the tests before the fatal one run again.
        let mut fatal = Vec::new();
        while results.len() < tests.len() {
            if fatal.last() == Some(&results.len()) {
                results.push(TestResult::Failed {
                    line: 0,
                    is_assertion: false,
                    exception: "the JVM died or hung".into(),
                });
                fatal.pop();
                continue;
            }
            let end = fatal.last().copied().unwrap_or(tests.len());
            let part = &tests[results.len()..end];
            let mut request = Writer::new(Request::Test);
            request.text(driver);
            request.paths(&class_path);
            request.texts(part);
            match self.worker()?.ask(&request.0, TEST_PATIENCE) {
                Ok(reply) => {
                    let mut names = Vec::new();
                    let mut reader = Reader::new(&reply, &mut names);
                    for _ in part {
                        results.push(result(&mut reader).ok_or_else(garbled)?);
                    }
                }
                Err(death) => {
                    self.worker = None;
                    let (item, _) = death.at.ok_or_else(|| {
                        Error::Failure(format!("JUnit did not start: {}", death.cause))
                    })?;
                    fatal.push(results.len() + item);
                }
            }
        }
        Ok(results)
    }
}

fn diagnostic(reader: &mut Reader) -> Option<Diagnostic> {
    let file = reader.text()?.into();
    let line = reader.i32()?.max(0) as usize;
    let message = reader.text()?;
    let lint = reader.text()?;
    let is_warning = !lint.is_empty();
    Some(Diagnostic {
        file,
        line,
        message,
        lint: is_warning.then_some(lint),
    })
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

/// Mockito's default starts another process to attach an agent, which a worker may not. Mocks of
/// interfaces need none.
pub fn keep_mockito_in_process(classes: &Path) -> Result<()> {
    let folder = classes.join("mockito-extensions");
    let plugins = [
        (
            "MockMaker",
            "org.mockito.internal.creation.bytebuddy.ByteBuddyMockMaker",
        ),
        (
            "MemberAccessor",
            "org.mockito.internal.util.reflection.ReflectionMemberAccessor",
        ),
    ];
    let write = |(plugin, class): (&str, &str)| {
        std::fs::write(folder.join(format!("org.mockito.plugins.{plugin}")), class)
    };
    let written =
        std::fs::create_dir_all(&folder).and_then(|()| plugins.into_iter().try_for_each(write));
    written.or_failure(|| format!("cannot write to {}", classes.display()))
}
