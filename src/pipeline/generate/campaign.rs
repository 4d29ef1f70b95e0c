//! Searches and verifies the subjects of a project, one module after another.

use std::time::{Duration, Instant};

use super::earlier::History;
use super::inputs::Inputs;
use super::progress::Progress;
use super::subject::Workshop;
use crate::emit::Style;
use crate::error::{Context, Result};
use crate::jvm::{JvmExecutor, Launcher};
use crate::oracle::Verdict;
use crate::process::{self, Interrupt};
use crate::project::{ConfigFiles, Project, Subject};
use crate::report::{Stats, SubjectResult};
use crate::steps::{self, Limits, Primer, RuleFiles, Rules, Schedule, Settings, in_parallel};

/// More tests than this in one compilation would need a larger heap.
const TESTS_PER_VERIFICATION: usize = 4000;
/// Fewer tests than this are not worth a second set of JVMs.
const TESTS_WORTH_A_JOB: usize = 600;

pub struct Campaign<'a> {
    project: &'a Project,
    settings: &'a Settings,
    rule_files: RuleFiles,
    primers: Vec<&'a dyn Primer>,
    history: History,
}

impl<'a> Campaign<'a> {
    /// Reads what the user has typed, so that a mistake shows before the search.
    pub fn prepare(project: &'a Project, settings: &'a Settings, files: &ConfigFiles) -> Result<Self> {
        Inputs::check(project, settings)?;
        Self::unchecked(project, settings, files)
    }

    /// For code that the settings were not written for, and that may lack what they name.
    pub(super) fn unchecked(project: &'a Project, settings: &'a Settings, files: &ConfigFiles) -> Result<Self> {
        let rule_files = RuleFiles::read(&settings.rule_files, files)?;
        Ok(Self { project, settings, rule_files, primers: Vec::new(), history: History::new() })
    }

    pub(super) fn recalling(self, history: History) -> Self {
        Self { history, ..self }
    }

    pub fn primed_by(mut self, primer: &'a dyn Primer) -> Self {
        self.primers.push(primer);
        self
    }

    /// Takes the subjects of each module. The results are sorted by module, and then by class.
    pub fn run(&self, subjects: Vec<Vec<Subject>>) -> Result<(Vec<SubjectResult>, Stats)> {
        process::warn_if_unconfined();
        let start = Instant::now();
        let interrupt = Interrupt::listen().or_failure(|| "cannot listen for Ctrl-C".into())?;
        let progress = Progress::new(subjects.iter().map(Vec::len).sum());
        let work: Vec<_> = self.project.modules.iter().zip(subjects).filter(|(_, all)| !all.is_empty()).collect();
        let weights: Vec<f64> =
            work.iter().map(|(module, all)| all.iter().map(|one| steps::weight(one, &module.api)).sum()).collect();
        let (mut results, mut total) = (Vec::new(), Stats::default());
        let mut notes = Vec::new();
        for (index, (module, subjects)) in work.into_iter().enumerate().take_while(|_| !interrupt.is_raised()) {
            let conditions =
                self.rule_files.compile(module, self.settings.skips_bad_conditions, self.project.work())?;
            let module = conditions.module.as_ref().unwrap_or(module);
            let rules = Rules::open(module, self.project, self.settings.reads_javadoc, &self.rule_files)?;
            for note in rules.notes.iter().filter(|note| !notes.contains(*note)).collect::<Vec<_>>() {
                progress.say(&format!("note: {note}"));
                notes.push(*note);
            }
            let launcher = module.launcher(self.project.work())?;
            let style = module.style(self.settings.junit);
            let workshop = Workshop {
                module,
                rules: &rules,
                helpers: &conditions.sources,
                inputs: &Inputs::of(module, &subjects, self.settings),
                primers: &self.primers,
                history: &self.history,
                settings: self.settings,
                style: Style {
                    has_assert_throws: style.has_assert_throws && !self.settings.avoids_assert_throws,
                    ..style
                },
                progress: &progress,
            };
            let spent =
                if self.settings.counts_all_time { start.elapsed() } else { Duration::from_secs_f64(total.seconds) };
            let share = weights[index] / weights[index..].iter().sum::<f64>();
            let time = self.settings.time_limit.map(|limit| limit.saturating_sub(spent).mul_f64(share));
            let (mut found, stats) = search(&workshop, &launcher, subjects, time, &interrupt)?;
            progress.verifying(found.iter().map(SubjectResult::test_count).sum());
            verify(&workshop, &launcher, &mut found)?;
            results.extend(found);
            total = Stats { seconds: total.seconds + stats.seconds, ..total.beside(stats) };
        }
        progress.finish();
        Ok((results, Stats { interrupted: interrupt.is_raised(), ..total }))
    }
}

/// Each job has a worker of its own, and takes one subject after another.
fn search(
    workshop: &Workshop,
    launcher: &Launcher,
    subjects: Vec<Subject>,
    time: Option<Duration>,
    interrupt: &Interrupt,
) -> Result<(Vec<SubjectResult>, Stats)> {
    let Settings { jobs, sequences, counts_all_time, stops_at_first_bug, .. } = *workshop.settings;
    let jobs = jobs.min(subjects.len());
    let schedule = Schedule::new(subjects, &workshop.module.api, Limits { time, sequences }, jobs, interrupt);
    let start = Instant::now();
    let job = |_| {
        let mut executor = JvmExecutor::start(launcher, workshop.module.layout.test_run_path.clone())?;
        let (mut results, mut stats) = (Vec::<SubjectResult>::new(), Stats::default());
        let spent =
            |stats: &Stats| if counts_all_time { start.elapsed() } else { Duration::from_secs_f64(stats.seconds) };
        while let Some((subject, allowance)) = schedule.next(spent(&stats)) {
            let result =
                workshop.test(&subject, &allowance, &mut executor, &mut stats).inspect_err(|_| interrupt.raise())?;
            if stops_at_first_bug && result.findings.iter().any(|finding| finding.verdict == Verdict::Bug) {
                interrupt.raise();
            }
            results.push(result);
        }
        Ok((results, stats))
    };
    let (mut results, mut total) = (Vec::new(), Stats::default());
    for (more, stats) in in_parallel(0..jobs, job)? {
        results.extend(more);
        total = total.beside(stats);
    }
    results.sort_by(|left, right| left.class.class.cmp(&right.class.class));
    Ok((results, total))
}

fn verify(workshop: &Workshop, launcher: &Launcher, results: &mut [SubjectResult]) -> Result<()> {
    let total: usize = results.iter().map(SubjectResult::test_count).sum();
    let jobs = workshop.settings.jobs.min(total / TESTS_WORTH_A_JOB).max(1);
    let parts = total.div_ceil(TESTS_PER_VERIFICATION).next_multiple_of(jobs);
    let mut shares: Vec<Vec<Vec<&mut SubjectResult>>> =
        (0..jobs).map(|_| (0..parts / jobs).map(|_| Vec::new()).collect()).collect();
    let mut before = 0;
    for result in results.iter_mut().filter(|result| result.test_count() > 0) {
        let part = before * parts / total;
        before += result.test_count();
        shares[part % jobs][part / jobs].push(result);
    }
    let platform = workshop.module.test_platform(workshop.style.junit);
    let verify_part = |part| steps::verify(launcher, &platform, part);
    in_parallel(shares, |share| share.into_iter().filter(|part| !part.is_empty()).try_for_each(verify_part)).map(drop)
}
