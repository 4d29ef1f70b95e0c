//! How Surefire finds the runner of a module's tests.

use std::fs;
use std::path::Path;

use base::text;
use roxmltree::{Document, Node};

use crate::build::Layout;

#[derive(Debug, Default, PartialEq)]
pub struct Surefire {
    /// Those that the plugin is told to use, as in `junit47`. With none, it chooses one by the
    /// class path.
    pub providers: Vec<String>,
    /// The plugin has engines among its own dependencies.
    pub has_own_engines: bool,
    pub is_before_3: bool,
    /// TestNG's engine for the Platform reads no such files.
    has_suite_files: bool,
}

impl Surefire {
    /// `root` is the top of the build.
    pub fn of(layout: &Layout, root: &Path) -> Self {
        let names = layout
            .providers
            .iter()
            .filter_map(|artifact| artifact.strip_prefix("surefire-"));
        let folders = layout
            .folder
            .ancestors()
            .take_while(|folder| *folder == layout.folder || folder.starts_with(root));
        let mut poms = folders.filter_map(|folder| fs::read(folder.join("pom.xml")).ok());
        Self {
            providers: names
                .filter(|name| name.starts_with("junit") || *name == "testng")
                .map(str::to_owned)
                .collect(),
            has_own_engines: layout
                .providers
                .iter()
                .any(|artifact| artifact.ends_with("-engine")),
            is_before_3: layout.surefire.is_some_and(|(major, _)| major < 3),
            has_suite_files: poms.any(|pom| names_suite_files(&text::decode(&pom, None))),
        }
    }

    pub fn has_provider(&self, start: &str) -> bool {
        self.providers
            .iter()
            .any(|provider| provider.starts_with(start))
    }

    /// `None` if the class path alone can move all tests to the Platform.
    pub fn step_to_add_the_platform(&self) -> Option<String> {
        let missing: &[&str] = if !self.providers.is_empty() {
            &["junit-platform"]
        } else if self.has_suite_files {
            &["testng", "junit-platform"]
        } else {
            return None;
        };
        let artifacts: Vec<_> = missing
            .iter()
            .map(|name| format!("org.apache.maven.surefire:surefire-{name}"))
            .collect();
        Some(format!(
            "add {} to the dependencies of maven-surefire-plugin itself, in the plugin's version",
            artifacts.join(" and ")
        ))
    }
}

/// Failsafe has the same parameter, for tests of its own.
fn names_suite_files(pom: &str) -> bool {
    let Ok(pom) = Document::parse(pom) else {
        return false;
    };
    let is_surefire = |plugin: Node| {
        plugin
            .children()
            .any(|child| child.text() == Some("maven-surefire-plugin"))
    };
    pom.descendants().any(|node| match node.tag_name().name() {
        "suiteXmlFiles" => node.ancestors().any(is_surefire),
        name => name == "surefire.suiteXmlFiles",
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runner_that_the_own_tests_depend_on_stays() {
        assert_eq!(Surefire::default().step_to_add_the_platform(), None);
        let with_suites = Surefire {
            has_suite_files: true,
            ..Surefire::default()
        }
        .step_to_add_the_platform()
        .unwrap();
        assert!(
            with_suites.contains("surefire-testng and")
                && with_suites.contains("surefire-junit-platform")
        );
        let forced = Surefire::of(
            &Layout::parse("folder=/none\nprovider=surefire-junit47"),
            Path::new("/none"),
        );
        let step = forced.step_to_add_the_platform().unwrap();
        assert!(
            step.starts_with("add org.apache.maven.surefire:surefire-junit-platform to"),
            "{step}"
        );
    }

    #[test]
    fn only_the_suites_of_surefire_count() {
        let pom = |plugin| {
            format!(
                "<plugin><artifactId>{plugin}</artifactId>\
                 <configuration><suiteXmlFiles/></configuration></plugin>"
            )
        };
        assert!(
            names_suite_files(&pom("maven-surefire-plugin"))
                && !names_suite_files(&pom("maven-failsafe-plugin"))
        );
    }
}
