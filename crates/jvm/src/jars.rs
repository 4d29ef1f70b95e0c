//! The jars inside the binary, as `jvm-harness/build.rs` made them.

use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Result};
use harness::JARS;

pub(crate) const HARNESS: &str = "harness.jar";
pub const RECORDER: &str = "recorder.jar";
pub const MAVEN_EXTENSION: &str = "maven-extension.jar";
pub const RANDOOP_LAUNCHER: &str = "randoop-launcher.jar";
pub const SUITE_RUNNER: &str = "suite-runner.jar";

/// JUnit 4 and 5, with what they need.
pub fn junit() -> impl Iterator<Item = &'static str> {
    let is_junit = |name: &&str| {
        ["junit", "hamcrest", "opentest4j", "apiguardian"]
            .iter()
            .any(|s| name.starts_with(s))
    };
    JARS.iter().map(|(name, _)| *name).filter(is_junit)
}

pub fn bytes(jar: &str) -> &'static [u8] {
    JARS.iter()
        .find(|(name, _)| *name == jar)
        .unwrap_or_else(|| panic!("{jar} was not built into the binary"))
        .1
}

/// Returns the path of the jar in `folder`.
pub fn unpack(jar: &str, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(jar);
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&path, bytes(jar)))
        .or_failure(|| format!("cannot write to {}", folder.display()))?;
    Ok(path)
}
