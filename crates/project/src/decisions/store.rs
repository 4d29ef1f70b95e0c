//! Changes the decisions in `callmemaybe.toml` on disk.

use std::fs::File;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use encoding_rs::UTF_8;

use super::{Decision, edit, read};
use crate::build::ConfigFiles;
use crate::user_file;

/// Puts each decision in the place of the earlier one on its finding, or else into the nearest
/// file. Returns the files.
pub fn record(files: &ConfigFiles, decisions: &[Decision]) -> Result<Vec<PathBuf>> {
    for decision in decisions {
        decision.check().map_err(Error::Input)?;
    }
    let mut written = Vec::new();
    for decision in decisions {
        let file = files_deciding(files, &decision.id)?
            .into_iter()
            .next()
            .unwrap_or_else(|| files.nearest());
        change(&file, &decision.id, Some(decision))?;
        written.push(file);
    }
    Ok(written)
}

/// Takes back the decisions with these ids, and switches their rules on again.
pub fn undo(files: &ConfigFiles, ids: &[String]) -> Result<()> {
    for id in ids {
        for file in files_deciding(files, id)? {
            change(&file, id, None)?;
        }
    }
    Ok(())
}

fn files_deciding(files: &ConfigFiles, id: &str) -> Result<Vec<PathBuf>> {
    let mut deciding = Vec::new();
    for file in files.all() {
        if read(&file)?.contains_key(id) {
            deciding.push(file);
        }
    }
    Ok(deciding)
}

fn change(path: &Path, id: &str, new: Option<&Decision>) -> Result<()> {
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
        edited(bytes.unwrap_or_default(), id, new).or_input(cannot)
    })
}

/// Every other byte has to stay, so the line ends are not touched, and what stands before the text
/// is kept.
fn edited(bytes: &[u8], id: &str, new: Option<&Decision>) -> std::result::Result<Vec<u8>, String> {
    let (text, is_malformed) = UTF_8.decode_with_bom_removal(bytes);
    if is_malformed {
        return Err("it is not UTF-8; save it as UTF-8".into());
    }
    let byte_order_mark = &bytes[..bytes.len() - text.len()];
    Ok([byte_order_mark, edit::decide(&text, id, new)?.as_bytes()].concat())
}
