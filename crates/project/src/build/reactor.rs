//! Which POMs belong to one Maven build, as far as their texts tell.

use std::fs;
use std::path::{Path, PathBuf};

use jvm::process;
use roxmltree::{Document, Node};

use crate::xml::children;

/// The highest POM that lists this module, directly or through others.
pub fn top_aggregator(module: &Path) -> &Path {
    let mut top = module;
    for above in module.ancestors().skip(1) {
        if modules_of(above).iter().any(|listed| listed == top) {
            top = above;
        }
    }
    top
}

/// Those of all its profiles too. Maven knows which of them are active.
pub fn modules_of(folder: &Path) -> Vec<PathBuf> {
    let pom = base::text::decode(&fs::read(folder.join("pom.xml")).unwrap_or_default(), None);
    let Ok(pom) = Document::parse(&pom) else {
        return Vec::new();
    };
    let project = pom.root_element();
    let profiles = children(project, "profiles").flat_map(|list| children(list, "profile"));
    let owners = std::iter::once(project).chain(profiles);
    let lists: Vec<Node> = owners
        .flat_map(|owner| children(owner, "modules").chain(children(owner, "subprojects")))
        .collect();
    let entries = lists
        .iter()
        .flat_map(Node::children)
        .filter(Node::is_element);
    let mut paths: Vec<PathBuf> = entries
        .filter_map(|entry| Some(folder.join(entry.text()?.trim())))
        .collect();
    if lists.is_empty() && finds_subprojects(project) {
        let below = fs::read_dir(folder).into_iter().flatten().flatten();
        paths.extend(below.map(|entry| entry.path().join("pom.xml")));
    }
    let real = paths.iter().filter_map(|it| process::real_path(it).ok());
    // A module may be named by its POM.
    real.filter_map(|it| {
        if it.is_file() {
            it.parent().map(Path::to_owned)
        } else {
            Some(it)
        }
    })
    .collect()
}

/// From model 4.1.0 on, a parent that lists none has each folder with a POM.
fn finds_subprojects(project: Node) -> bool {
    let text = |name| children(project, name).next().and_then(|it| it.text());
    let model = text("modelVersion").or(project.tag_name().namespace());
    text("packaging").map(str::trim) == Some("pom")
        && model.is_some_and(|it| !it.trim().ends_with("4.0.0"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_found_however_its_parent_lists_it() {
        let folder = tempfile::tempdir().unwrap();
        let top = process::real_path(folder.path()).unwrap();
        let module = top.join("app");
        fs::create_dir(&module).unwrap();
        fs::write(module.join("pom.xml"), "<project/>").unwrap();
        let is_listed = |model: &str, rest: &str| {
            let head = format!("<modelVersion>{model}</modelVersion><packaging>pom</packaging>");
            fs::write(
                top.join("pom.xml"),
                format!("<project>{head}{rest}</project>"),
            )
            .unwrap();
            top_aggregator(&module) == top
        };
        let modules = "<modules><module>app/pom.xml</module></modules>";
        assert!(is_listed("4.0.0", modules));
        assert!(is_listed(
            "4.0.0",
            &format!("<profiles><profile>{modules}</profile></profiles>")
        ));
        assert!(is_listed(
            "4.1.0",
            "<subprojects><subproject>app</subproject></subprojects>"
        ));
        assert!(is_listed("4.1.0", ""));
        assert!(!is_listed("4.0.0", ""));
        assert!(!is_listed("4.1.0", "<subprojects/>"));
    }
}
