//! An output folder that an earlier run has filled, for the commands that read it.

use std::path::Path;

use base::error::{Error, Result};
use junit::emit::TestFile;

use super::folder::Folder;
use super::state::{REPORT_JSON, State, commit, open, reports, state_file};
use super::{Finding, Origin, Report, Run, ShardRecord, Stats, html};
use crate::decisions::Decisions;
use crate::out_folder::STATE_FOLDER;

/// The folder is locked for as long as this lives.
pub struct Output {
    folder: Folder,
    state: State,
}

impl Output {
    pub fn open(out: &Path) -> Result<Self> {
        // Opening would make the folder.
        if !out.join(state_file()).is_file() && out.join(REPORT_JSON).is_file() {
            return Err(Error::Input(format!(
                "{} lacks its hidden folder {STATE_FOLDER}; copy or upload it with its hidden \
                 files",
                out.display()
            )));
        }
        if !out.join(state_file()).is_file() {
            return Err(Error::Input(format!(
                "{} holds no results; run `callmemaybe gen` first, or name its output folder with \
                 --out",
                out.display()
            )));
        }
        let (folder, mut state) = open(out)?;
        state.origin = state.origin.seen_from(out);
        Ok(Self { folder, state })
    }

    pub fn origin(&self) -> &Origin {
        &self.state.origin
    }

    /// The runs of the shards that have written here, as they would be published in `out`.
    pub fn into_shards(mut self, out: &Path) -> Result<Vec<Run>> {
        if self.state.shards.is_empty() {
            return Err(Error::Input(format!(
                "{} was not written by a run with --shard",
                self.folder.root().display()
            )));
        }
        let origin = self.state.origin.moved_to(out);
        let run = |(shard, stats): (ShardRecord, Stats)| {
            let results = shard
                .subjects
                .iter()
                .filter_map(|key| self.state.subjects.remove(key))
                .collect();
            let inventory = shard.inventory.clone().moved(self.folder.root(), out);
            Run {
                results,
                stats,
                origin: origin.clone(),
                shard: Some(shard),
                base: self.state.base.clone(),
                inventory,
                ..Run::default()
            }
        };
        Ok(self.state.shards.into_iter().map(run).collect())
    }

    pub fn report(&self, decisions: Decisions) -> Report {
        Report::fold(self.state.subjects.values(), self.state.stats, decisions)
    }

    /// `report.html`, for a server that takes its decisions.
    pub fn page(&self, report: &Report) -> String {
        html::render(report, &self.state.origin, true)
    }

    /// The file of a bug's test, with no other test in it.
    pub fn error_test(&self, finding: &Finding) -> Option<TestFile> {
        let (class, method) = finding.test.as_ref()?.split_once('#')?;
        let mut files = self.state.subjects.values().map(|result| &result.errors);
        let has_test = |file: &&TestFile| {
            file.class() == class && file.tests.iter().any(|test| test.name == method)
        };
        let mut file = files.find(has_test)?.clone();
        file.tests.retain(|test| test.name == method);
        Some(file)
    }

    /// Writes the reports again with these decisions. The tests stay as they are.
    pub fn refresh(self, decisions: Decisions) -> Result<Report> {
        let report = self.report(decisions);
        let files = reports(&report, &self.state.origin);
        commit(&self.folder, self.state, files, Vec::new())?;
        Ok(report)
    }
}
