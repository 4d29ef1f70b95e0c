//! Runs the sequences that are new and safe, each with as little fuel as will do.

use model::exec::{Ending, Executor, Hazard, Mode, OUT_OF_MEMORY, Outcome, Trial, Variation};
use model::sequence::Sequence;

use super::hazards::Hazards;
use super::seen::Seen;
use crate::cost::cost;
use crate::inputs::Builder;

const FIRST_PER_SECOND: u64 = 4;

#[derive(Default)]
pub struct Runner {
    pub hazards: Hazards,
    pub seen: Seen,
    /// Whether near misses are of use.
    pub steers: bool,
    /// What the first runs have cost, and the runs with more fuel.
    pub spent: (u64, u64),
}

impl Runner {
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
        let trials: Vec<Trial> = batch
            .iter()
            .map(|sequence| Trial {
                sequence,
                variation: Variation::PLAIN,
            })
            .collect();
        let mut outcomes = executor.run(
            &trials,
            Mode {
                steers,
                ..Mode::HASTY
            },
        );
        for (sequence, outcome) in batch.iter().zip(&mut outcomes) {
            self.spent.0 += u64::from(cost(sequence, outcome));
            if let Some(op) = starved(sequence, outcome)
                && (FIRST_PER_SECOND * self.spent.1 < self.spent.0
                    || outcome.reached.iter().any(|one| is_open(one.goal)))
                && self.hazards.deserves_more_fuel(op, sequence)
            {
                *outcome = executor.run_one(
                    sequence,
                    Mode {
                        steers,
                        ..Mode::BRIEF
                    },
                );
                let has_helped = starved(sequence, outcome) != Some(op);
                self.hazards.note_more_fuel(op, has_helped);
                self.spent.1 += u64::from(cost(sequence, outcome));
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
