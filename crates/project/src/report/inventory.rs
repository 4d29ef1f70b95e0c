//! Tells a class that was deleted from one that a run was only not asked about.
//!
//! Several projects can share an output folder, so the folder remembers each result's home: the
//! source folder, the folder of classes or the jar that its class came from. A class is gone when a
//! run sees that home without it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use java::api::{is_within, package_of};
use jvm::process;
use serde::{Deserialize, Serialize};

use super::ClassReport;
use crate::build::{Module, Project, Subject, Wildcard};

/// The classes that a run's code has today.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Inventory {
    /// By home. Its path is relative to the output folder, since the two are often moved together.
    classes: BTreeMap<PathBuf, BTreeSet<String>>,
    /// The names and patterns that the run was asked about. None means all.
    asked: Vec<String>,
    /// The output folder, and the root of a build of which the run has seen all modules.
    #[serde(skip)]
    whole_build: Option<(PathBuf, PathBuf)>,
}

impl Inventory {
    /// Covers the project's own classes, and the homes of the subjects. The folder `out` has to
    /// exist.
    pub fn take(
        project: &Project,
        subjects: &[Vec<Subject>],
        asked: Vec<String>,
        out: &Path,
    ) -> Self {
        let Ok(out) = process::real_path(out) else {
            return Self::default();
        };
        let mut classes = BTreeMap::new();
        for (module, subjects) in project.modules.iter().zip(subjects) {
            let entry_of =
                |subject: &Subject| Some(&module.class_path.entry_of(subject.class.name)?.path);
            let wanted: BTreeSet<&PathBuf> = subjects
                .iter()
                .filter_map(entry_of)
                .chain(&module.layout.classes)
                .collect();
            for entry in &module.class_path.entries {
                if wanted.contains(&entry.path)
                    && let Some(home) = home_of_entry(project, module, &entry.path)
                {
                    let names = entry.classes.iter().map(ToString::to_string).collect();
                    classes.insert(relative(&home, &out), names);
                }
            }
        }
        let mut whole_build = None;
        if project.neighbours.is_empty()
            && let Some(tool) = &project.build_tool
            && let Ok(root) = process::real_path(&tool.root)
        {
            whole_build = Some((out, root));
        }
        Self {
            classes,
            asked,
            whole_build,
        }
    }

    /// For publishing in `to` what was taken for `from`.
    pub(super) fn moved(self, from: &Path, to: &Path) -> Self {
        let (Ok(from), Ok(to)) = (std::path::absolute(from), std::path::absolute(to)) else {
            return Self::default();
        };
        let (from, to) = (resolved(&from), resolved(&to));
        let moved = |(home, classes)| (relative(&resolved(&from.join(home)), &to), classes);
        Self {
            classes: self.classes.into_iter().map(moved).collect(),
            ..self
        }
    }

    pub(super) fn home_of(&self, class: &str) -> Option<&PathBuf> {
        self.classes
            .iter()
            .find(|(_, classes)| classes.contains(class))
            .map(|(home, _)| home)
    }

    /// An empty `home` is one that no run has seen, so nothing shows that the class is gone.
    pub(super) fn is_gone(&self, class: &ClassReport, home: &Path) -> bool {
        if home.as_os_str().is_empty() {
            return false;
        }
        let is_missing = match self.classes.get(home) {
            Some(classes) => !classes.contains(&class.class),
            None => self.has_lost_module(class, home),
        };
        is_missing && self.is_asked(&class.class)
    }

    /// For a class of this project whose home was never noted.
    pub(super) fn is_gone_from_its_package(&self, class: &str) -> bool {
        let has_package = self
            .classes
            .values()
            .flatten()
            .any(|other| package_of(other) == package_of(class));
        has_package && self.home_of(class).is_none() && self.is_asked(class)
    }

    fn has_lost_module(&self, class: &ClassReport, home: &Path) -> bool {
        let Some((out, root)) = &self.whole_build else {
            return false;
        };
        let home = resolved(&out.join(home));
        let class_file = home.join(class.class.replace('.', "/") + ".class");
        !class.module.is_empty()
            && home.starts_with(root)
            && !home.is_file()
            && !class_file.exists()
    }

    fn is_asked(&self, class: &str) -> bool {
        let matches = |pattern: &String| match Wildcard::parse(pattern) {
            Some(wildcard) => wildcard.matches(class),
            None => is_within(class, pattern),
        };
        self.asked.is_empty() || self.asked.iter().any(matches)
    }
}

/// A source folder is compiled into a temporary one, which says nothing to a later run.
fn home_of_entry(project: &Project, module: &Module, entry: &Path) -> Option<PathBuf> {
    if !entry.starts_with(project.work()) {
        return process::real_path(entry).ok();
    }
    if module.layout.classes.iter().any(|own| own == entry) {
        return process::real_path(module.layout.sources.last()?).ok();
    }
    None
}

/// Both are absolute.
fn relative(path: &Path, base: &Path) -> PathBuf {
    let shared = path
        .components()
        .zip(base.components())
        .take_while(|(own, other)| own == other)
        .count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    [Component::CurDir]
        .into_iter()
        .chain(up)
        .chain(path.components().skip(shared))
        .collect()
}

/// Without `..`. The path need not exist.
fn resolved(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            result.pop();
        } else {
            result.push(part);
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inventory(asked: &[&str]) -> Inventory {
        let classes = [("./../src".into(), ["p.Dial".to_owned()].into())].into();
        Inventory {
            classes,
            asked: asked.iter().map(|&name| name.into()).collect(),
            whole_build: None,
        }
    }

    fn is_gone(inventory: &Inventory, class: &str, home: &str) -> bool {
        let class = ClassReport {
            class: class.into(),
            module: "core".into(),
            ..ClassReport::default()
        };
        inventory.is_gone(&class, Path::new(home))
    }

    #[test]
    fn a_class_is_gone_only_if_its_own_home_lacks_it_and_the_run_was_asked() {
        assert!(is_gone(&inventory(&[]), "p.Old", "./../src"));
        assert!(is_gone(&inventory(&[]), "p.Dial$Inner", "./../src"));
        assert!(!is_gone(&inventory(&[]), "p.Dial", "./../src"));
        assert!(!is_gone(&inventory(&[]), "p.Old", "./../other"));
        assert!(!is_gone(&inventory(&["p.Dial"]), "p.Old", "./../src"));
        assert!(is_gone(&inventory(&["p.*"]), "p.Old", "./../src"));
        assert!(!is_gone(&inventory(&["p.*"]), "p.q.Old", "./../src"));
        assert!(is_gone(&inventory(&["p.**"]), "p.q.Old", "./../src"));
    }

    #[test]
    fn the_classes_of_a_deleted_module_are_gone_from_the_whole_build() {
        let root = tempfile::tempdir().unwrap();
        let whole_build = Some((root.path().join("target/out"), root.path().to_owned()));
        let inventory = Inventory {
            whole_build,
            ..inventory(&[])
        };
        assert!(is_gone(&inventory, "p.Old", "./../../core/classes"));
        assert!(!is_gone(&inventory, "p.Old", ""));
        assert!(!is_gone(
            &inventory,
            "p.Old",
            "./../../../elsewhere/classes"
        ));
    }

    #[test]
    fn a_home_stays_the_same_folder_when_shards_are_merged() {
        let merged = inventory(&[]).moved(Path::new("/a/shard"), Path::new("/a/b/merged"));
        assert_eq!(merged.home_of("p.Dial").unwrap(), Path::new("./../../src"));
    }
}
