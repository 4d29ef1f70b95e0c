//! Completes a class path with the parts of JUnit that a build tool would add, in the versions of
//! those that it has.

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use jvm::jars;

use super::repository::{Artifact, Repository};
use super::test_sources::TestSource;
use crate::build::{ClassPath, Coordinate, Manifest};
use crate::junit_release::{OWN_JUPITER, platform_for};

const JUNIT4: &str = "org.junit.Test";
const HAMCREST: &str = "org.hamcrest.SelfDescribing";
pub const JUPITER: &str = "org.junit.jupiter.api.Test";
const PLATFORM: &str = "org.junit.platform.commons.JUnitException";
pub const ENGINE: &str = "org.junit.platform.engine.TestEngine";
const LAUNCHER: &str = "org.junit.platform.launcher.Launcher";

/// A class, and the jar that has it.
type Part = (&'static str, &'static str);
const PARAMS: Part = (
    "org.junit.jupiter.params.ParameterizedTest",
    "org.junit.jupiter:junit-jupiter-params",
);
pub const JUPITER_ENGINE: Part = (
    "org.junit.jupiter.engine.JupiterTestEngine",
    "org.junit.jupiter:junit-jupiter-engine",
);
const PLATFORM_PARTS: [Part; 3] = [
    (PLATFORM, "org.junit.platform:junit-platform-commons"),
    (ENGINE, "org.junit.platform:junit-platform-engine"),
    (LAUNCHER, "org.junit.platform:junit-platform-launcher"),
];

pub struct Completion {
    pub jars: Vec<PathBuf>,
    pub has_platform: bool,
}

/// `sources` are the tests that have yet to be compiled. They get the JUnit that they import, if
/// there is none.
pub fn complete(
    class_path: &ClassPath,
    sources: &[&TestSource],
    repository: &Repository,
    work: &Path,
) -> Result<Completion> {
    let has = |class: &str| class_path.entry_of(class.into()).is_some();
    let uses = |text: &str| sources.iter().any(|source| source.unit.text.contains(text));
    let brings_jupiter = !has(JUPITER) && uses("org.junit.jupiter");
    let has_platform = has(JUPITER) || has(ENGINE) || brings_jupiter;
    // PIT does not start without some JUnit, even to list the mutants of a module that has no
    // tests.
    let brings_junit4 =
        !has(JUNIT4) && (!has_platform || sources.iter().any(|source| source.uses_junit4()));
    let is_brought = |jar: &&str| match *jar {
        "junit.jar" => brings_junit4,
        "hamcrest-core.jar" => (brings_junit4 || has(JUNIT4)) && !has(HAMCREST),
        "opentest4j.jar" => {
            brings_jupiter || (has(JUPITER) && !has("org.opentest4j.AssertionFailedError"))
        }
        _ => brings_jupiter,
    };
    let mut jars = jars::junit()
        .filter(is_brought)
        .map(|jar| jars::unpack(jar, work))
        .collect::<Result<Vec<_>>>()?;

    let mut parts = Vec::new();
    let jupiter = if brings_jupiter {
        Some(OWN_JUPITER.to_owned())
    } else {
        version_of(JUPITER, class_path)
    };
    if uses("org.junit.jupiter.params") {
        parts.push((PARAMS, jupiter.clone()));
    }
    if has(JUPITER) {
        parts.push((JUPITER_ENGINE, jupiter.clone()));
    }
    if has_platform && !brings_jupiter {
        let platform = version_of(PLATFORM, class_path)
            .or(jupiter)
            .map(|version| platform_for(&version));
        parts.extend(PLATFORM_PARTS.map(|part| (part, platform.clone())));
    }
    let mut wanted = Vec::new();
    for ((class, jar), version) in parts {
        if !has(class) {
            wanted.push(artifact(jar, version)?);
        }
    }
    jars.extend(repository.get(&wanted)?);
    Ok(Completion { jars, has_platform })
}

fn artifact(jar: &str, version: Option<String>) -> Result<Artifact> {
    match version.map(|version| format!("{jar}:{version}")) {
        Some(coordinate) if Coordinate::parse(&coordinate).is_some() => Ok(Artifact(coordinate)),
        _ => Err(Error::Input(format!(
            "the tests need {jar}, and their JUnit does not say its version; add that jar"
        ))),
    }
}

/// Of the JUnit that has this class.
fn version_of(class: &str, class_path: &ClassPath) -> Option<String> {
    let manifest = Manifest::of_jar(&class_path.entry_of(class.into())?.path)?;
    // A jar that has JUnit packed into it gives a version of its own.
    if !manifest
        .value("Implementation-Title")?
        .starts_with("junit-")
    {
        return None;
    }
    manifest.value("Implementation-Version").map(str::to_owned)
}
