//! `gen`: classes and their Javadoc to verified tests and a report.

mod progress;
mod results;
mod rules;
mod schedule;
mod subject;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::progress::Progress;
use self::rules::Rules;
use self::schedule::{Limits, Schedule};
use self::subject::Workshop;
use crate::audit::Decisions;
use crate::config::Config;
use crate::emit::{Junit, Style};
use crate::error::{Context, Result};
use crate::generate::Technique;
use crate::jdk::Jdk;
use crate::jvm::{JvmExecutor, Launcher};
use crate::process::{self, Interrupt};
use crate::project::{self, Module, Subject};
use crate::report::{self, Stats, SubjectResult};

/// More tests than this in one compilation would need a larger heap.
const TESTS_PER_VERIFICATION: usize = 4000;
/// Fewer tests than this are not worth a second set of JVMs.
const TESTS_WORTH_A_JOB: usize = 600;

pub struct Request {
    /// A source folder to compile.
    pub project: Option<PathBuf>,
    pub class_path: Option<OsString>,
    pub sources: Vec<PathBuf>,
    pub classes: Vec<String>,
    pub methods: Vec<String>,
    pub rule_files: Vec<PathBuf>,
    pub reads_javadoc: bool,
    pub time_limit: Option<Duration>,
    pub sequences: Option<u64>,
    /// Java statements, which are judged before the search.
    pub given_sequences: Vec<String>,
    pub sample_folder: Option<PathBuf>,
    pub seed: u64,
    pub techniques: Vec<Technique>,
    pub jobs: usize,
    pub junit: Option<Junit>,
    pub java_home: Option<PathBuf>,
    pub out: Option<PathBuf>,
}

/// Returns whether this run's classes have a bug that no reviewer has dismissed or accepted as known.
pub fn run(request: &Request) -> Result<bool> {
    let jdk = Jdk::find(request.java_home.as_deref())?;
    let work = tempfile::Builder::new()
        .prefix("callmemaybe-")
        .tempdir()
        .or_failure(|| "cannot make a temporary folder".into())?;
    let launcher = Launcher::new(&jdk, work.path())?;
    let module =
        Module::open(request.project.as_deref(), request.class_path.as_deref(), &request.sources, &jdk, work.path())?;
    let config = Config::load(request.project.as_deref().unwrap_or(Path::new(".")))?;
    let rules = Rules::open(&module, &jdk, request, config)?;
    let subjects = module.subjects(&request.classes, &request.methods, || rules.documented_classes(), jdk.release)?;
    let out = request.out.clone().unwrap_or_else(|| project::default_out(request.project.as_deref()));
    report::check_writable(&out)?;
    let origin = report::Origin::new(request.project.as_deref(), &module.sources, &out);
    let decisions = Decisions::load(&origin.project())?;
    rules.notes.iter().for_each(|note| eprintln!("note: {note}"));
    if let Some(missing) = process::missing_confinement() {
        eprintln!(
            "warning: this system lacks {missing}, so only hooks in the JDK keep the tested code from files, the network and other processes"
        );
    }

    let interrupt = Interrupt::listen().or_failure(|| "cannot listen for Ctrl-C".into())?;
    let progress = Progress::new(subjects.len());
    let workshop =
        Workshop { module: &module, rules: &rules, request, style: style(request, &module), progress: &progress };
    let (mut results, stats) = search(&workshop, &launcher, subjects, &interrupt)?;
    progress.verifying(results.iter().map(results::test_count).sum());
    verify(&workshop, &launcher, &mut results)?;
    progress.finish();

    let classes: Vec<String> = results.iter().map(|result| result.class.class.clone()).collect();
    let ids: Vec<String> =
        results.iter().flat_map(|result| &result.findings).map(|finding| finding.id.clone()).collect();
    let report = report::publish(&out, results, stats, origin, decisions.reloaded())?;
    let findings: Vec<_> = report.findings.iter().filter(|finding| ids.contains(&finding.id)).collect();
    let classes: Vec<_> = report.classes.iter().filter(|class| classes.contains(&class.class)).collect();
    eprint!(
        "{}{}",
        if stats.interrupted { "Interrupted; this is what was found so far.\n" } else { "" },
        report::summary(&report, &findings, &classes, &out)
    );
    Ok(findings.iter().any(|finding| report.fails_on(finding)))
}

/// Follows the JUnit that is on the class path, if there is one.
fn style(request: &Request, module: &Module) -> Style {
    let old_asserts = module.api.class("org.junit.Assert".into());
    let has_jupiter = module.api.class("org.junit.jupiter.api.Test".into()).is_some();
    let junit = request.junit.unwrap_or(if old_asserts.is_some() && !has_jupiter { Junit::Four } else { Junit::Five });
    let lacks_assert_throws =
        old_asserts.is_some_and(|class| class.members.iter().all(|member| member.name != "assertThrows"));
    Style { junit, has_assert_throws: junit == Junit::Five || !lacks_assert_throws }
}

/// Each job has a worker of its own, and takes one subject after another.
fn search(
    workshop: &Workshop,
    launcher: &Launcher,
    subjects: Vec<Subject>,
    interrupt: &Interrupt,
) -> Result<(Vec<SubjectResult>, Stats)> {
    let Request { jobs, time_limit, sequences, .. } = *workshop.request;
    let jobs = jobs.min(subjects.len());
    let schedule =
        Schedule::new(subjects, &workshop.module.api, Limits { time: time_limit, sequences }, jobs, interrupt);
    let job = |_| {
        let mut executor = JvmExecutor::start(launcher, workshop.module.entries())?;
        let (mut results, mut stats) = (Vec::new(), Stats::default());
        while let Some((subject, allowance)) = schedule.next(Duration::from_secs_f64(stats.seconds)) {
            results.push(
                workshop.test(&subject, &allowance, &mut executor, &mut stats).inspect_err(|_| interrupt.raise())?,
            );
        }
        Ok((results, stats))
    };
    let (mut results, mut total) = (Vec::new(), Stats::default());
    for (more, stats) in in_parallel(0..jobs, job)? {
        results.extend(more);
        total = Stats {
            sequences: total.sequences + stats.sequences,
            calls: total.calls + stats.calls,
            seconds: total.seconds.max(stats.seconds),
            ..total
        };
    }
    results.sort_by(|left, right| left.class.class.cmp(&right.class.class));
    Ok((results, Stats { interrupted: interrupt.is_raised(), ..total }))
}

fn verify(workshop: &Workshop, launcher: &Launcher, results: &mut [SubjectResult]) -> Result<()> {
    let total: usize = results.iter().map(results::test_count).sum();
    let jobs = workshop.request.jobs.min(total / TESTS_WORTH_A_JOB).max(1);
    let parts = total.div_ceil(TESTS_PER_VERIFICATION).next_multiple_of(jobs);
    let mut shares: Vec<Vec<Vec<&mut SubjectResult>>> =
        (0..jobs).map(|_| (0..parts / jobs).map(|_| Vec::new()).collect()).collect();
    let mut before = 0;
    for result in results.iter_mut().filter(|result| results::test_count(result) > 0) {
        let part = before * parts / total;
        before += results::test_count(result);
        shares[part % jobs][part / jobs].push(result);
    }
    let verify_part = |part| results::verify(launcher, workshop.module.entries(), workshop.style.junit, part);
    in_parallel(shares, |share| share.into_iter().filter(|part| !part.is_empty()).try_for_each(verify_part)).map(drop)
}

fn in_parallel<I: Send, O: Send>(
    inputs: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<O> + Sync,
) -> Result<Vec<O>> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = inputs.into_iter().map(|input| scope.spawn(move || work(input))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
