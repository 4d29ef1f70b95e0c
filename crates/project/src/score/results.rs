//! What `score.json` holds. It is a stored format: keys may be added, and any other change needs a
//! new [`FORMAT`].

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Serialize, Serializer};

pub const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Score {
    pub format: u32,
    /// Of all tests together.
    #[serde(flatten)]
    pub figures: Figures,
    /// Empty unless suites are compared.
    pub suites: BTreeMap<Kind, Figures>,
    pub tests: Tests,
    pub classes: Vec<ClassScore>,
    pub files: Vec<FileScore>,
    /// The version of each tool that has measured.
    pub tools: BTreeMap<String, String>,
}

/// Who has written a suite.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    HandWritten,
    Generated,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Figures {
    pub lines: Ratio,
    pub branches: Ratio,
    /// `None` if PIT has not been run.
    #[serde(serialize_with = "as_killed")]
    pub mutants: Option<Ratio>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Ratio {
    pub covered: usize,
    pub total: usize,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tests {
    pub passed: usize,
    pub skipped: usize,
    pub failing: Vec<FailingTest>,
    pub without_assertions: Vec<SilentTest>,
}

#[derive(Clone, Serialize)]
pub struct FailingTest {
    /// `a.CartTest#adds`, perhaps with the name of one run of it, or `a.CartTest` for a class that
    /// fails as a whole.
    pub test: String,
    pub message: String,
}

#[derive(Serialize)]
pub struct SilentTest {
    pub test: String,
    /// The name of the source file, and the first line of the method's body.
    pub file: Option<String>,
    pub line: Option<u32>,
}

/// A class together with those nested in it.
#[derive(Serialize)]
pub struct ClassScore {
    pub class: String,
    pub module: String,
    /// The `file` of an entry of [`Score::files`] in the same module.
    pub file: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
    pub suites: BTreeMap<Kind, Figures>,
    pub mutations: Vec<Mutation>,
}

#[derive(Serialize)]
pub struct FileScore {
    /// From the source root.
    pub file: String,
    pub module: String,
    /// Those that hold code.
    pub lines: Vec<Line>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub line: u32,
    pub covered: bool,
    #[serde(skip_serializing_if = "Ratio::is_empty")]
    pub branches: Ratio,
    /// When suites are compared, those that reach it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covered_by: Vec<Kind>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Mutation {
    /// The same in every run on the same class file.
    pub id: String,
    pub class: String,
    pub method: String,
    pub line: u32,
    pub description: String,
    pub killed: bool,
    /// PIT's word, such as `killed`, `timed-out`, `survived` or `no-coverage`.
    pub status: String,
    /// When suites are compared, those that kill it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub killed_by: Vec<Kind>,
}

impl Kind {
    pub const ALL: [Self; 2] = [Self::HandWritten, Self::Generated];

    pub fn name(self) -> &'static str {
        if self == Self::Generated {
            "generated"
        } else {
            "hand-written"
        }
    }
}

impl ClassScore {
    pub fn lacks_line_numbers(&self) -> bool {
        self.figures.lines.is_empty() && !self.figures.branches.is_empty()
    }
}

impl Mutation {
    pub fn is_reached(&self) -> bool {
        self.status != "no-coverage"
    }
}

impl Figures {
    /// Each figure that has been measured, under its key.
    pub fn named(self) -> impl Iterator<Item = (&'static str, Ratio)> {
        let mutants = self.mutants.map(|mutants| ("mutants", mutants));
        [("lines", self.lines), ("branches", self.branches)]
            .into_iter()
            .chain(mutants)
    }
}

impl AddAssign for Figures {
    fn add_assign(&mut self, other: Self) {
        self.lines += other.lines;
        self.branches += other.branches;
        if let Some(mutants) = other.mutants {
            *self.mutants.get_or_insert_default() += mutants;
        }
    }
}

impl Ratio {
    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    /// Rounds down, so that 100% means all.
    pub fn percent(self) -> String {
        match (1000 * self.covered).checked_div(self.total) {
            Some(tenths) => format!("{}.{}%", tenths / 10, tenths % 10),
            None => "-".into(),
        }
    }

    /// Where nothing was measured, no threshold is met.
    pub fn is_below(self, percent: f64) -> bool {
        self.is_empty() || (100 * self.covered) as f64 / (self.total as f64) < percent
    }
}

impl AddAssign for Ratio {
    fn add_assign(&mut self, other: Self) {
        self.covered += other.covered;
        self.total += other.total;
    }
}

fn as_killed<S: Serializer>(mutants: &Option<Ratio>, out: S) -> Result<S::Ok, S::Error> {
    mutants
        .map(|mutants| serde_json::json!({ "killed": mutants.covered, "total": mutants.total }))
        .serialize(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_is_never_rounded_up_to_a_threshold() {
        let nearly = Ratio {
            covered: 9999,
            total: 10000,
        };
        assert_eq!(nearly.percent(), "99.9%");
        assert!(nearly.is_below(100.0));
        assert!(
            !Ratio {
                covered: 29,
                total: 100
            }
            .is_below(29.0)
        );
        assert!(
            !Ratio {
                covered: 701,
                total: 1000
            }
            .is_below(70.1)
        );
        assert!(Ratio::default().is_below(1.0));
    }
}
