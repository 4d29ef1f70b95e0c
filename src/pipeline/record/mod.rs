//! `record`: a real run of a program to a trace, and a trace to verified tests.

mod program;
mod replay;
mod results;
mod seeds;
mod select;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use self::replay::{Patient, Replayer};
pub use self::seeds::{outside_a_build, seeds, subjects_of};
use crate::api::Name;
use crate::audit::Decisions;
use crate::emit::Junit;
use crate::error::{Context, Error, Result};
use crate::jdk::Jdk;
use crate::jvm::JvmExecutor;
use crate::project::{self, Module, OwnTests, Project, Setup};
use crate::report::{self, Run, SubjectResult, printable};
use crate::sequence::{Catalog, Policy, Scope};
use crate::trace::{self, History, Operations, Restorer, Trace};

const TRACE_FILE: &str = "trace.jsonl";
const MOST_WARNINGS: usize = 5;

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
    let out = request.out.clone().unwrap_or_else(|| project::default_out(Some(Path::new("."))));
    let path = request.trace.clone().unwrap_or_else(|| out.join(TRACE_FILE));
    if request.command.is_empty() {
        return write_tests(request, &path, &request.classes, &out).map(|()| 0);
    }
    if request.writes_tests {
        report::check_writable(&out)?;
    }
    let (status, has_trace) = program::record(request, &path)?;
    if !has_trace {
        eprintln!(
            "error: nothing was recorded: no JVM of the command loaded a class of {}",
            request.classes.join(", ")
        );
        return Ok(status);
    }
    eprintln!("The trace is {}. It holds the program's real data, and so will the tests.", path.display());
    if request.writes_tests
        && let Err(error) = write_tests(request, &path, &[], &out)
    {
        eprintln!("error: {error}\nTo try again without a new run: callmemaybe record --trace {}", path.display());
    }
    Ok(status)
}

/// Warns of what the trace lacks. One without calls is refused.
pub fn load(path: &Path) -> Result<Trace> {
    let unreadable = || format!("cannot read the trace {}", path.display());
    let trace = trace::read(BufReader::new(File::open(path).or_input(unreadable)?)).or_input(unreadable)?;
    for problem in trace.problems.iter().take(MOST_WARNINGS) {
        eprintln!("warning: {}: {}", path.display(), printable(problem));
    }
    if trace.calls.is_empty() {
        return Err(Error::Input(format!("the trace {} holds no finished call", path.display())));
    }
    Ok(trace)
}

/// Takes the class path and the JDK from the trace, unless the user has named the code or a JDK.
fn completed(setup: &Setup, trace: &Trace) -> Result<Setup> {
    let mut setup = setup.clone();
    if setup.class_path.is_none() {
        let entries: Vec<&PathBuf> = trace.class_path.iter().filter(|entry| entry.exists()).collect();
        if entries.is_empty() {
            let gone =
                trace.class_path.first().map_or(String::new(), |entry| format!(", such as {},", entry.display()));
            return Err(Error::Input(format!("the recorded class path{gone} is not here; give one with --classpath")));
        }
        setup.class_path = Some(std::env::join_paths(entries).or_input(|| "the recorded class path".into())?);
        setup.java_home =
            setup.java_home.or_else(|| trace.java_home.clone().filter(|home| Jdk::find(Some(home)).is_ok()));
    }
    Ok(setup)
}

/// The top-level classes that the trace has calls into, as far as the module has them.
fn recorded_classes(trace: &Trace, module: &Module) -> BTreeSet<Name> {
    let owners: BTreeSet<Name> = trace.calls.iter().map(|call| call.owner).collect();
    owners.into_iter().filter_map(|owner| replay::top_level(&module.api, owner)).collect()
}

fn write_tests(request: &Request, path: &Path, only: &[String], out: &Path) -> Result<()> {
    let trace = load(path)?;
    let project = Project::open(&completed(&request.setup, &trace)?, OwnTests::Unused)?;
    let module = &project.modules[0];
    let recorded = recorded_classes(&trace, module);
    if recorded.is_empty() {
        let fault = module.api.fault_of(trace.calls[0].owner).unwrap_or_default();
        return Err(Error::Input(format!("{fault}; name the recorded classes' jars or folders with --classpath")));
    }
    let mut subjects = if only.is_empty() { recorded.clone() } else { BTreeSet::new() };
    for pattern in only {
        let named = module.subjects_named(pattern)?;
        let named = named.iter().filter_map(|subject| replay::top_level(&module.api, subject.class.name));
        subjects.extend(named.filter(|class| recorded.contains(class)));
    }
    if subjects.is_empty() {
        return Err(Error::Input(format!("the trace has no call into {}", only.join(", "))));
    }
    report::check_writable(out)?;
    let origin = report::Origin::new(None, &[], out);
    let decisions = Decisions::load(&origin.project())?;
    crate::process::warn_if_unconfined();

    let results = tests_of(&trace, &project, &recorded, &subjects, request.junit)?;
    let published = report::publish(out, Run { results, origin, ..Run::default() }, decisions)?;
    eprint!("{}", results::summary(trace.calls.len(), &published.classes(), out));
    Ok(())
}

fn tests_of(
    trace: &Trace,
    project: &Project,
    recorded: &BTreeSet<Name>,
    subjects: &BTreeSet<Name>,
    junit: Option<Junit>,
) -> Result<Vec<SubjectResult>> {
    let module = &project.modules[0];
    let (api, policy) = (&module.api, Policy::default());
    let classes = subjects.iter().filter_map(|name| api.class(*name));
    let subjects = module.settled(classes.map(|class| module.subject(class, false)).collect())?;
    let history = History::new(trace, api);
    let registry = Catalog::new(api, Scope { package: Name::default() }, &policy);
    let catalogs: BTreeMap<Name, Catalog> =
        subjects.iter().map(|subject| (subject.scope.package, Catalog::new(api, subject.scope, &policy))).collect();
    let restorer = |catalog| Restorer::new(Operations::new(catalog, &registry), &history);
    let restorers: BTreeMap<Name, Restorer> =
        catalogs.iter().map(|(package, catalog)| (*package, restorer(catalog))).collect();
    let homes = subjects.iter().map(|subject| (subject.class.name, &restorers[&subject.scope.package])).collect();

    let launcher = module.launcher(project.work())?;
    let mut executor = JvmExecutor::start(&launcher, module.layout.test_run_path.clone())?;
    executor.open(recorded.iter().flat_map(|class| api.index.family(*class)).collect())?;
    let mut patient = Patient(executor);
    let mut replayer = Replayer::new(api, &history, homes, &mut patient);
    let candidates = replayer.replay_all();
    let chosen = select::select(&mut replayer, candidates);
    let style = module.style(junit);
    let mut results = results::write(&replayer, chosen, module, style);
    patient.0.check()?;
    drop(patient);
    results::verify(&launcher, &module.test_platform(style.junit), &mut results)?;
    Ok(results)
}
