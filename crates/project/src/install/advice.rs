//! What a build lacks to run the new tests, as steps after which the project's own tests still run
//! too.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use base::text;
use junit::emit::Junit;

use super::surefire::Surefire;
use crate::build::{BuildKind, Coordinate, Module, Project};
use crate::junit_release::{OWN_JUPITER, jupiter_for, platform_for};

const JUNIT_4: &str = "junit:junit:4.13.2";
const TESTNG_ENGINE: &str = "org.junit.support:testng-engine:1.0.6";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Framework {
    Jupiter,
    /// JUnit 3 or 4.
    Vintage,
    TestNg,
}

/// What is known about the way in which a module's tests are run.
struct Build {
    /// `None` for Gradle.
    surefire: Option<Surefire>,
    /// That of Gradle.
    task_uses_testng: bool,
    /// What has to change before the build can use the JUnit Platform.
    platform_needs: Option<String>,
    /// The file names on the tests' class path.
    jars: Vec<String>,
    /// Those that tests can be compiled against, where JUnit 3 is not enough.
    available: BTreeSet<Framework>,
    /// Those that the project's own tests are written for.
    in_use: BTreeSet<Framework>,
}

#[derive(Debug, Default, PartialEq)]
struct Steps {
    libraries: Vec<String>,
    others: Vec<String>,
}

/// Why a module cannot take tests for this JUnit, as an instruction.
pub fn obstacle(project: &Project, module: &Module, junit: Junit) -> Option<String> {
    if module.layout.test_sources.is_empty() {
        return Some(
            "--install needs a Maven or Gradle project, or a folder with src/main/java; name it, as in `callmemaybe gen . --install`".into(),
        );
    }
    let tool = project.build_tool.as_ref()?;
    let build = Build::of(module, tool.kind, &tool.root);
    let (wanted, version) = if junit == Junit::Four {
        (Framework::Vintage, 4)
    } else {
        (Framework::Jupiter, 5)
    };
    let Steps {
        libraries,
        mut others,
    } = build.steps(wanted);
    if !libraries.is_empty() {
        others.insert(0, declaration(tool.kind, &libraries));
    }
    if others.is_empty() {
        return None;
    }
    let place = if module.name.is_empty() {
        "the project".into()
    } else {
        format!("the module {}", module.name)
    };
    let beside = if build.in_use.contains(&Framework::TestNg) {
        " beside its TestNG tests"
    } else {
        ""
    };
    Some(format!(
        "{place} cannot run JUnit {version} tests{beside}; {}",
        others.join("\nand ")
    ))
}

fn declaration(kind: BuildKind, libraries: &[String]) -> String {
    let line = |library: &String| match kind {
        BuildKind::Maven => Coordinate::parse(library)
            .map(|library| library.dependency("test"))
            .unwrap_or_default(),
        BuildKind::Gradle => format!("    testImplementation(\"{library}\")"),
    };
    let place = if kind == BuildKind::Maven {
        "its pom.xml"
    } else {
        "its dependencies"
    };
    let lines: Vec<String> = libraries.iter().map(line).collect();
    format!(
        "add this to {place}, in the place of any older version:\n{}",
        lines.join("\n")
    )
}

impl Build {
    fn of(module: &Module, kind: BuildKind, root: &Path) -> Self {
        let layout = &module.layout;
        let present = [
            (Framework::Jupiter, module.has_junit(Junit::Five)),
            (Framework::Vintage, module.has_junit(Junit::Four)),
            (
                Framework::TestNg,
                module
                    .api
                    .class("org.testng.annotations.Test".into())
                    .is_some(),
            ),
        ];
        let sources = layout.written_files(&layout.test_sources).into_iter();
        let texts = sources
            .filter_map(|file| fs::read(file).ok())
            .map(|bytes| text::decode(&bytes, None));
        let names = layout
            .test_run_path
            .iter()
            .filter_map(|entry| entry.file_name());
        Self {
            surefire: (kind == BuildKind::Maven).then(|| Surefire::of(layout, root)),
            task_uses_testng: layout.framework == crate::build::Framework::TestNg,
            platform_needs: layout.jupiter_needs.clone(),
            jars: names
                .map(|name| name.to_string_lossy().into_owned())
                .collect(),
            available: present
                .into_iter()
                .filter(|(_, is_there)| *is_there)
                .map(|(framework, _)| framework)
                .collect(),
            in_use: texts.flat_map(|text| frameworks_of(&text)).collect(),
        }
    }

    fn version_of(&self, artifact: &str) -> Option<&str> {
        let mut versions = self.jars.iter().filter_map(|jar| {
            jar.strip_prefix(artifact)?
                .strip_prefix('-')?
                .strip_suffix(".jar")
        });
        versions.find(|version| version.starts_with(|first: char| first.is_ascii_digit()))
    }

    fn has(&self, artifact: &str) -> bool {
        self.version_of(artifact).is_some()
    }

    /// A build has one runner, unless Surefire is given several. It is the Platform, TestNG's, or
    /// that of JUnit 4.
    fn is_on_platform(&self) -> bool {
        self.platform_needs.is_none()
            && match &self.surefire {
                None => true,
                Some(surefire) if surefire.providers.is_empty() => {
                    self.has("junit-platform-commons")
                }
                Some(surefire) => surefire.has_provider("junit-platform"),
            }
    }

    /// Whether JUnit 4's own runner is in charge, or will be once JUnit 4 is there.
    fn runs_junit_4_directly(&self) -> bool {
        match &self.surefire {
            Some(surefire) if !surefire.providers.is_empty() => surefire.has_provider("junit4"),
            _ if self.is_on_platform() => false,
            Some(_) => !self.available.contains(&Framework::TestNg),
            None => !self.task_uses_testng,
        }
    }

    fn steps(&self, wanted: Framework) -> Steps {
        let mut steps = Steps::default();
        if wanted == Framework::Vintage && self.runs_junit_4_directly() {
            if !self.available.contains(&wanted) {
                steps.libraries.push(JUNIT_4.into());
            }
            return steps;
        }
        let mut engines = BTreeSet::from([wanted]);
        if !self.is_on_platform() {
            steps.others.extend(self.platform_needs.clone());
            match self
                .surefire
                .as_ref()
                .and_then(Surefire::step_to_add_the_platform)
            {
                // The own tests keep the runner that they have.
                Some(step) => steps.others.push(step),
                None => engines.extend(&self.in_use),
            }
        }
        let is_changing = !self.is_on_platform() || !self.available.contains(&wanted);
        if !is_changing && self.finds_engine_itself(wanted) {
            return steps;
        }
        steps.libraries = engines
            .into_iter()
            .flat_map(|framework| self.missing_for(framework))
            .collect();
        if steps != Steps::default() || self.has_outdated_launcher() {
            // Without these, an engine or the build brings parts of the Platform in a version of
            // its own.
            let parts = ["junit-platform-engine", "junit-platform-launcher"]
                .into_iter()
                .filter(|part| !self.has(part));
            steps.libraries.extend(
                parts.map(|part| format!("org.junit.platform:{part}:{}", self.platform_version())),
            );
        }
        steps
    }

    /// Surefire 3 adds Jupiter's engine where it is missing, and Vintage's where the project has no
    /// engine at all.
    fn finds_engine_itself(&self, wanted: Framework) -> bool {
        let Some(surefire) = &self.surefire else {
            return false;
        };
        let is_added = wanted == Framework::Jupiter || !self.has("junit-platform-engine");
        surefire.has_own_engines || (!surefire.is_before_3 && is_added)
    }

    /// With the launcher that Surefire 2 brings, the Platform from 1.12 on finds no test, and the
    /// build passes.
    fn has_outdated_launcher(&self) -> bool {
        let release: Vec<u32> = self
            .platform_version()
            .split('.')
            .map_while(|number| number.parse().ok())
            .collect();
        self.surefire
            .as_ref()
            .is_some_and(|surefire| surefire.is_before_3)
            && release >= vec![1, 12]
    }

    fn missing_for(&self, framework: Framework) -> Vec<String> {
        let version = self.jupiter_version();
        let mut missing = Vec::new();
        match framework {
            Framework::Jupiter if !self.has("junit-jupiter-engine") => {
                missing.push(format!("org.junit.jupiter:junit-jupiter:{version}"))
            }
            Framework::TestNg if !self.has("testng-engine") => missing.push(TESTNG_ENGINE.into()),
            Framework::Vintage if !self.has("junit-vintage-engine") => {
                // The engine refuses a JUnit before 4.12.
                if !self
                    .version_of("junit")
                    .is_some_and(|old| old.starts_with("4.12") || old.starts_with("4.13"))
                {
                    missing.push(JUNIT_4.into());
                }
                missing.push(format!("org.junit.vintage:junit-vintage-engine:{version}"));
            }
            _ => {}
        }
        missing
    }

    /// All parts of JUnit have to be of one release.
    fn jupiter_version(&self) -> String {
        match self.version_of("junit-platform-commons") {
            Some(platform) => jupiter_for(platform),
            None => OWN_JUPITER.into(),
        }
    }

    fn platform_version(&self) -> String {
        platform_for(&self.jupiter_version())
    }
}

/// By what marks a test, since the assertions of one framework are often used under another.
fn frameworks_of(source: &str) -> Vec<Framework> {
    let marks: [(Framework, &[&str]); 3] = [
        (
            Framework::Jupiter,
            &[
                "org.junit.jupiter.api.Test",
                "org.junit.jupiter.api.*",
                "org.junit.jupiter.params",
            ],
        ),
        (
            Framework::Vintage,
            &[
                "org.junit.Test",
                "org.junit.*",
                "org.junit.runner",
                "framework.TestCase",
                "junit.framework.*",
            ],
        ),
        (Framework::TestNg, &["org.testng.annotations"]),
    ];
    let used = marks
        .into_iter()
        .filter(|(_, marks)| marks.iter().any(|mark| source.contains(mark)));
    used.map(|(framework, _)| framework).collect()
}

#[cfg(test)]
mod tests {
    use super::Framework::*;
    use super::*;

    const JUPITER: [&str; 4] = [
        "junit-jupiter-api-5.10.2",
        "junit-jupiter-engine-5.10.2",
        "junit-platform-commons-1.10.2",
        "junit-platform-engine-1.10.2",
    ];

    fn maven(jars: &[&str], available: &[Framework], in_use: &[Framework]) -> Build {
        Build {
            surefire: Some(Surefire::default()),
            task_uses_testng: false,
            platform_needs: None,
            jars: jars.iter().map(|jar| format!("{jar}.jar")).collect(),
            available: available.iter().copied().collect(),
            in_use: in_use.iter().copied().collect(),
        }
    }

    /// Without their groups, and less the parts of the Platform.
    fn libraries(build: &Build, wanted: Framework) -> Vec<String> {
        let own = build
            .steps(wanted)
            .libraries
            .into_iter()
            .filter(|library| !library.contains("junit-platform"));
        own.map(|library| library.split_once(':').unwrap().1.to_owned())
            .collect()
    }

    #[test]
    fn a_build_that_runs_the_tests_gets_no_advice() {
        let api_alone = ["junit-jupiter-api-5.10.2", "junit-platform-commons-1.10.2"];
        for jars in [&JUPITER[..], &api_alone] {
            assert_eq!(
                maven(jars, &[Jupiter], &[Jupiter]).steps(Jupiter),
                Steps::default()
            );
        }
        assert_eq!(
            maven(&["junit-4.11"], &[Vintage], &[Vintage]).steps(Vintage),
            Steps::default()
        );
    }

    #[test]
    fn the_own_tests_get_an_engine_when_the_build_moves_to_the_platform() {
        let testng = maven(&["testng-7.10.2"], &[TestNg], &[TestNg]);
        assert_eq!(
            libraries(&testng, Jupiter),
            ["junit-jupiter:5.14.2", "testng-engine:1.0.6"]
        );
        let junit_3 = maven(&["junit-3.8.2"], &[], &[Vintage]);
        assert_eq!(
            libraries(&junit_3, Jupiter),
            [
                "junit-jupiter:5.14.2",
                "junit:4.13.2",
                "junit-vintage-engine:5.14.2"
            ]
        );

        let needs = Some("use the platform".to_owned());
        let gradle = Build {
            surefire: None,
            platform_needs: needs,
            ..maven(&["junit-4.12"], &[Vintage], &[Vintage])
        };
        assert_eq!(
            libraries(&gradle, Jupiter),
            ["junit-jupiter:5.14.2", "junit-vintage-engine:5.14.2"]
        );
        assert_eq!(gradle.steps(Jupiter).others, ["use the platform"]);
    }

    #[test]
    fn a_junit_that_the_build_would_not_run_is_an_obstacle() {
        let under_testng = maven(
            &["testng-7.10.2", "junit-4.13.2"],
            &[TestNg, Vintage],
            &[TestNg],
        );
        assert_eq!(
            libraries(&under_testng, Vintage),
            ["junit-vintage-engine:5.14.2", "testng-engine:1.0.6"]
        );
        let under_jupiter = maven(
            &[&JUPITER[..], &["junit-4.13.2"]].concat(),
            &[Jupiter, Vintage],
            &[Jupiter],
        );
        assert_eq!(
            libraries(&under_jupiter, Vintage),
            ["junit-vintage-engine:5.10.2"]
        );
    }

    #[test]
    fn the_assertions_of_a_framework_do_not_make_a_test_its_own() {
        let source = "import static org.junit.Assert.*;\nimport org.testng.annotations.Test;";
        assert_eq!(frameworks_of(source), [TestNg]);
    }
}
