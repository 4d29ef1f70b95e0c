//! Tells which settings of a file above the project are meant for other parts of that tree.

use std::path::Path;

use jvm::process;
use project::build::{BuildKind, module_folders};

/// `folder` has the file. What is omitted is omitted everywhere.
pub fn is_for_others(key: &str, value: &str, folder: &Path, project: &Path) -> bool {
    if process::real_path(folder).ok() == process::real_path(project).ok() {
        return false;
    }
    let has_build = BuildKind::of(project).is_some();
    match key {
        "install" => !has_build && !project.join("src/main/java").is_dir(),
        "class" | "method" | "factory" => {
            has_build && !has_source(project, value) && has_source(folder, value)
        }
        _ => false,
    }
}

/// Whether a module under `root` has the class or the package that starts a name such as `a.B.C#d`
/// or `a.**`.
fn has_source(root: &Path, name: &str) -> bool {
    let path = name
        .split(['#', '$', '*'])
        .next()
        .unwrap_or_default()
        .replace('.', "/");
    let is_in = |sources: &Path| {
        sources.join(&path).is_dir()
            || Path::new(&path)
                .ancestors()
                .any(|class| sources.join(class).with_extension("java").is_file())
    };
    module_folders(root)
        .iter()
        .any(|module| is_in(&module.join("src/main/java")) || is_in(&module.join("src/test/java")))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_module_passes_over_the_classes_of_its_neighbours() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        for file in [
            "a/pom.xml",
            "a/src/main/java/a/Cart.java",
            "b/src/test/java/b/Fixtures.java",
        ] {
            fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            fs::write(root.join(file), "").unwrap();
        }
        let in_a = |key, value| is_for_others(key, value, root, &root.join("a"));
        assert!(in_a("factory", "b.Fixtures#cart") && in_a("class", "b.**"));
        assert!(
            !in_a("class", "a.Cart.Line")
                && !in_a("class", "a.Misspelt")
                && !in_a("omit-class", "b.Fixtures")
        );
        assert!(
            !in_a("install", "true")
                && is_for_others("install", "true", root, &root.join("a/src/main/java"))
        );
    }
}
