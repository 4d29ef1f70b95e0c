//! What a run has cost, counted and not timed, so that no clock steers the search.

use model::exec::{Outcome, Taint};
use model::sequence::{Fixture, Sequence};

const FUEL_PER_UNIT: u32 = 1_500;
const OF_THREADS: u32 = 15;
const OF_FILES: u32 = 6;

/// In runs of a plain, short sequence, and so at least one.
pub fn cost(sequence: &Sequence, outcome: &Outcome) -> u32 {
    let mut ops = sequence.iter().map(|statement| &statement.op);
    let has_files = ops.any(|op| op.fixture() == Some(Fixture::NewFolder));
    let fuel: u32 = outcome.steps.iter().map(|step| step.fuel).sum();
    1 + fuel / FUEL_PER_UNIT
        + u32::from(outcome.is_tainted(Taint::THREADS)) * OF_THREADS
        + u32::from(has_files) * OF_FILES
}
