//! A worker that compiles generated tests, or runs them under real JUnit.

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::error::{Context, Error, Result};
use junit::emit::Junit;

use super::wire::{Reader, Request, Writer, garbled};
use super::{Launcher, Surroundings, Worker};

const JAVAC_OPTIONS: &[&str] = &[
    "-proc:none",
    "-Xlint:all",
    "-Xmaxerrs",
    "100000",
    "-Xmaxwarns",
    "100000",
    // Otherwise errors of flow, such as an uncaught exception, show only once all others are
    // mended.
    "--should-stop=ifError=FLOW",
];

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

pub struct Diagnostic {
    pub file: PathBuf,
    pub line: usize,
    pub message: String,
    /// For a warning, the name that `@SuppressWarnings` takes.
    pub lint: Option<String>,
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
    pub fn start(
        launcher: &'a Launcher,
        options: &[&str],
        surroundings: Surroundings,
    ) -> Result<Self> {
        let options = options.iter().map(|option| (*option).to_owned()).collect();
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
        let start = || Worker::start(self.launcher, &self.options, self.surroundings);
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
        let joined = |paths: Vec<PathBuf>| {
            let joined =
                std::env::join_paths(paths).or_input(|| "cannot pass on the class path".into())?;
            Ok(joined.to_string_lossy().into_owned())
        };
        let ours = self.launcher.junit_jars().filter(|_| !platform.has_junit);
        let mut class_path: Vec<PathBuf> =
            platform.compile_path.iter().cloned().chain(ours).collect();
        let mut options: Vec<String> = JAVAC_OPTIONS
            .iter()
            .map(|option| (*option).to_owned())
            .collect();
        options.extend(platform.javac_options.iter().cloned());
        match &platform.patched_module {
            Some((name, module_path)) => {
                class_path.retain(|entry| !module_path.contains(entry));
                options.extend(["--module-path".into(), joined(module_path.clone())?]);
                options.extend([
                    "--patch-module".into(),
                    format!("{name}={}", root.display()),
                ]);
                options.extend(["--add-reads".into(), format!("{name}=ALL-UNNAMED")]);
            }
            None => options.extend(["-sourcepath".into(), String::new()]),
        }
        options.extend([
            "-cp".into(),
            joined(class_path)?,
            "-d".into(),
            out.to_string_lossy().into_owned(),
        ]);
        let mut request = Writer::new(Request::Compile);
        request.paths(&[self.launcher.harness()]);
        request.texts(&options);
        request.paths(sources);
        let reply = self.worker()?.ask(&request.0, COMPILE_PATIENCE);
        let reply = reply.map_err(|death| {
            Error::Failure(format!("the Java compiler failed: {}", death.cause))
        })?;
        let error = |reader: &mut Reader| {
            Some(Diagnostic {
                file: reader.text()?.into(),
                line: reader.i32()?.max(0) as usize,
                message: reader.text()?,
                lint: Some(reader.text()?).filter(|lint| !lint.is_empty()),
            })
        };
        Reader::new(&reply, &mut Vec::new())
            .list(error)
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
            request.text(if junit == Junit::Five {
                "Junit5"
            } else {
                "Junit4"
            });
            request.paths(&class_path);
            request.texts(part);
            match self.worker()?.ask(&request.0, TEST_PATIENCE) {
                Ok(reply) => {
                    let mut names = Vec::new();
                    let mut reader = Reader::new(&reply, &mut names);
                    results.extend(
                        part.iter()
                            .map(|_| result(&mut reader))
                            .collect::<Option<Vec<_>>>()
                            .ok_or_else(garbled)?,
                    );
                }
                Err(death) => {
                    self.worker = None;
                    let (item, _) = death.at.ok_or_else(|| {
                        Error::Failure(format!("JUnit did not start: {}", death.cause))
                    })?;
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
