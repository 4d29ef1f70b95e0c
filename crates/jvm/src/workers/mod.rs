//! Worker JVMs. Each is this binary started again, which confines itself and creates a JVM through
//! JNI.

mod deadline;
mod executor;
mod host;
mod junit;
mod progress;
mod suite;
mod wire;
mod worker;

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::error::{Context, Result};
pub use executor::JvmExecutor;
pub use host::{HostArgs, serve};
pub use junit::{TestJvm, TestPlatform, TestResult, keep_mockito_in_process};
pub use suite::{SuiteJvm, SuiteTest};
use tempfile::TempDir;
pub use worker::Surroundings;
use worker::Worker;

pub use crate::jdk::javac::Diagnostic;
use crate::jdk::{Jdk, quick_start};
use crate::{jars, process};

const COMMON_OPTIONS: &[&str] = &[
    // The supervisor handles signals.
    "-Xrs",
    "-Xshare:auto",
    "-XX:-UsePerfData",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:-CreateCoredumpOnCrash",
    "-XX:+DisableAttachMechanism",
    "-XX:+SuppressFatalErrorMessage",
    "-Djava.awt.headless=true",
];

/// Starts workers.
pub struct Launcher {
    jdk: Jdk,
    /// Those of the user and of the build, which go last and so win.
    options: Vec<String>,
    /// Where the build runs the tests.
    module_folder: PathBuf,
    /// Holds the jars.
    folder: TempDir,
    /// Holds a folder for each worker.
    workers: TempDir,
    /// How long its workers go on after the run is interrupted.
    grace: Duration,
}

impl Launcher {
    pub fn new(jdk: &Jdk, options: Vec<String>, module_folder: &Path, work: &Path) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("jvm").tempdir_in(work);
        let folder = folder.or_failure(|| format!("cannot write to {}", work.display()))?;
        for jar in jars::junit().chain([jars::HARNESS]) {
            jars::unpack(jar, folder.path())?;
        }
        let workers = tempfile::Builder::new().prefix("workers").tempdir();
        let workers = workers.or_failure(|| "cannot make a temporary folder".into())?;
        let module_folder = module_folder.to_owned();
        Ok(Self {
            jdk: jdk.clone(),
            options,
            module_folder,
            folder,
            workers,
            grace: Duration::ZERO,
        })
    }

    /// Its workers outlast an interruption for a moment, so that what has been found can still be
    /// verified.
    pub fn with_grace(self) -> Self {
        process::wind_up_on_interrupt();
        Self {
            grace: process::GRACE,
            ..self
        }
    }

    fn harness(&self) -> PathBuf {
        self.folder.path().join(jars::HARNESS)
    }

    fn junit_jars(&self) -> impl Iterator<Item = PathBuf> {
        jars::junit().map(|name| self.folder.path().join(name))
    }

    fn options(&self, own: &[&str]) -> Vec<String> {
        let harness = self.harness();
        let agent = [
            format!("-Xbootclasspath/a:{}", harness.display()),
            format!("-javaagent:{}", harness.display()),
        ];
        let common = COMMON_OPTIONS.iter().map(|option| (*option).to_owned());
        common
            .chain(quick_start(&self.options))
            .chain(agent)
            .chain(own.iter().map(|option| (*option).to_owned()))
            .chain(self.options.iter().cloned())
            .collect()
    }
}
