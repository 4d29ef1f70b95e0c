//! Decides which tests are measured in each module.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::error::Result;
use base::text::count;
use java::api::{outermost, package_of};
use tracing::info;

use super::suite::{assemble, declared_by, may_hold_tests};
use super::test_sources::TestSource;
use super::{Kind, Repository, Suite, Targets};
use crate::build::{Module, Project, TestJvm, class_files_under};

/// The tests that the user has named, for the project as a whole.
pub struct SuiteSources {
    /// They take the place of the project's own.
    tests: Vec<TestSource>,
    generated: Vec<TestSource>,
    /// The output folder's, if `generated` is what lay there. Those tests give way to installed
    /// ones of the same name.
    output: Option<PathBuf>,
    compares: bool,
}

impl SuiteSources {
    /// `output` is the folder with the tests of `gen`, if suites are to be compared.
    pub fn find(
        tests: &[PathBuf],
        generated: &[PathBuf],
        output: Option<&Path>,
        work: &Path,
    ) -> Result<Self> {
        let from_output = if generated.is_empty() { output } else { None };
        let mut generated = match from_output {
            Some(folder) => TestSource::all_in(folder)?,
            None => TestSource::named(generated, "--generated", work)?,
        };
        for source in &mut generated {
            source.kind = Kind::Generated;
        }
        let mut tests = TestSource::named(tests, "--tests", work)?;
        if from_output.is_none() {
            tests.retain(|test| generated.iter().all(|source| source.path != test.path));
        }
        Ok(Self {
            tests,
            generated,
            output: from_output.map(Path::to_owned),
            compares: output.is_some(),
        })
    }

    /// A suite for each kind that is compared, and for each JVM in which the build runs the tests
    /// of the module at `index`.
    pub fn suites(
        &self,
        project: &Project,
        index: usize,
        targets: &[Targets],
        repository: &Repository,
    ) -> Result<Vec<Suite>> {
        let module = &project.modules[index];
        let is_built = project.build_tool.is_some() && self.tests.is_empty();
        let mut own = Vec::new();
        if self.tests.is_empty() && (self.compares || !is_built) {
            for folder in &module.layout.test_sources {
                own.extend(TestSource::all_in(folder)?);
            }
        }
        let is_here = |source: &&TestSource| home_of(source, project, targets) == index;
        let tests = self.tests_of(module, &own, is_built, is_here);
        let kinds = if self.compares {
            Kind::ALL.map(Some).to_vec()
        } else {
            vec![None]
        };
        let mut suites = Vec::new();
        for kind in kinds {
            let (built, mut sources) = tests.of_kind(kind);
            for (place, jvm) in jvms_of(module).into_iter().enumerate() {
                let name = format!("suite-{index}-{}-{place}", kind.map_or("all", Kind::name));
                // What the build has not compiled runs once, in the first JVM.
                let sources = std::mem::take(&mut sources);
                let work = project.work().join(name);
                let targets = &targets[index];
                let suite = assemble(module, jvm, targets, &built, &sources, repository, work)?;
                if place == 0 || !suite.classes.is_empty() {
                    suites.push(Suite { kind, ..suite });
                }
            }
        }
        Ok(suites)
    }

    /// `own` are the sources in the module's test folders. If `is_built`, the build has compiled
    /// them, and they only tell who has written a class.
    fn tests_of<'s>(
        &'s self,
        module: &Module,
        own: &'s [TestSource],
        is_built: bool,
        is_here: impl Fn(&&TestSource) -> bool + Copy,
    ) -> Tests<'s> {
        let mut uncompiled: Vec<&TestSource> = self.tests.iter().filter(is_here).collect();
        if !is_built {
            uncompiled.extend(own);
        }
        let mut built = BTreeMap::new();
        if is_built && module.layout.skips_tests {
            info!(
                "note: the build skips the tests in {}, so none of them is run",
                module.layout.folder.display()
            );
        } else if is_built {
            built = built_classes(module, own);
        }
        let mut generated: Vec<&TestSource> = self.generated.iter().filter(is_here).collect();
        if let Some(folder) = &self.output {
            self.remove_installed(&mut generated, own);
            note_uninstalled(module, generated.len(), folder);
        }
        let mut tests = Tests { built, uncompiled };
        tests.add_generated(generated);
        tests
    }

    /// Takes those out of `generated` that the module's `own` tests, or the named ones, have too.
    fn remove_installed(&self, generated: &mut Vec<&TestSource>, own: &[TestSource]) {
        let installed: BTreeSet<&String> = own
            .iter()
            .chain(&self.tests)
            .filter(|source| source.kind == Kind::Generated)
            .flat_map(|source| &source.classes)
            .collect();
        generated.retain(|source| !source.classes.iter().any(|class| installed.contains(class)));
    }
}

/// Without a word, their figures would be taken for those of the project's own tests.
fn note_uninstalled(module: &Module, files: usize, folder: &Path) {
    if files == 0 {
        return;
    }
    let of_module = match module.name.as_str() {
        "" => String::new(),
        name => format!(" of {name}"),
    };
    info!(
        "note: the generated tests{of_module} include some that are not installed: {} in {}",
        count(files, "file"),
        folder.display()
    );
}

/// All that is measured in one module.
struct Tests<'s> {
    /// The classes that the build has compiled.
    built: BTreeMap<String, Kind>,
    uncompiled: Vec<&'s TestSource>,
}

impl<'s> Tests<'s> {
    /// They take the place of generated classes with the same names.
    fn add_generated(&mut self, generated: Vec<&'s TestSource>) {
        let names = declared_by(generated.iter().copied());
        self.built
            .retain(|class, kind| *kind == Kind::HandWritten || !names.contains(outermost(class)));
        self.uncompiled.retain(|old| {
            old.kind == Kind::HandWritten
                || !old
                    .classes
                    .iter()
                    .any(|class| names.contains(class.as_str()))
        });
        self.uncompiled.extend(generated);
    }

    /// The built classes and the sources. `None` stands for both kinds.
    fn of_kind(&self, kind: Option<Kind>) -> (Vec<String>, Vec<&'s TestSource>) {
        let is_wanted = |other: Kind| kind.is_none_or(|kind| kind == other);
        let built = self.built.iter().filter(|(_, kind)| is_wanted(**kind));
        let built = built.map(|(class, _)| class.clone()).collect();
        let mut sources = self.uncompiled.clone();
        sources.retain(|source| is_wanted(source.kind));
        (built, sources)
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
    let generated = declared_by(generated);
    let classes = module
        .layout
        .test_classes
        .iter()
        .flat_map(|folder| class_files_under(folder));
    let is_looked_into = |class: &str| {
        module
            .layout
            .tasks
            .iter()
            .any(|task| task.looks_into(class))
    };
    let run = classes.filter(|(class, _)| may_hold_tests(class) && is_looked_into(class));
    run.map(|(class, _)| {
        let kind = if generated.contains(outermost(&class)) {
            Kind::Generated
        } else {
            Kind::HandWritten
        };
        (class.to_string(), kind)
    })
    .collect()
}

/// Tasks with the same settings share a JVM.
fn jvms_of(module: &Module) -> Vec<TestJvm> {
    let mut jvms = vec![module.layout.usual_jvm()];
    for task in &module.layout.tasks {
        if !jvms.contains(&task.jvm) {
            jvms.push(task.jvm.clone());
        }
    }
    jvms
}
