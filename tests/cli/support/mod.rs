//! What the tests share.

mod programs;
mod project;
mod run;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub use self::programs::*;
pub use self::project::*;
pub use self::run::*;

/// A method to put beside awkward ones, which has to get tests whatever they do.
pub const PLAIN: &str = "public int plain(int n) { return n > 3 ? 3 : n; }";

pub fn corpus(path: &str) -> String {
    format!("{}/corpus/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The cells of each row of a `.tsv` file in the corpus, without its heading.
pub fn corpus_table(path: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(corpus(path)).unwrap();
    let cells = |row: &str| row.split('\t').map(str::to_owned).collect();
    text.lines().skip(1).map(cells).collect()
}

/// A file or folder in a stored format.
pub fn sample(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/samples")
        .join(path)
}

#[track_caller]
pub fn assert_has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "no {piece} in\n{text}");
    }
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// By their paths below the folder. There has to be one, or any two folders would be alike.
pub fn java_files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut sources = BTreeMap::new();
    for file in files_under(folder) {
        if file.extension().is_some_and(|end| end == "java") {
            let path = file.strip_prefix(folder).unwrap().to_owned();
            sources.insert(path, fs::read_to_string(&file).unwrap());
        }
    }
    assert!(!sources.is_empty(), "{} has no sources", folder.display());
    sources
}
