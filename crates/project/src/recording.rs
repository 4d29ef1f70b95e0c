//! A saved trace, and the code that it was recorded from.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use base::text::{Decoded, printable, read_at_most};
use engine::trace;
use engine::trace::Trace;
use java::api::{Api, Name, top_level};
use jvm::jdk::Jdk;
use tempfile::TempDir;
use tracing::warn;

use crate::build::{Setup, files_under};

const MOST_WARNINGS: usize = 5;
/// Where an executable jar of Spring Boot's, or a war, has its `classes` and its `lib`.
const NESTING_FOLDERS: [&str; 2] = ["BOOT-INF", "WEB-INF"];

pub struct Recording {
    /// It has at least one call.
    pub trace: Trace,
    unpacked: TempDir,
}

impl Recording {
    /// Warns of what the trace lacks.
    pub fn open(path: &Path) -> Result<Self> {
        let unreadable = || format!("cannot read the trace {}", path.display());
        let bytes = File::open(path).and_then(|file| read_at_most(file, trace::LARGEST_TRACE));
        let text = Decoded::new(&bytes.or_input(unreadable)?, None);
        let trace = trace::read(text).or_input(unreadable)?;
        for problem in trace.problems.iter().take(MOST_WARNINGS) {
            warn!("{}: {}", path.display(), printable(problem));
        }
        if trace.calls.is_empty() {
            return Err(Error::Input(format!(
                "the trace {} holds no finished call",
                path.display()
            )));
        }
        let unpacked = tempfile::Builder::new().prefix("callmemaybe-").tempdir();
        Ok(Self {
            trace,
            unpacked: unpacked.or_failure(|| "cannot make a temporary folder".into())?,
        })
    }

    /// Takes the class path and the JDK from the trace, unless the user has named the code or a
    /// JDK.
    pub fn completed(&self, mut setup: Setup) -> Result<Setup> {
        let Trace {
            class_path,
            java_home,
            ..
        } = &self.trace;
        if setup.class_path.is_some() {
            return Ok(setup);
        }
        let mut entries = Vec::new();
        for (number, entry) in class_path.iter().enumerate() {
            entries.extend(usable_parts(
                entry,
                &self.unpacked.path().join(number.to_string()),
            )?);
        }
        if entries.is_empty() {
            let gone = class_path.first().map_or(String::new(), |entry| {
                format!(", such as {},", entry.display())
            });
            return Err(Error::Input(format!(
                "the recorded class path{gone} has no jar and no folder that is here; give one \
                 with --classpath"
            )));
        }
        setup.class_path =
            Some(std::env::join_paths(entries).or_input(|| "the recorded class path".into())?);
        if setup.java_home.is_none()
            && let Some(home) = java_home
            && Jdk::find(Some(home)).is_ok()
        {
            setup.java_home = Some(home.clone());
        }
        Ok(setup)
    }

    /// The top-level classes that the trace has calls into, as far as the class path has them.
    pub fn classes(&self, api: &Api) -> BTreeSet<Name> {
        let owners: BTreeSet<Name> = self.trace.calls.iter().map(|call| call.owner).collect();
        owners
            .into_iter()
            .filter_map(|owner| top_level(api, owner))
            .collect()
    }

    /// For a class path that has none of them.
    pub fn missing_from(&self, api: &Api) -> Error {
        let fault = api.fault_of(self.trace.calls[0].owner).unwrap_or_default();
        Error::Input(format!(
            "{fault}; name the recorded classes' jars or folders with --classpath"
        ))
    }
}

/// What javac and `java -cp` can take of an entry. A JVM passes over one that is missing or is no
/// jar.
fn usable_parts(entry: &Path, scratch: &Path) -> Result<Vec<PathBuf>> {
    if entry.is_dir() {
        return Ok(vec![entry.to_owned()]);
    }
    let Ok(mut jar) = crate::jar::open(entry) else {
        return Ok(Vec::new());
    };
    let has_code = |folder: &&str| {
        jar.file_names().any(|name| {
            name.starts_with(folder) && (name.ends_with(".class") || name.ends_with(".jar"))
        })
    };
    let Some(folder) = NESTING_FOLDERS.into_iter().find(has_code) else {
        return Ok(vec![entry.to_owned()]);
    };
    jar.extract(scratch)
        .or_input(|| format!("cannot unpack {}", entry.display()))?;
    let inside = scratch.join(folder);
    let mut parts = files_under(&inside.join("lib"), "jar");
    let classes = inside.join("classes");
    if classes.is_dir() {
        parts.insert(0, classes);
    }
    Ok(parts)
}
