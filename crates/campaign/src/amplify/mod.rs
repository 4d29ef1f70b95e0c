//! Tests from hand-written ones: new ones that kill the mutants that those leave alive.

mod originals;
mod subject;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use base::error::{Error, Result};
use base::text::{count, printable};
use java::api::local_name;
use junit::reader::TestSources;
use model::exec::{GoalId, GoalKind, goal_ids};
use project::baseline::Baseline;
use project::build::{Module, Project, Subject};
use project::own_tests;
use project::report::carry_over::Part;
use project::report::{ClassReport, Mutants, Run};
use project::rule_sources::{RuleFiles, Rules};
use tracing::{debug, info};

pub use self::originals::load_sources;
use self::originals::{Originals, Tally};
use self::subject::{KIND, ModuleAmplifier};
use crate::runner;
use crate::settings::Settings;

/// The hand-written tests of a project, by the class that they are about.
pub struct Amplification<'a> {
    project: &'a Project,
    settings: &'a Settings,
    modules: Vec<ModuleTests<'a>>,
    /// The user has named the files, and has not left them to the project.
    has_named_tests: bool,
}

struct ModuleTests<'a> {
    module: &'a Module,
    sources: &'a TestSources,
    groups: Vec<Originals<'a>>,
}

impl<'a> Amplification<'a> {
    /// Takes the sources and the candidates of each module, and reads `files`, or else all. Under
    /// `--changed`, there `may_be_none` to read.
    pub fn read(
        project: &'a Project,
        settings: &'a Settings,
        sources: &'a [TestSources],
        candidates: &[Vec<Subject>],
        files: &[PathBuf],
        may_be_none: bool,
    ) -> Result<Self> {
        let mut tally = Tally::default();
        let mut modules = Vec::new();
        for ((module, sources), candidates) in project.modules.iter().zip(sources).zip(candidates) {
            // The module may have been opened again with its tests, and its classes with it.
            let again = |subject: &Subject| {
                Some(Subject {
                    class: module.api.class(subject.class.name)?,
                    ..subject.clone()
                })
            };
            let candidates: Vec<Subject> = candidates.iter().filter_map(again).collect();
            let units = originals::hand_written(sources, files);
            let policy = &settings.policy;
            let groups = originals::group(module, sources, units, &candidates, policy, &mut tally);
            modules.push(ModuleTests {
                module,
                sources,
                groups,
            });
        }
        for (test, skip) in &tally.skips {
            info!("skipped {test}: {}", printable(&skip.to_string()));
        }
        if tally.methods == 0 && !may_be_none {
            return Err(Error::Input(
                "no test of the classes to test was found; name JUnit sources with --tests, and \
                 their subject with --class"
                    .into(),
            ));
        }
        let read = tally.methods - tally.skips.len();
        info!("Read {read} of {}", count(tally.methods, "test method"));
        Ok(Self {
            project,
            settings,
            modules,
            has_named_tests: !files.is_empty(),
        })
    }

    pub fn run(&self, rule_files: &RuleFiles) -> Result<Run> {
        let Self {
            project, settings, ..
        } = *self;
        let subjects = self.modules.iter().map(ModuleTests::subjects).collect();
        let run = runner::run(project, subjects, settings, |turn| {
            let module = turn.module;
            let tests = self
                .modules
                .iter()
                .find(|tests| std::ptr::eq(tests.module, module));
            let tests = tests.expect("each module has an entry");
            let amplifier = ModuleAmplifier {
                module,
                sources: tests.sources,
                groups: &tests.groups,
                rules: &Rules::open(module, project, settings.reads_javadoc, rule_files)?,
                settings,
                killed: &killed(project, module, &turn.subjects)?,
                kills: Mutex::default(),
            };
            let (mut results, stats) = turn.test(module, &amplifier)?;
            amplifier.settle(&mut results);
            Ok((results, stats))
        })?;
        for result in &run.results {
            info!("{}", summary(&result.class));
        }
        Ok(run)
    }

    /// The subjects of which the run is asked about only a part. Under `--tests`, that is the new
    /// tests that come from those, whose names they have.
    pub fn parts(&self) -> Vec<Part<'_>> {
        let mut parts = Vec::new();
        if !self.has_named_tests && self.settings.omitted.is_empty() {
            return parts;
        }
        for ModuleTests { module, groups, .. } in &self.modules {
            for group in groups {
                let mut test_names = Vec::new();
                if self.has_named_tests {
                    let originals = group.units.iter().flat_map(|unit| unit.tests());
                    test_names.extend(originals.map(|test| format!("{}{KIND}", test.name())));
                }
                parts.push(Part {
                    module,
                    subject: &group.subject,
                    policy: &self.settings.policy,
                    test_names,
                });
            }
        }
        parts
    }
}

impl ModuleTests<'_> {
    fn subjects(&self) -> Vec<Subject> {
        self.groups
            .iter()
            .map(|group| group.subject.clone())
            .collect()
    }
}

/// The mutants of the subjects that the existing tests kill, whether or not those could be read.
fn killed(project: &Project, module: &Module, subjects: &[Subject]) -> Result<BTreeSet<GoalId>> {
    debug!("running the existing tests on the mutants");
    let launcher = module.launcher(project.work())?;
    let names: Vec<_> = subjects.iter().map(|subject| subject.class.name).collect();
    let mut baseline = Baseline::start(&launcher, module, &names, &[])?;
    let tests = baseline.add(&own_tests::test_classes(module))?;
    if let Some(caveat) = baseline.caveat() {
        info!("{caveat}");
    }
    let keys = goal_ids(baseline.goals());
    let mut killed = BTreeSet::new();
    for mutant in baseline.of_kind(GoalKind::Mutant) {
        if baseline
            .killer(mutant, baseline.reaching(mutant, &tests))?
            .is_some()
        {
            killed.insert(keys[mutant]);
        }
    }
    Ok(killed)
}

fn summary(class: &ClassReport) -> String {
    let name = local_name(&class.class);
    if let Some(unfinished) = &class.unfinished {
        return format!("{name} was not finished: {}", unfinished.reason);
    }
    let Mutants {
        total,
        killed,
        gained,
    } = class.mutants.unwrap_or_default();
    format!(
        "{name}: the existing tests kill {killed} of {}, and {} {gained} more",
        count(total, "mutant"),
        count(class.tests, "new test")
    )
}
