//! What `report.json` and the stored results say of one class, apart from its findings.

use std::collections::{BTreeMap, BTreeSet};

use model::exec::Hazard;
use serde::{Deserialize, Serialize};

use super::{Hints, RuleNote, Unfinished};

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

impl ClassReport {
    /// Tells it from a class of the same name in another module, and from what another command has
    /// made of it.
    pub fn key(&self) -> String {
        self.key_of(&self.class)
    }

    /// The keys that the classes around it have, in the same module and from the same command.
    pub(super) fn enclosing_keys(&self) -> impl Iterator<Item = String> {
        let ends = self.class.match_indices('$');
        ends.map(|(end, _)| self.key_of(&self.class[..end]))
    }

    fn key_of(&self, class: &str) -> String {
        format!("{}:{class}:{}", self.module, self.by)
            .trim_matches(':')
            .to_owned()
    }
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

/// A promise of a class's comments, with the number of checks that it has kept and broken.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PromiseNote {
    #[serde(flatten)]
    pub rule: RuleNote,
    pub claim: String,
    pub kept: u32,
    pub broken: u32,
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

pub(super) fn newly_fixed<'c>(classes: &[&'c ClassReport]) -> impl Iterator<Item = &'c Fixed> {
    let mut seen = BTreeSet::new();
    classes
        .iter()
        .flat_map(|class| &class.fixed)
        .filter(move |fixed| fixed.is_new && seen.insert(&fixed.id))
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
