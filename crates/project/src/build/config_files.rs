//! Finds the `callmemaybe.toml` files of a run. Settings, rules and decisions all come from these.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use jvm::process;

use super::{BuildKind, Setup};
use crate::config::FILE_NAME;

const DEEPEST_MODULE: usize = 8;
/// Sample projects in these are no modules.
const NO_MODULES: &[&str] = &["src", "target", "build", "node_modules"];

#[derive(Clone, Debug, Default)]
pub struct ConfigFiles {
    project: PathBuf,
    /// In the project's folder and above it, nearest first.
    pub governing: Vec<PathBuf>,
    /// Those of other code in the run, such as a module below. Only what they say about classes
    /// counts.
    pub related: Vec<PathBuf>,
}

impl Setup {
    pub fn config_files(&self) -> ConfigFiles {
        ConfigFiles::find(
            self.folder().unwrap_or(Path::new(".")),
            &self.sources,
            self.class_path.as_deref(),
        )
    }
}

impl ConfigFiles {
    pub fn of(project: &Path) -> Self {
        Self::find(project, &[], None)
    }

    pub fn find(project: &Path, sources: &[PathBuf], class_path: Option<&OsStr>) -> Self {
        let has_build = BuildKind::of(project).is_some();
        let mut governing = files_above(project);
        if governing.is_empty() && !has_build {
            governing = sources
                .iter()
                .map(|source| files_above(source))
                .find(|all| !all.is_empty())
                .unwrap_or_default();
        }
        let mut code = sources.to_vec();
        code.extend(["src", "src/main/java"].map(|folder| project.join(folder)));
        code.extend(
            class_path
                .into_iter()
                .flat_map(std::env::split_paths)
                .filter(|entry| entry.is_dir()),
        );
        if has_build {
            code.extend(
                module_folders(project)
                    .into_iter()
                    .filter(|folder| folder.join(FILE_NAME).exists()),
            );
        }
        let mut related = Vec::new();
        for file in code.iter().flat_map(|folder| files_above(folder)) {
            if !governing.contains(&file) && !related.contains(&file) {
                related.push(file);
            }
        }
        Self {
            project: project.to_owned(),
            governing,
            related,
        }
    }

    /// Where two files disagree, the earlier counts. The first may be made only later, by a
    /// decision.
    pub fn all(&self) -> Vec<PathBuf> {
        let farther = self.governing.iter().skip(1).chain(&self.related).cloned();
        std::iter::once(self.nearest()).chain(farther).collect()
    }

    /// The file that takes new decisions. It need not exist yet.
    pub fn nearest(&self) -> PathBuf {
        self.governing
            .first()
            .cloned()
            .unwrap_or_else(|| self.project.join(FILE_NAME))
    }
}

/// The folder, and those below it that could be modules of its build.
pub fn module_folders(root: &Path) -> Vec<PathBuf> {
    let could_be_module = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_other = name.starts_with('.') || NO_MODULES.contains(&&*name);
        entry.depth() == 0
            || (entry.file_type().is_dir() && (!is_other || BuildKind::of(entry.path()).is_some()))
    };
    let walk = walkdir::WalkDir::new(root)
        .max_depth(DEEPEST_MODULE)
        .sort_by_file_name()
        .into_iter();
    walk.filter_entry(could_be_module)
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// Looks as far as the top of the repository or the home folder, and never into a folder that all
/// users share.
fn files_above(start: &Path) -> Vec<PathBuf> {
    let Ok(start) = process::real_path(start) else {
        return Vec::new();
    };
    let home = dirs::home_dir().and_then(|home| process::real_path(&home).ok());
    let here = process::real_path(Path::new(".")).unwrap_or_default();
    let mut files = Vec::new();
    for folder in start.ancestors() {
        if folder != start && process::is_shared_folder(folder) {
            break;
        }
        let file = folder.join(FILE_NAME);
        if file.symlink_metadata().is_ok() {
            files.push(file.strip_prefix(&here).unwrap_or(&file).to_owned());
        }
        if is_top_of_repository(folder) || Some(folder) == home.as_deref() {
            break;
        }
    }
    files
}

/// A submodule is a part of the project around it.
fn is_top_of_repository(folder: &Path) -> bool {
    let git = folder.join(".git");
    if git.is_file() {
        return !folder
            .ancestors()
            .skip(1)
            .any(|above| above.join(".gitmodules").is_file());
    }
    git.is_dir() || folder.join(".hg").is_dir()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    struct Tree(tempfile::TempDir);

    impl Tree {
        fn of(files: &[&str]) -> Self {
            let tree = Self(tempfile::tempdir().unwrap());
            for file in files.iter().map(|file| tree.at(file)) {
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, "").unwrap();
            }
            tree
        }

        fn at(&self, path: &str) -> PathBuf {
            process::real_path(self.0.path()).unwrap().join(path)
        }

        fn files_in(&self, folders: &[&str]) -> Vec<PathBuf> {
            folders
                .iter()
                .map(|folder| self.at(folder).join(FILE_NAME))
                .collect()
        }
    }

    fn shop() -> Tree {
        Tree::of(&[
            "callmemaybe.toml",
            "elsewhere/.git/HEAD",
            "shop/.git/HEAD",
            "shop/pom.xml",
            "shop/callmemaybe.toml",
            "shop/core/pom.xml",
            "shop/core/callmemaybe.toml",
            "shop/core/src/main/java/A.java",
            "shop/core/src/test/resources/sample/callmemaybe.toml",
        ])
    }

    #[test]
    fn looks_upwards_to_the_top_of_the_repository() {
        let tree = shop();
        for start in ["shop/core", "shop/core/src/main/java"] {
            let found = ConfigFiles::of(&tree.at(start));
            assert_eq!(
                (found.governing, found.related),
                (tree.files_in(&["shop/core", "shop"]), Vec::new())
            );
        }
    }

    #[test]
    fn a_run_at_the_root_heeds_the_files_of_its_modules() {
        let tree = shop();
        let found = ConfigFiles::of(&tree.at("shop"));
        assert_eq!(
            (found.governing, found.related),
            (tree.files_in(&["shop"]), tree.files_in(&["shop/core"]))
        );
    }

    #[test]
    fn named_sources_and_classes_bring_their_files() {
        let tree = shop();
        let (elsewhere, code) = (tree.at("elsewhere"), tree.at("shop/core/src/main/java"));
        let expected = tree.files_in(&["shop/core", "shop"]);
        assert_eq!(
            ConfigFiles::find(&elsewhere, &[], Some(code.as_os_str())).related,
            expected
        );
        assert_eq!(
            ConfigFiles::find(&elsewhere, &[code], None).governing,
            expected
        );
        assert_eq!(
            ConfigFiles::of(&elsewhere).nearest(),
            elsewhere.join(FILE_NAME)
        );
    }

    #[test]
    fn a_submodule_belongs_to_the_project_around_it() {
        let tree = Tree::of(&[".git/HEAD", ".gitmodules", "callmemaybe.toml", "part/.git"]);
        assert_eq!(
            ConfigFiles::of(&tree.at("part")).governing,
            tree.files_in(&[""])
        );
    }

    #[cfg(unix)]
    #[test]
    fn a_folder_that_all_users_share_is_not_read() {
        use std::os::unix::fs::PermissionsExt;
        let tree = Tree::of(&["tmp/callmemaybe.toml", "tmp/mine/A.java"]);
        fs::set_permissions(tree.at("tmp"), fs::Permissions::from_mode(0o1777)).unwrap();
        assert!(ConfigFiles::of(&tree.at("tmp/mine")).governing.is_empty());
    }
}
