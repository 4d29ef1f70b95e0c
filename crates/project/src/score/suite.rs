//! Decides which tests are measured in each module, and compiles those that no build has.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Error, Result};
use java::api::package_of;
use tracing::info;

use super::selection::{self, Frameworks};
use super::test_sources::TestSource;
use super::{Kind, Repository, Targets, junit};
use crate::build::{ClassPath, Layout, Module, Project, files_under};

const TESTNG_ANNOTATION: &[u8] = b"Lorg/testng/annotations/Test;";
/// With it, the JUnit Platform runs TestNG's tests.
const TESTNG_ENGINE: &str = "org.junit.support.testng.engine.TestNGTestEngine";

/// The tests that the user has named, for the project as a whole.
pub struct SuiteSources {
    /// They take the place of the project's own.
    tests: Vec<TestSource>,
    generated: Vec<TestSource>,
    /// Whether `generated` is what lay in the output folder, and gives way to installed tests of
    /// the same name.
    is_from_output: bool,
    compares: bool,
}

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
    /// A folder for its files alone.
    pub work: PathBuf,
}

impl Suite {
    /// The file that lists the tests which have failed, or which the build does not run.
    pub fn left_out(&self) -> PathBuf {
        self.work.join("left-out.txt")
    }
}

impl SuiteSources {
    /// `output` is the folder with the tests of `gen`, if suites are to be compared.
    pub fn find(
        tests: &[PathBuf],
        generated: &[PathBuf],
        output: Option<&Path>,
        work: &Path,
    ) -> Result<Self> {
        let from_output = output.filter(|_| generated.is_empty());
        let mut generated = match from_output {
            Some(folder) => TestSource::all_in(folder)?,
            None => TestSource::named(generated, "--generated", work)?,
        };
        generated
            .iter_mut()
            .for_each(|source| source.kind = Kind::Generated);
        let mut tests = TestSource::named(tests, "--tests", work)?;
        if from_output.is_none() {
            tests.retain(|test| generated.iter().all(|source| source.path != test.path));
        }
        Ok(Self {
            tests,
            generated,
            is_from_output: from_output.is_some(),
            compares: output.is_some(),
        })
    }

    /// One suite, or else one of each kind, for the module at `index`.
    pub fn suites(
        &self,
        project: &Project,
        index: usize,
        targets: &[Targets],
        repository: &Repository,
    ) -> Result<Vec<Suite>> {
        let module = &project.modules[index];
        let is_here = |source: &&TestSource| home_of(source, project, targets) == index;
        let is_built = project.build_tool.is_some() && self.tests.is_empty();
        let mut own = Vec::new();
        for folder in module
            .layout
            .test_sources
            .iter()
            .filter(|_| self.tests.is_empty() && (self.compares || !is_built))
        {
            own.extend(TestSource::all_in(folder)?);
        }
        let mut uncompiled: Vec<&TestSource> = self.tests.iter().filter(is_here).collect();
        uncompiled.extend(own.iter().filter(|_| !is_built));
        let mut built = BTreeMap::new();
        if is_built && module.layout.skips_tests {
            info!(
                "note: the build skips the tests in {}, so none of them is run",
                module.layout.folder.display()
            );
        } else if is_built {
            built = built_classes(module, &own);
        }
        let mut generated: Vec<&TestSource> = self.generated.iter().filter(is_here).collect();
        if self.is_from_output {
            let installed = own
                .iter()
                .chain(&self.tests)
                .filter(|source| source.kind == Kind::Generated);
            let installed: BTreeSet<&String> =
                installed.flat_map(|source| &source.classes).collect();
            generated
                .retain(|source| !source.classes.iter().any(|class| installed.contains(class)));
        }
        let is_replaced = |class: &str| {
            generated
                .iter()
                .any(|source| source.classes.iter().any(|name| name == class))
        };
        built.retain(|class, kind| *kind == Kind::HandWritten || !is_replaced(top_level(class)));
        uncompiled.retain(|old| {
            old.kind == Kind::HandWritten || !old.classes.iter().any(|class| is_replaced(class))
        });
        uncompiled.extend(generated);

        let kinds = if self.compares {
            Kind::ALL.map(Some).to_vec()
        } else {
            vec![None]
        };
        let suites = kinds.into_iter().map(|kind| {
            let is_in = |of: Kind| kind.is_none_or(|kind| kind == of);
            let work = project
                .work()
                .join(format!("suite-{index}-{}", kind.map_or("all", Kind::name)));
            let built = built
                .iter()
                .filter(|(_, of)| is_in(**of))
                .map(|(class, _)| class.clone())
                .collect();
            let sources: Vec<&TestSource> = uncompiled
                .iter()
                .copied()
                .filter(|source| is_in(source.kind))
                .collect();
            Ok(Suite {
                kind,
                ..assemble(module, &targets[index], built, &sources, repository, work)?
            })
        });
        suites.collect()
    }
}

/// The module that holds the file, else one that has its package, else the last that is measured,
/// which sees most.
fn home_of(source: &TestSource, project: &Project, targets: &[Targets]) -> usize {
    let fit = |index: &usize| {
        let module = &project.modules[*index];
        let holds_it = module
            .layout
            .test_sources
            .iter()
            .any(|folder| source.path.starts_with(folder));
        let has_package = module
            .own_classes()
            .any(|class| package_of(&class) == source.unit.package);
        (holds_it, has_package, !targets[*index].classes.is_empty())
    };
    (0..project.modules.len()).max_by_key(fit).unwrap_or(0)
}

/// The compiled classes in which the build looks for tests.
fn built_classes(module: &Module, sources: &[TestSource]) -> BTreeMap<String, Kind> {
    let generated = sources
        .iter()
        .filter(|source| source.kind == Kind::Generated);
    let generated: BTreeSet<&str> = generated
        .flat_map(|source| &source.classes)
        .map(String::as_str)
        .collect();
    let classes = module
        .layout
        .test_classes
        .iter()
        .flat_map(|folder| classes_in(folder));
    let is_looked_into = |class: &str| {
        module
            .layout
            .tasks
            .iter()
            .any(|task| task.looks_into(class))
    };
    let run = classes.filter(|(class, _)| may_hold_tests(class) && is_looked_into(class));
    run.map(|(class, _)| {
        let kind = if generated.contains(top_level(&class)) {
            Kind::Generated
        } else {
            Kind::HandWritten
        };
        (class, kind)
    })
    .collect()
}

fn assemble(
    module: &Module,
    targets: &Targets,
    mut classes: Vec<String>,
    sources: &[&TestSource],
    repository: &Repository,
    work: PathBuf,
) -> Result<Suite> {
    fs::create_dir_all(&work).or_failure(|| format!("cannot write to {}", work.display()))?;
    let mut class_path = module.layout.test_run_path.clone();
    let libraries = ClassPath::open(
        &Layout::of_class_path(class_path.clone()),
        &module.jdk,
        None,
    )?;
    let has = |class: &str| libraries.entry_of(class.into()).is_some();
    let frameworks = Frameworks::of(&module.layout, has);
    let lacks_testng = !has(TESTNG_ENGINE);
    let mut selection: Vec<String> = module
        .layout
        .tasks
        .iter()
        .flat_map(|task| selection::of_task(task, frameworks, &classes))
        .collect();
    if frameworks.testng && lacks_testng && !classes.is_empty() {
        // A class may inherit its tests from one that the build's patterns pass over.
        module
            .layout
            .test_classes
            .iter()
            .try_for_each(|folder| refuse_testng(folder))?;
    }
    let junit = junit::complete(&libraries, sources, repository, &work)?;
    if !sources.is_empty() {
        let out = work.join("classes");
        let roots: BTreeSet<PathBuf> = sources
            .iter()
            .filter_map(|source| source.unit.root())
            .collect();
        let roots = Vec::from_iter(roots);
        compile(module, sources, &[&junit.jars[..], &roots].concat(), &out)?;
        if lacks_testng {
            refuse_testng(&out)?;
        }
        let first_named = classes.len();
        let declared: BTreeSet<&str> = sources
            .iter()
            .flat_map(|source| &source.classes)
            .map(String::as_str)
            .collect();
        for (class, file) in classes_in(&out) {
            if targets.holder_of(&class).is_some() {
                // Its source lay among the tests, and this copy would run in place of the one that
                // is measured.
                fs::remove_file(&file)
                    .or_failure(|| format!("cannot remove {}", file.display()))?;
            } else if may_hold_tests(&class) && declared.contains(top_level(&class)) {
                classes.push(class);
            }
        }
        // Tests that the user has named run whatever the build would say of them.
        selection.extend(selection::of_all(&classes[first_named..]));
        // Resources lie beside the sources, or in the folder that Maven has for them.
        let resources = roots
            .iter()
            .filter(|root| root.ends_with("java"))
            .map(|root| root.with_file_name("resources"));
        class_path.insert(0, out);
        class_path.extend(
            resources
                .filter(|folder| folder.is_dir())
                .chain(roots.iter().cloned()),
        );
    }
    class_path.extend(junit.jars);
    Ok(Suite {
        kind: None,
        classes,
        class_path,
        has_platform: junit.has_platform,
        selection,
        work,
    })
}

/// Figures that leave out a part of the suite would be wrong.
fn refuse_testng(folder: &Path) -> Result<()> {
    for (class, file) in classes_in(folder) {
        let bytes = fs::read(&file).or_failure(|| format!("cannot read {}", file.display()))?;
        if bytes
            .windows(TESTNG_ANNOTATION.len())
            .any(|part| part == TESTNG_ANNOTATION)
        {
            return Err(Error::Input(format!(
                "{class} has TestNG tests, which `score` cannot run; name the JUnit tests to measure with --tests"
            )));
        }
    }
    Ok(())
}

/// javac finds the helpers of a test in those of `libraries` that are source folders.
fn compile(
    module: &Module,
    sources: &[&TestSource],
    libraries: &[PathBuf],
    out: &Path,
) -> Result<()> {
    let files: Vec<PathBuf> = sources.iter().map(|source| source.path.clone()).collect();
    let class_path = [&module.layout.test_compile_path[..], libraries].concat();
    match module
        .jdk
        .compile(&files, &class_path, module.layout.encoding.as_deref(), out)?
    {
        None => Ok(()),
        Some(errors) => Err(Error::Input(format!(
            "the tests do not compile; if they need libraries, name those with --classpath, and if they are generated \
             and the code has changed, run `gen` again\n{errors}"
        ))),
    }
}

fn classes_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let named = |file: PathBuf| {
        Some((
            file.strip_prefix(folder)
                .ok()?
                .with_extension("")
                .to_str()?
                .replace(['/', '\\'], "."),
            file,
        ))
    };
    files_under(folder, "class")
        .into_iter()
        .filter_map(named)
        .collect()
}

/// Not `package-info`, and no anonymous or local class.
fn may_hold_tests(class: &str) -> bool {
    !class.contains('-')
        && !class
            .split('$')
            .skip(1)
            .any(|part| part.starts_with(|first: char| first.is_ascii_digit()))
}

fn top_level(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}
