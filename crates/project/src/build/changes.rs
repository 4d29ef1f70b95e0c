//! Asks git what has changed since a branch left another.

use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use java::api::{is_within, source_file};
use java::javadoc::Sources;
use jvm::process;

use super::Module;

#[derive(Clone)]
pub struct Changes {
    /// As the user wrote it.
    pub reference: String,
    /// The commit at which the checkout left that reference.
    pub merge_base: String,
    repository: PathBuf,
    /// Committed or not. Those that were deleted are left out.
    files: Vec<PathBuf>,
    /// The old and the new path of each file that was moved.
    moves: Vec<(PathBuf, PathBuf)>,
}

/// The binary names of the classes that the changed files of a module declare.
pub(crate) struct ChangedClasses(Vec<String>);

impl ChangedClasses {
    pub fn contains(&self, class: &str) -> bool {
        self.0.iter().any(|outer| is_within(class, outer))
    }
}

/// Returns what git printed, or else what it complained of.
fn git(folder: &Path, arguments: &[&str]) -> Result<std::result::Result<String, String>> {
    crate::git::run(folder, arguments)
        .or_input(|| format!("--changed cannot run git in {}", folder.display()))
}

/// For a command that has no reason to fail.
fn ask(folder: &Path, arguments: &[&str]) -> Result<String> {
    git(folder, arguments)?.or_input(|| "git failed".into())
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
            moves: moves(&repository, &merge_base)?,
            merge_base,
            repository,
            files,
        })
    }

    /// Makes a repository in an empty folder that borrows the user's objects, so that neither their
    /// files nor their references change. `git clone --shared` cannot do that for a shallow clone.
    pub fn check_out_base(&self, folder: &Path) -> Result<()> {
        self.fetch_files_of_base()?;
        let format = ask(&self.repository, &["rev-parse", "--show-object-format"])?;
        let format = format!("--object-format={format}");
        ask(folder, &["init", "--quiet", "--template=", &format])?;
        self.lend_history_to(folder)?;
        let checkout = [
            "-c",
            "core.hooksPath=",
            "checkout",
            "--quiet",
            "--detach",
            &self.merge_base,
        ];
        ask(folder, &checkout)?;
        Ok(())
    }

    /// A blobless clone fetches, in one go, the files that it has to compare.
    fn fetch_files_of_base(&self) -> Result<()> {
        let repository = &self.repository;
        let promisors = ["config", "--get-regexp", r"^remote\..*\.promisor$"];
        if ask(repository, &promisors).is_ok() {
            let nothing = ask(repository, &["hash-object", "-t", "tree", "--stdin"])?;
            let diff = [
                "diff",
                "--shortstat",
                "--no-renames",
                &nothing,
                &self.merge_base,
            ];
            ask(repository, &diff)?;
        }
        Ok(())
    }

    fn lend_history_to(&self, folder: &Path) -> Result<()> {
        let repository = &self.repository;
        let own = |name: &str| -> Result<PathBuf> {
            Ok(repository.join(ask(repository, &["rev-parse", "--git-path", name])?))
        };
        // Some builds take their version from the tags.
        let tags = [
            "for-each-ref",
            "--format=%(objectname) %(refname)",
            "refs/tags",
        ];
        let tags = ask(repository, &tags)?;
        let objects = own("objects")?.display().to_string();
        let shallow = fs::read_to_string(own("shallow")?).unwrap_or_default();
        let files = [
            ("objects/info/alternates", objects),
            ("packed-refs", tags),
            ("shallow", shallow),
        ];
        for (name, text) in files.into_iter().filter(|(_, text)| !text.is_empty()) {
            let file = folder.join(".git").join(name);
            fs::write(&file, format!("{}\n", text.trim_end()))
                .or_failure(|| format!("cannot write {}", file.display()))?;
        }
        Ok(())
    }

    /// Whether git takes the file of one class for that of the other, moved or renamed since the
    /// merge base.
    pub fn has_moved(&self, old: &str, new: &str) -> bool {
        let nested = |class: &str| class.split_once('$').map(|(_, rest)| rest.to_owned());
        let is_it = |(from, to): &(PathBuf, PathBuf)| {
            from.ends_with(source_file(old)) && to.ends_with(source_file(new))
        };
        self.moves.iter().any(is_it) && nested(old) == nested(new)
    }

    /// Where a path of the repository is in another checkout, if it is there.
    pub fn counterpart(&self, path: &Path, checkout: &Path) -> Option<PathBuf> {
        let path = process::real_path(path).ok()?;
        let repository = process::real_path(&self.repository).ok()?;
        let counterpart = checkout.join(path.strip_prefix(repository).ok()?);
        counterpart.exists().then_some(counterpart)
    }

    pub(crate) fn classes_in(&self, module: &Module) -> Result<ChangedClasses> {
        let roots: Vec<PathBuf> = module
            .layout
            .sources
            .iter()
            .filter_map(|root| process::real_path(root).ok())
            .collect();
        let is_inside =
            |file: &&PathBuf| roots.is_empty() || roots.iter().any(|root| file.starts_with(root));
        let files: Vec<PathBuf> = self.files.iter().filter(is_inside).cloned().collect();
        Ok(ChangedClasses(Sources::open(&files, &[])?.class_names()))
    }
}

fn moves(repository: &Path, commit: &str) -> Result<Vec<(PathBuf, PathBuf)>> {
    let renamed = [
        "diff",
        "--name-status",
        "-z",
        "--find-renames",
        "--diff-filter=R",
        commit,
        "--",
        "*.java",
    ];
    let listing = ask(repository, &renamed)?;
    let fields: Vec<&str> = listing.split('\0').collect();
    let (rows, _) = fields.as_chunks();
    Ok(rows
        .iter()
        .map(|[_, from, to]| (from.into(), to.into()))
        .collect())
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
        let names = ask(repository, listing)?;
        let sources = names.split('\0').filter(|name| name.ends_with(".java"));
        files.extend(sources.filter_map(|name| process::real_path(&repository.join(name)).ok()));
    }
    Ok(files)
}
