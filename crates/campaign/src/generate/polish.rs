//! What a subject may spend on its tests once its search has ended.

use std::cell::Cell;
use std::time::Duration;

use engine::search::Tally;
use engine::suite::Budget;
use project::rule_sources::SearchClock;

use crate::schedule::Allowance;

/// Without a time limit, the hunt for mutants gets one round for so many sequences of the search.
const SEQUENCES_PER_ROUND: u64 = 600;
const LEAST_ROUNDS: u32 = 2;
/// It ends after so many rounds without a kill, or as many as it has had up to the last.
const LEAST_PATIENCE: u32 = 60;

pub struct Polish<'p> {
    allowance: &'p Allowance<'p>,
    most_rounds: u32,
    /// The user has limited the sequences, so the rounds count under a time limit too.
    is_counted_out: bool,
    clock: SearchClock,
    /// On the clock: when the hunt began, and when it last asked to go on.
    hunt: Cell<Option<(Duration, Duration)>>,
}

impl<'p> Polish<'p> {
    pub fn start(allowance: &'p Allowance<'p>, search: &Tally, is_counted_out: bool) -> Self {
        let rounds = search.sequences.pow(2) / search.effort.max(1) / SEQUENCES_PER_ROUND;
        Self {
            allowance,
            most_rounds: LEAST_ROUNDS + rounds as u32,
            is_counted_out,
            clock: SearchClock::start(),
            hunt: Cell::new(None),
        }
    }

    pub fn is_overdue(&self) -> bool {
        self.allowance.is_choosing_overdue(self.clock.elapsed())
    }

    /// It counts as search.
    pub fn time_of_hunt(&self) -> Duration {
        self.hunt
            .get()
            .map_or(Duration::ZERO, |(start, end)| end - start)
    }
}

impl Budget for Polish<'_> {
    fn has_time(&self) -> bool {
        self.allowance.allows_polish(self.clock.elapsed())
    }

    fn may_hunt(&self, rounds: u32, last_kill: u32) -> bool {
        let now = self.clock.elapsed();
        let start = self.hunt.get().map_or(now, |(start, _)| start).min(now);
        self.hunt.set(Some((start, now)));
        let has_rounds =
            rounds < self.most_rounds && rounds - last_kill < LEAST_PATIENCE.max(last_kill);
        let has_room = match self.allowance.time_for_hunt() {
            Some(time) => self.time_of_hunt() < time && (has_rounds || !self.is_counted_out),
            None => has_rounds,
        };
        has_room && !self.allowance.is_interrupted()
    }
}
