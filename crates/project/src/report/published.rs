//! The part of an output folder's report that one run answers for.

use std::collections::BTreeSet;
use std::path::PathBuf;

use base::text::count;

use super::{ClassReport, Finding, Report, markdown, summary};

pub const SUMMARY: &str = "summary.md";

/// The whole folder's report, seen from one run.
pub struct Published {
    pub report: Report,
    pub(super) out: PathBuf,
    /// The keys of the run's own classes, and the ids of its own findings.
    pub(super) subjects: BTreeSet<String>,
    pub(super) ids: BTreeSet<String>,
    pub(super) is_comparison: bool,
}

impl Published {
    pub fn findings(&self) -> Vec<&Finding> {
        self.report
            .findings
            .iter()
            .filter(|finding| {
                let mut siblings = finding.also.iter();
                self.ids.contains(&finding.id) || siblings.any(|other| self.ids.contains(&other.id))
            })
            .collect()
    }

    pub fn classes(&self) -> Vec<&ClassReport> {
        self.report
            .classes
            .iter()
            .filter(|class| self.subjects.contains(&class.key()))
            .collect()
    }

    pub fn summary(&self) -> String {
        let classes = self.classes();
        let mut text = summary::render(&self.report, &self.findings(), &classes, &self.out);
        if self.is_comparison {
            let differences = classes.iter().map(|class| class.differences.len()).sum();
            text += &format!(
                "{} with another result than on the merge base; see {}\n",
                count(differences, "call"),
                self.out.join(SUMMARY).display()
            );
        }
        text
    }

    /// The text of `summary.md`.
    pub(super) fn comparison(&self, base: &str) -> String {
        markdown::render(&self.report, &self.findings(), &self.classes(), base)
    }

    /// Whether the run has a bug that no reviewer has dismissed or accepted as known.
    pub fn has_bug(&self) -> bool {
        self.findings()
            .iter()
            .any(|finding| self.report.fails_on(finding))
    }
}
