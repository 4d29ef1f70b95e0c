//! Worker JVMs. Each is this binary started again, which confines itself and creates a JVM through JNI.

mod executor;
mod host;
mod junit;
mod progress;
mod wire;
mod worker;

use std::fs;
use std::path::{Path, PathBuf};

pub use executor::JvmExecutor;
pub use host::{HostArgs, serve};
pub use junit::{TestJvm, TestResult};
pub use worker::{Surroundings, Worker};

use crate::error::{Context, Result};
use crate::jdk::Jdk;

/// The harness and JUnit, as `jvm-harness/build.rs` made them.
const JARS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/jars.rs"));
const HARNESS_JAR: &str = "harness.jar";

const COMMON_OPTIONS: &[&str] = &[
    // The supervisor handles signals.
    "-Xrs",
    "-Xshare:auto",
    "-XX:+UseSerialGC",
    // A subject's classes live for seconds, too briefly for the optimising compiler to pay off.
    "-XX:TieredStopAtLevel=1",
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
    /// Holds the jars, and a folder for each worker.
    folder: PathBuf,
}

impl Launcher {
    pub fn new(jdk: &Jdk, work: &Path) -> Result<Self> {
        let folder = work.join("jvm");
        let unpack = || JARS.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes));
        fs::create_dir_all(&folder)
            .and_then(|()| unpack())
            .or_failure(|| format!("cannot write to {}", work.display()))?;
        Ok(Self { jdk: jdk.clone(), folder })
    }

    fn harness(&self) -> PathBuf {
        self.folder.join(HARNESS_JAR)
    }

    fn junit_jars(&self) -> impl Iterator<Item = PathBuf> {
        JARS.iter().filter(|(name, _)| *name != HARNESS_JAR).map(|(name, _)| self.folder.join(name))
    }

    fn options(&self, own: &[String]) -> Vec<String> {
        let harness = self.harness();
        let agent = [format!("-Xbootclasspath/a:{}", harness.display()), format!("-javaagent:{}", harness.display())];
        COMMON_OPTIONS.iter().map(|option| (*option).to_owned()).chain(agent).chain(own.iter().cloned()).collect()
    }
}
