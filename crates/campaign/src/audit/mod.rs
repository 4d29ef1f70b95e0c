//! Judges the failing tests of others, and records what reviewers decide on findings.

mod batch;
mod failing;
mod fate;
mod filter;
mod rerun;
mod rulings;

pub use self::batch::Batch;
pub use self::failing::{Failing, read_tests};
pub use self::fate::Fate;
pub use self::filter::Filter;
pub use self::rerun::rerun;
pub use self::rulings::{Audit, Ruling, rule_to_switch_off};
