//! Finds the line that a finding is about, and its file's path from the root of the repository.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use java::api::source_file;
use java::javadoc::Sources;

use super::{Finding, Origin};

pub struct Location {
    /// With forward slashes.
    pub path: String,
    pub line: u32,
}

pub struct Locator {
    /// Where the run was started, which stands in for the root where there is no repository.
    start: PathBuf,
    folders: Vec<PathBuf>,
    sources: OnceCell<Option<Sources>>,
}

impl Locator {
    pub fn new(origin: &Origin) -> Self {
        let start = fs::canonicalize(origin.folder()).unwrap_or_default();
        let folders = origin
            .source_folders()
            .filter(|source| source.is_dir())
            .collect();
        Self {
            start,
            folders,
            sources: OnceCell::new(),
        }
    }

    /// The line that threw, else the sentence that was broken, else the member, whichever is in the
    /// project.
    pub fn finding(&self, finding: &Finding) -> Location {
        let place = finding.place.as_ref();
        let thrown = place.and_then(|place| place.file.as_deref().zip(place.line));
        let in_project = thrown
            .and_then(|(file, line)| self.in_sources(file, line))
            .or_else(|| {
                let rule = finding.rule.as_ref()?;
                self.in_sources(&rule.file, rule.line)
            })
            .or_else(|| self.member(&finding.class, &finding.member));
        match (in_project, thrown) {
            (Some(location), _) => location,
            (None, Some((file, line))) => Location {
                path: file.to_owned(),
                line: line.max(1),
            },
            (None, None) => Location {
                path: source_file(&finding.class),
                line: 1,
            },
        }
    }

    /// Takes a path below one of the source folders.
    pub fn in_sources(&self, file: &str, line: u32) -> Option<Location> {
        let folder = self
            .folders
            .iter()
            .find(|folder| folder.join(file).is_file())?;
        let repository = folder.ancestors().find(|above| above.join(".git").exists());
        let below_root = folder
            .strip_prefix(repository.unwrap_or(&self.start))
            .unwrap_or(Path::new(""));
        let parts: Vec<_> = below_root
            .iter()
            .map(|part| part.to_string_lossy())
            .chain([file.into()])
            .collect();
        Some(Location {
            path: parts.join("/"),
            line: line.max(1),
        })
    }

    fn member(&self, class: &str, member: &str) -> Option<Location> {
        let class = self
            .sources
            .get_or_init(|| Sources::open(&self.folders, &[]).ok())
            .as_ref()?
            .class(class)?;
        let declared = class
            .members
            .iter()
            .find(|declared| declared.name == member);
        self.in_sources(
            &class.unit.file,
            declared.map_or(1, |declared| declared.line),
        )
    }
}
