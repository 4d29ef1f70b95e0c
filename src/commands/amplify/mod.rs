//! `amplify`: hand-written tests to new ones that kill the mutants that they leave alive.

pub mod flags;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base::error::{Error, Result};
use base::text::{count, printable};
use campaign::amplify::originals;
use campaign::amplify::originals::{Originals, Tally};
use campaign::amplify::subject::{AmplifiedClass, KIND, ModuleAmplifier};
use campaign::jobs::in_parallel;
use campaign::schedule::{Limits, Schedule};
use campaign::settings::Settings;
use campaign::verification::each::verify_each;
use junit::reader::{TestSources, Unit};
use jvm::process;
use jvm::workers::{JvmExecutor, Launcher};
use model::exec::GoalKind;
use project::baseline::{Baseline, GoalKey, keys};
use project::build::{Changes, Module, OwnTests, Project, Selection, Setup, Subject};
use project::decisions::Decisions;
use project::install::installer::Installation;
use project::report::carry_over::{Part, carry_over};
use project::report::{Inventory, Run, Stats, Unfinished};
use project::rule_sources::{RuleFiles, Rules};
use project::{build, own_tests, report};
use tracing::info;

pub struct Request {
    pub setup: Setup,
    /// The project's own if there are none.
    pub tests: Vec<PathBuf>,
    pub classes: Vec<String>,
    pub changed: Option<String>,
    pub installation: Option<Installation>,
    pub out: Option<PathBuf>,
    pub settings: Settings,
}

pub fn run(request: &Request) -> Result<()> {
    let Request {
        setup, settings, ..
    } = request;
    let folder = setup.folder().unwrap_or(Path::new("."));
    let files = own_tests::java_files(&request.tests)?;
    let changes = request
        .changed
        .as_ref()
        .map(|reference| Changes::since(reference, folder))
        .transpose()?;
    let mut project = Project::open(setup, OwnTests::Needed)?;
    let candidates = project.subjects(Selection {
        classes: &request.classes,
        methods: &[],
        changes: changes.as_ref(),
        policy: &settings.policy,
        takes_generated: settings.tests_all_members,
    })?;
    let sources = load(&mut project, &files)?;
    let out = request
        .out
        .clone()
        .unwrap_or_else(|| build::default_out(setup.folder()));
    report::check_writable(&out)?;
    let origin = report::Origin::new(setup.folder(), &project.sources(), &out);
    let decisions = Decisions::load(&setup.config_files())?;
    let rule_files = RuleFiles::read(&settings.rule_files, &setup.config_files())?;
    let installer = request
        .installation
        .as_ref()
        .map(|wish| wish.prepare(&project, &candidates, settings.junit));
    let installer = installer.transpose()?;

    let mut tally = Tally::default();
    let wanted: Vec<PathBuf> = files
        .iter()
        .filter_map(|file| process::real_path(file).ok())
        .collect();
    let is_wanted = |unit: &&Unit| {
        wanted.is_empty()
            || process::real_path(Path::new(&unit.file)).is_ok_and(|file| wanted.contains(&file))
    };
    let mut work = Vec::new();
    for ((module, sources), candidates) in project.modules.iter().zip(&sources).zip(&candidates) {
        // The module may have been opened again with its tests, and its classes with it.
        let again = |subject: &Subject| {
            Some(Subject {
                class: module.api.class(subject.class.name)?,
                ..subject.clone()
            })
        };
        let candidates: Vec<Subject> = candidates.iter().filter_map(again).collect();
        let units = sources
            .units()
            .iter()
            .filter(is_wanted)
            .filter(|unit| !unit.is_generated())
            .collect();
        work.push((
            module,
            sources,
            originals::group(
                module,
                sources,
                units,
                &candidates,
                &settings.policy,
                &mut tally,
            ),
        ));
    }
    tally
        .skips
        .iter()
        .for_each(|(test, skip)| info!("skipped {test}: {}", printable(&skip.to_string())));
    if tally.methods == 0 && changes.is_none() {
        return Err(Error::Input(
            "no test of the classes to test was found; name JUnit sources with --tests, and their subject with --class"
                .into(),
        ));
    }
    info!(
        "Read {} of {}",
        tally.methods - tally.skips.len(),
        count(tally.methods, "test method")
    );

    process::warn_if_unconfined();
    let total: usize = work.iter().map(|(.., groups)| groups.len()).sum();
    let (mut classes, mut stats) = (Vec::new(), Stats::default());
    for (module, sources, groups) in work.iter().filter(|(.., groups)| !groups.is_empty()) {
        let amplify_module = || {
            let amplifier = ModuleAmplifier {
                module,
                sources,
                rules: &Rules::open(module, &project, settings.reads_javadoc, &rule_files)?,
                settings,
                killed: &killed(module, &module.launcher(project.work())?, groups)?,
            };
            let time = settings
                .time_limit
                .map(|limit| limit.mul_f64(groups.len() as f64 / total as f64));
            amplify(
                &amplifier,
                &module.launcher(project.work())?.with_grace(),
                groups,
                time,
            )
        };
        let (more, spent) = match amplify_module() {
            Err(_) if process::is_interrupted() => break,
            outcome => outcome?,
        };
        classes.extend(more);
        stats = Stats {
            seconds: stats.seconds + spent.seconds,
            ..stats.beside(spent)
        };
    }
    stats.interrupted = process::is_interrupted();
    classes
        .iter()
        .for_each(|found| info!("{}", found.summary()));
    let mut results: Vec<_> = classes.into_iter().map(|found| found.result).collect();
    let (offers, tests) = (
        Installation::offers(&results),
        results.iter().map(|result| result.class.tests).sum(),
    );
    let is_narrowed = !request.tests.is_empty() || !settings.omitted.is_empty();
    let groups = work
        .iter()
        .flat_map(|(module, _, groups)| groups.iter().map(move |group| (*module, group)));
    let parts = if is_narrowed {
        groups
            .map(|(module, group)| part(request, module, group))
            .collect()
    } else {
        Vec::new()
    };
    let carried_over = carry_over(&parts, &mut results, &out)?;
    let inventory = Inventory::take(&project, &candidates, request.classes.clone(), &out);
    let run = Run {
        results,
        stats,
        origin,
        inventory,
        carried_over,
        ..Run::default()
    };
    let published = report::publish(&out, run, decisions.reloaded())?;
    process::check_interrupt()?;
    info!(
        "{} in {}",
        count(tests, "new test"),
        out.join(report::REGRESSION).display()
    );
    if let Some(installer) = installer {
        crate::console::show(&installer.run(&project, offers)?);
    }
    report::check_no_failure(published.classes())?;
    project.check_none_left_out()
}

/// Under `--tests`, a run is asked only about the new tests that come from those, whose names they
/// have.
fn part<'a>(request: &'a Request, module: &'a Module, group: &'a Originals) -> Part<'a> {
    let mut test_names = Vec::new();
    if !request.tests.is_empty() {
        let originals = group.units.iter().flat_map(|unit| unit.tests());
        test_names.extend(originals.map(|method| format!("{}{KIND}", method.name())));
    }
    Part {
        module,
        subject: &group.subject,
        policy: &request.settings.policy,
        test_names,
    }
}

/// The test sources of each module. Without a build tool, they are compiled here.
fn load(project: &mut Project, files: &[PathBuf]) -> Result<Vec<TestSources>> {
    if project.build_tool.is_some() {
        return project.modules.iter().map(own_tests::of_module).collect();
    }
    let layout = &project.modules[0].layout;
    let own = layout.written(&layout.test_sources);
    let files = if files.is_empty() {
        own_tests::java_files(&own)?
    } else {
        files.to_vec()
    };
    let units = own_tests::parse(&files, layout.encoding.as_deref())?;
    if units.is_empty() {
        return Err(Error::Input(
            "name the tests to amplify with --tests".into(),
        ));
    }
    project.modules[0] = own_tests::compile(&project.modules[0], &units, project.work())?;
    Ok(vec![originals::sources_around(units, &project.modules[0])?])
}

/// The mutants of the subjects that the existing tests kill, whether or not those could be read.
fn killed(module: &Module, launcher: &Launcher, groups: &[Originals]) -> Result<BTreeSet<GoalKey>> {
    let subjects: Vec<_> = groups
        .iter()
        .map(|group| group.subject.class.name)
        .collect();
    let mut baseline = Baseline::start(launcher, module, &subjects, &[])?;
    let tests = baseline.add(&own_tests::test_classes(module))?;
    baseline.caveat().inspect(|caveat| info!("{caveat}"));
    let (keys, mut killed) = (keys(baseline.goals()), BTreeSet::new());
    for mutant in baseline.of_kind(GoalKind::Mutant) {
        killed.extend(
            baseline
                .killer(mutant, baseline.reaching(mutant, &tests))?
                .map(|_| keys[mutant]),
        );
    }
    Ok(killed)
}

fn amplify(
    amplifier: &ModuleAmplifier,
    launcher: &Launcher,
    groups: &[Originals],
    time: Option<Duration>,
) -> Result<(Vec<AmplifiedClass>, Stats)> {
    let (module, jobs) = (amplifier.module, amplifier.settings.jobs.min(groups.len()));
    let subjects = groups.iter().map(|group| group.subject.clone()).collect();
    let schedule = Schedule::new(
        subjects,
        &module.api,
        Limits {
            time,
            sequences: amplifier.settings.sequences,
        },
        jobs,
    );
    let job = |_| {
        let mut executor = JvmExecutor::start(launcher, module.layout.test_run_path.clone())?;
        let (mut classes, mut stats) = (Vec::new(), Stats::default());
        while let Some((subject, allowance)) = schedule.next(Duration::from_secs_f64(stats.seconds))
        {
            let group = groups
                .iter()
                .find(|group| group.subject.class.name == subject.class.name)
                .expect("it came from one");
            let amplify = || amplifier.amplify(group, &allowance, &mut executor, &mut stats);
            classes.push(match process::catching_panics(amplify) {
                Ok(found) => found,
                Err(error) => AmplifiedClass::unfinished(
                    module,
                    &subject.class.name,
                    Unfinished::after(error, executor.has_given_up())?,
                ),
            });
        }
        Ok((classes, stats))
    };
    let (lists, spent): (Vec<Vec<AmplifiedClass>>, Vec<Stats>) =
        in_parallel(0..jobs, job)?.into_iter().unzip();
    let mut classes: Vec<AmplifiedClass> = lists.into_iter().flatten().collect();
    classes.sort_by(|left, right| left.result.class.class.cmp(&right.result.class.class));
    for junit in [junit::emit::Junit::Four, junit::emit::Junit::Five] {
        let results = classes
            .iter_mut()
            .map(|found| &mut found.result)
            .filter(|result| result.errors.junit == junit && result.class.tests > 0);
        let results: Vec<_> = results.collect();
        if !results.is_empty() {
            verify_each(launcher, &module.test_platform(junit), results)?;
        }
    }
    classes.iter_mut().for_each(AmplifiedClass::settle);
    Ok((
        classes,
        spent.into_iter().fold(Stats::default(), Stats::beside),
    ))
}
