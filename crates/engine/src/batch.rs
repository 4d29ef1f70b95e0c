//! Runs many sequences in one request to the executor.

use model::exec::{Executor, Mode, Outcome, Trial};
use model::sequence::Sequence;

/// One outcome for each sequence, on the plain machine.
pub fn run_all<'s>(
    executor: &mut dyn Executor,
    sequences: impl IntoIterator<Item = &'s Sequence>,
    mode: Mode,
) -> Vec<Outcome> {
    let trials: Vec<Trial> = sequences.into_iter().map(Trial::plain).collect();
    executor.run(&trials, mode)
}
