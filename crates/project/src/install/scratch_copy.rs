//! A copy of the project, in which the formatter and the build's checks can do as they please.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use base::error::{Context, Result};
use jvm::process;
use tempfile::TempDir;
use tracing::debug;
use walkdir::{DirEntry, WalkDir};

use crate::build::Project;
use crate::git;

/// A larger file is data, which a build only reads.
const LARGEST_COPIED: u64 = 8 << 20;

pub struct ScratchCopy {
    /// The real folder that `copy` stands for.
    top: PathBuf,
    copy: PathBuf,
    _folder: TempDir,
}

/// What is to be copied. All paths are real ones.
struct Plan {
    /// The build's root, and whatever of the project lies outside it.
    trees: Vec<PathBuf>,
    source_roots: Vec<PathBuf>,
    /// What a build makes anew.
    left_out: Vec<PathBuf>,
}

impl ScratchCopy {
    pub fn of(project: &Project) -> Result<Self> {
        let mut plan = Plan {
            trees: Vec::new(),
            source_roots: Vec::new(),
            left_out: vec![real(project.work())],
        };
        plan.trees
            .extend(project.build_tool.iter().map(|tool| real(&tool.root)));
        for layout in project.layouts() {
            plan.trees.push(real(&layout.folder));
            for roots in [&layout.sources, &layout.test_sources] {
                plan.source_roots
                    .extend(layout.written(roots).iter().map(|root| real(root)));
            }
            plan.trees
                .extend(layout.test_sources.first().map(|root| real(root)));
            plan.left_out
                .extend(layout.build_folder.iter().map(|folder| real(folder)));
        }
        Self::make(plan, project.work())
            .or_failure(|| format!("cannot copy the project to {}", project.work().display()))
    }

    fn make(mut plan: Plan, work: &Path) -> io::Result<Self> {
        plan.trees.sort();
        plan.trees.dedup_by(|inner, outer| inner.starts_with(outer));
        let first = &plan.trees[0];
        let repository = first
            .ancestors()
            .find(|folder| folder.join(".git").exists());
        // Builds refer to files above them, such as `../config/checkstyle.xml`.
        let lowest_top = repository.or(first.parent()).unwrap_or(first);
        let top = lowest_top
            .ancestors()
            .find(|top| plan.trees.iter().all(|tree| tree.starts_with(top)));
        let top = top
            .ok_or_else(|| io::Error::other("its modules are on several drives"))?
            .to_owned();
        let folder = tempfile::tempdir_in(work)?;
        // Gradle names a project after its folder.
        let copy = real(folder.path()).join(top.file_name().unwrap_or(OsStr::new("top")));
        let scratch = Self {
            top,
            copy,
            _folder: folder,
        };
        scratch.fill(&plan)?;
        if let Some(repository) = repository {
            scratch.add_history(repository);
        }
        Ok(scratch)
    }

    /// Where a path of the project is in the copy. It need not exist.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        let path = real(path);
        let inner = path
            .strip_prefix(&self.top)
            .map(|inner| self.copy.iter().chain(inner).collect());
        inner.unwrap_or(path)
    }

    /// A program's output, as if it had run in the project.
    pub fn in_real_terms(&self, output: &str) -> String {
        output.replace(&*self.copy.to_string_lossy(), &self.top.to_string_lossy())
    }

    /// Puts a file into the copy or, for `None`, takes it out.
    pub fn put(&self, path: &Path, bytes: Option<&[u8]>) -> Result<()> {
        let file = self.place_of(path);
        let put = || {
            let folder = file.parent().unwrap_or(&file);
            if !real(folder).starts_with(&self.copy) {
                return Err(io::Error::other(
                    "a link leads out of the copy of the project",
                ));
            }
            if file.symlink_metadata().is_ok() {
                fs::remove_file(&file)?;
            }
            fs::create_dir_all(folder)?;
            bytes.map_or(Ok(()), |bytes| fs::write(&file, bytes))
        };
        put().or_failure(|| format!("cannot write {}", file.display()))
    }

    /// As [`Self::path_of`], for a file of the sources. Links among those are files and folders of
    /// their own in the copy.
    pub fn place_of(&self, file: &Path) -> PathBuf {
        let is_copied = |folder: &&Path| real(&self.path_of(folder)).starts_with(&self.copy);
        let folder = file
            .ancestors()
            .skip(1)
            .find(is_copied)
            .unwrap_or(Path::new(""));
        self.path_of(folder)
            .join(file.strip_prefix(folder).unwrap_or(file))
    }

    fn fill(&self, plan: &Plan) -> io::Result<()> {
        let mut walk = WalkDir::new(&self.top).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            // What cannot be read, or is gone by now, the build could not have read either.
            let Ok(entry) = entry else { continue };
            let target = self
                .copy
                .join(entry.path().strip_prefix(&self.top).unwrap_or(entry.path()));
            let is_folder = entry.file_type().is_dir();
            match plan.treatment(&entry) {
                Treatment::Copy if is_folder => {
                    fs::create_dir_all(target)?;
                    continue;
                }
                Treatment::Copy => copy_file(entry.path(), &target)?,
                Treatment::Link => self.link(&entry, &target),
                Treatment::LeaveOut => {}
            }
            if is_folder {
                walk.skip_current_dir();
            }
        }
        Ok(())
    }

    /// Where no link can be made, the build says what it misses.
    fn link(&self, entry: &DirEntry, link: &Path) {
        let original = if entry.path_is_symlink() {
            self.path_of(entry.path())
        } else {
            entry.path().to_owned()
        };
        if let Err(error) = process::link(&original, link) {
            debug!(
                "the copy of the project lacks {}: {error}",
                entry.path().display()
            );
        }
    }

    /// Spotless and plugins for versions read the history. The copy gets a repository of its own,
    /// which borrows the objects.
    fn add_history(&self, repository: &Path) {
        let source = repository.to_string_lossy();
        let steps: [&[&str]; 4] = [
            &[
                "clone", "--quiet", "--mirror", "--shared", "--", &source, ".git",
            ],
            &[
                "--git-dir=.git",
                "config",
                "--remove-section",
                "remote.origin",
            ],
            &["--git-dir=.git", "config", "core.bare", "false"],
            &["--git-dir=.git", "read-tree", "HEAD"],
        ];
        for step in steps {
            if !matches!(git::run(&self.path_of(repository), step), Ok(Ok(_))) {
                return;
            }
        }
    }
}

enum Treatment {
    Copy,
    Link,
    LeaveOut,
}

impl Plan {
    fn treatment(&self, entry: &DirEntry) -> Treatment {
        let path = entry.path();
        let name = entry.file_name();
        let kind = entry.file_type();
        if name == ".git" || name == ".gradle" || self.left_out.iter().any(|folder| folder == path)
        {
            return Treatment::LeaveOut;
        }
        if !kind.is_dir() && !kind.is_file() {
            return Treatment::LeaveOut;
        }
        let is_above = self.trees.iter().any(|tree| tree.starts_with(path));
        if is_above || self.source_roots.iter().any(|root| path.starts_with(root)) {
            return Treatment::Copy;
        }
        let is_inside = self.trees.iter().any(|tree| path.starts_with(tree));
        let is_large = kind.is_file()
            && entry
                .metadata()
                .is_ok_and(|file| file.len() > LARGEST_COPIED);
        let is_linked_folder = kind.is_dir() && entry.path_is_symlink();
        if !is_inside || is_large || is_linked_folder || name == "node_modules" {
            return Treatment::Link;
        }
        Treatment::Copy
    }
}

/// What is gone by now, or may not be read, the build could not have read either.
fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    let Err(error) = fs::copy(from, to) else {
        return Ok(());
    };
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => Ok(()),
        _ => Err(error),
    }
}

/// Absolute and without links, as far as the path exists.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or(path.to_owned());
    let resolved = |existing: &Path| {
        let rest = path.strip_prefix(existing).ok()?;
        Some(
            process::real_path(existing)
                .ok()?
                .iter()
                .chain(rest)
                .collect(),
        )
    };
    path.ancestors().find_map(resolved).unwrap_or(path.clone())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_is_done_to_the_sources_of_the_copy_reaches_the_project() {
        let (folder, work) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let at = |path: &str| real(folder.path()).join(path);
        for file in [
            "shop/src/A.java",
            "shop/target/A.class",
            "shared/B.java",
            "config/style.xml",
        ] {
            fs::create_dir_all(at(file).parent().unwrap()).unwrap();
            fs::write(at(file), "mine").unwrap();
        }
        process::link(&at("shared"), &at("shop/src/linked")).unwrap();
        process::link(&at("shop/src"), &at("shop/alias")).unwrap();
        let plan = Plan {
            trees: vec![at("shop")],
            source_roots: vec![at("shop/src")],
            left_out: vec![at("shop/target")],
        };
        let scratch = ScratchCopy::make(plan, work.path()).unwrap();

        let shop = scratch.path_of(&at("shop"));
        assert_eq!(fs::read(shop.join("../config/style.xml")).unwrap(), b"mine");
        assert!(!shop.join("target").exists());
        for file in ["src/A.java", "alias/A.java", "src/linked/B.java"] {
            fs::write(shop.join(file), "formatted").unwrap();
        }
        scratch
            .put(&at("shop/src/linked/New.java"), Some(b"new"))
            .unwrap();
        assert!(shop.join("src/linked/New.java").exists() && !at("shared/New.java").exists());
        drop(scratch);
        for file in ["shop/src/A.java", "shared/B.java", "config/style.xml"] {
            assert_eq!(fs::read(at(file)).unwrap(), b"mine");
        }
    }
}
