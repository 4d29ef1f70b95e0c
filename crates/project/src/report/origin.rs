//! Where a run was started and what it was given, so that a later command finds the same project.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::build::{BuildKind, ConfigFiles, Setup, default_out};
use crate::out_folder::STATE_FOLDER;

/// The paths are as the user typed them, and so relative to `folder`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    folder: String,
    project: Option<String>,
    sources: Vec<String>,
    out: String,
    /// Only for running a test again: `--classpath`, and a library's coordinate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    class_path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    coordinate: Option<String>,
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Origin {
    /// For a run in the current folder.
    pub fn new(project: Option<&Path>, sources: &[PathBuf], out: &Path) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        Self {
            folder: text(&here),
            project: project.map(text),
            sources: sources
                .iter()
                .map(|source| text(source.strip_prefix(&here).unwrap_or(source)))
                .collect(),
            out: text(out),
            ..Self::default()
        }
    }

    /// For a run on this code in the current folder.
    pub fn of(setup: &Setup, sources: &[PathBuf], out: &Path) -> Self {
        let coordinate = match setup.folder() {
            Some(_) => None,
            None => setup.project.as_deref(),
        };
        Self {
            class_path: setup.class_path.as_ref().map(|path| text(path.as_ref())),
            coordinate: coordinate.map(text),
            ..Self::new(setup.folder(), sources, out)
        }
    }

    /// Names the same code in `setup`, wherever the current folder is.
    pub fn name_code_in(&self, setup: &mut Setup) {
        setup.project = match (&self.coordinate, &self.project) {
            (Some(coordinate), _) => Some(coordinate.into()),
            (None, Some(_)) => Some(self.project()),
            (None, None) => None,
        };
        setup.class_path = self.class_path.as_ref().and_then(|typed| {
            let entries = std::env::split_paths(typed).map(|entry| self.folder().join(entry));
            std::env::join_paths(entries).ok()
        });
    }

    /// How a user starts the project's build, if the run has asked one.
    pub(super) fn build_command(&self) -> Option<&'static str> {
        if self.class_path.is_some() {
            return None;
        }
        let project = self.folder().join(self.project.as_ref()?);
        let has = |wrapper| project.join(wrapper).is_file();
        Some(match BuildKind::of(&project)? {
            BuildKind::Maven if has("mvnw") => "./mvnw",
            BuildKind::Maven => "mvn",
            BuildKind::Gradle if has("gradlew") => "./gradlew",
            BuildKind::Gradle => "gradle",
        })
    }

    /// An output folder that was moved or copied no longer belongs to the checkout that made it.
    pub(super) fn seen_from(self, out: &Path) -> Self {
        if self.has_output_at(out) {
            self
        } else {
            self.moved_to(out)
        }
    }

    /// The same project, as a run in the current folder would have named it.
    pub(super) fn moved_to(self, out: &Path) -> Self {
        let Self { folder, out, .. } = Self::new(None, &[], out);
        Self {
            folder,
            out,
            ..self
        }
    }

    pub(super) fn has_same_code(&self, other: &Self) -> bool {
        (&self.folder, &self.project, &self.sources)
            == (&other.folder, &other.project, &other.sources)
    }

    pub(super) fn folder(&self) -> &Path {
        Path::new(&self.folder)
    }

    /// The folder of `callmemaybe.toml`.
    pub fn project(&self) -> PathBuf {
        let is_here = std::env::current_dir().is_ok_and(|here| here == self.folder());
        match (&self.project, is_here) {
            (project, true) => project.as_deref().unwrap_or(".").into(),
            (Some(project), false) => self.folder().join(project),
            (None, false) => self.folder().to_owned(),
        }
    }

    /// The settings files that the run has read.
    pub fn config_files(&self) -> ConfigFiles {
        let sources: Vec<PathBuf> = self.source_folders().collect();
        ConfigFiles::find(&self.project(), &sources, None)
    }

    pub(super) fn source_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.sources
            .iter()
            .filter_map(|source| fs::canonicalize(self.folder().join(source)).ok())
    }

    /// The `--out` that `audit` needs in the run's folder, unless it finds the output by itself.
    pub(super) fn out_flag(&self) -> Option<&str> {
        let found = find_output(self.folder(), self.folder());
        if found.is_some_and(|found| self.has_output_at(&found)) {
            return None;
        }
        Some(&self.out)
    }

    fn has_output_at(&self, folder: &Path) -> bool {
        let Ok(out) = fs::canonicalize(self.folder().join(&self.out)) else {
            return false;
        };
        fs::canonicalize(folder).is_ok_and(|folder| folder == out)
    }
}

/// Where `gen`, started in `here` for this project, has put its output if it was given no `--out`.
pub fn find_output(here: &Path, project: &Path) -> Option<PathBuf> {
    let candidates = [default_out(Some(project)), default_out(None)].map(|out| here.join(out));
    candidates
        .into_iter()
        .find(|out| out.join(STATE_FOLDER).is_dir())
}
