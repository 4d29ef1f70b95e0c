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

/// What a verdict rests on: the `cause` of `report.json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grounds {
    Accident,
    Hang,
    BrokenContract,
    BrokenPromise,
    Misuse,
    UndocumentedOrder,
    NoRepair,
    PossibleMisuse,
    NotPublished,
    InDependency,
    HugeArgument,
    InsideJdk,
    ImplausibleObject,
    UncheckedArgument,
    Customary,
    Misread,
    Unbacked,
    NotRepeated,
    Documented,
    OnPurpose,
}
