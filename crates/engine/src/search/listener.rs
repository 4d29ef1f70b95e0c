//! Runs a few sequences again to hear the code's wishes, and keeps those that grant them for the
//! next batch.

use std::collections::VecDeque;

use model::exec::{Ending, Executor, Hazard, Mode, Outcome, WishKind};
use model::sequence::Sequence;
use rustc_hash::FxHashMap;

use super::grants::Granter;
use crate::batch::run_all;
use crate::inputs::{Builder, LONGEST_SEQUENCE};

/// So many wishes in a row are granted: a format may have as many fields.
const LONGEST_CHAIN: usize = 8;

const MOST_HEARD: usize = 24;
const MOST_WAITING: usize = 96;

/// Of a batch that brings nothing new, a few are heard every so many batches.
const BATCHES_PER_SAMPLE: usize = 4;
const SAMPLE: usize = 6;

/// The first grants of a wish are sure, and later ones ever rarer.
const SURE_GRANTS: u32 = 4;

#[derive(Default)]
pub struct Listener {
    /// Each with the number of wishes that have been granted to make it.
    granted: VecDeque<(Sequence, usize)>,
    to_hear: Vec<(Sequence, usize)>,
    /// By the wishing operation, and what it wants.
    grants: FxHashMap<(usize, WishKind, String), u32>,
    batches: usize,
}

impl Listener {
    /// The caller runs it, and it is heard after that batch.
    pub fn next_granted(&mut self, mut is_new: impl FnMut(&Sequence) -> bool) -> Option<Sequence> {
        let (sequence, chain) = std::iter::from_fn(|| self.granted.pop_front())
            .find(|(sequence, _)| is_new(sequence))?;
        if chain < LONGEST_CHAIN {
            self.to_hear.push((sequence.clone(), chain));
        }
        Some(sequence)
    }

    /// Takes a sequence that has reached a goal for the first time.
    pub fn hear_later(&mut self, sequence: &Sequence) {
        if self.to_hear.len() < MOST_HEARD {
            self.to_hear.push((sequence.clone(), 0));
        }
    }

    pub fn after_batch(
        &mut self,
        executor: &mut dyn Executor,
        builder: &mut Builder,
        batch: &[Sequence],
        outcomes: &[Outcome],
    ) {
        self.take_sample(batch, outcomes);
        let heard = std::mem::take(&mut self.to_hear);
        if heard.is_empty() {
            return;
        }
        let sequences = heard.iter().map(|(sequence, _)| sequence);
        let outcomes = run_all(executor, sequences, Mode::LISTENING);
        for ((sequence, chain), outcome) in heard.iter().zip(outcomes) {
            self.grant(builder, sequence, &outcome, chain + 1);
        }
    }

    /// The runs that were stopped for want of a fixture, and now and then a few others.
    fn take_sample(&mut self, batch: &[Sequence], outcomes: &[Outcome]) {
        let runs = || batch.iter().zip(outcomes);
        let refused = runs().filter(|(_, outcome)| lacks_fixture(outcome));
        for (sequence, _) in refused.take(SAMPLE) {
            self.hear_later(sequence);
        }
        self.batches += 1;
        if self.batches.is_multiple_of(BATCHES_PER_SAMPLE) {
            let ended = runs().rev().filter(|(_, outcome)| !was_stopped(outcome));
            for (sequence, _) in ended.take(SAMPLE) {
                self.hear_later(sequence);
            }
        }
    }

    fn grant(
        &mut self,
        builder: &mut Builder,
        sequence: &Sequence,
        outcome: &Outcome,
        chain: usize,
    ) {
        for wish in outcome.wishes.iter().rev() {
            let key = (
                sequence[wish.statement].op.id,
                wish.kind,
                wish.wanted.clone(),
            );
            let grants = self.grants.entry(key).or_default();
            if self.granted.len() >= MOST_WAITING || builder.rng.u32(..=*grants) >= SURE_GRANTS {
                continue;
            }
            *grants += 1;
            let granted = Granter {
                builder,
                sequence,
                outcome,
                wish,
            }
            .granted();
            self.granted.extend(
                granted
                    .filter(|new| new.len() <= LONGEST_SEQUENCE)
                    .map(|new| (new, chain)),
            );
        }
    }
}

fn was_stopped(outcome: &Outcome) -> bool {
    let mut steps = outcome.steps.iter();
    steps.any(|step| matches!(step.ending, Ending::Stopped(..)))
}

fn lacks_fixture(outcome: &Outcome) -> bool {
    let last = outcome.steps.last().map(|step| &step.ending);
    matches!(
        last,
        Some(Ending::Stopped(
            Hazard::GivenPath | Hazard::GlobalState | Hazard::StaticState,
            _
        ))
    )
}
