//! Takes subjects through the jobs, one module after another, and verifies their tests.
//!
//! It does not know where the tests come from: that is a [`Tester`]'s part.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use base::error::Result;
use jvm::process;
use jvm::threads::in_parallel;
use jvm::workers::{JvmExecutor, Launcher};
use model::verdict::Verdict;
use project::build::{Module, Project, Subject};
use project::report::{Run, Stats, SubjectResult, Unfinished};
use project::rule_sources::SearchClock;
use tracing::debug;

use crate::progress;
use crate::schedule::{Allowance, Claim, Limits, Schedule, Spent, by_size, weight};
use crate::settings::Settings;
use crate::verification::{Verification, verify};

/// When the tool has failed on so many subjects in a row, the fault is not theirs, and the job
/// ends.
const MOST_FAILURES_IN_A_ROW: usize = 3;

/// Makes the tests of one module's subjects. All jobs share it.
pub trait Tester: Sync {
    /// Adds what the search has spent to `stats`.
    fn test(
        &self,
        subject: &Subject,
        allowance: &Allowance,
        executor: &mut JvmExecutor,
        stats: &mut Stats,
    ) -> Result<SubjectResult>;

    /// The subjects in the order in which they have to be started, if that matters.
    fn queue(&self) -> Option<Vec<Claim>> {
        None
    }
}

/// One module's turn in a run.
pub struct Turn<'a> {
    pub module: &'a Module,
    pub subjects: Vec<Subject>,
    project: &'a Project,
    settings: &'a Settings,
    start_of_run: Instant,
    /// What the earlier modules have taken of the limit.
    spent: Duration,
    /// Of the time that is left.
    share: f64,
    /// Of the whole run.
    part: f64,
}

/// Hands `take` a turn for each module that has subjects. The results are sorted by module, and
/// then by class. A subject that could not be finished has a result that says so. One that an
/// interrupted run has not begun has none.
pub fn run(
    project: &Project,
    subjects: Vec<Vec<Subject>>,
    settings: &Settings,
    mut take: impl FnMut(Turn) -> Result<(Vec<SubjectResult>, Stats)>,
) -> Result<Run> {
    process::warn_if_unconfined();
    let (start_of_run, clock) = (Instant::now(), SearchClock::start());
    let _progress = progress::start(subjects.iter().map(Vec::len).sum());
    let mut work: Vec<_> = project.modules.iter().zip(subjects).collect();
    work.retain(|(_, subjects)| !subjects.is_empty());
    let weights: Vec<f64> = work
        .iter()
        .map(|(module, all)| all.iter().map(|one| weight(one, &module.api)).sum())
        .collect();
    let mut run = Run::default();
    for (index, (module, subjects)) in work.into_iter().enumerate() {
        if process::is_interrupted() {
            break;
        }
        debug!(module = module.name, classes = subjects.len(), "preparing");
        let turn = Turn {
            module,
            subjects,
            project,
            settings,
            start_of_run,
            spent: Spent {
                search: Duration::from_secs_f64(run.stats.seconds),
                in_all: clock.elapsed(),
                ..Spent::default()
            }
            .charged(),
            part: weights[index] / weights.iter().sum::<f64>(),
            share: weights[index] / weights[index..].iter().sum::<f64>(),
        };
        let (results, stats) = match take(turn) {
            Err(_) if process::is_interrupted() => break,
            outcome => outcome?,
        };
        run.results.extend(results);
        run.stats = Stats {
            seconds: run.stats.seconds + stats.seconds,
            ..run.stats.beside(stats)
        };
    }
    run.stats.interrupted = process::is_interrupted();
    Ok(run)
}

impl Turn<'_> {
    /// `module` is the turn's own, or that with more on its class path.
    pub fn test(self, module: &Module, tester: &dyn Tester) -> Result<(Vec<SubjectResult>, Stats)> {
        let settings = self.settings;
        let jobs = Jobs {
            module,
            launcher: module.launcher(self.project.work())?.with_grace(),
            settings,
            tester,
            part: self.part,
        };
        let spent = if settings.counts_all_time {
            self.start_of_run.elapsed()
        } else {
            self.spent
        };
        let limits = Limits {
            time: settings
                .time_limit
                .map(|limit| limit.saturating_sub(spent).mul_f64(self.share)),
            sequences: settings.sequences,
        };
        let mut verification = Verification::new(module, &jobs.launcher);
        let mut found = jobs.run(self.subjects, limits, &mut verification)?;
        sort(&mut found.unverified);
        progress::verifying(found.unverified.iter().map(SubjectResult::test_count).sum());
        verification.add(&mut found.unverified, settings.jobs)?;
        found.verified.append(&mut found.unverified);
        if !process::is_interrupted() {
            verification.finish(&mut found.verified)?;
        }
        progress::advance(self.part * (1.0 - progress::SHARE_OF_SEARCH));
        sort(&mut found.verified);
        Ok((found.verified, found.stats))
    }
}

fn sort(results: &mut [SubjectResult]) {
    results.sort_by(|left, right| left.class.class.cmp(&right.class.class));
}

#[derive(Default)]
struct Found {
    verified: Vec<SubjectResult>,
    unverified: Vec<SubjectResult>,
    stats: Stats,
    /// The last failure of a job that has ended after too many in a row.
    given_up: Option<Unfinished>,
}

/// Verifies what the jobs hand over, until their searches end. All jobs can then help with the rest.
fn verify_meanwhile(
    verification: &mut Verification,
    batches: Receiver<Vec<SubjectResult>>,
    schedule: &Schedule,
) -> Result<Found> {
    let mut found = Found::default();
    while let Ok(batch) = batches.recv() {
        found.unverified.extend(batch);
        found.unverified.extend(batches.try_iter().flatten());
        if !schedule.has_ended() {
            verification.add(&mut found.unverified, 1)?;
            found.verified.append(&mut found.unverified);
        }
    }
    Ok(found)
}

/// What the jobs of one module share.
struct Jobs<'a> {
    module: &'a Module,
    launcher: Launcher,
    settings: &'a Settings,
    tester: &'a dyn Tester,
    /// The module's, of the whole run.
    part: f64,
}

impl Jobs<'_> {
    fn run(
        &self,
        subjects: Vec<Subject>,
        limits: Limits,
        verification: &mut Verification,
    ) -> Result<Found> {
        let count = self.settings.jobs.min(subjects.len());
        let queue = self.tester.queue();
        let queue = queue.unwrap_or_else(|| by_size(subjects, &self.module.api, limits));
        let schedule = Schedule::new(queue, limits, count);
        let (sender, batches) = mpsc::channel();
        let (searched, verified) = std::thread::scope(|scope| {
            let verifier = scope.spawn(|| {
                verify_meanwhile(verification, batches, &schedule).inspect_err(|_| schedule.end())
            });
            let job = |sender| self.job(&schedule, &sender).inspect_err(|_| schedule.end());
            let searched = in_parallel(vec![sender; count], job);
            schedule.end();
            let verified = verifier.join();
            (
                searched,
                verified.unwrap_or_else(|panic| resume_unwind(panic)),
            )
        });
        let mut all = verified?;
        for found in searched? {
            all.verified.extend(found.verified);
            all.unverified.extend(found.unverified);
            all.stats = all.stats.beside(found.stats);
            all.given_up = all.given_up.or(found.given_up);
        }
        if let Some(unfinished) = all.given_up.take()
            && !process::is_interrupted()
        {
            for subject in schedule.into_waiting() {
                all.verified
                    .push(self.unfinished(&subject, unfinished.clone()));
            }
        }
        Ok(all)
    }

    /// Each job has a worker of its own, and takes one subject after another.
    fn job(&self, schedule: &Schedule, verifier: &Sender<Vec<SubjectResult>>) -> Result<Found> {
        let (start, clock) = (Instant::now(), SearchClock::start());
        let mut spent = Spent::default();
        let class_path = self.module.layout.test_run_path.clone();
        let mut executor = JvmExecutor::start(&self.launcher, class_path)?;
        let mut found = Found::default();
        let (mut handed_over, mut charged_by_then) = (start, Duration::ZERO);
        let mut failures = 0;
        while failures < MOST_FAILURES_IN_A_ROW
            && let Some((subject, allowance)) = schedule.next(spent)
        {
            let charged = spent.charged();
            if allowance.is_time_to_verify(
                handed_over.elapsed(),
                charged.saturating_sub(charged_by_then),
            ) {
                // If nobody listens, the run ends with the verifier's error.
                verifier.send(std::mem::take(&mut found.unverified)).ok();
                (handed_over, charged_by_then) = (Instant::now(), charged);
            }
            let result = self.test(&subject, &allowance, &mut executor, &mut found.stats)?;
            let (search, in_all) = if self.settings.counts_all_time {
                (start.elapsed(), start.elapsed())
            } else {
                (
                    Duration::from_secs_f64(found.stats.seconds),
                    clock.elapsed(),
                )
            };
            spent = Spent {
                search,
                in_all,
                subjects: spent.subjects + 1,
                shares: spent.shares + allowance.share_left(Duration::ZERO).unwrap_or_default(),
            };
            let has_bug = result
                .findings
                .iter()
                .any(|one| one.verdict == Verdict::Bug);
            if has_bug && self.settings.stops_at_first_bug {
                schedule.end();
            }
            if result.class.failure().is_some() {
                failures += 1;
            } else {
                failures = 0;
            }
            if failures == MOST_FAILURES_IN_A_ROW {
                found.given_up = result.class.unfinished.clone();
            }
            if executor.has_threads() {
                // In a JVM that they share, its threads could make the tests of other classes fail.
                executor.discard_worker();
                let mut alone = [result];
                verify(self.module, &self.launcher, &mut alone, 1)?;
                found.verified.extend(alone);
            } else {
                found.unverified.push(result);
            }
        }
        Ok(found)
    }

    /// Only a mistake of the user's is an error. Any other failure is the subject's result.
    fn test(
        &self,
        subject: &Subject,
        allowance: &Allowance,
        executor: &mut JvmExecutor,
        stats: &mut Stats,
    ) -> Result<SubjectResult> {
        let name = subject.class.name;
        debug!("searching {name}");
        progress::searching(&name, 0);
        let test = || self.tester.test(subject, allowance, executor, stats);
        let result = match process::catching_panics(test) {
            Ok(result) => result,
            Err(error) => {
                debug!("cannot finish {name}: {error}");
                self.unfinished(subject, Unfinished::after(error, executor.has_given_up())?)
            }
        };
        debug!(
            sequences = result.class.sequences,
            tests = result.test_count(),
            findings = result.findings.len(),
            "done with {name}"
        );
        progress::subject_done();
        progress::advance(self.part * allowance.part * progress::SHARE_OF_SEARCH);
        Ok(result)
    }

    fn unfinished(&self, subject: &Subject, unfinished: Unfinished) -> SubjectResult {
        SubjectResult::unfinished(&self.module.name, &subject.class.name, unfinished)
    }
}
