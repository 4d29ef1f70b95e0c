//! Lists the files in a folder of sources or classes.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use crate::out_folder;

/// Sorted, and each once however many links lead to it. Our own output is passed over, and so is
/// what is hidden, such as the `._Cart.java` that macOS leaves beside a file.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let is_passed_over = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        is_hidden || (entry.file_type().is_dir() && out_folder::is_test_folder(entry.path()))
    };
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry));
    let mut seen = FxHashSet::default();
    let mut files = Vec::new();
    for entry in walk.flatten() {
        let path = entry.path();
        if !entry.file_type().is_file() || path.extension().is_none_or(|end| end != extension) {
            continue;
        }
        if seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())) {
            files.push(entry.into_path());
        }
    }
    files
}
