//! Where a module's files are, and how its tests are compiled and run.
//!
//! The Maven extension and `describe.gradle` write this down as lines of `key=value`.

use std::path::{Path, PathBuf};

/// The first Surefire that runs Jupiter tests by itself.
const JUPITER_SUREFIRE: (u32, u32) = (2, 22);

#[derive(Clone, Default)]
pub struct Layout {
    pub folder: PathBuf,
    pub build_folder: Option<PathBuf>,
    /// The module's own classes. A bare class path has none.
    pub classes: Vec<PathBuf>,
    pub test_classes: Vec<PathBuf>,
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
    pub jvm_options: Vec<String>,
    /// The heap, the stack and the agents of the build's tests, which workers do not take.
    pub suite_options: Vec<String>,
    /// The variables that the build sets for its tests.
    pub environment: Vec<(String, String)>,
    /// The tags or categories of the tests that the build runs, and of those that it leaves out.
    pub groups: Vec<String>,
    pub excluded_groups: Vec<String>,
    /// Patterns for the files of test classes, and for their names.
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    pub name_filters: Vec<String>,
    /// What the build lacks to run Jupiter tests, as an instruction.
    pub jupiter_needs: Option<String>,
    /// Maven's `group:artifact`, or the path of one of Gradle's formatting tasks.
    pub plugins: Vec<String>,
    /// The goals or tasks that check the style of tests, and that compiling them may not run.
    pub checks: Vec<String>,
}

impl Layout {
    /// A class path that no build tool has described.
    pub fn of_class_path(entries: Vec<PathBuf>) -> Self {
        Self {
            folder: ".".into(),
            compile_path: entries.clone(),
            test_compile_path: entries.clone(),
            test_run_path: entries,
            ..Self::default()
        }
    }

    pub fn parse(description: &str) -> Self {
        let mut layout = Self::default();
        let mut options = Vec::new();
        let add = |list: &mut Vec<PathBuf>, path: &str| {
            if Path::new(path).exists() && !path.ends_with(".pom") && !list.iter().any(|known| known == path) {
                list.push(path.into());
            }
        };
        let patterns = |list: &str| list.split(',').map(|pattern| pattern.trim().to_owned()).collect::<Vec<_>>();
        for (key, value) in description.lines().filter_map(|line| line.split_once('=')) {
            match key {
                "folder" => layout.folder = value.into(),
                "build-folder" => layout.build_folder = Some(value.into()),
                "classes" => add(&mut layout.classes, value),
                "test-classes" => add(&mut layout.test_classes, value),
                "compile-path" => add(&mut layout.compile_path, value),
                "test-compile-path" => add(&mut layout.test_compile_path, value),
                "test-run-path" => add(&mut layout.test_run_path, value),
                "sources" => add(&mut layout.sources, value),
                "test-sources" if layout.test_sources.is_empty() => layout.test_sources.push(value.into()),
                "test-sources" => add(&mut layout.test_sources, value),
                "encoding" => layout.encoding = Some(value.into()),
                "release" => layout.release = value.strip_prefix("1.").unwrap_or(value).parse().ok(),
                "compiler-option" => layout.has_preview |= value == "--enable-preview",
                "patches-module" => layout.patches_module = value == "true",
                "java-home" => layout.java_home = Some(value.into()),
                "jvm-line" => options.extend(words(value)),
                "jvm-option" => options.push(value.to_owned()),
                "include" => layout.includes.extend(patterns(value)),
                "exclude" => layout.excludes.extend(patterns(value)),
                "group" => layout.groups.extend(patterns(value)),
                "excluded-group" => layout.excluded_groups.extend(patterns(value)),
                "variable" => layout.environment.extend(value.split_once('=').map(|(a, b)| (a.into(), b.into()))),
                "name-filter" => layout.name_filters.push(value.into()),
                "surefire" => layout.note_surefire(value),
                "uses-platform" if value == "false" => {
                    layout.jupiter_needs = Some("add `tasks.test { useJUnitPlatform() }`".into())
                }
                "plugin" if value.contains(":maven-checkstyle-plugin") => {
                    layout.checks.push(value.replacen("-plugin", "-plugin:check", 1))
                }
                "check" => layout.checks.push(value.into()),
                "plugin" => layout.plugins.push(value.into()),
                _ => {}
            }
        }
        layout.suite_options = options.iter().filter(|option| is_for_suites(option)).cloned().collect();
        layout.jvm_options = for_workers(options);
        layout
    }

    fn note_surefire(&mut self, version: &str) {
        let mut numbers = version.split(['.', '-']).map(|number| number.parse().unwrap_or(0));
        if (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) < JUPITER_SUREFIRE {
            self.jupiter_needs = Some(format!("move maven-surefire-plugin from {version} to 2.22.0 or later"));
        }
        if self.includes.is_empty() {
            self.includes = ["**/Test*", "**/*Test", "**/*Tests", "**/*TestCase"].map(str::to_owned).into();
        }
    }

    /// The source roots that people write in, as opposed to those that the build generates.
    pub fn written(&self, roots: &[PathBuf]) -> Vec<PathBuf> {
        let is_generated = |root: &&PathBuf| self.build_folder.as_ref().is_some_and(|build| root.starts_with(build));
        roots.iter().filter(|root| !is_generated(root) && root.exists()).cloned().collect()
    }
}

/// Splits a command line as Surefire does, for which a backslash is a part of a path.
fn words(line: &str) -> Vec<String> {
    shell_words::split(&line.replace('\\', "\\\\")).unwrap_or_default()
}

/// A second JaCoCo agent would clash with that of `score`.
fn is_for_suites(option: &str) -> bool {
    ["-Xmx", "-Xss", "-XX:", "-javaagent:"].iter().any(|start| option.starts_with(start))
        && !option.contains("${")
        && !option.contains("jacoco")
}

/// Keeps the options that change how code behaves. Agents, heaps and collectors are the workers' own business.
fn for_workers(options: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    let mut options = options.into_iter();
    while let Some(option) = options.next() {
        let (name, value) = option.split_once('=').map_or((&*option, None), |(name, value)| (name, Some(value)));
        let mut value = || value.map(str::to_owned).or_else(|| options.next()).unwrap_or_default();
        match name {
            // Workers have the subject on the class path, and only the JDK's modules.
            "--add-opens" | "--add-exports" => {
                let value = value();
                let package = value.split('=').next().unwrap_or_default();
                let is_jdk = package.starts_with("java.") || package.starts_with("jdk.");
                kept.extend(is_jdk.then(|| format!("{name}={package}=ALL-UNNAMED")));
            }
            "--add-modules" => kept.extend(
                value().split(',').filter(|name| name.starts_with("jdk.")).map(|name| format!("--add-modules={name}")),
            ),
            "--enable-preview" => kept.push(option),
            "-Djava.io.tmpdir" | "-Duser.dir" | "-Djava.security.manager" => {}
            _ if name.starts_with("-D") && !option.contains("${") => kept.push(option),
            _ => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn workers_get_the_options_that_change_behaviour() {
        let line = "jvm-line=${argLine} -javaagent:j.jar=a=b -Xmx4g --add-opens java.base/java.lang=shop \
            --add-opens=shop/shop.cart=ALL-UNNAMED \"-Dshop.name=a b\" -Dhome=C:\\shop\njvm-option=-Dunit=cent";
        assert_eq!(
            Layout::parse(line).jvm_options,
            ["--add-opens=java.base/java.lang=ALL-UNNAMED", "-Dshop.name=a b", "-Dhome=C:\\shop", "-Dunit=cent"]
        );
    }

    #[test]
    fn an_old_surefire_runs_no_jupiter_tests() {
        assert!(Layout::parse("surefire=2.12.4").jupiter_needs.is_some());
        assert!(Layout::parse("surefire=3.0.0-M5").jupiter_needs.is_none());
        assert_eq!(Layout::parse("release=1.8").release, Some(8));
    }
}
