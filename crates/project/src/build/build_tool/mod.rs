//! Runs the user's Maven or Gradle, and asks it about the project.

mod relocation;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use base::error::{Context, Error, Result};
use jvm::{jars, process};
use tracing::info;

use super::{Layout, locale};

const GRADLE_SCRIPT: &str = include_str!("describe.gradle");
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

const MOST_LINES_SHOWN: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Maven,
    Gradle,
}

#[derive(Clone)]
pub struct BuildTool {
    pub kind: Kind,
    /// The top of the build, which is above the project if that is one module of it.
    pub root: PathBuf,
    project: PathBuf,
    arguments: Vec<String>,
    java_home: Option<PathBuf>,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Self::Maven {
            "Maven"
        } else {
            "Gradle"
        })
    }
}

impl Kind {
    pub fn of(folder: &Path) -> Option<Self> {
        match () {
            _ if folder.join("pom.xml").is_file() => Some(Self::Maven),
            _ => (holds(folder, GRADLE_BUILDS) || holds(folder, GRADLE_SETTINGS))
                .then_some(Self::Gradle),
        }
    }
}

fn holds(folder: &Path, files: &[&str]) -> bool {
    files.iter().any(|name| folder.join(name).is_file())
}

impl BuildTool {
    /// `arguments` are the user's, for every run of the tool.
    pub fn new(
        kind: Kind,
        project: &Path,
        arguments: &[String],
        java_home: Option<&Path>,
    ) -> Result<Self> {
        let project = process::real_path(project)
            .or_input(|| format!("cannot read {}", project.display()))?;
        let root = match kind {
            Kind::Maven => {
                project.ancestors().fold(
                    &*project,
                    |top, above| if lists(above, top) { above } else { top },
                )
            }
            Kind::Gradle => project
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

    /// Compiles the project, and its tests if asked to. Returns its modules that have classes, in
    /// the build's order.
    pub fn describe(&self, compiles_tests: bool, work: &Path) -> Result<Vec<Layout>> {
        let folder = tempfile::tempdir_in(work)
            .or_failure(|| format!("cannot write to {}", work.display()))?;
        let mut arguments = vec![format!(
            "-Dcallmemaybe.descriptions={}",
            folder.path().display()
        )];
        if self.kind == Kind::Maven {
            arguments.push(format!(
                "-Dmaven.ext.class.path={}",
                jars::unpack(jars::MAVEN_EXTENSION, work)?.display()
            ));
            arguments.extend(
                MAVEN_CHECKS
                    .iter()
                    .map(|check| format!("-D{check}.skip=true")),
            );
            arguments.extend([
                format!("-Dmaven.test.skip={}", !compiles_tests),
                "test-compile".into(),
            ]);
            arguments.extend(self.only_the_project(true));
        } else {
            let script = work.join("describe.gradle");
            fs::write(&script, GRADLE_SCRIPT)
                .or_failure(|| format!("cannot write {}", script.display()))?;
            arguments.extend([
                format!("--init-script={}", script.display()),
                format!("-Dcallmemaybe.tests={compiles_tests}"),
                "-Dorg.gradle.configuration-cache=false".into(),
                "-Dorg.gradle.unsafe.isolated-projects=false".into(),
                "callmemaybeDescribe".into(),
            ]);
        }
        self.run(&arguments)?
            .map_err(|words| self.failure(&words))?;
        let files = walkdir::WalkDir::new(folder.path())
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let layouts =
            files.filter_map(|file| Some(Layout::parse(&fs::read_to_string(file.path()).ok()?)));
        Ok(layouts.collect())
    }

    /// Whether a module is in the folder that the user named, and not only one that it needs.
    pub fn covers(&self, layout: &Layout) -> bool {
        self.root == self.project
            || process::real_path(&layout.folder).is_ok_and(|at| at.starts_with(&self.project))
    }

    /// Compiles the tests with all the checks that the build makes on the way, and with these. An
    /// `Err` inside has its words.
    pub fn check_tests(&self, checks: &[String]) -> Result<std::result::Result<(), String>> {
        match self.kind {
            Kind::Maven => self.run(
                &[
                    vec!["process-test-classes".into()],
                    checks.to_vec(),
                    self.only_the_project(true),
                ]
                .concat(),
            ),
            Kind::Gradle => {
                self.run(&[&["testClasses".into(), "--continue".into()], checks].concat())
            }
        }
    }

    /// Maven's flags for the module that the user named and those in it, perhaps with those that
    /// they need.
    pub fn only_the_project(&self, with_needed: bool) -> Vec<String> {
        if self.kind == Kind::Gradle || self.root == self.project {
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
        std::iter::once(list)
            .chain(with_needed.then(|| "--also-make".into()))
            .collect()
    }

    pub fn failure(&self, words: &str) -> Error {
        let lines: Vec<&str> = words.lines().filter(|line| !is_boilerplate(line)).collect();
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

    /// Uses the wrapper where there is one that works. An `Err` inside has the words of a build
    /// that failed.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Result<std::result::Result<(), String>> {
        let (wrapper, installed) = if self.kind == Kind::Maven {
            ("mvnw", "mvn")
        } else {
            ("gradlew", "gradle")
        };
        let wrapper = || process::script_in(&self.root, wrapper);
        let mut wrapper_failure = None;
        if let Some(command) = wrapper() {
            let done = self
                .run_with(command, arguments)
                .or_input(|| format!("cannot run {}'s wrapper", self.kind))?;
            let starts = |command| {
                self.run_with(command, &["--version"])
                    .is_ok_and(|done| done.is_ok())
            };
            if done.is_ok() || wrapper().is_some_and(starts) {
                return Ok(done);
            }
            wrapper_failure = Some(done);
        }
        match (
            self.run_with(process::script_on_path(installed), arguments),
            wrapper_failure,
        ) {
            (Ok(done), None) => Ok(done),
            (Ok(done), Some(_)) => {
                static NOTE: std::sync::Once = std::sync::Once::new();
                NOTE.call_once(|| {
                    info!("note: the project's wrapper does not start, so `{installed}` is used")
                });
                Ok(done)
            }
            (Err(_), Some(failure)) => Ok(failure),
            (Err(error), None) => Err(Error::Input(format!(
                "cannot run `{installed}` ({error}); install {}, or give the class path with --classpath",
                self.kind
            ))),
        }
    }

    fn run_with(
        &self,
        mut command: Command,
        arguments: &[impl AsRef<OsStr>],
    ) -> std::io::Result<std::result::Result<(), String>> {
        match self.kind {
            Kind::Maven => command
                .args(["--batch-mode", "-Dstyle.color=never"])
                .current_dir(&self.root),
            Kind::Gradle => command
                .args(["--console=plain", "--quiet"])
                .current_dir(&self.project),
        };
        command
            .args(&self.arguments)
            .args(arguments)
            .envs(self.java_home.iter().map(|home| ("JAVA_HOME", home)));
        locale::default_to_utf8(&mut command);
        let done = process::output(&mut command, process::BUILD_LIMIT)?;
        let words =
            || String::from_utf8_lossy(&[&done.stdout[..], &done.stderr].concat()).into_owned();
        Ok(if done.status.success() {
            Ok(())
        } else {
            Err(words())
        })
    }
}

/// Maven's progress, and what both tools say under every failure.
fn is_boilerplate(line: &str) -> bool {
    let rest = line.trim_start_matches("[ERROR]").trim();
    let starts = [
        "[INFO]",
        "To see the full",
        "Re-run Maven",
        "For more information about",
        "[Help 1]",
        "-> [Help",
    ];
    let gradles = [
        "> Run with",
        "> Get more help",
        "* Try:",
        "After correcting",
        "mvn <args>",
    ];
    rest.is_empty()
        || starts
            .iter()
            .chain(&gradles)
            .any(|start| rest.starts_with(start))
}

fn lists(aggregator: &Path, module: &Path) -> bool {
    aggregator != module && modules_of(aggregator).iter().any(|listed| listed == module)
}

fn modules_of(folder: &Path) -> Vec<PathBuf> {
    let pom = base::text::decode(&fs::read(folder.join("pom.xml")).unwrap_or_default(), None);
    let Ok(pom) = roxmltree::Document::parse(&pom) else {
        return Vec::new();
    };
    let lists = pom
        .root_element()
        .children()
        .filter(|node| node.tag_name().name() == "modules");
    let names = lists
        .flat_map(|list| list.children())
        .filter(|node| node.is_element())
        .filter_map(|node| node.text());
    names
        .filter_map(|name| process::real_path(&folder.join(name.trim())).ok())
        .collect()
}
