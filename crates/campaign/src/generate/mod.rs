//! Searches and verifies the subjects of a project, one module after another.

pub mod earlier;
pub mod from_trace;
pub mod hints;
pub mod inputs;
pub mod merge_base;
pub mod progress;
pub mod results;
pub mod subject;
pub mod untested;
pub mod verification;

use std::time::{Duration, Instant};

use base::error::{Error, Result};
use junit::emit::Style;
use jvm::process;
use jvm::workers::{JvmExecutor, Launcher};
use model::verdict::Verdict;
use project::build::{ConfigFiles, Module, Project, Subject};
use project::report::{Stats, SubjectResult, Unfinished};
use project::rule_sources::{RuleFiles, Rules};
use tracing::info;

use crate::generate::earlier::History;
use crate::generate::inputs::Inputs;
use crate::generate::progress::Progress;
use crate::generate::subject::ModuleSearch;
use crate::generate::verification::verify;
use crate::jobs::in_parallel;
use crate::schedule::{Limits, Schedule};
use crate::seeds::SeedSource;
use crate::settings::Settings;

/// A job verifies what it has so often, since an interrupted run has time to verify only a few
/// tests.
const LONGEST_UNVERIFIED: Duration = Duration::from_secs(60);
/// When the tool has failed on so many subjects in a row, the fault is not theirs, and the search
/// ends.
const MOST_FAILURES_IN_A_ROW: usize = 3;

pub struct Campaign<'a> {
    project: &'a Project,
    settings: &'a Settings,
    rule_files: RuleFiles,
    seed_sources: Vec<&'a dyn SeedSource>,
    history: History,
}

impl<'a> Campaign<'a> {
    /// Reads what the user has typed, so that a mistake shows before the search.
    pub fn prepare(
        project: &'a Project,
        settings: &'a Settings,
        files: &ConfigFiles,
    ) -> Result<Self> {
        Inputs::check(project, settings)?;
        Self::unchecked(project, settings, files)
    }

    /// For code that the settings were not written for, and that may lack what they name.
    pub fn unchecked(
        project: &'a Project,
        settings: &'a Settings,
        files: &ConfigFiles,
    ) -> Result<Self> {
        let rule_files = RuleFiles::read(&settings.rule_files, files)?;
        Ok(Self {
            project,
            settings,
            rule_files,
            seed_sources: Vec::new(),
            history: History::new(),
        })
    }

    pub fn recalling(self, history: History) -> Self {
        Self { history, ..self }
    }

    pub fn seeded_by(mut self, source: &'a dyn SeedSource) -> Self {
        self.seed_sources.push(source);
        self
    }

    /// Takes the subjects of each module. The results are sorted by module, and then by class. A
    /// subject that could not be finished has a result that says so. One that an interrupted
    /// run has not begun has none.
    pub fn run(&self, subjects: Vec<Vec<Subject>>) -> Result<(Vec<SubjectResult>, Stats)> {
        process::warn_if_unconfined();
        let start = Instant::now();
        let progress = Progress::new(subjects.iter().map(Vec::len).sum());
        let work: Vec<_> = self
            .project
            .modules
            .iter()
            .zip(subjects)
            .filter(|(_, all)| !all.is_empty())
            .collect();
        let weights: Vec<f64> = work
            .iter()
            .map(|(module, all)| {
                all.iter()
                    .map(|one| crate::schedule::weight(one, &module.api))
                    .sum()
            })
            .collect();
        let (mut results, mut total) = (Vec::new(), Stats::default());
        let mut notes = Vec::new();
        for (index, (module, subjects)) in work
            .into_iter()
            .enumerate()
            .take_while(|_| !process::is_interrupted())
        {
            let time = || {
                let spent = if self.settings.counts_all_time {
                    start.elapsed()
                } else {
                    Duration::from_secs_f64(total.seconds)
                };
                let share = weights[index] / weights[index..].iter().sum::<f64>();
                self.settings
                    .time_limit
                    .map(|limit| limit.saturating_sub(spent).mul_f64(share))
            };
            let (found, stats) =
                match self.run_module(module, subjects, time, &progress, &mut notes) {
                    Err(_) if process::is_interrupted() => break,
                    outcome => outcome?,
                };
            results.extend(found);
            total = Stats {
                seconds: total.seconds + stats.seconds,
                ..total.beside(stats)
            };
        }
        progress.finish();
        if let Some(reason) = failure_of_all(&results) {
            return Err(Error::Failure(reason.to_owned()));
        }
        Ok((
            results,
            Stats {
                interrupted: process::is_interrupted(),
                ..total
            },
        ))
    }

    /// `notes` are those that have been shown.
    fn run_module(
        &self,
        module: &Module,
        subjects: Vec<Subject>,
        time: impl FnOnce() -> Option<Duration>,
        progress: &Progress,
        notes: &mut Vec<&'static str>,
    ) -> Result<(Vec<SubjectResult>, Stats)> {
        let conditions = self.rule_files.compile(
            module,
            self.settings.skips_bad_conditions,
            self.project.work(),
        )?;
        let module = conditions.module.as_ref().unwrap_or(module);
        let rules = Rules::open(
            module,
            self.project,
            self.settings.reads_javadoc,
            &self.rule_files,
        )?;
        for note in rules
            .notes
            .iter()
            .filter(|note| !notes.contains(*note))
            .collect::<Vec<_>>()
        {
            info!("note: {note}");
            notes.push(*note);
        }
        let launcher = module.launcher(self.project.work())?.with_grace();
        let style = module.style(self.settings.junit);
        let module_search = ModuleSearch {
            module,
            rules: &rules,
            helpers: &conditions.sources,
            inputs: &Inputs::of(module, &subjects, self.settings),
            seed_sources: &self.seed_sources,
            history: &self.history,
            settings: self.settings,
            style: Style {
                has_assert_throws: style.has_assert_throws && !self.settings.avoids_assert_throws,
                ..style
            },
            progress,
        };
        let Found {
            mut verified,
            mut unverified,
            stats,
        } = search(&module_search, &launcher, subjects, time())?;
        sort(&mut unverified);
        progress.verifying(unverified.iter().map(SubjectResult::test_count).sum());
        verify(
            &module_search,
            &launcher,
            &mut unverified,
            self.settings.jobs,
        )?;
        verified.append(&mut unverified);
        sort(&mut verified);
        Ok((verified, stats))
    }
}

fn sort(results: &mut [SubjectResult]) {
    results.sort_by(|left, right| left.class.class.cmp(&right.class.class));
}

/// If the tool has failed on every subject, there is nothing to keep, and the first failure is the
/// run's.
fn failure_of_all(results: &[SubjectResult]) -> Option<&str> {
    let failures: Option<Vec<&str>> = results
        .iter()
        .map(|result| result.class.failure())
        .collect();
    failures?.first().copied()
}

#[derive(Default)]
struct Found {
    verified: Vec<SubjectResult>,
    unverified: Vec<SubjectResult>,
    stats: Stats,
}

fn search(
    module_search: &ModuleSearch,
    launcher: &Launcher,
    subjects: Vec<Subject>,
    time: Option<Duration>,
) -> Result<Found> {
    let Settings {
        jobs, sequences, ..
    } = *module_search.settings;
    let jobs = jobs.min(subjects.len());
    let schedule = Schedule::new(
        subjects,
        &module_search.module.api,
        Limits { time, sequences },
        jobs,
    );
    let mut all = Found::default();
    for found in in_parallel(0..jobs, |_| {
        job(module_search, launcher, &schedule).inspect_err(|_| schedule.end())
    })? {
        all.verified.extend(found.verified);
        all.unverified.extend(found.unverified);
        all.stats = all.stats.beside(found.stats);
    }
    let failed = all
        .verified
        .iter()
        .chain(&all.unverified)
        .find(|result| result.class.failure().is_some());
    if let Some(unfinished) = failed.and_then(|result| result.class.unfinished.clone())
        && !process::is_interrupted()
    {
        let left = |subject: Subject| {
            SubjectResult::unfinished(
                &module_search.module.name,
                &subject.class.name,
                unfinished.clone(),
            )
        };
        all.verified
            .extend(schedule.into_waiting().into_iter().map(left));
    }
    Ok(all)
}

/// Each job has a worker of its own, and takes one subject after another.
fn job(module_search: &ModuleSearch, launcher: &Launcher, schedule: &Schedule) -> Result<Found> {
    let Settings {
        counts_all_time,
        stops_at_first_bug,
        ..
    } = *module_search.settings;
    let start = Instant::now();
    let spent = |stats: &Stats| {
        if counts_all_time {
            start.elapsed()
        } else {
            Duration::from_secs_f64(stats.seconds)
        }
    };
    let mut executor =
        JvmExecutor::start(launcher, module_search.module.layout.test_run_path.clone())?;
    let (mut found, mut last_verified, mut failures) = (Found::default(), start, 0);
    while let Some((subject, allowance)) = schedule.next(spent(&found.stats)) {
        if last_verified.elapsed() > LONGEST_UNVERIFIED && !counts_all_time {
            verify(module_search, launcher, &mut found.unverified, 1)?;
            found.verified.append(&mut found.unverified);
            last_verified = Instant::now();
        }
        let test = || module_search.test(&subject, &allowance, &mut executor, &mut found.stats);
        let mut result = match process::catching_panics(test) {
            Ok(result) => result,
            Err(error) => {
                let unfinished = Unfinished::after(error, executor.has_given_up())?;
                SubjectResult::unfinished(
                    &module_search.module.name,
                    &subject.class.name,
                    unfinished,
                )
            }
        };
        module_search.progress.subject_done();
        if stops_at_first_bug
            && result
                .findings
                .iter()
                .any(|finding| finding.verdict == Verdict::Bug)
        {
            schedule.end();
        }
        failures = if result.class.failure().is_some() {
            failures + 1
        } else {
            0
        };
        if executor.has_threads() {
            // In a JVM that they share, its threads could make the tests of other classes fail.
            executor.discard_worker();
            verify(
                module_search,
                launcher,
                std::slice::from_mut(&mut result),
                1,
            )?;
            found.verified.push(result);
        } else {
            found.unverified.push(result);
        }
        if failures >= MOST_FAILURES_IN_A_ROW {
            break;
        }
    }
    Ok(found)
}
