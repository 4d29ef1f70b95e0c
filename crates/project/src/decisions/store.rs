//! Changes the decisions in `callmemaybe.toml` on disk.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use encoding_rs::UTF_8;

use super::edit::{self, Changes};
use super::{Decision, read};
use crate::build::ConfigFiles;
use crate::user_file;

/// Puts each decision in the place of the earlier one on its finding, or else into the nearest
/// file. Returns the files.
pub fn record(files: &ConfigFiles, decisions: &[Decision]) -> Result<Vec<PathBuf>> {
    for decision in decisions {
        decision.check().map_err(Error::Input)?;
    }
    let decided = decided_in(files)?;
    let mut by_file = BTreeMap::<PathBuf, Changes>::new();
    let mut written = Vec::new();
    for decision in decisions {
        let earlier = decided
            .iter()
            .find(|(_, ids)| ids.contains_key(&decision.id));
        let file = earlier.map_or_else(|| files.nearest(), |(file, _)| file.clone());
        by_file
            .entry(file.clone())
            .or_default()
            .insert(&decision.id, Some(decision));
        written.push(file);
    }
    for (file, changes) in by_file {
        change(&file, &changes)?;
    }
    Ok(written)
}

/// Takes back the decisions with these ids, and switches their rules on again.
pub fn undo(files: &ConfigFiles, ids: &[String]) -> Result<()> {
    for (file, decided) in decided_in(files)? {
        let here = ids.iter().filter(|id| decided.contains_key(*id));
        let changes: Changes = here.map(|id| (id.as_str(), None)).collect();
        if !changes.is_empty() {
            change(&file, &changes)?;
        }
    }
    Ok(())
}

/// The nearest file first.
fn decided_in(files: &ConfigFiles) -> Result<Vec<(PathBuf, BTreeMap<String, Decision>)>> {
    let with_decisions = |file: PathBuf| read(&file).map(|decisions| (file, decisions));
    files.all().into_iter().map(with_decisions).collect()
}

fn change(path: &Path, changes: &Changes) -> Result<()> {
    let cannot = || format!("cannot change {}", path.display());
    // The file itself is about to be replaced, so two reviewers take turns by its folder, where one
    // can be locked.
    let _turn =
        File::open(path.with_file_name(".")).and_then(|folder| folder.lock().map(|()| folder));
    if path.exists() {
        // A file that is read-only could still be replaced.
        File::options().append(true).open(path).or_input(cannot)?;
    }
    user_file::edit(path, |bytes| {
        edited(bytes.unwrap_or_default(), changes).or_input(cannot)
    })
}

/// Every other byte has to stay, so the line ends are not touched, and what stands before the text
/// is kept.
fn edited(bytes: &[u8], changes: &Changes) -> std::result::Result<Vec<u8>, String> {
    let (text, is_malformed) = UTF_8.decode_with_bom_removal(bytes);
    if is_malformed {
        return Err("it is not UTF-8; save it as UTF-8".into());
    }
    let byte_order_mark = &bytes[..bytes.len() - text.len()];
    Ok([byte_order_mark, edit::decide(&text, changes)?.as_bytes()].concat())
}
