//! Where a module's files are, and how its tests are compiled and run.
//!
//! `ModuleDescription.java` and `describe.gradle` write this down as lines of `key=value`.

use std::path::{Path, PathBuf};

use base::error::{Context, Result};
use encoding_rs::Encoding;

use super::{TestJvm, TestTask, class_path, files_under};

/// The first Surefire that runs Jupiter tests by itself.
const JUPITER_SUREFIRE: (u32, u32) = (2, 22);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Framework {
    #[default]
    Platform,
    Junit4,
    TestNg,
}

#[derive(Clone, Default)]
pub struct Layout {
    pub folder: PathBuf,
    pub build_folder: Option<PathBuf>,
    /// The module's own classes. A bare class path has none.
    pub classes: Vec<PathBuf>,
    pub test_classes: Vec<PathBuf>,
    /// Whether the build that has described the module has also compiled its tests.
    pub has_compiled_tests: bool,
    /// These three start with the module's own classes.
    pub compile_path: Vec<PathBuf>,
    pub test_compile_path: Vec<PathBuf>,
    pub test_run_path: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    /// New tests go into the first, which need not exist yet.
    pub test_sources: Vec<PathBuf>,
    pub encoding: Option<String>,
    pub release: Option<u16>,
    pub has_preview: bool,
    /// With a `module-info.java`, the tests are compiled as a part of that module.
    pub patches_module: bool,
    pub java_home: Option<PathBuf>,
    /// The options that the user has given for every JVM that runs the module's code.
    pub given_options: Vec<String>,
    /// A build has at least one.
    pub tasks: Vec<TestTask>,
    pub skips_tests: bool,
    /// That of Gradle's task.
    pub framework: Framework,
    /// Surefire's version, and the artifacts that the POM adds to it.
    pub surefire: Option<(u32, u32)>,
    pub providers: Vec<String>,
    /// What the build lacks to run Jupiter tests, as an instruction.
    pub jupiter_needs: Option<String>,
    /// Maven's `group:artifact`, or the path of one of Gradle's formatting tasks.
    pub plugins: Vec<String>,
    /// The goals or tasks that check the style of tests, and that compiling them may not run.
    pub checks: Vec<String>,
}

impl Layout {
    /// A class path that no build tool has described.
    pub(crate) fn of_class_path(entries: Vec<PathBuf>) -> Self {
        Self {
            folder: ".".into(),
            compile_path: entries.clone(),
            test_compile_path: entries.clone(),
            test_run_path: entries,
            ..Self::default()
        }
    }

    pub(crate) fn read(file: &Path) -> Result<Self> {
        let text =
            std::fs::read_to_string(file).or_input(|| format!("cannot read {}", file.display()))?;
        Ok(Self::parse(&text))
    }

    pub(crate) fn parse(description: &str) -> Self {
        let mut layout = Self::default();
        let mut task = TestTask::default();

        for (key, value) in description.lines().filter_map(|line| line.split_once('=')) {
            match key {
                "next-task" => layout.tasks.push(std::mem::take(&mut task)),
                _ => {
                    layout.note(key, value);
                    task.note(key, value);
                    task.jvm.note(key, value);
                }
            }
        }
        layout.tasks.push(task);
        if layout.surefire.is_some() {
            for task in &mut layout.tasks {
                task.use_surefires_defaults();
            }
        }
        layout
    }

    /// Takes a line of the description. It passes over those that are about something else.
    fn note(&mut self, key: &str, value: &str) {
        match key {
            "folder" => self.folder = value.into(),
            "build-folder" => self.build_folder = Some(value.into()),
            "classes" => add(&mut self.classes, value),
            "test-classes" => add(&mut self.test_classes, value),
            "tests-compiled" => self.has_compiled_tests = value == "true",
            "compile-path" => add(&mut self.compile_path, value),
            "test-compile-path" => add(&mut self.test_compile_path, value),
            "test-run-path" => add(&mut self.test_run_path, value),
            "sources" => add(&mut self.sources, value),
            "test-sources" if self.test_sources.is_empty() => self.test_sources.push(value.into()),
            "test-sources" => add(&mut self.test_sources, value),
            "encoding" => self.encoding = Some(value.into()),
            "release" => self.release = value.strip_prefix("1.").unwrap_or(value).parse().ok(),
            "compiler-option" => self.has_preview |= value == "--enable-preview",
            "patches-module" => self.patches_module = value == "true",
            "java-home" => self.java_home = Some(value.into()),
            "skips-tests" => self.skips_tests = value == "true",
            "provider" => self.providers.push(value.into()),
            "surefire" => self.note_surefire(value),
            "framework" => self.note_framework(value),
            "plugin" if value.contains(":maven-checkstyle-plugin") => {
                self.checks
                    .push(value.replacen("-plugin", "-plugin:check", 1));
            }
            "check" => self.checks.push(value.into()),
            "plugin" => self.plugins.push(value.into()),
            _ => {}
        }
    }

    fn note_surefire(&mut self, version: &str) {
        let mut numbers = version
            .split(['.', '-'])
            .map(|number| number.parse().unwrap_or(0));
        let surefire = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
        if surefire < JUPITER_SUREFIRE {
            self.jupiter_needs = Some(format!(
                "move maven-surefire-plugin from {version} to 2.22.0 or later"
            ));
        }
        self.surefire = Some(surefire);
    }

    /// Takes the name of the class of the task's options.
    fn note_framework(&mut self, options: &str) {
        if options.contains("JUnitPlatform") {
            return;
        }
        self.framework = if options.contains("TestNG") {
            Framework::TestNg
        } else {
            Framework::Junit4
        };
        self.jupiter_needs = Some("add `tasks.test { useJUnitPlatform() }`".into());
    }

    /// The JVM of the first task, which stands for all where a test belongs to none.
    pub(crate) fn usual_jvm(&self) -> TestJvm {
        let first = self.tasks.first();
        first.map(|task| task.jvm.clone()).unwrap_or_default()
    }

    pub(crate) fn worker_options(&self) -> Vec<String> {
        [
            self.usual_jvm().worker_options(),
            self.given_options.clone(),
        ]
        .concat()
    }

    /// The tags or categories of which a test needs one to be run. Empty if some task asks for
    /// none.
    pub(crate) fn groups(&self) -> Vec<&str> {
        let lists: Vec<Vec<&str>> = self.tasks.iter().map(TestTask::groups).collect();
        if lists.iter().any(Vec::is_empty) {
            Vec::new()
        } else {
            lists.concat()
        }
    }

    /// The source roots that people write in, as opposed to those that the build generates.
    pub fn written(&self, roots: &[PathBuf]) -> Vec<PathBuf> {
        let is_generated = |root: &&PathBuf| {
            self.build_folder
                .as_ref()
                .is_some_and(|build| root.starts_with(build))
        };
        roots
            .iter()
            .filter(|root| !is_generated(root) && root.exists())
            .cloned()
            .collect()
    }

    /// The Java files in those of the roots that people write in.
    pub(crate) fn written_files(&self, roots: &[PathBuf]) -> Vec<PathBuf> {
        let roots = self.written(roots);
        roots
            .iter()
            .flat_map(|root| files_under(root, "java"))
            .collect()
    }

    /// `None` if the build names no encoding, or an unknown one.
    pub(crate) fn charset(&self) -> Option<&'static Encoding> {
        base::text::encoding_named(self.encoding.as_ref()?)
    }
}

/// A build also lists POMs, native libraries, and folders that it has had no reason to make.
fn add(list: &mut Vec<PathBuf>, path: &str) {
    if !list.iter().any(|known| known == path) && class_path::may_hold_classes(Path::new(path)) {
        list.push(path.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_surefire_runs_no_jupiter_tests() {
        assert!(Layout::parse("surefire=2.12.4").jupiter_needs.is_some());
        assert!(Layout::parse("surefire=3.0.0-M5").jupiter_needs.is_none());
        assert_eq!(Layout::parse("release=1.8").release, Some(8));
    }
}
