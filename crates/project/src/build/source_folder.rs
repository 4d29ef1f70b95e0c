//! A plain folder of sources, which the tool compiles itself.

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use jvm::jdk::Jdk;

use super::{Layout, files_under};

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
    let mut test_sources = Vec::new();
    if root != folder {
        test_sources.push(folder.join("src/test/java"));
    }
    Ok(Layout {
        folder: folder.to_owned(),
        classes: vec![classes.to_owned()],
        sources: vec![root],
        test_sources,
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
    let main = folder.join("src/main/java");
    Ok(if main.is_dir() {
        main
    } else {
        folder.to_owned()
    })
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
    match jdk.compile(&files, class_path, encoding, &[], out)? {
        None => Ok(()),
        Some(errors) => Err(Error::Input(format!(
            "{} does not compile; if it needs libraries, name them with --classpath\n{errors}",
            root.display()
        ))),
    }
}
