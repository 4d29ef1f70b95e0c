//! The results of a run, and the output folder that holds them.
//!
//! Results are stored for each subject. The report is one fold over all that the folder holds, so a
//! rerun of some classes, or a run that was interrupted, needs no other way of writing it.

pub mod carry_over;
mod class;
pub mod drift;
mod finding;
mod fold;
mod folder;
mod hints;
mod html;
mod inventory;
mod locate;
mod markdown;
mod origin;
mod output;
mod publish;
mod published;
mod sarif;
mod source;
mod state;
mod summary;
mod test_files;
mod titles;
mod unfinished;

use std::collections::BTreeMap;

use junit::emit::TestFile;
use model::verdict::Verdict;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::class::{
    ClassReport, Count, Difference, Dropped, Fixed, HazardNote, Mutants, PromiseNote, Untested,
};
pub use self::finding::{Finding, GapNote, Place, RuleNote, Sibling};
pub use self::hints::{HintNote, Hints, OpenedBranch};
pub(crate) use self::html::PALETTE;
pub use self::inventory::Inventory;
pub(crate) use self::markdown::span;
pub use self::origin::{Origin, find_output};
pub use self::output::Output;
pub use self::publish::{CarriedOver, Run, publish};
pub use self::published::Published;
pub use self::source::{Lines, Obstacle, OpenGoal, Source};
pub(crate) use self::state::add_file;
pub use self::state::{ShardRecord, check_writable, earlier_results};
pub use self::unfinished::{Unfinished, check_no_failure};
use crate::decisions::{Decision, Decisions, Status};
pub use crate::out_folder::REGRESSION;

/// The version of `report.json`.
const FORMAT: u32 = 1;

/// `report.json`. `docs/reference/formats.md` describes each key.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    format: u32,
    pub stats: Stats,
    /// Bugs first, and within a verdict the surest first.
    pub findings: Vec<Finding>,
    pub classes: Vec<ClassReport>,
    /// Written beside each finding, by [`Report::to_json`].
    #[serde(skip)]
    pub decisions: Decisions,
    /// One for each of the classes.
    #[serde(skip)]
    sources: Vec<Option<Source>>,
}

/// About the last run's search alone.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Stats {
    pub sequences: u64,
    pub calls: u64,
    pub seconds: f64,
    pub interrupted: bool,
}

impl Stats {
    /// Of two searches that ran side by side.
    pub fn beside(self, other: Self) -> Self {
        Self {
            sequences: self.sequences + other.sequences,
            calls: self.calls + other.calls,
            seconds: self.seconds.max(other.seconds),
            ..self
        }
    }
}

/// All that one subject's search gave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SubjectResult {
    pub class: ClassReport,
    pub findings: Vec<Finding>,
    /// A test for each bug and each false alarm, of which the fold may keep another subject's
    /// instead.
    pub errors: TestFile,
    pub false_alarms: TestFile,
    /// Stored only for a shard, which `merge` needs it of. Otherwise the file itself is the
    /// record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub regression: Option<TestFile>,
    /// The source of the error test of each fixed bug, by its id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub mended: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

impl Report {
    /// One finding for each cause, however many subjects lead to it.
    pub fn fold<'r>(
        results: impl Iterator<Item = &'r SubjectResult> + Clone,
        stats: Stats,
        decisions: Decisions,
    ) -> Self {
        let all = results.clone().flat_map(|result| &result.findings);
        let findings = fold::one_for_each_cause(all, &decisions);
        let (classes, sources) = results
            .map(|result| (result.class.clone(), result.source.clone()))
            .unzip();
        Self {
            format: FORMAT,
            stats,
            findings,
            classes,
            decisions,
            sources,
        }
    }

    /// One for each finding, and no two the same.
    pub fn titles(&self) -> Vec<String> {
        titles::distinct(&self.findings)
    }

    /// The reviewer's decision, unless the finding has changed under it.
    pub fn decision(&self, finding: &Finding) -> Option<&Decision> {
        let sentence = finding.rule.as_ref().map(|rule| rule.sentence.as_str());
        self.decisions
            .get(&finding.id)
            .filter(|decision| decision.holds_for(finding.verdict, sentence))
    }

    pub fn status(&self, finding: &Finding) -> Option<Status> {
        self.decision(finding).map(|decision| decision.status)
    }

    /// Whether this is a bug that no reviewer has dismissed or accepted as known, and that a merge
    /// base does not have.
    pub fn fails_on(&self, finding: &Finding) -> bool {
        finding.verdict == Verdict::Bug
            && !finding.is_old
            && self
                .status(finding)
                .is_none_or(|status| status == Status::Bug)
    }

    pub fn to_json(&self) -> Value {
        let mut json = json!(self);
        for (index, (finding, title)) in self.findings.iter().zip(self.titles()).enumerate() {
            json["findings"][index]["title"] = title.into();
            json["findings"][index]["decision"] = match self.decision(finding) {
                Some(decision) => json!({
                    "status": decision.status,
                    "reason": decision.reason,
                    "ticket": decision.ticket,
                }),
                None => Value::Null,
            };
        }
        json
    }
}

impl SubjectResult {
    pub fn test_count(&self) -> usize {
        self.regression
            .iter()
            .chain([&self.errors, &self.false_alarms])
            .map(|file| file.tests.len())
            .sum()
    }

    fn has_finding(&self, id: &str) -> bool {
        self.findings.iter().any(|finding| finding.id == id)
    }
}
