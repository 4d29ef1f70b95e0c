//! Tells a bug from misuse. `docs/verdicts.md` has the table that this module follows.
//!
//! The search shows the [`Judge`] all that it runs. Failures that look new are assessed, shrunk
//! and repaired. What is left is one [`Finding`] for each cause.

mod assess;
mod case;
mod cause;
mod checks;
mod constraints;
mod cures;
mod doubts;
mod exceptions;
mod excuses;
mod explain;
mod fault;
mod judge;
mod kin;
mod lift;
mod null_source;
mod plausibility;
mod promises;
mod protocol;
mod rank;
mod repair;
mod rulebook;
mod setters;
#[cfg(test)]
mod tests;
mod unset;
mod values;
mod violations;
mod wording;

pub use assess::{Assessment, Standing, assess};
pub use cause::{Cause, Method};
pub use checks::{Law, OrderLaw};
pub use constraints::unmet;
pub use exceptions::{STACK_OVERFLOW, site_of};
pub use fault::{Doubt, Fault, Finding, Gap, Symptom};
pub use judge::Judge;
pub use kin::kin_of;
pub use promises::{Record, example_calls, is_testable, test_of_promise};
pub use protocol::broken_order;
pub use repair::{mend, validated};
pub use rulebook::{RuleSource, Rulebook, takes};
pub use wording::label;
