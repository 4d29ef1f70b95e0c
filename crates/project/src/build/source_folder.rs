//! A plain folder of sources, which the tool compiles itself.

use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use jvm::jdk::Jdk;

use super::Layout;

/// Compiles the folder into `classes`, against the `libraries`.
pub fn layout(
    folder: &Path,
    libraries: &[PathBuf],
    encoding: Option<&str>,
    jdk: &Jdk,
    classes: &Path,
) -> Result<Layout> {
    let root = source_root(folder)?;
    compile(&root, libraries, encoding, jdk, classes)?;
    let tests = (root != folder).then(|| folder.join("src/test/java"));
    Ok(Layout {
        folder: folder.to_owned(),
        classes: vec![classes.to_owned()],
        sources: vec![root],
        test_sources: tests.into_iter().collect(),
        ..Layout::of_class_path([&[classes.to_owned()], libraries].concat())
    })
}

fn source_root(folder: &Path) -> Result<PathBuf> {
    if !folder.is_dir() {
        let hint = if folder.exists() {
            "is not a folder; name a jar with --classpath"
        } else {
            "does not exist"
        };
        return Err(Error::Input(format!("{} {hint}", folder.display())));
    }
    Ok(Some(folder.join("src/main/java"))
        .filter(|main| main.is_dir())
        .unwrap_or_else(|| folder.to_owned()))
}

fn compile(
    root: &Path,
    class_path: &[PathBuf],
    encoding: Option<&str>,
    jdk: &Jdk,
    out: &Path,
) -> Result<()> {
    let mut files = files_under(root, "java");
    files.retain(|file| !file.ends_with("module-info.java"));
    if files.is_empty() {
        return Err(Error::Input(format!(
            "{} holds no .java file; name a source folder, or compiled classes with --classpath",
            root.display()
        )));
    }
    match jdk.compile(&files, class_path, encoding, out)? {
        None => Ok(()),
        Some(errors) => Err(Error::Input(format!(
            "{} does not compile; if it needs libraries, name them with --classpath\n{errors}",
            root.display()
        ))),
    }
}

/// Sorted, and each once however many links lead to it. Our own output is passed over, and so is
/// what is hidden, such as the `._Cart.java` that macOS leaves beside a file.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_output = entry
            .path()
            .parent()
            .is_some_and(|parent| parent.join(crate::report::STATE_FOLDER).is_dir())
            && crate::report::TEST_FOLDERS
                .iter()
                .any(|name| entry.file_name() == *name);
        entry.depth() == 0 || !(is_output || is_hidden(entry))
    };
    let walk = walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut seen = rustc_hash::FxHashSet::default();
    (walk
        .filter_entry(|entry| !entry.file_type().is_dir() || is_wanted(entry))
        .flatten())
    .filter(|entry| !is_hidden(entry))
    .filter(|entry| {
        entry.file_type().is_file() && entry.path().extension().is_some_and(|end| end == extension)
    })
    .map(walkdir::DirEntry::into_path)
    .filter(|file| seen.insert(fs::canonicalize(file).unwrap_or_else(|_| file.clone())))
    .collect()
}
