//! Changes the files of an output folder all together, and only those that the tool wrote itself.
//!
//! New files are written to a staging folder. A journal then lists what is to be moved and removed.
//! Until the journal is in place the earlier output is untouched; from then on, any later run
//! finishes the job.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use tracing::debug;

use crate::out_folder::STATE_FOLDER;

const LOCK: &str = "lock";
const STAGING: &str = "staging";
const JOURNAL: &str = "journal.json";

/// The contents of files, by their relative paths.
pub type Files = BTreeMap<String, Vec<u8>>;

/// For each file that the tool wrote, by its relative path: a hash of what it wrote.
pub type Manifest = BTreeMap<String, String>;

/// Line ends do not count, since a checkout may change them.
pub fn fingerprint(content: &[u8]) -> String {
    let without_returns: Vec<u8> = content
        .iter()
        .copied()
        .filter(|byte| *byte != b'\r')
        .collect();
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&without_returns))
}

#[derive(Serialize, Deserialize)]
struct Journal {
    /// The staged file of each is named by its position here.
    written: Vec<String>,
    removed: Vec<String>,
}

/// Holds the folder's lock, so that two runs take turns.
pub struct Folder {
    root: PathBuf,
    _lock: File,
}

impl Folder {
    /// Waits for any other run, and finishes what a killed one has left half done.
    pub fn open(root: &Path) -> io::Result<Self> {
        fs::create_dir_all(root.join(STATE_FOLDER))?;
        let lock = File::options()
            .create(true)
            .append(true)
            .open(root.join(STATE_FOLDER).join(LOCK))?;
        lock.lock()?;
        let folder = Self {
            root: root.to_owned(),
            _lock: lock,
        };
        folder.replay()?;
        Ok(folder)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn own(&self, name: &str) -> PathBuf {
        self.root.join(STATE_FOLDER).join(name)
    }

    pub fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        match fs::read(self.root.join(path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    /// Whether the path is free, or holds just what the manifest says that the tool wrote.
    pub fn may_replace(&self, path: &str, manifest: &Manifest) -> bool {
        match fs::symlink_metadata(self.root.join(path)) {
            Err(error) => error.kind() == io::ErrorKind::NotFound,
            Ok(found) if found.is_file() => fs::read(self.root.join(path))
                .is_ok_and(|content| manifest.get(path) == Some(&fingerprint(&content))),
            Ok(_) => false,
        }
    }

    pub fn commit(&self, files: &Files, removed: Vec<String>) -> io::Result<()> {
        if let Err(error) = self.stage(files, removed) {
            // The next run clears what cannot be cleared now.
            let _ = fs::remove_dir_all(self.own(STAGING));
            return Err(error);
        }
        self.replay()
    }

    /// Whether a commit has got as far as its journal, but not to its end.
    pub fn is_half_written(&self) -> bool {
        self.own(JOURNAL).exists()
    }

    fn stage(&self, files: &Files, removed: Vec<String>) -> io::Result<()> {
        let staging = self.own(STAGING);
        fs::create_dir_all(&staging)?;
        for (number, (path, content)) in files.iter().enumerate() {
            fs::write(staging.join(number.to_string()), content)?;
            // A folder takes room too, so it is made while a full disk can still be survived.
            if let Some(folder) = self.root.join(path).parent() {
                fs::create_dir_all(folder)?;
            }
        }
        let mut journal = File::create(staging.join(JOURNAL))?;
        journal.write_all(&serde_json::to_vec(&Journal {
            written: files.keys().cloned().collect(),
            removed,
        })?)?;
        journal.sync_all()?;
        fs::rename(staging.join(JOURNAL), self.own(JOURNAL))
    }

    fn replay(&self) -> io::Result<()> {
        if let Some(journal) = self.read(&format!("{STATE_FOLDER}/{JOURNAL}"))? {
            let Journal { written, removed } = serde_json::from_slice(&journal)?;
            debug!(
                "{}: writing {} files, and removing {}",
                self.root.display(),
                written.len(),
                removed.len()
            );
            for (number, path) in written.iter().enumerate() {
                if is_inside(path) {
                    let staged = self.own(STAGING).join(number.to_string());
                    unless_gone(fs::rename(staged, self.root.join(path)))?;
                }
            }
            for path in &removed {
                if is_inside(path) {
                    self.remove(Path::new(path))?;
                }
            }
            fs::remove_file(self.own(JOURNAL))?;
        }
        unless_gone(fs::remove_dir_all(self.own(STAGING)))
    }

    /// Also removes the folders that this leaves empty.
    fn remove(&self, file: &Path) -> io::Result<()> {
        unless_gone(fs::remove_file(self.root.join(file)))?;
        for folder in file.ancestors().skip(1) {
            if folder.as_os_str().is_empty() || fs::remove_dir(self.root.join(folder)).is_err() {
                break;
            }
        }
        Ok(())
    }
}

fn is_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
}

/// A killed run may have taken the step already.
fn unless_gone(step: io::Result<()>) -> io::Result<()> {
    match step {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        done => done,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(entries: &[(&str, &str)]) -> Files {
        entries
            .iter()
            .map(|(path, content)| (path.to_string(), content.as_bytes().to_vec()))
            .collect()
    }

    fn earlier_output() -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        Folder::open(root.path())
            .unwrap()
            .commit(&files(&[("a/kept", "old"), ("b/gone", "old")]), Vec::new())
            .unwrap();
        root
    }

    fn contents(root: &Path) -> [Option<String>; 2] {
        ["a/kept", "b/gone"].map(|path| fs::read_to_string(root.join(path)).ok())
    }

    #[test]
    fn a_run_that_is_killed_after_its_journal_is_finished_by_the_next() {
        let root = earlier_output();
        Folder::open(root.path())
            .unwrap()
            .stage(&files(&[("a/kept", "new")]), vec!["b/gone".into()])
            .unwrap();
        assert_eq!(
            contents(root.path()),
            [Some("old".into()), Some("old".into())]
        );
        Folder::open(root.path()).unwrap();
        assert_eq!(contents(root.path()), [Some("new".into()), None]);
        assert!(!root.path().join("b").exists());
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_leaves_the_earlier_output_whole() {
        let root = earlier_output();
        let folder = Folder::open(root.path()).unwrap();
        fs::create_dir(folder.own(STAGING)).unwrap();
        std::os::unix::fs::symlink("/dev/full", folder.own(STAGING).join("1")).unwrap();
        let failure = folder
            .commit(
                &files(&[("a/kept", "new"), ("a/more", "new")]),
                vec!["b/gone".into()],
            )
            .unwrap_err();
        assert_eq!(failure.kind(), io::ErrorKind::StorageFull);
        assert!(!folder.is_half_written());
        drop(folder);
        Folder::open(root.path()).unwrap();
        assert_eq!(
            contents(root.path()),
            [Some("old".into()), Some("old".into())]
        );
    }

    #[test]
    fn a_file_that_cannot_be_moved_into_place_leaves_the_folder_half_written() {
        let root = earlier_output();
        let folder = Folder::open(root.path()).unwrap();
        let with_a_folder_in_the_way = files(&[("a/kept", "new"), ("b", "new")]);
        folder
            .commit(&with_a_folder_in_the_way, Vec::new())
            .unwrap_err();
        assert!(folder.is_half_written());
        assert_eq!(
            contents(root.path()),
            [Some("new".into()), Some("old".into())]
        );
    }
}
