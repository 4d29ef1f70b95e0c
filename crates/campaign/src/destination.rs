//! The output folder of a run: opened before the work has cost any time, and published after it.

use std::path::{Path, PathBuf};

use base::error::Result;
use project::build::{self, Project, Setup, Subject};
use project::decisions::Decisions;
use project::report::carry_over::{Part, carry_over};
use project::report::{self, Inventory, Origin, Published, Run};
use tracing::debug;

pub struct Destination {
    pub folder: PathBuf,
    origin: Origin,
    decisions: Decisions,
    inventory: Inventory,
}

/// The folder that `--out` names, or else the usual one for the code.
pub fn folder(named: Option<&Path>, setup: &Setup) -> PathBuf {
    named.map_or_else(|| build::default_out(setup.folder()), Path::to_owned)
}

/// For the end of a run: one that has not finished a class, or has left one out, is no pass.
pub fn check_whole(project: &Project, published: &Published) -> Result<()> {
    report::check_no_failure(published.classes())?;
    project.check_none_left_out()
}

impl Destination {
    pub fn open(named: Option<&Path>, setup: &Setup, project: &Project) -> Result<Self> {
        let folder = folder(named, setup);
        report::check_writable(&folder)?;
        Ok(Self {
            origin: Origin::of(setup, &project.sources(), &folder),
            decisions: Decisions::load(&setup.config_files())?,
            inventory: Inventory::default(),
            folder,
        })
    }

    /// For code of which only the class path is known.
    pub fn without_sources(folder: &Path) -> Result<Self> {
        report::check_writable(folder)?;
        let origin = Origin::new(None, &[], folder);
        Ok(Self {
            decisions: Decisions::load(&origin.config_files())?,
            inventory: Inventory::default(),
            folder: folder.to_owned(),
            origin,
        })
    }

    /// Notes which classes there are, so that the results of deleted ones go. `asked` has the names
    /// that the user gave.
    pub fn take_inventory(
        &mut self,
        project: &Project,
        subjects: &[Vec<Subject>],
        asked: &[String],
    ) {
        self.inventory = Inventory::take(project, subjects, asked.to_vec(), &self.folder);
    }

    /// Fills in what the folder knows of the run. Where that was asked about one of the `parts` of
    /// a class, its result takes over what the folder has on the rest.
    pub fn publish(&self, mut run: Run, parts: &[Part]) -> Result<Published> {
        debug!("writing {}", self.folder.display());
        run.carried_over = carry_over(parts, &mut run.results, &self.folder)?;
        run.origin = self.origin.clone();
        run.inventory = self.inventory.clone();
        // A reviewer may have decided on a finding meanwhile.
        report::publish(&self.folder, run, self.decisions.clone().reloaded())
    }
}
