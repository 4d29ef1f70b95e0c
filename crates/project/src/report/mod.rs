//! The results of a run, and the output folder that holds them.
//!
//! Results are stored for each subject. The report is one fold over all that the folder holds, so a
//! rerun of some classes, or a run that was interrupted, needs no other way of writing it.

pub mod carry_over;

pub mod drift;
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
mod sarif;
mod source;
mod state;
mod summary;
mod titles;
mod unfinished;

use std::collections::{BTreeMap, BTreeSet};

use junit::emit::TestFile;
use model::exec::Hazard;
use model::verdict::{Grounds, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::hints::{HintNote, Hints, OpenedBranch};
pub(crate) use self::html::PALETTE;
pub use self::inventory::Inventory;
pub(crate) use self::markdown::span;
pub use self::origin::{Origin, find_output};
pub use self::output::Output;
pub use self::publish::{CarriedOver, Published, Run, publish};
pub use self::source::{Lines, Obstacle, OpenGoal, Source};
pub(crate) use self::state::add_file;
pub use self::state::{ShardRecord, check_writable, earlier_results};
pub use self::unfinished::{Unfinished, check_no_failure};
use crate::decisions::{Decision, Decisions, Status};
pub use crate::out_folder::REGRESSION;

/// The version of `report.json`.
pub const FORMAT: u32 = 1;

/// `report.json`. `docs/reference/formats.md` describes each key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub stats: Stats,
    /// Bugs first, and within a verdict the surest first.
    pub findings: Vec<Finding>,
    pub classes: Vec<ClassReport>,
    /// Written beside each finding, by [`Report::to_json`].
    #[serde(skip)]
    pub decisions: Decisions,
    /// One for each of the classes.
    #[serde(skip)]
    pub sources: Vec<Option<Source>>,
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub id: String,
    pub verdict: Verdict,
    /// Findings that an earlier version has stored have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Grounds>,
    pub class: String,
    pub member: String,
    pub exception: Option<String>,
    pub reason: String,
    /// The start of the reason, where that goes on to speak of a broken rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub headline: Option<String>,
    pub sentence: Option<String>,
    /// `Class#method`. An unclear finding has none.
    pub test: Option<String>,
    /// Relative to the output folder.
    pub file: Option<String>,
    /// The class whose search found it.
    pub subject: String,
    /// From 0 to 100.
    pub confidence: u8,
    /// The statements of the test.
    pub code: String,
    /// For a false alarm or a gap in the docs: statements that have run, and have passed.
    pub repaired: Option<String>,
    pub message: Option<String>,
    /// Where the exception was thrown, or where the call loops.
    pub place: Option<Place>,
    /// From there outwards, each frame as Java prints it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<String>,
    pub rule: Option<RuleNote>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<GapNote>,
    /// Bugs that share one of these keys are mended by one change, though their ids differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kin: Vec<String>,
    /// The other bugs of this cause, which are not listed themselves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Sibling>,
    /// The tests that `audit` was given, and has traced to this cause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub judged: Vec<String>,
    /// Under `--changed`: the merge base has this bug too.
    #[serde(default, rename = "old", skip_serializing_if = "std::ops::Not::not")]
    pub is_old: bool,
}

/// An order of calls that the code needs, and that no comment states.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GapNote {
    /// The call that is missing, and the field that it sets.
    pub class: String,
    pub member: String,
    pub field: String,
    /// For the Javadoc of the member that fails.
    pub sentence: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sibling {
    pub id: String,
    pub class: String,
    pub member: String,
}

impl Sibling {
    fn of(finding: &Finding) -> Self {
        Self {
            id: finding.id.clone(),
            class: finding.class.clone(),
            member: finding.member.clone(),
        }
    }
}

/// A bug of an earlier run that has gone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fixed {
    pub id: String,
    pub title: String,
    /// The name of the regression test that keeps it away.
    pub test: Option<String>,
    /// The class's last run was the first to miss it.
    #[serde(rename = "new")]
    pub is_new: bool,
}

/// A call that behaves differently than it did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    /// What its test is about.
    pub member: String,
    pub call: String,
    pub old: String,
    pub new: String,
    /// The statements that lead to it.
    pub code: String,
}

fn newly_fixed<'c>(classes: &[&'c ClassReport]) -> impl Iterator<Item = &'c Fixed> {
    let mut seen = BTreeSet::new();
    classes
        .iter()
        .flat_map(|class| &class.fixed)
        .filter(move |fixed| fixed.is_new && seen.insert(&fixed.id))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub class: String,
    pub method: String,
    pub line: Option<u32>,
    /// The source file, as a path below its source root, and the text of that line.
    pub file: Option<String>,
    pub source: Option<String>,
}

/// A rule, as far as a reader of the report needs it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RuleNote {
    pub class: String,
    pub member: String,
    pub params: Vec<String>,
    pub relation: rules::spec::Kind,
    pub other: Vec<String>,
    /// The position of the argument that a rule on call order is about, if that is not the receiver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub argument: Option<usize>,
    pub sentence: String,
    pub file: String,
    pub line: u32,
}

/// A promise of a class's comments, with the number of checks that it has kept and broken.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PromiseNote {
    #[serde(flatten)]
    pub rule: RuleNote,
    pub claim: String,
    pub kept: u32,
    pub broken: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ClassReport {
    pub class: String,
    /// Its folder, in a project of several modules.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub module: String,
    /// The command whose result this is, unless it is `gen`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub by: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mutants: Option<Mutants>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hints: Option<Hints>,
    pub sequences: u64,
    pub tests: usize,
    /// The regression tests, relative to the output folder.
    pub file: Option<String>,
    pub branches: Count,
    pub dropped: Dropped,
    pub untested: Vec<Untested>,
    pub hazards: Vec<HazardNote>,
    /// Its rules on call order.
    pub protocol: Vec<RuleNote>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub promises: Vec<PromiseNote>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixed: Vec<Fixed>,
    /// From the merge base.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
    /// Why its last run did not get to its end. The other fields may then be of an earlier run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<Unfinished>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Count {
    pub covered: usize,
    pub total: usize,
}

/// How many the existing tests kill, and how many more the new ones do.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Mutants {
    pub total: usize,
    pub killed: usize,
    pub gained: usize,
}

/// What was found to vary, or not to compile, and was left out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dropped {
    pub tests: usize,
    pub assertions: usize,
    /// How many tests for each reason.
    pub reasons: BTreeMap<String, usize>,
}

impl Dropped {
    pub fn count(&mut self, reason: &str) {
        self.tests += 1;
        *self.reasons.entry(reason.to_owned()).or_default() += 1;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Untested {
    pub member: String,
    pub reason: String,
    /// The search had a test of it, whose outcome varied. This is not stored.
    #[serde(skip)]
    pub is_flaky: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HazardNote {
    pub member: String,
    pub hazard: Hazard,
    pub reason: String,
    pub code: String,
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

impl ClassReport {
    /// Tells it from a class of the same name in another module, and from what another command has
    /// made of it.
    pub fn key(&self) -> String {
        format!("{}:{}:{}", self.module, self.class, self.by)
            .trim_matches(':')
            .to_owned()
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
}

impl Finding {
    /// The reason without what it says of a broken rule.
    pub fn headline(&self) -> &str {
        self.headline.as_deref().unwrap_or(&self.reason)
    }

    /// The class without its package, and what went wrong.
    pub fn title(&self) -> String {
        format!("{}: {}", java::api::local_name(&self.class), self.reason)
    }
}

impl RuleNote {
    /// As `callmemaybe.toml` names a member.
    pub fn signature(&self) -> String {
        format!("{}#{}({})", self.class, self.member, self.params.join(", "))
    }
}
