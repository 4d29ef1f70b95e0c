//! `record`: a real run of a program to a trace, and a trace to verified tests.

pub mod flags;
mod program;
mod sweep;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use campaign::record as results;
use campaign::verification::verify;
use engine::trace::replay::{Patient, Replayer};
use engine::trace::{History, Operations, Restorer, Trace, select};
use java::api::{Name, top_level};
use junit::emit::Junit;
use jvm::process;
use jvm::workers::JvmExecutor;
use model::sequence::{Catalog, Policy, Scope};
use project::build::{OwnTests, Project, Setup};
use project::decisions::Decisions;
use project::recording::Recording;
use project::report::{Inventory, Run, SubjectResult};
use project::{build, report};
use tracing::{error, info};

const TRACE_FILE: &str = "trace.jsonl";

pub struct Request {
    /// Empty for a saved trace.
    pub command: Vec<OsString>,
    pub classes: Vec<String>,
    pub redacted: Vec<String>,
    pub bounds: Bounds,
    pub trace: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub writes_tests: bool,
    pub junit: Option<Junit>,
    /// What it leaves open comes from the trace.
    pub setup: Setup,
}

pub struct Bounds {
    pub calls: u32,
    pub depth: u32,
    pub values: u32,
    pub text: u32,
}

/// Once the program has run, its exit status is returned, whatever becomes of the tests.
pub fn run(request: &Request) -> Result<u8> {
    let out = request
        .out
        .clone()
        .unwrap_or_else(|| build::default_out(Some(Path::new("."))));
    let path = request
        .trace
        .clone()
        .unwrap_or_else(|| out.join(TRACE_FILE));
    if request.command.is_empty() {
        return write_tests(request, &path, &request.classes, &out).map(|()| 0);
    }
    if request.writes_tests {
        report::check_writable(&out)?;
    }
    let (status, has_trace) = program::record(request, &path)?;
    if !has_trace {
        error!(
            "nothing was recorded: no JVM of the command loaded a class of {}",
            request.classes.join(", ")
        );
        return Ok(status);
    }
    info!(
        "The trace is {}. It holds the program's real data, and so will the tests.",
        path.display()
    );
    if request.writes_tests
        && let Err(error) =
            process::check_interrupt().and_then(|()| write_tests(request, &path, &[], &out))
    {
        error!(
            "{error}\nTo try again without a new run: callmemaybe record --trace {}",
            path.display()
        );
    }
    Ok(status)
}

fn write_tests(request: &Request, path: &Path, only: &[String], out: &Path) -> Result<()> {
    let recording = Recording::open(path)?;
    let project = Project::open(
        &recording.completed(request.setup.clone())?,
        OwnTests::Unused,
    )?;
    let module = &project.modules[0];
    let recorded = recording.classes(&module.api);
    if recorded.is_empty() {
        return Err(recording.missing_from(&module.api));
    }
    let mut subjects = if only.is_empty() {
        recorded.clone()
    } else {
        BTreeSet::new()
    };
    for pattern in only {
        let named = module.subjects_named(pattern)?;
        let named = named
            .iter()
            .filter_map(|subject| top_level(&module.api, subject.class.name));
        subjects.extend(named.filter(|class| recorded.contains(class)));
    }
    if subjects.is_empty() {
        return Err(Error::Input(format!(
            "the trace has no call into {}",
            only.join(", ")
        )));
    }
    report::check_writable(out)?;
    let origin = report::Origin::new(None, &[], out);
    let decisions = Decisions::load(&origin.config_files())?;
    process::warn_if_unconfined();

    let results = tests_of(
        &recording.trace,
        &project,
        &recorded,
        &subjects,
        request.junit,
    )?;
    process::check_interrupt()?;
    let classes = subjects.iter().filter_map(|name| module.api.class(*name));
    let tested = classes.map(|class| module.subject(class, false)).collect();
    let inventory = Inventory::take(&project, &[tested], request.classes.clone(), out);
    let published = report::publish(
        out,
        Run {
            results,
            origin,
            inventory,
            ..Run::default()
        },
        decisions,
    )?;
    crate::console::show(&results::summary(
        recording.trace.calls.len(),
        &published.classes(),
        out,
    ));
    project.check_none_left_out()
}

fn tests_of(
    trace: &Trace,
    project: &Project,
    recorded: &BTreeSet<Name>,
    subjects: &BTreeSet<Name>,
    junit: Option<Junit>,
) -> Result<Vec<SubjectResult>> {
    let module = &project.modules[0];
    let (api, mut policy) = (&module.api, Policy::default());
    campaign::settings::omit_as_configured(&mut policy, &build::ConfigFiles::of(Path::new(".")))?;
    let classes = subjects.iter().filter_map(|name| api.class(*name));
    let classes = classes.chain(module.worth_testing(api.damaged_classes().into_iter()));
    let subjects = module.settled(classes.map(|class| module.subject(class, false)).collect())?;
    let history = History::new(trace, api);
    let registry = Catalog::new(
        api,
        Scope {
            package: Name::default(),
        },
        &policy,
    );
    let catalogs: BTreeMap<Name, Catalog> = subjects
        .iter()
        .map(|subject| {
            (
                subject.scope.package,
                Catalog::new(api, subject.scope, &policy),
            )
        })
        .collect();
    let restorer = |catalog| Restorer::new(Operations::new(catalog, &registry), &history);
    let restorers: BTreeMap<Name, Restorer> = catalogs
        .iter()
        .map(|(package, catalog)| (*package, restorer(catalog)))
        .collect();
    let homes = subjects
        .iter()
        .map(|subject| (subject.class.name, &restorers[&subject.scope.package]))
        .collect();

    let launcher = module.launcher(project.work())?;
    let mut executor = JvmExecutor::start(&launcher, module.layout.test_run_path.clone())?;
    executor.open(
        recorded
            .iter()
            .flat_map(|class| api.index.family(*class))
            .collect(),
    )?;
    let mut patient = Patient(executor);
    let mut replayer = Replayer::new(api, &history, homes, &mut patient);
    let candidates = replayer.replay_all();
    let chosen = select::select(&mut replayer, candidates);
    let style = module.style(junit);
    let mut results = results::write(&replayer, chosen, module, style);
    patient.0.check()?;
    drop(patient);
    let with_tests: Vec<_> = results
        .iter_mut()
        .filter(|result| result.class.tests > 0)
        .collect();
    if !with_tests.is_empty() {
        verify(&launcher, &module.test_platform(style.junit), with_tests)?;
    }
    Ok(results)
}
