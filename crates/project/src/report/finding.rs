//! A finding, as `report.json` and the stored results hold it.

use java::api::local_name;
use junit::emit::TestFile;
use model::verdict::{Grounds, Verdict};
use serde::{Deserialize, Serialize};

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

impl Finding {
    /// The reason without what it says of a broken rule.
    pub fn headline(&self) -> &str {
        self.headline.as_deref().unwrap_or(&self.reason)
    }

    /// The class without its package, and what went wrong.
    pub fn title(&self) -> String {
        format!("{}: {}", local_name(&self.class), self.reason)
    }

    /// The title without what it says of a broken rule.
    pub(super) fn short_title(&self) -> String {
        format!("{}: {}", local_name(&self.class), self.headline())
    }

    /// A bug in `class`, with only the fields that every finding has.
    #[cfg(test)]
    pub(super) fn sample(id: &str, class: &str) -> Self {
        let stored = serde_json::json!({
            "id": id, "verdict": "bug", "class": class, "member": "m", "reason": "m() fails",
            "subject": class, "confidence": 50, "code": "",
        });
        serde_json::from_value(stored).unwrap()
    }
}

/// As [`Finding::test`] names a test.
pub(super) fn test_label(file: &TestFile, method: &str) -> String {
    format!("{}#{method}", file.class())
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
    pub(super) fn of(finding: &Finding) -> Self {
        Self {
            id: finding.id.clone(),
            class: finding.class.clone(),
            member: finding.member.clone(),
        }
    }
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

#[cfg(test)]
impl Place {
    pub(super) fn sample(class: &str, method: &str, line: u32) -> Self {
        Self {
            class: class.into(),
            method: method.into(),
            line: Some(line),
            file: None,
            source: None,
        }
    }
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

impl RuleNote {
    /// As `callmemaybe.toml` names a member.
    pub fn signature(&self) -> String {
        format!("{}#{}({})", self.class, self.member, self.params.join(", "))
    }
}
