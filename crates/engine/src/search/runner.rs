//! Runs the sequences that are new and safe, each with as little fuel as will do.

use model::exec::{Ending, Executor, Hazard, Mode, OUT_OF_MEMORY, Outcome};
use model::sequence::Sequence;

use super::hazards::Hazards;
use super::seen::Seen;
use crate::batch::run_all;
use crate::cost::cost;
use crate::inputs::Builder;

/// The first runs are to cost so many times as much as those with more fuel.
const RUNS_PER_RERUN: u64 = 4;

#[derive(Default)]
pub struct Runner {
    pub hazards: Hazards,
    pub seen: Seen,
    /// Whether near misses are of use.
    pub steers: bool,
    cost_of_runs: u64,
    cost_of_reruns: u64,
}

impl Runner {
    pub fn new(steers: bool) -> Self {
        Self {
            steers,
            ..Self::default()
        }
    }

    /// True only once for the same sequence.
    pub fn admits(&mut self, sequence: &Sequence, builder: &mut Builder) -> bool {
        builder.catalog.policy.admits(sequence)
            && self.hazards.admits(sequence, builder)
            && self.seen.insert(sequence)
    }

    /// With little fuel at first, and with more for the calls that have not shown it to be wasted
    /// on them. Unless they have reached an open goal, that may take only a part of the search.
    pub fn run(
        &mut self,
        executor: &mut dyn Executor,
        batch: &[Sequence],
        is_open: impl Fn(usize) -> bool,
    ) -> Vec<Outcome> {
        let steers = self.steers;
        let steering = |mode| Mode { steers, ..mode };
        let mut outcomes = run_all(executor, batch, steering(Mode::HASTY));
        for (sequence, outcome) in batch.iter().zip(&mut outcomes) {
            self.cost_of_runs += u64::from(cost(sequence, outcome));
            if let Some(op) = starved(sequence, outcome)
                && (RUNS_PER_RERUN * self.cost_of_reruns < self.cost_of_runs
                    || outcome.reached.iter().any(|one| is_open(one.goal)))
                && self.hazards.deserves_more_fuel(op, sequence)
            {
                *outcome = executor.run_one(sequence, steering(Mode::BRIEF));
                let has_helped = starved(sequence, outcome) != Some(op);
                self.hazards.note_more_fuel(op, has_helped);
                self.cost_of_reruns += u64::from(cost(sequence, outcome));
            }
        }
        outcomes
    }
}

/// The operation that has run out of fuel, if one has.
fn starved(sequence: &Sequence, outcome: &Outcome) -> Option<usize> {
    match &outcome.steps.last()?.ending {
        Ending::Stopped(Hazard::Fuel | Hazard::Memory, detail) if detail != OUT_OF_MEMORY => {
            Some(sequence[outcome.steps.len() - 1].op.id)
        }
        _ => None,
    }
}
