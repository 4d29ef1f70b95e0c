//! Tests from a search: classes and their Javadoc to verified tests and a report.

mod campaign;
pub(crate) mod earlier;
pub mod from_trace;
mod hints;
mod inputs;
pub(crate) mod lines;
mod merge_base;
mod module_search;
mod pace;
mod places;
mod polish;
mod results;
mod subject;
pub(crate) mod untested;

use std::path::Path;

use base::error::{Error, Result};
use jvm::process;
use project::build::{Changes, OwnTests, Project, Setup, Shard, Subject};
use project::install::installer::Installation;
use project::recording::Recording;
use project::report::carry_over::Part;
use project::report::{self, Published, Run, SubjectResult, Unfinished};
use tracing::{info, warn};

pub use self::campaign::Campaign;
pub use self::earlier::History;
use self::merge_base::Base;
use crate::destination::{self, Destination};
use crate::seeds::OwnTestSeeds;
use crate::settings::Settings;
use crate::{progress, shards};

/// Opens the project, with its own tests if the run has a use for them.
pub fn open_project(setup: &Setup, settings: &Settings, installs: bool) -> Result<Project> {
    let own_tests = if installs || !settings.factories.is_empty() {
        OwnTests::Needed
    } else {
        OwnTests::Unused
    };
    // A build that fails leaves only the compiler's output, which names the files at fault.
    let installed = format!("{}Test", results::REGRESSION_KIND);
    match Project::open(setup, own_tests) {
        Err(Error::Input(output)) if output.contains(&installed) => Err(Error::Input(format!(
            "{output}\nIf these are tests that callmemaybe has installed, run `callmemaybe update`."
        ))),
        opened => opened,
    }
}

/// All that follows the choice of subjects.
pub struct Generation<'a> {
    pub project: &'a Project,
    pub setup: &'a Setup,
    pub settings: &'a Settings,
    pub out: Option<&'a Path>,
    pub installation: Option<Installation>,
    /// The classes and members that the user has named.
    pub asked: &'a [String],
    pub shard: Option<Shard>,
    pub changes: Option<&'a Changes>,
    pub recording: Option<&'a Recording>,
}

impl Generation<'_> {
    /// Takes the subjects of each module. `history` is replayed with that of the output folder.
    pub fn run(&self, all_subjects: &[Vec<Subject>], history: History) -> Result<Published> {
        let Self {
            project,
            setup,
            settings,
            ..
        } = *self;
        let mut subjects = all_subjects.to_vec();
        let shard = self
            .shard
            .map(|shard| shards::take(shard, project, &mut subjects, settings));
        let installer = match &self.installation {
            Some(installation) => Some(installation.prepare(project, &subjects, settings.junit)?),
            None => None,
        };
        let own_tests = OwnTestSeeds::read(project)?;
        let mut campaign =
            Campaign::prepare(project, settings, &setup.config_files())?.seeded_by(&own_tests);
        if let Some(recording) = self.recording {
            campaign = campaign.seeded_by(recording);
        }
        let mut destination = Destination::open(self.out, setup, project)?;
        destination.take_inventory(project, all_subjects, self.asked);
        let stored = report::earlier_results(&destination.folder)?;

        let bar = installer.is_some().then(progress::ends_in_installing);
        let mut run = self.search(campaign, subjects, history, &stored)?;
        run.shard = shard;
        let interrupted = run.stats.interrupted;
        let offers = installer.map(|installer| (installer, Installation::offers(&finished(&run))));
        let published = destination.publish(run, &self.parts(all_subjects))?;
        self.sum_up(&published, interrupted);
        process::check_interrupt()?;
        if let Some((installer, offers)) = offers {
            progress::installing();
            let summary = installer.run(project, offers, &destination.folder)?;
            drop(bar);
            info!("{summary}");
        }
        destination::check_whole(project, &published)?;
        Ok(published)
    }

    /// Under `--changed`, the merge base is searched first, and compared afterwards.
    fn search(
        &self,
        campaign: Campaign,
        subjects: Vec<Vec<Subject>>,
        mut history: History,
        stored: &[SubjectResult],
    ) -> Result<Run> {
        let Self {
            project,
            setup,
            settings,
            ..
        } = *self;
        let base = match self.changes {
            Some(changes) if subjects.iter().any(|all| !all.is_empty()) => {
                unless_base_fails(Base::search(project, &subjects, setup, changes, settings))
            }
            _ => None,
        };
        process::check_interrupt()?;
        if let Some(base) = &base {
            base.add_to(&mut history);
        }
        for result in stored {
            earlier::remember(&mut history, result);
        }
        let mut run = campaign.recalling(history).run(subjects)?;
        if let Some(base) = &base
            && unless_base_fails(base.compare(&mut run.results, settings)).is_none()
            && process::is_interrupted()
        {
            // Without the comparison, old bugs pass for new ones.
            for SubjectResult { class, .. } in &mut run.results {
                class.unfinished.get_or_insert_with(Unfinished::interrupted);
            }
        }
        run.stats.interrupted = process::is_interrupted();
        run.base = self.changes.map(|changes| changes.reference.clone());
        Ok(run)
    }

    /// The subjects of which the run was asked about only a part.
    fn parts<'p>(&'p self, subjects: &'p [Vec<Subject>]) -> Vec<Part<'p>> {
        let mut parts = Vec::new();
        for (module, subjects) in self.project.modules.iter().zip(subjects) {
            for subject in subjects {
                if !subject.members.is_empty() || !self.settings.omitted.is_empty() {
                    parts.push(Part {
                        module,
                        subject,
                        policy: &self.settings.policy,
                        test_names: Vec::new(),
                    });
                }
            }
        }
        parts
    }

    fn sum_up(&self, published: &Published, interrupted: bool) {
        let is_empty = published.classes().is_empty();
        if interrupted {
            if !is_empty {
                info!("This is what was found so far.\n{}", published.summary());
            }
        } else if is_empty && let Some(shard) = self.shard {
            info!("No class falls to shard {shard}.");
        } else if is_empty && let Some(changes) = self.changes {
            info!("No class has changed since {}.", changes.reference);
        } else {
            info!("{}", published.summary());
        }
    }
}

fn unless_base_fails<T>(outcome: Result<T>) -> Option<T> {
    if let Err(error) = &outcome
        && !process::is_interrupted()
    {
        warn!("every bug counts as new, since the merge base cannot be tested: {error}");
    }
    outcome.ok()
}

fn finished(run: &Run) -> Vec<SubjectResult> {
    let is_finished = |result: &&SubjectResult| result.class.unfinished.is_none();
    run.results.iter().filter(is_finished).cloned().collect()
}
