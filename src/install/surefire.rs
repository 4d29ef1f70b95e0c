//! What a project's own POMs say about the way in which Surefire finds its runner.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use roxmltree::{Document, Node};

use crate::text;

#[derive(Debug, Default, PartialEq)]
pub struct Surefire {
    /// Those that the plugin is told to use, as in `junit47`. With none, it chooses one by the class path.
    pub providers: Vec<String>,
    /// The plugin has engines among its own dependencies.
    pub has_own_engines: bool,
    /// TestNG's engine for the Platform reads no such files.
    has_suite_files: bool,
    /// As it is written, which may be as a property.
    version: Option<String>,
    properties: BTreeMap<String, String>,
}

impl Surefire {
    pub fn of(module: &Path, root: &Path) -> Self {
        let mut surefire = Self::default();
        for folder in module.ancestors().take_while(|folder| *folder == module || folder.starts_with(root)) {
            surefire.read(&text::decode(&fs::read(folder.join("pom.xml")).unwrap_or_default(), None));
        }
        surefire
    }

    /// A module comes before its parents.
    fn read(&mut self, pom: &str) {
        let Ok(pom) = Document::parse(pom) else { return };
        let lists = pom.root_element().children().filter(|node| node.tag_name().name() == "properties");
        for property in lists.flat_map(|list| list.children()).filter(Node::is_element) {
            let value = property.text().unwrap_or_default().trim().to_owned();
            self.properties.entry(format!("${{{}}}", property.tag_name().name())).or_insert(value);
        }
        let is_surefire = |node: &Node| {
            node.tag_name().name() == "plugin"
                && child_text(*node, "artifactId") == Some("maven-surefire-plugin")
                && node.ancestors().all(|above| above.tag_name().name() != "profile")
        };
        for plugin in pom.descendants().filter(is_surefire) {
            self.version = self.version.take().or(child_text(plugin, "version").map(str::to_owned));
            self.has_suite_files |= plugin.descendants().any(|node| node.tag_name().name() == "suiteXmlFiles");
            let dependencies = plugin.descendants().filter(|node| node.tag_name().name() == "dependency");
            for artifact in dependencies.filter_map(|dependency| child_text(dependency, "artifactId")) {
                let provider = artifact.strip_prefix("surefire-");
                let provider = provider.filter(|name| name.starts_with("junit") || *name == "testng");
                self.providers.extend(provider.map(str::to_owned));
                self.has_own_engines |= artifact.ends_with("-engine");
            }
        }
    }

    pub fn has_provider(&self, start: &str) -> bool {
        self.providers.iter().any(|provider| provider.starts_with(start))
    }

    pub fn is_before_3(&self) -> bool {
        self.version.as_ref().is_some_and(|version| self.properties.get(version).unwrap_or(version).starts_with("2."))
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
        let artifacts: Vec<_> =
            missing.iter().map(|name| format!("org.apache.maven.surefire:surefire-{name}")).collect();
        Some(format!(
            "add {} to the dependencies of maven-surefire-plugin itself, in the plugin's version",
            artifacts.join(" and ")
        ))
    }
}

fn child_text<'p>(node: Node<'p, '_>, name: &str) -> Option<&'p str> {
    node.children().find(|child| child.tag_name().name() == name)?.text().map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(inside: &str) -> Option<String> {
        let mut surefire = Surefire::default();
        surefire.read(&format!(
            "<project><plugin><artifactId>maven-surefire-plugin</artifactId>{inside}</plugin></project>"
        ));
        surefire.step_to_add_the_platform()
    }

    #[test]
    fn a_runner_that_the_own_tests_depend_on_stays() {
        assert_eq!(step("<version>3.5.2</version>"), None);
        let with_suites = step("<configuration><suiteXmlFiles/></configuration>").unwrap();
        assert!(with_suites.contains("surefire-testng and") && with_suites.contains("surefire-junit-platform"));
        let forced = step("<dependency><artifactId>surefire-junit47</artifactId></dependency>").unwrap();
        assert!(forced.starts_with("add org.apache.maven.surefire:surefire-junit-platform to"));
    }
}
