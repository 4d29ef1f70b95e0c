//! What a run has cost, counted and not timed, so that no clock steers the search.

use model::exec::{Outcome, Taint};
use model::sequence::{Fixture, Sequence};

const FUEL_PER_UNIT: u32 = 1_500;
const OF_THREADS: u32 = 15;
const OF_FILES: u32 = 6;
const OF_COSTLY_STOP: u32 = 2_000;
const CHEAP: usize = 3;

/// In runs of a plain, short sequence, and so at least one.
pub fn cost(sequence: &Sequence, outcome: &Outcome) -> u32 {
    let mut ops = sequence.iter().map(|statement| &statement.op);
    let has_files = ops.any(|op| op.fixture() == Some(Fixture::NewFolder));
    let fuel: u32 = outcome.steps.iter().map(|step| step.fuel).sum();
    1 + fuel / FUEL_PER_UNIT
        + u32::from(outcome.is_tainted(Taint::THREADS)) * OF_THREADS
        + u32::from(outcome.steps.iter().any(|step| step.ending.is_costly())) * OF_COSTLY_STOP
        + u32::from(has_files) * OF_FILES
}

/// How many tries a sequence of this cost gets, where a cheap one gets `usual`.
pub fn affordable(usual: usize, cost: u32) -> usize {
    (usual * CHEAP / cost as usize).clamp(usual / 8, usual)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_costly_sequence_gets_fewer_tries_but_always_some() {
        assert_eq!(
            [1, 3, 12, 500].map(|cost| affordable(400, cost)),
            [400, 400, 100, 50]
        );
    }
}
