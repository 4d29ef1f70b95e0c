//! What a failure is held to be. `docs/verdicts.md` has the table.

use serde::{Deserialize, Serialize};

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Bug,
    FalseAlarm,
    Unclear,
    Expected,
}
