//! The steps that several commands share.

pub mod baseline;
pub mod carry_over;
mod conditions;
pub mod drift;
mod gain;
mod installation;
pub mod own_tests;
pub mod recording;
mod rules;
mod schedule;
mod seeds;
mod settings;
mod verification;
mod verify_each;

pub use installation::Installation;
pub use rules::{RuleFiles, Rules, SearchClock, constants};
pub use schedule::{Allowance, Limits, Schedule, weight};
pub use seeds::{OwnTestSeeds, Primer, needs_only};
pub use settings::{Reach, Settings, omit_as_configured};
pub use verification::verify;
pub use verify_each::verify_each;

use crate::error::Result;

/// One thread for each input.
pub fn in_parallel<I: Send, O: Send>(
    inputs: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<O> + Sync,
) -> Result<Vec<O>> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = inputs.into_iter().map(|input| scope.spawn(move || work(input))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
