//! Tests from a real run: a program to a trace, and a trace to verified tests.
//!
//! One worker replays all subjects, since a call into one may be the best test of another.

mod program;
mod results;
mod sweep;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base::error::{Error, Result};
use engine::trace::replay::{Patient, Replayer};
use engine::trace::{History, Operations, Restorer, Trace, select};
use java::api::{Name, top_level};
use junit::emit::Junit;
use jvm::process;
use jvm::workers::JvmExecutor;
use model::sequence::{Catalog, Policy, Scope};
use project::build::{ConfigFiles, Module, Project, Subject};
use project::recording::Recording;
use project::report::Run;
use tracing::debug;

pub use self::program::{Bounds, Recorder};
pub use self::results::summary;
use crate::settings::omit_as_configured;
use crate::verification::verify;

/// A trace, and the classes in it that are to get tests.
pub struct Replay<'a> {
    trace: &'a Trace,
    project: &'a Project,
    module: &'a Module,
    recorded: BTreeSet<Name>,
    chosen: BTreeSet<Name>,
}

impl<'a> Replay<'a> {
    /// Chooses the recorded classes that the patterns name, or else all.
    pub fn of(recording: &'a Recording, project: &'a Project, only: &[String]) -> Result<Self> {
        let module = &project.modules[0];
        let recorded = recording.classes(&module.api);
        if recorded.is_empty() {
            return Err(recording.missing_from(&module.api));
        }
        let mut named = BTreeSet::new();
        for pattern in only {
            for subject in module.subjects_named(pattern)? {
                named.extend(top_level(&module.api, subject.class.name));
            }
        }
        let chosen = if only.is_empty() {
            recorded.clone()
        } else {
            &named & &recorded
        };
        if chosen.is_empty() {
            let only = only.join(", ");
            return Err(Error::Input(format!("the trace has no call into {only}")));
        }
        Ok(Self {
            trace: &recording.trace,
            project,
            module,
            recorded,
            chosen,
        })
    }

    pub fn subjects(&self) -> Vec<Subject> {
        let classes = self
            .chosen
            .iter()
            .filter_map(|name| self.module.api.class(*name));
        classes
            .map(|class| self.module.subject(class, false))
            .collect()
    }

    pub fn run(&self, junit: Option<Junit>) -> Result<Run> {
        process::warn_if_unconfined();
        let module = self.module;
        let api = &module.api;
        let mut policy = Policy::default();
        omit_as_configured(&mut policy, &ConfigFiles::of(Path::new(".")))?;
        let mut subjects = self.subjects();
        for class in module.worth_testing(api.damaged_classes().into_iter()) {
            subjects.push(module.subject(class, false));
        }
        let subjects = module.settled(subjects)?;

        let history = History::new(self.trace, api);
        let catalog = |package: Name| Catalog::new(api, Scope { package }, &policy);
        let registry = catalog(Name::default());
        let packages = subjects.iter().map(|subject| subject.scope.package);
        let catalogs: BTreeMap<Name, Catalog> = packages
            .map(|package| (package, catalog(package)))
            .collect();
        let mut restorers = BTreeMap::new();
        for (package, catalog) in &catalogs {
            let operations = Operations::new(catalog, &registry);
            restorers.insert(*package, Restorer::new(operations, &history));
        }
        let homes = subjects
            .iter()
            .map(|subject| (subject.class.name, &restorers[&subject.scope.package]))
            .collect();

        debug!(calls = self.trace.calls.len(), "replaying the trace");
        let launcher = module.launcher(self.project.work())?;
        let mut executor = JvmExecutor::start(&launcher, module.layout.test_run_path.clone())?;
        let probed = self
            .recorded
            .iter()
            .flat_map(|class| api.index.family(*class));
        executor.open(probed.collect())?;
        let mut patient = Patient(executor);
        let mut replayer = Replayer::new(api, &history, homes, &mut patient);
        let candidates = replayer.replay_all();
        let chosen = select::select(&mut replayer, candidates);
        let mut results = results::write(&replayer, chosen, module, module.style(junit));
        patient.0.check()?;
        drop(patient);

        verify(module, &launcher, &mut results, 1)?;
        process::check_interrupt()?;
        Ok(Run {
            results,
            ..Run::default()
        })
    }
}
