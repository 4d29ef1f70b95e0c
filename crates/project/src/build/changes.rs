//! Asks git what has changed since a branch left another.

use std::path::{Path, PathBuf};
use std::process::Command;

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
    let mut git = Command::new("git");
    // A hook is started with these, and they would point the clone at the user's own index.
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"]
        .iter()
        .for_each(|variable| _ = git.env_remove(variable));
    let done = jvm::process::output(
        git.args(arguments).current_dir(folder),
        jvm::process::BUILD_LIMIT,
    );
    let done = done.or_input(|| format!("--changed cannot run git in {}", folder.display()))?;
    let text = |bytes: &[u8]| {
        String::from_utf8_lossy(bytes)
            .trim_end_matches(['\n', '\r'])
            .to_owned()
    };
    Ok(if done.status.success() {
        Ok(text(&done.stdout))
    } else {
        Err(text(&done.stderr))
    })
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
        let commit = git(
            folder,
            &[
                "rev-parse",
                "--verify",
                "--end-of-options",
                &format!("{reference}^{{commit}}"),
            ],
        )?
        .map_err(|_| refuse("git knows no such branch, tag or commit"))?;
        let merge_base = git(folder, &["merge-base", &commit, "HEAD"])?
            .map_err(|_| refuse("it shares no commit with HEAD"))?;
        let mut files = Vec::new();
        let changed = [
            "diff",
            "--name-only",
            "-z",
            "--no-renames",
            "--diff-filter=d",
            &merge_base,
            "--",
        ];
        for listing in [
            &changed[..],
            &["ls-files", "-z", "--others", "--exclude-standard"],
        ] {
            let names = git(&repository, listing)?.or_input(|| "git failed".into())?;
            let sources = names.split('\0').filter(|name| name.ends_with(".java"));
            files
                .extend(sources.filter_map(|name| process::real_path(&repository.join(name)).ok()));
        }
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
        [&clone[..], &checkout].into_iter().try_for_each(|step| {
            git(folder, step)?
                .map(drop)
                .or_input(|| "git failed".into())
        })
    }

    /// Where a path of the repository is in another checkout, if it is there.
    pub fn counterpart(&self, path: &Path, checkout: &Path) -> Option<PathBuf> {
        let (path, repository) = (
            process::real_path(path).ok()?,
            process::real_path(&self.repository).ok()?,
        );
        Some(checkout.join(path.strip_prefix(repository).ok()?)).filter(|path| path.exists())
    }

    /// The binary names of the classes that the changed files of a module declare.
    pub fn classes_in(&self, module: &Module) -> Result<Vec<String>> {
        let roots: Vec<PathBuf> = module
            .layout
            .sources
            .iter()
            .filter_map(|root| process::real_path(root).ok())
            .collect();
        let is_inside =
            |file: &&PathBuf| roots.is_empty() || roots.iter().any(|root| file.starts_with(root));
        Ok(Sources::open(
            &self
                .files
                .iter()
                .filter(is_inside)
                .cloned()
                .collect::<Vec<_>>(),
            &[],
        )?
        .class_names())
    }
}
