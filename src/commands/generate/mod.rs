//! `gen`: classes and their Javadoc to verified tests and a report.

pub mod flags;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
pub(super) use campaign::generate::Campaign;
pub(super) use campaign::generate::earlier::{History, Kind as EarlierKind};
use campaign::generate::merge_base::Base;
use campaign::generate::{earlier, from_trace};
use campaign::seeds::OwnTestSeeds;
use campaign::settings::Settings;
use jvm::process;
use project::build::{Changes, OwnTests, Project, Selection, Setup, Shard, Subject};
use project::decisions::Decisions;
use project::install::installer::Installation;
use project::recording::Recording;
use project::report::carry_over::Part;
use project::report::{CarriedOver, Inventory, Run, ShardRecord, SubjectResult, Unfinished};
use project::{build, report};
use tracing::{info, warn};

#[derive(Default)]
pub struct Request {
    pub setup: Setup,
    pub classes: Vec<String>,
    pub methods: Vec<String>,
    pub changed: Option<String>,
    pub shard: Option<Shard>,
    pub trace: Option<PathBuf>,
    pub installation: Option<Installation>,
    pub out: Option<PathBuf>,
    pub settings: Settings,
}

/// Returns whether this run's classes have a bug that no reviewer has dismissed or accepted as
/// known.
pub fn run(request: &Request) -> Result<bool> {
    let recording = request.trace.as_deref().map(Recording::open).transpose()?;
    let (setup, settings) = (
        &from_trace::setup(recording.as_ref(), &request.setup)?,
        &request.settings,
    );
    let folder = setup.folder().unwrap_or(Path::new("."));
    let changes = request
        .changed
        .as_ref()
        .map(|reference| Changes::since(reference, folder))
        .transpose()?;
    let own_tests = match &request.installation {
        None if settings.factories.is_empty() => OwnTests::Unused,
        _ => OwnTests::Needed,
    };
    let project = Project::open(setup, own_tests).map_err(with_hint_at_update)?;
    let is_open = request.methods.is_empty() && changes.is_none();
    let classes = from_trace::classes(
        recording.as_ref().filter(|_| is_open),
        &request.classes,
        &project,
    )?;
    let (classes, methods, policy) = (&classes[..], &request.methods[..], &settings.policy);
    let takes_generated = settings.tests_all_members;
    let subjects = project.subjects(Selection {
        classes,
        methods,
        changes: changes.as_ref(),
        policy,
        takes_generated,
    })?;
    search(
        request,
        &project,
        subjects,
        Past {
            changes: changes.as_ref(),
            recording: recording.as_ref(),
            history: History::new(),
        },
    )
}

fn with_hint_at_update(error: Error) -> Error {
    match error {
        Error::Input(words) if words.contains("RegressionTest") => Error::Input(
            words
                + "\nIf these are tests that callmemaybe has installed, run `callmemaybe update`.",
        ),
        other => other,
    }
}

/// What is known before the search starts.
#[derive(Default)]
pub(super) struct Past<'a> {
    pub changes: Option<&'a Changes>,
    pub recording: Option<&'a Recording>,
    /// It is replayed with that of the output folder.
    pub history: History,
}

/// All that follows the choice of subjects.
pub(super) fn search(
    request: &Request,
    project: &Project,
    mut subjects: Vec<Vec<Subject>>,
    past: Past,
) -> Result<bool> {
    let Past {
        changes,
        recording,
        mut history,
    } = past;
    let Request {
        setup, settings, ..
    } = request;
    let all_subjects = subjects.clone();
    let shard = request
        .shard
        .map(|shard| take_shard(shard, project, &mut subjects, settings));
    let installer = request
        .installation
        .as_ref()
        .map(|wish| wish.prepare(project, &subjects, settings.junit));
    let installer = installer.transpose()?;
    let own_tests = OwnTestSeeds::read(project)?;
    let campaign =
        Campaign::prepare(project, settings, &setup.config_files())?.seeded_by(&own_tests);
    let campaign = recording.into_iter().fold(campaign, |campaign, recording| {
        campaign.seeded_by(recording)
    });
    let out = request
        .out
        .clone()
        .unwrap_or_else(|| build::default_out(setup.folder()));
    let stored = report::earlier_results(&out)?;
    let origin = report::Origin::new(setup.folder(), &project.sources(), &out);
    let decisions = Decisions::load(&setup.config_files())?;

    let asked = request
        .classes
        .iter()
        .chain(&request.methods)
        .cloned()
        .collect();
    let inventory = Inventory::take(project, &all_subjects, asked, &out);

    let base = match changes.filter(|_| subjects.iter().any(|all| !all.is_empty())) {
        Some(changes) => {
            unless_base_fails(Base::search(project, &subjects, setup, changes, settings))
        }
        None => None,
    };
    process::check_interrupt()?;
    base.iter().for_each(|base| base.add_to(&mut history));
    stored
        .iter()
        .for_each(|result| earlier::remember(&mut history, result));
    let (mut results, mut stats) = campaign.recalling(history).run(subjects)?;
    if let Some(base) = &base
        && unless_base_fails(base.compare(&mut results, settings)).is_none()
        && process::is_interrupted()
    {
        // Without the comparison, old bugs pass for new ones.
        results.iter_mut().for_each(|result| {
            _ = result
                .class
                .unfinished
                .get_or_insert_with(Unfinished::interrupted)
        });
    }
    stats.interrupted = process::is_interrupted();

    let offers =
        installer.map(|installation| (installation, Installation::offers(&finished(&results))));
    let carried_over = carry_over(project, &all_subjects, settings, &mut results, &out)?;
    let base = changes.map(|changes| changes.reference.clone());
    let run = Run {
        results,
        stats,
        origin,
        shard,
        base,
        inventory,
        carried_over,
    };
    let published = report::publish(&out, run, decisions.reloaded())?;
    match (published.classes().is_empty(), changes, request.shard) {
        (true, ..) if stats.interrupted => {}
        _ if stats.interrupted => crate::console::show(&format!(
            "This is what was found so far.\n{}",
            published.summary()
        )),
        (true, _, Some(shard)) => info!("No class falls to shard {shard}."),
        (true, Some(changes), _) => info!("No class has changed since {}.", changes.reference),
        _ => crate::console::show(&published.summary()),
    }
    process::check_interrupt()?;
    if let Some((installation, offers)) = offers {
        crate::console::show(&installation.run(project, offers)?);
    }
    report::check_no_failure(published.classes())?;
    project.check_none_left_out()?;
    Ok(published.has_bug())
}

fn unless_base_fails<T>(outcome: Result<T>) -> Option<T> {
    if let Err(error) = &outcome
        && !process::is_interrupted()
    {
        warn!("every bug counts as new, since the merge base cannot be tested: {error}");
    }
    outcome.ok()
}

fn finished(results: &[SubjectResult]) -> Vec<SubjectResult> {
    results
        .iter()
        .filter(|result| result.class.unfinished.is_none())
        .cloned()
        .collect()
}

/// Where the run was asked about a part of a class, its result takes over what the output folder
/// has on the rest.
fn carry_over(
    project: &Project,
    subjects: &[Vec<Subject>],
    settings: &Settings,
    results: &mut [SubjectResult],
    out: &Path,
) -> Result<BTreeMap<String, CarriedOver>> {
    let mut parts = Vec::new();
    for (module, subjects) in project.modules.iter().zip(subjects) {
        for subject in subjects
            .iter()
            .filter(|subject| !subject.members.is_empty() || !settings.omitted.is_empty())
        {
            parts.push(Part {
                module,
                subject,
                policy: &settings.policy,
                test_names: Vec::new(),
            });
        }
    }
    report::carry_over::carry_over(&parts, results, out)
}

/// Keeps the shard's subjects, and notes what all shards of this run have in common.
fn take_shard(
    shard: Shard,
    project: &Project,
    subjects: &mut [Vec<Subject>],
    settings: &Settings,
) -> ShardRecord {
    let mut code = xxhash_rust::xxh3::Xxh3::new();
    for (module, subject) in project
        .modules
        .iter()
        .zip(&*subjects)
        .flat_map(|(m, all)| all.iter().map(move |s| (m, s)))
    {
        code.update(
            format!(
                "{} {} {}",
                module.name,
                subject.class.name,
                subject.members.len()
            )
            .as_bytes(),
        );
        module
            .api
            .index
            .family(subject.class.name)
            .filter_map(|name| module.api.bytes_of(name))
            .for_each(|bytes| code.update(&bytes));
    }
    shard.narrow(project, subjects);
    let mut run = settings.fingerprint();
    run.insert("code".into(), format!("{:016x}", code.digest()));
    run.insert(
        "version of callmemaybe".into(),
        env!("CARGO_PKG_VERSION").into(),
    );
    ShardRecord {
        shard,
        run,
        subjects: Vec::new(),
        inventory: Inventory::default(),
    }
}
