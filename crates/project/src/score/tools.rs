//! The jars of JaCoCo and PIT, and our own that runs tests for them.

use std::path::{Path, PathBuf};

use base::error::Result;
use jvm::jars;

use super::repository::{Artifact, Repository};

pub const JACOCO: &str = "0.8.16";
/// `jvm-harness/suite-runner` is compiled against this version.
pub const PIT: &str = "1.30.2";

pub struct Tools {
    pub runner: PathBuf,
    pub jacoco_agent: PathBuf,
    pub jacoco_cli: PathBuf,
    pub pit: Option<Pit>,
}

pub struct Pit {
    pub class_path: Vec<PathBuf>,
    /// Needs the JUnit Platform among the tests' libraries.
    pub platform_plugin: PathBuf,
}

impl Tools {
    pub fn get(repository: &Repository, with_pit: bool, work: &Path) -> Result<Self> {
        let mut wanted = vec![
            format!("org.jacoco:org.jacoco.agent:{JACOCO}:runtime"),
            format!("org.jacoco:org.jacoco.cli:{JACOCO}:nodeps"),
        ];
        if with_pit {
            wanted.push("org.pitest:pitest-junit5-plugin:1.2.3".into());
            wanted.extend(
                ["pitest", "pitest-entry", "pitest-command-line"]
                    .map(|jar| format!("org.pitest:{jar}:{PIT}")),
            );
            // PIT writes its XML with these.
            wanted.extend(
                ["commons-text:1.14.0", "commons-lang3:3.18.0"]
                    .map(|jar| format!("org.apache.commons:{jar}")),
            );
        }
        let mut found = repository
            .get(&wanted.into_iter().map(Artifact).collect::<Vec<_>>())?
            .into_iter();
        Ok(Self {
            runner: jars::unpack(jars::SUITE_RUNNER, work)?,
            jacoco_agent: found.next().expect("it was asked for"),
            jacoco_cli: found.next().expect("it was asked for"),
            pit: found.next().map(|platform_plugin| Pit {
                platform_plugin,
                class_path: found.collect(),
            }),
        })
    }
}
