//! Makes a suite ready to run: its class path and its selection, with the tests that no build has
//! compiled.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use java::api::outermost;

use super::selection::{self, Frameworks};
use super::test_sources::TestSource;
use super::{Kind, Repository, Targets, junit};
use crate::build::{ClassPath, Compiled, LooseSources, Module, TestJvm, class_files_under};

const TESTNG_ANNOTATION: &[u8] = b"Lorg/testng/annotations/Test;";
/// With it, the JUnit Platform runs TestNG's tests.
const TESTNG_ENGINE: &str = "org.junit.support.testng.engine.TestNGTestEngine";

/// Tests that run together in one module.
pub struct Suite {
    /// `None` unless suites are compared.
    pub kind: Option<Kind>,
    /// Those that may hold tests. JUnit has the last word.
    pub classes: Vec<String>,
    pub class_path: Vec<PathBuf>,
    pub has_platform: bool,
    /// Which of their tests run, as lines for the runner.
    pub selection: Vec<String>,
    pub jvm: TestJvm,
    /// A folder for its files alone.
    pub work: PathBuf,
}

impl Suite {
    /// The file that lists the tests which have failed, or which the build does not run.
    pub(super) fn left_out(&self) -> PathBuf {
        self.work.join("left-out.txt")
    }
}

/// `built` are the classes that the build has compiled.
pub(super) fn assemble(
    module: &Module,
    jvm: TestJvm,
    targets: &Targets,
    built: &[String],
    sources: &[&TestSource],
    repository: &Repository,
    work: PathBuf,
) -> Result<Suite> {
    fs::create_dir_all(&work).or_failure(|| format!("cannot write to {}", work.display()))?;
    let mut class_path = module.layout.test_run_path.clone();
    let libraries = ClassPath::of_entries(&class_path, &module.jdk)?;
    let has = |class: &str| libraries.entry_of(class.into()).is_some();
    let frameworks = Frameworks::of(&module.layout, has);
    let lacks_testng = !has(TESTNG_ENGINE);
    let tasks = || module.layout.tasks.iter().filter(|task| task.jvm == jvm);
    let mut classes = built.to_vec();
    classes.retain(|class| tasks().any(|task| task.looks_into(class)));
    let mut selection: Vec<String> = tasks()
        .flat_map(|task| selection::of_task(task, frameworks, &classes))
        .collect();
    if frameworks.testng && lacks_testng && !classes.is_empty() {
        // A class may inherit its tests from one that the build's patterns pass over.
        for folder in &module.layout.test_classes {
            refuse_testng(folder)?;
        }
    }
    let junit = junit::complete(&libraries, sources, repository, &work)?;
    if !sources.is_empty() {
        let roots: BTreeSet<PathBuf> = sources
            .iter()
            .filter_map(|source| source.unit.root())
            .collect();
        let roots = Vec::from_iter(roots);
        let out = compile(module, sources, [&junit.jars[..], &roots].concat(), &work)?;
        if lacks_testng {
            refuse_testng(&out)?;
        }
        let named = test_classes_in(&out, sources, targets)?;
        // Tests that the user has named run whatever the build would say of them.
        selection.extend(selection::of_all(&named));
        classes.extend(named);
        class_path.insert(0, out);
        class_path.extend(resource_folders(roots));
    }
    class_path.extend(junit.jars);
    Ok(Suite {
        kind: None,
        classes,
        class_path,
        has_platform: junit.has_platform,
        selection,
        jvm,
        work,
    })
}

/// Resources lie in the folder that Maven has for them, or beside the sources.
fn resource_folders(roots: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for root in &roots {
        let resources = root.with_file_name("resources");
        if root.ends_with("java") && resources.is_dir() {
            folders.push(resources);
        }
    }
    folders.extend(roots);
    folders
}

/// The compiled classes that the `sources` declare, and that may hold tests. Copies of the targets
/// are removed from the folder.
fn test_classes_in(
    folder: &Path,
    sources: &[&TestSource],
    targets: &Targets,
) -> Result<Vec<String>> {
    let declared = declared_by(sources.iter().copied());
    let mut classes = Vec::new();
    for (class, file) in class_files_under(folder) {
        if targets.holder_of(&class).is_some() {
            // Its source lay among the tests, and this copy would run in place of the one that is
            // measured.
            fs::remove_file(&file).or_failure(|| format!("cannot remove {}", file.display()))?;
        } else if may_hold_tests(&class) && declared.contains(outermost(&class)) {
            classes.push(class.to_string());
        }
    }
    Ok(classes)
}

/// Figures that leave out a part of the suite would be wrong.
fn refuse_testng(folder: &Path) -> Result<()> {
    for (class, file) in class_files_under(folder) {
        let bytes = fs::read(&file).or_failure(|| format!("cannot read {}", file.display()))?;
        if bytes
            .windows(TESTNG_ANNOTATION.len())
            .any(|part| part == TESTNG_ANNOTATION)
        {
            return Err(Error::Input(format!(
                "{class} has TestNG tests, which `score` cannot run; name the JUnit tests to \
                 measure with --tests"
            )));
        }
    }
    Ok(())
}

/// Returns the folder of the classes.
fn compile(
    module: &Module,
    sources: &[&TestSource],
    libraries: Vec<PathBuf>,
    work: &Path,
) -> Result<PathBuf> {
    let files = sources.iter().map(|source| source.path.clone()).collect();
    match module.compile(LooseSources::Files { files, libraries }, work)? {
        Compiled::Classes(classes) => Ok(classes),
        Compiled::Errors(errors) => Err(Error::Input(format!(
            "the tests do not compile; if they need libraries, name those with --classpath, and \
             if they are generated and the code has changed, run `gen` again\n{errors}"
        ))),
    }
}

/// No anonymous or local class.
pub(super) fn may_hold_tests(class: &str) -> bool {
    let mut nested = class.split('$').skip(1);
    !nested.any(|part| part.starts_with(|first: char| first.is_ascii_digit()))
}

pub(super) fn declared_by<'s>(sources: impl Iterator<Item = &'s TestSource>) -> BTreeSet<&'s str> {
    let classes = sources.flat_map(|source| &source.classes);
    classes.map(String::as_str).collect()
}
