//! Asks git what has changed since a branch left another.

use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use java::javadoc::Sources;
use jvm::process;

use super::Module;

pub struct Changes {
    /// As the user wrote it.
    pub reference: String,
    /// The commit at which the checkout left that reference.
    pub merge_base: String,
    repository: PathBuf,
    /// Committed or not. Those that were deleted are left out.
    files: Vec<PathBuf>,
}

/// Returns what git printed, or else what it complained of.
fn git(folder: &Path, arguments: &[&str]) -> Result<std::result::Result<String, String>> {
    crate::git::run(folder, arguments)
        .or_input(|| format!("--changed cannot run git in {}", folder.display()))
}

impl Changes {
    pub fn since(reference: &str, folder: &Path) -> Result<Self> {
        let top = git(folder, &["rev-parse", "--show-toplevel"])?;
        let repository = PathBuf::from(top.or_input(|| "--changed needs a git repository".into())?);
        let refuse = |problem: &str| {
            let is_shallow = git(folder, &["rev-parse", "--is-shallow-repository"])
                .is_ok_and(|is| is == Ok("true".into()));
            let hint = if is_shallow {
                "; this clone is shallow, so try `git fetch --unshallow` first"
            } else {
                ""
            };
            Error::Input(format!("--changed {reference}: {problem}{hint}"))
        };
        let revision = format!("{reference}^{{commit}}");
        let commit = git(
            folder,
            &["rev-parse", "--verify", "--end-of-options", &revision],
        )?
        .map_err(|_| refuse("git knows no such branch, tag or commit"))?;
        let merge_base = git(folder, &["merge-base", &commit, "HEAD"])?
            .map_err(|_| refuse("it shares no commit with HEAD"))?;
        let files = changed_sources(&repository, &merge_base)?;
        Ok(Self {
            reference: reference.to_owned(),
            merge_base,
            repository,
            files,
        })
    }

    /// Makes a clone in an empty folder, so that neither the user's files nor their `.git` change.
    pub fn check_out_base(&self, folder: &Path) -> Result<()> {
        let source = self.repository.to_string_lossy();
        let clone = [
            "clone",
            "--quiet",
            "--shared",
            "--no-checkout",
            "--",
            &source,
            ".",
        ];
        let checkout = [
            "-c",
            "core.hooksPath=",
            "checkout",
            "--quiet",
            "--detach",
            &self.merge_base,
        ];
        for step in [&clone[..], &checkout] {
            git(folder, step)?.or_input(|| "git failed".into())?;
        }
        Ok(())
    }

    /// Where a path of the repository is in another checkout, if it is there.
    pub fn counterpart(&self, path: &Path, checkout: &Path) -> Option<PathBuf> {
        let path = process::real_path(path).ok()?;
        let repository = process::real_path(&self.repository).ok()?;
        let counterpart = checkout.join(path.strip_prefix(repository).ok()?);
        counterpart.exists().then_some(counterpart)
    }

    /// The binary names of the classes that the changed files of a module declare.
    pub(crate) fn classes_in(&self, module: &Module) -> Result<Vec<String>> {
        let roots: Vec<PathBuf> = module
            .layout
            .sources
            .iter()
            .filter_map(|root| process::real_path(root).ok())
            .collect();
        let is_inside =
            |file: &&PathBuf| roots.is_empty() || roots.iter().any(|root| file.starts_with(root));
        let files: Vec<PathBuf> = self.files.iter().filter(is_inside).cloned().collect();
        Ok(Sources::open(&files, &[])?.class_names())
    }
}

fn changed_sources(repository: &Path, commit: &str) -> Result<Vec<PathBuf>> {
    let changed = [
        "diff",
        "--name-only",
        "-z",
        "--no-renames",
        "--diff-filter=d",
        commit,
        "--",
    ];
    let untracked = ["ls-files", "-z", "--others", "--exclude-standard"];
    let mut files = Vec::new();
    for listing in [&changed[..], &untracked] {
        let names = git(repository, listing)?.or_input(|| "git failed".into())?;
        let sources = names.split('\0').filter(|name| name.ends_with(".java"));
        files.extend(sources.filter_map(|name| process::real_path(&repository.join(name)).ok()));
    }
    Ok(files)
}
