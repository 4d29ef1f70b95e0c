//! Changes `callmemaybe.toml` on disk: all at once, or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::{Decision, edit};
use crate::config::FILE_NAME;
use crate::error::{Context, Error, Result};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Adds the decisions to the file in `folder`, in the place of earlier ones on the same findings.
pub fn record(folder: &Path, decisions: &[Decision]) -> Result<()> {
    decisions.iter().try_for_each(Decision::check).map_err(Error::Input)?;
    change(folder, decisions.iter().map(|decision| (decision.id.as_str(), Some(decision))))
}

/// Takes back the decisions with these ids, and switches their rules on again.
pub fn undo(folder: &Path, ids: &[String]) -> Result<()> {
    change(folder, ids.iter().map(|id| (id.as_str(), None)))
}

fn change<'d>(folder: &Path, mut changes: impl Iterator<Item = (&'d str, Option<&'d Decision>)>) -> Result<()> {
    // The file itself is about to be replaced, so two reviewers take turns by its folder, where one can be locked.
    let _turn = File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
    let path = folder.join(FILE_NAME);
    let cannot = || format!("cannot change {}", path.display());
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.or_input(cannot)?,
    };
    let whole = str::from_utf8(&bytes).map_err(|_| "it is not UTF-8; save it as UTF-8").or_input(cannot)?;
    let text = whole.trim_start_matches(BYTE_ORDER_MARK);
    let edited = changes.try_fold(text.to_owned(), |text, (id, new)| edit::decide(&text, id, new)).or_input(cannot)?;
    write(&path, &[&whole[..whole.len() - text.len()], &edited].concat()).or_input(cannot)
}

/// Keeps the file's permissions, and writes through a link.
fn write(path: &Path, text: &str) -> io::Result<()> {
    // Opening makes a missing file with the usual permissions, and fails for one that is read-only.
    let permissions = File::options().create(true).append(true).open(path)?.metadata()?.permissions();
    let path = fs::canonicalize(path)?;
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(permissions)?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|failure| failure.error)
}
