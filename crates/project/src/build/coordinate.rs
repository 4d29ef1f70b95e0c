//! Fetches libraries through the user's Maven, so that its mirrors and credentials apply.

use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Result};

use super::{BuildKind, BuildTool};

const PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1";

/// `group:artifact:version`, and perhaps `:classifier`.
#[derive(Clone)]
pub struct Coordinate(Vec<String>);

impl Coordinate {
    pub fn parse(text: &str) -> Option<Self> {
        let is_word = |part: &&str| {
            !part.is_empty()
                && part
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || "._-+".contains(letter))
        };
        let parts: Vec<&str> = text.split(':').collect();
        if !(3..=4).contains(&parts.len()) || !parts.iter().all(is_word) {
            return None;
        }
        Some(Self(parts.into_iter().map(str::to_owned).collect()))
    }

    /// As it stands in a POM.
    pub fn dependency(&self, scope: &str) -> String {
        let tags = ["groupId", "artifactId", "version", "classifier"]
            .iter()
            .zip(self.0.iter().map(String::as_str));
        let lines = tags
            .chain([(&"scope", scope)])
            .map(|(tag, text)| format!("  <{tag}>{text}</{tag}>\n"));
        format!("<dependency>\n{}</dependency>", lines.collect::<String>())
    }
}

/// The jars of the libraries, first to last, with all that they need. Sources jars land beside
/// them, where there are any.
pub fn fetch(
    libraries: &[Coordinate],
    with_sources: bool,
    arguments: &[String],
    work: &Path,
) -> Result<Vec<PathBuf>> {
    let unwritable = || format!("cannot write to {}", work.display());
    let folder = tempfile::tempdir_in(work).or_failure(unwritable)?;
    let dependencies: String = libraries
        .iter()
        .map(|library| library.dependency("compile"))
        .collect();
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>callmemaybe</groupId>\
         <artifactId>fetch</artifactId><version>1</version><packaging>pom</packaging>\
         <dependencies>{dependencies}</dependencies></project>"
    );
    fs::write(folder.path().join("pom.xml"), pom).or_failure(unwritable)?;
    let mut goals = vec![
        format!("{PLUGIN}:build-classpath"),
        "-Dmdep.outputFile=path".into(),
        "-DoutputEncoding=UTF-8".into(),
    ];
    if with_sources {
        goals.push(format!("{PLUGIN}:resolve-sources"));
    }
    let maven = BuildTool::new(BuildKind::Maven, folder.path(), arguments, None)?;
    maven.run(&goals)?.map_err(|log| maven.failure(&log))?;
    let path = fs::read_to_string(folder.path().join("path"))
        .or_failure(|| "Maven gave no class path".into())?;
    Ok(std::env::split_paths(path.trim())
        .filter(|entry| entry.extension().is_some_and(|end| end == "jar"))
        .collect())
}
