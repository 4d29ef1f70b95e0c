//! A class's source with the lines that its tests miss. Only `report.html` shows it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    /// Below its source root.
    pub file: String,
    pub text: String,
    #[serde(flatten)]
    pub lines: Lines,
}

/// A line that only an exception leads to is in neither set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lines {
    pub run: BTreeSet<u32>,
    pub missed: BTreeSet<u32>,
    pub open: Vec<OpenGoal>,
}

/// A method that no test enters, or a branch that the tests come to and do not take.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct OpenGoal {
    pub line: u32,
    pub member: String,
    /// What would have to hold.
    pub condition: Option<String>,
    pub obstacle: Obstacle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    NeverCalled,
    NoInput,
    /// The search has got there, but with calls that make no sound test.
    NoTestKept,
}
