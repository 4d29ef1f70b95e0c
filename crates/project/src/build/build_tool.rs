//! Runs the user's Maven or Gradle, and asks it about the project.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;
use std::{fmt, fs, io};

use base::error::{Context, Error, Result};
use jvm::{jars, process};
use tracing::{debug, info};

use super::reactor::{modules_of, top_aggregator};
use super::{Layout, locale};

const GRADLE_SCRIPTS: [(&str, &str); 2] = [
    ("init.gradle", include_str!("init.gradle")),
    ("describe.gradle", include_str!("describe.gradle")),
];
const GRADLE_SETTINGS: &[&str] = &["settings.gradle", "settings.gradle.kts"];
const GRADLE_BUILDS: &[&str] = &["build.gradle", "build.gradle.kts"];

/// Checks that add nothing to a class path, and formatters that would edit the sources on the way.
const MAVEN_CHECKS: &[&str] = &[
    "rat",
    "checkstyle",
    "pmd",
    "cpd",
    "spotbugs",
    "license",
    "jacoco",
    "spotless",
    "spotless.check",
    "spotless.apply",
    "spring-javaformat",
    "fmt",
    "formatter",
    "impsort",
];

/// How the lines start that show Maven's progress, or that a tool prints under every failure.
const BOILERPLATE: &[&str] = &[
    // Maven
    "[INFO]",
    "To see the full",
    "Re-run Maven",
    "For more information about",
    "[Help 1]",
    "-> [Help",
    "After correcting",
    "mvn <args>",
    // Gradle
    "> Run with",
    "> Get more help",
    "* Try:",
];

const MOST_LINES_SHOWN: usize = 40;

/// Of a build that could be started. One that has failed gives its log.
type Outcome = std::result::Result<(), String>;

#[derive(Clone, Copy, PartialEq)]
pub enum BuildKind {
    Maven,
    Gradle,
}

#[derive(Clone)]
pub struct BuildTool {
    pub kind: BuildKind,
    /// The top of the build, which is above the project if that is one module of it.
    pub root: PathBuf,
    project: PathBuf,
    arguments: Vec<String>,
    java_home: Option<PathBuf>,
}

impl fmt::Display for BuildKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Maven => "Maven",
            Self::Gradle => "Gradle",
        })
    }
}

impl BuildKind {
    pub fn of(folder: &Path) -> Option<Self> {
        if folder.join("pom.xml").is_file() {
            Some(Self::Maven)
        } else if holds(folder, GRADLE_BUILDS) || holds(folder, GRADLE_SETTINGS) {
            Some(Self::Gradle)
        } else {
            None
        }
    }
}

fn holds(folder: &Path, files: &[&str]) -> bool {
    files.iter().any(|name| folder.join(name).is_file())
}

impl BuildTool {
    /// `arguments` are the user's, for every run of the tool.
    pub fn new(
        kind: BuildKind,
        project: &Path,
        arguments: &[String],
        java_home: Option<&Path>,
    ) -> Result<Self> {
        let project = process::real_path(project)
            .or_input(|| format!("cannot read {}", project.display()))?;
        let root = match kind {
            BuildKind::Maven => top_aggregator(&project),
            BuildKind::Gradle => project
                .ancestors()
                .find(|above| holds(above, GRADLE_SETTINGS))
                .unwrap_or(&project),
        };
        let java_home = java_home.and_then(|home| std::path::absolute(home).ok());
        Ok(Self {
            kind,
            root: root.to_owned(),
            project,
            arguments: arguments.to_vec(),
            java_home,
        })
    }

    /// The same build in a copy of the project. `in_copy` gives a folder's counterpart.
    pub fn relocated(&self, in_copy: impl Fn(&Path) -> PathBuf) -> Self {
        Self {
            root: in_copy(&self.root),
            project: in_copy(&self.project),
            ..self.clone()
        }
    }

    /// The module's folder below the top of the build, with forward slashes.
    pub(super) fn module_name(&self, layout: &Layout) -> String {
        let below_root = layout
            .folder
            .strip_prefix(&self.root)
            .unwrap_or(Path::new(""));
        below_root.to_string_lossy().replace('\\', "/")
    }

    /// Compiles the project, and its tests if asked to. Returns its modules that have classes, in
    /// the build's order.
    pub fn describe(&self, compiles_tests: bool, work: &Path) -> Result<Vec<Layout>> {
        let folder = tempfile::tempdir_in(work)
            .or_failure(|| format!("cannot write to {}", work.display()))?;
        let mut arguments = vec![format!(
            "-Dcallmemaybe.descriptions={}",
            folder.path().display()
        )];
        arguments.extend(match self.kind {
            BuildKind::Maven => self.maven_description(compiles_tests, work)?,
            BuildKind::Gradle => gradle_description(compiles_tests, work)?,
        });
        self.run(&arguments)?.map_err(|log| self.failure(&log))?;
        let files = walkdir::WalkDir::new(folder.path())
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        files.map(|file| Layout::read(file.path())).collect()
    }

    /// The arguments that have Maven describe the project, through our extension.
    fn maven_description(&self, compiles_tests: bool, work: &Path) -> Result<Vec<String>> {
        let extension = jars::unpack(jars::MAVEN_EXTENSION, work)?;
        let mut arguments = vec![format!("-Dmaven.ext.class.path={}", extension.display())];
        for check in MAVEN_CHECKS {
            arguments.push(format!("-D{check}.skip=true"));
        }
        arguments.push(format!("-Dmaven.test.skip={}", !compiles_tests));
        // On a hit, the cache would skip the goal after which a module is described.
        arguments.push("-Dmaven.build.cache.enabled=false".into());
        arguments.push("test-compile".into());
        arguments.extend(self.only_the_project());
        Ok(arguments)
    }

    /// Whether a module is in the folder that the user named, and not only one that it needs.
    pub fn covers(&self, layout: &Layout) -> bool {
        self.root == self.project
            || process::real_path(&layout.folder).is_ok_and(|at| at.starts_with(&self.project))
    }

    /// Compiles the tests with all the checks that the build makes on the way, and with these.
    pub fn check_tests(&self, checks: &[String]) -> Result<Outcome> {
        let mut arguments: Vec<String> = match self.kind {
            BuildKind::Maven => vec!["process-test-classes".into()],
            BuildKind::Gradle => vec!["testClasses".into(), "--continue".into()],
        };
        arguments.extend_from_slice(checks);
        arguments.extend(self.only_the_project());
        self.run(&arguments)
    }

    /// Maven's flags for the module that the user named, those in it, and those that they need.
    fn only_the_project(&self) -> Vec<String> {
        if self.kind == BuildKind::Gradle || self.root == self.project {
            return Vec::new();
        }
        let mut folders = vec![self.project.clone()];
        let mut next = 0;
        while let Some(folder) = folders.get(next).cloned() {
            folders.extend(
                modules_of(&folder)
                    .into_iter()
                    .filter(|module| module.starts_with(&folder) && *module != folder),
            );
            next += 1;
        }
        let relative = folders
            .iter()
            .filter_map(|folder| folder.strip_prefix(&self.root).ok()?.to_str());
        let list = format!("--projects={}", relative.collect::<Vec<_>>().join(","));
        vec![list, "--also-make".into()]
    }

    pub fn failure(&self, log: &str) -> Error {
        // Maven 3.8 resets the terminal's colours even in batch mode.
        let log = log.replace("\u{1b}[0m", "");
        let lines: Vec<&str> = log.lines().filter(|line| !is_boilerplate(line)).collect();
        let first = lines
            .iter()
            .position(|line| line.contains("ERROR") || line.contains("error:"))
            .unwrap_or(0);
        let shown: Vec<&str> = lines[first..]
            .iter()
            .copied()
            .take(MOST_LINES_SHOWN)
            .collect();
        Error::Input(format!(
            "{} failed in {}:\n{}",
            self.kind,
            self.root.display(),
            shown.join("\n").trim()
        ))
    }

    /// Uses the wrapper where there is one that works.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Outcome> {
        let (wrapper, installed) = match self.kind {
            BuildKind::Maven => ("mvnw", "mvn"),
            BuildKind::Gradle => ("gradlew", "gradle"),
        };
        let run_installed = || self.run_with(process::script_on_path(installed), arguments);
        let Some(command) = process::script_in(&self.root, wrapper) else {
            return run_installed().map_err(|error| {
                Error::Input(format!(
                    "cannot run `{installed}` ({error}); install {}, or give the class path with \
                     --classpath",
                    self.kind
                ))
            });
        };
        let of_wrapper = self
            .run_with(command, arguments)
            .or_input(|| format!("cannot run {}'s wrapper", self.kind))?;
        if of_wrapper.is_ok() || self.starts(wrapper) {
            return Ok(of_wrapper);
        }
        let Ok(outcome) = run_installed() else {
            return Ok(of_wrapper);
        };
        static NOTE: Once = Once::new();
        NOTE.call_once(|| {
            info!("note: the project's wrapper does not start, so `{installed}` is used")
        });
        Ok(outcome)
    }

    fn starts(&self, wrapper: &str) -> bool {
        let Some(command) = process::script_in(&self.root, wrapper) else {
            return false;
        };
        matches!(self.run_with(command, &["--version"]), Ok(Ok(())))
    }

    fn run_with(
        &self,
        mut command: Command,
        arguments: &[impl AsRef<OsStr>],
    ) -> io::Result<Outcome> {
        match self.kind {
            BuildKind::Maven => command
                .args(["--batch-mode", "-Dstyle.color=never"])
                .current_dir(&self.root),
            BuildKind::Gradle => command
                .args(["--console=plain", "--quiet"])
                .current_dir(&self.project),
        };
        command
            .args(&self.arguments)
            .args(arguments)
            .envs(self.java_home.iter().map(|home| ("JAVA_HOME", home)));
        locale::default_to_utf8(&mut command);
        let done = process::output(&mut command, process::BUILD_LIMIT)?;
        debug!(
            "{} in {} has ended with {}",
            self.kind,
            self.root.display(),
            done.status
        );
        if done.status.success() {
            return Ok(Ok(()));
        }
        let log = [done.stdout, done.stderr].concat();
        Ok(Err(String::from_utf8_lossy(&log).into_owned()))
    }
}

/// The arguments that have Gradle describe the project, through an init script.
fn gradle_description(compiles_tests: bool, work: &Path) -> Result<Vec<String>> {
    for (name, text) in GRADLE_SCRIPTS {
        let script = work.join(name);
        fs::write(&script, text).or_failure(|| format!("cannot write {}", script.display()))?;
    }
    let task = if compiles_tests { "Tests" } else { "Main" };
    Ok(vec![
        format!("--init-script={}", work.join("init.gradle").display()),
        // The folder for the descriptions is new each time, so no entry would be used again.
        "-Dorg.gradle.configuration-cache=false".into(),
        "-Dorg.gradle.unsafe.isolated-projects=false".into(),
        format!("callmemaybeDescribe{task}"),
    ])
}

fn is_boilerplate(line: &str) -> bool {
    let rest = line.trim_start_matches("[ERROR]").trim();
    rest.is_empty() || BOILERPLATE.iter().any(|start| rest.starts_with(start))
}
