//! Judges the failing tests of others, and records what reviewers decide on findings.

mod failing;
mod fate;
mod rulings;

pub use failing::{Failing, read_tests};
pub use fate::Fate;
pub use rulings::{Audit, Ruling, rule_to_switch_off};
