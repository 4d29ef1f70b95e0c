//! Tells the suite's runner which tests the build runs. `Selection.java` reads it.

use super::junit::{ENGINE, JUPITER, JUPITER_ENGINE};
use crate::build::{Framework, Layout, TestTask};

/// The runner gives this name to JUnit 4, whether or not the Platform runs it.
const VINTAGE: &str = "junit-vintage";
const VINTAGE_ENGINE: &str = "org.junit.vintage.engine.VintageTestEngine";

/// The kinds of test that a build runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frameworks {
    platform: bool,
    junit4: bool,
    pub testng: bool,
}

impl Frameworks {
    /// `has` tells whether a class is on the tests' class path.
    pub fn of(layout: &Layout, has: impl Fn(&str) -> bool) -> Self {
        let Some(surefire) = layout.surefire else {
            let platform = layout.framework == Framework::Platform;
            let junit4 = layout.framework == Framework::Junit4 || (platform && has(VINTAGE_ENGINE));
            return Self {
                platform,
                junit4,
                testng: layout.framework == Framework::TestNg,
            };
        };
        if surefire >= (3, 6) {
            return Self {
                platform: true,
                junit4: true,
                testng: true,
            };
        }
        let lists = |start: &str| {
            layout
                .providers
                .iter()
                .any(|artifact| artifact.starts_with(start))
        };
        // Surefire takes the providers that the POM lists, or else the first that fits the class
        // path.
        let lists_platform =
            lists("surefire-junit-platform") || lists("junit-platform-surefire-provider");
        let is_chosen = lists_platform || lists("surefire-junit") || lists("surefire-testng");
        let platform =
            lists_platform || (!is_chosen && surefire >= (2, 22) && (has(JUPITER) || has(ENGINE)));
        let falls_back = !is_chosen && !platform;
        // Where it has to fetch Jupiter's engine, it fetches that for JUnit 4 too.
        let fetches_engines =
            surefire >= (3, 0) && !has(JUPITER_ENGINE.0) && !lists("junit-jupiter-engine");
        let has_vintage = has(VINTAGE_ENGINE) || lists("junit-vintage-engine") || fetches_engines;
        Self {
            platform,
            junit4: falls_back
                || lists("surefire-junit4")
                || lists("surefire-junit3")
                || (platform && has_vintage),
            testng: falls_back || lists("surefire-testng"),
        }
    }
}

/// The lines for the compiled `classes` of which a task of the build may run tests.
pub fn of_task(task: &TestTask, frameworks: Frameworks, classes: &[String]) -> Vec<String> {
    let classes: Vec<&str> = classes
        .iter()
        .map(String::as_str)
        .filter(|class| task.looks_into(class))
        .collect();
    let mut lines = of_all(&classes);
    let patterns = task.name_patterns(&classes);
    lines.extend(
        patterns
            .included
            .iter()
            .map(|regex| format!("name={regex}")),
    );
    lines.extend(
        patterns
            .excluded
            .iter()
            .map(|regex| format!("excluded-name={regex}")),
    );
    lines.extend(
        task.labels
            .iter()
            .map(|(key, label)| format!("{key}={label}")),
    );
    if !frameworks.platform {
        lines.push(format!("engine={VINTAGE}"));
    }
    if !frameworks.junit4 {
        lines.push(format!("excluded-engine={VINTAGE}"));
    }
    lines
}

/// The lines for all tests of these classes.
pub fn of_all(classes: &[impl AsRef<str>]) -> Vec<String> {
    let mut lines = vec!["task=".to_owned()];
    lines.extend(
        classes
            .iter()
            .map(|class| format!("class={}", class.as_ref())),
    );
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_runs_only_the_frameworks_that_it_is_set_up_for() {
        let engine = JUPITER_ENGINE.0;
        let cases: [(&str, &[&str], [bool; 3]); 10] = [
            (
                "framework=JUnitOptions",
                &[JUPITER, engine],
                [false, true, false],
            ),
            (
                "framework=JUnitPlatformOptions",
                &[JUPITER, engine],
                [true, false, false],
            ),
            (
                "framework=JUnitPlatformOptions",
                &[VINTAGE_ENGINE],
                [true, true, false],
            ),
            ("framework=TestNGOptions", &[], [false, false, true]),
            ("surefire=3.5.2", &[], [false, true, true]),
            ("surefire=2.12.4", &[JUPITER, engine], [false, true, true]),
            ("surefire=3.5.2", &[JUPITER, engine], [true, false, false]),
            ("surefire=3.5.2", &[JUPITER], [true, true, false]),
            (
                "surefire=3.5.2\nprovider=surefire-junit47",
                &[JUPITER, engine],
                [false, true, false],
            ),
            (
                "surefire=3.5.2\nprovider=surefire-junit-platform\nprovider=surefire-testng",
                &[engine],
                [true, false, true],
            ),
        ];
        for (description, classes, [platform, junit4, testng]) in cases {
            let found = Frameworks::of(&Layout::parse(description), |class| {
                classes.contains(&class)
            });
            assert_eq!(
                found,
                Frameworks {
                    platform,
                    junit4,
                    testng
                },
                "{description} {classes:?}"
            );
        }
    }
}
