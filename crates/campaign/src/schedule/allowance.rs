//! Decides when each phase of the work on one subject ends.

use std::time::Duration;

use engine::search::Tally;

use super::{LEAST_FOR_VERDICTS, Schedule};

// Stalls are counted in attempts since the last gain, so that they do not depend on the machine.
/// Ends a search when there is no time limit.
const STALL: u64 = 40_000;
/// With nothing open, only bugs are left to find.
const STALL_WHEN_COVERED: u64 = 8_000;
const STALL_PER_OPEN_GOAL: u64 = 2_000;
const TRIVIAL_STALL: u64 = 2_000;
/// Ends one that has time left, which nobody else needs.
const LONG_STALL: u64 = 1_000_000;
/// Up to this, and to half of its effort, a subject still counts as gaining, and may overdraw its share.
const GAINING: u64 = 3_000;
/// However short the time is, each member gets a few tries, as far as [`OVERTIME`] goes.
const LEAST_ATTEMPTS_PER_MEMBER: u64 = 8;
/// How far a phase may go past its time with work that is counted, and is usually quick.
const OVERTIME: Duration = Duration::from_secs(5);
/// Under a shared limit, a batch takes about this part of a share. The first is small, as its cost is unknown.
const BATCHES_PER_SHARE: f64 = 4.0;
const FIRST_BATCH: u64 = 24;
const LEAST_BATCH: u64 = 8;
/// Of a subject's share, for the search for tests that kill more mutants. Less if others share the limit.
const SHARE_OF_HUNT: f64 = 0.3;
const SHARE_OF_HUNT_IF_SHARED: f64 = 0.08;
const LEAST_FOR_CHOOSING: Duration = Duration::from_millis(250);
/// An interrupted run has time to verify only a few tests, so none waits longer than this.
const LONGEST_UNVERIFIED: Duration = Duration::from_secs(60);
/// Less search than this is not worth a batch of its own.
const SHORTEST_BATCH: Duration = Duration::from_secs(8);

/// What one subject may spend.
#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    /// Its fair share, and the most that it may take.
    pub(super) time: Option<(Duration, Duration)>,
    pub(super) sequences: Option<u64>,
    /// With no limit of the user's.
    pub(super) most_effort: u64,
    /// All the time that its job has left.
    pub(super) left: Duration,
    /// How long ago that has run out.
    pub(super) late: Duration,
    pub(super) others_wait: bool,
    /// Its claim, as a share of all.
    pub part: f64,
    pub(super) schedule: &'a Schedule,
}

/// How long a search goes on without a gain.
fn patience(tally: &Tally) -> u64 {
    if tally.is_trivial {
        return TRIVIAL_STALL;
    }
    STALL.min(STALL_WHEN_COVERED + STALL_PER_OPEN_GOAL * tally.open as u64)
}

impl Allowance<'_> {
    /// `None` without a time limit.
    pub fn share_left(&self, elapsed: Duration) -> Option<Duration> {
        self.time.map(|(share, _)| share.saturating_sub(elapsed))
    }

    /// How long the subject may wait for a hint: as long as one that still gains may search.
    pub fn longest_wait(&self, elapsed: Duration) -> Option<Duration> {
        self.time.map(|(_, most)| most.saturating_sub(elapsed))
    }

    /// Whether to verify the tests so far beside this search. They have `waited`, and stem from so
    /// much `search`. Small batches take a little from every search, and leave little for the end.
    pub fn is_time_to_verify(&self, waited: Duration, search: Duration) -> bool {
        let is_due = self.time.is_some() && search >= SHORTEST_BATCH.max(self.left / 4);
        waited > LONGEST_UNVERIFIED || is_due
    }

    pub fn is_timed(&self) -> bool {
        self.time.is_some()
    }

    /// The verdicts of a subject that has the limit to itself are not rationed.
    pub fn allows_verdict(&self, elapsed: Duration) -> bool {
        if !self.is_timed() {
            return true;
        }
        if !self.schedule.is_shared {
            return elapsed < self.left + OVERTIME;
        }
        elapsed + self.late < self.left + LEAST_FOR_VERDICTS
            && self.schedule.add_for_verdicts(0.0) > 0.0
    }

    pub fn note_verdict(&self, took: Duration) {
        self.schedule.add_for_verdicts(-took.as_secs_f64());
    }

    pub fn is_interrupted(&self) -> bool {
        self.schedule.has_ended()
    }

    pub fn time_for_hunt(&self) -> Option<Duration> {
        let part = if self.schedule.is_shared {
            SHARE_OF_HUNT_IF_SHARED
        } else {
            SHARE_OF_HUNT
        };
        self.time.map(|(share, _)| share.mul_f64(part))
    }

    /// What is left for the search, if a hunt for mutants is to follow it or not.
    pub fn for_search(self, hunts: bool) -> Self {
        if !hunts {
            return self;
        }
        let hunt = self.time_for_hunt().unwrap_or_default();
        Self {
            time: self.time.map(|(share, most)| (share - hunt, most - hunt)),
            ..self
        }
    }

    /// Whether choosing the tests, which has taken so long, may still do all that makes them better.
    pub fn allows_polish(&self, elapsed: Duration) -> bool {
        match self.time {
            _ if self.is_interrupted() => false,
            Some((share, _)) if self.schedule.is_shared => elapsed < LEAST_FOR_CHOOSING + share / 2,
            _ => !self.is_choosing_overdue(elapsed),
        }
    }

    /// Whether choosing the tests has taken so long that slow sequences are to get none.
    pub fn is_choosing_overdue(&self, elapsed: Duration) -> bool {
        self.time
            .is_some_and(|(share, _)| elapsed + self.late > share + OVERTIME)
    }

    /// A whole batch of slow sequences would take several times a small share.
    fn most_at_once(&self, tally: &Tally, elapsed: Duration) -> u64 {
        let share = match self.time {
            Some((share, _)) if self.schedule.is_shared => share,
            _ => return u64::MAX,
        };
        if tally.attempts == 0 {
            return FIRST_BATCH;
        }
        let in_share = tally.attempts as f64 * share.div_duration_f64(elapsed);
        ((in_share / BATCHES_PER_SHARE) as u64).max(LEAST_BATCH)
    }

    /// How many more sequences the search may run now. `None` ends it.
    pub fn grant(&self, tally: &Tally, members: usize, elapsed: Duration) -> Option<u64> {
        let stall = tally.effort - tally.last_gain;
        let has_stalled = stall >= patience(tally).max(tally.last_gain);
        let is_gaining = stall < GAINING.min(tally.effort / 2);
        let lacks_tries = tally.attempts < LEAST_ATTEMPTS_PER_MEMBER * members as u64;
        let goes_on = match self.time {
            _ if self.is_interrupted() || members == 0 => false,
            // A subject with few possible sequences never gets to the number.
            None if self.sequences.is_some() => tally.attempts < STALL + 4 * tally.sequences,
            None => !has_stalled && tally.effort < self.most_effort,
            Some((_, most)) if lacks_tries && elapsed < most + OVERTIME => true,
            Some((share, most)) if elapsed >= share => {
                tally.open > 0 && is_gaining && elapsed < most
            }
            Some((share, _)) => {
                let may_yield = match tally.open {
                    0 => stall >= GAINING && elapsed >= share / 4,
                    _ => has_stalled && elapsed >= share / 2,
                };
                stall < LONG_STALL
                    && tally.attempts < STALL + 20 * tally.sequences
                    && !(self.others_wait && may_yield)
            }
        };
        let left = self
            .sequences
            .map_or(u64::MAX, |most| most.saturating_sub(tally.sequences));
        (goes_on && left > 0).then(|| left.min(self.most_at_once(tally, elapsed)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schedule::Limits;

    fn of_a_second(schedule: &Schedule) -> Allowance<'_> {
        Allowance {
            time: Some((Duration::from_secs(1), Duration::from_secs(2))),
            sequences: None,
            most_effort: 0,
            left: Duration::ZERO,
            late: Duration::ZERO,
            others_wait: true,
            part: 1.0,
            schedule,
        }
    }

    fn shared() -> Schedule {
        let limits = Limits {
            time: None,
            sequences: None,
        };
        Schedule {
            is_shared: true,
            ..Schedule::new(Vec::new(), limits, 1)
        }
    }

    fn tally(attempts: u64, last_gain: u64, open: usize) -> Tally {
        Tally {
            attempts,
            effort: attempts,
            sequences: attempts,
            last_gain,
            open,
            ..Tally::default()
        }
    }

    #[test]
    fn only_a_subject_with_open_goals_and_a_recent_gain_overdraws_its_share() {
        let schedule = shared();
        let goes_on = |tally| {
            let late = Duration::from_millis(1_100);
            of_a_second(&schedule).grant(&tally, 1, late).is_some()
        };
        assert!(goes_on(tally(1_000, 900, 3)));
        assert!(!goes_on(tally(1_000, 900, 0)));
        assert!(!goes_on(tally(1_000, 100, 3)));
    }

    #[test]
    fn the_least_tries_end_with_the_overtime() {
        let schedule = shared();
        let goes_on = |seconds| {
            let elapsed = Duration::from_secs(seconds);
            let allowance = of_a_second(&schedule);
            allowance.grant(&tally(24, 24, 3), 100, elapsed).is_some()
        };
        assert_eq!([6, 8].map(goes_on), [true, false]);
    }

    #[test]
    fn a_subject_with_the_limit_to_itself_heeds_it_in_its_verdicts_and_its_choice_of_tests() {
        let schedule = Schedule {
            is_shared: false,
            ..shared()
        };
        let allowance = Allowance {
            left: Duration::from_secs(1),
            ..of_a_second(&schedule)
        };
        let times = [5, 7].map(Duration::from_secs);
        assert_eq!(times.map(|it| allowance.allows_verdict(it)), [true, false]);
        assert_eq!(times.map(|it| allowance.allows_polish(it)), [true, false]);
    }

    #[test]
    fn choosing_is_overdue_sooner_in_a_late_job_and_never_without_a_limit() {
        let schedule = shared();
        let usual = of_a_second(&schedule);
        let late = Allowance {
            late: Duration::from_secs(5),
            ..usual
        };
        let unlimited = Allowance { time: None, ..late };
        let is_overdue = |it: Allowance| it.is_choosing_overdue(Duration::from_secs(2));
        assert_eq!(
            [usual, late, unlimited].map(is_overdue),
            [false, true, false]
        );
    }

    #[test]
    fn without_a_limit_no_clock_holds_back_a_verdict() {
        let schedule = shared();
        let unlimited = Allowance {
            time: None,
            ..of_a_second(&schedule)
        };
        unlimited.note_verdict(Duration::from_secs(60));
        assert!(unlimited.allows_verdict(Duration::from_secs(60)));
    }

    #[test]
    fn slow_sequences_come_in_small_batches() {
        let schedule = shared();
        let batch = |attempts| {
            let half = Duration::from_millis(500);
            of_a_second(&schedule).grant(&tally(attempts, attempts, 1), 1, half)
        };
        assert_eq!([0, 10, 40, 4_000].map(batch), [24, 8, 20, 2_000].map(Some));
    }

    #[test]
    fn batches_shrink_towards_the_limit_and_none_waits_for_long() {
        let schedule = shared();
        let is_due = |left: Option<u64>, waited| {
            let (usual, waited) = (of_a_second(&schedule), Duration::from_secs(waited));
            let allowance = Allowance {
                time: left.and(usual.time),
                left: Duration::from_secs(left.unwrap_or(0)),
                ..usual
            };
            allowance.is_time_to_verify(waited, waited)
        };
        assert!(!is_due(Some(100), 20) && is_due(Some(60), 20));
        assert!(!is_due(Some(1), 2) && is_due(Some(3), 9));
        assert!(!is_due(None, 50) && is_due(None, 61));
    }
}
