//! Decides when a worker has had long enough for a request.
//!
//! The time that a worker waits for a core does not count, so a busy machine makes no call time
//! out.

use std::time::Duration;

use crate::process::{Activity, RunState};

/// Between two looks at a worker. Time is counted in looks, so it stands still while this process
/// is suspended.
pub const PERIOD: Duration = Duration::from_millis(100);

/// A worker that a signal has stopped for so long is resumed. From then on, it is resumed at once.
const LONGEST_STOP: Duration = Duration::from_secs(1);
/// One that is found stopped for so long all the same, while it gets no more than [`SOME_WORK`]
/// done, is given up.
const MOST_TIME_STOPPED: Duration = Duration::from_secs(3);
/// The collector may work for this part of the patience, while the other threads get no more than
/// [`SOME_WORK`] done.
const PATIENCE_PER_COLLECTION: u32 = 10;
const SHORTEST_COLLECTION_LIMIT: Duration = Duration::from_secs(3);
const SOME_WORK: Duration = Duration::from_millis(60);
/// However busy the machine is, one statement gets no more than so many times the patience.
const MOST_SLOWDOWN: u32 = 30;

/// Why the supervisor ends a worker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overrun {
    /// One statement or test has computed or waited for too long.
    Timeout,
    /// It does nothing but collect garbage.
    FullHeap,
    /// A signal stops it again and again.
    Stopped,
    Interrupted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Wait,
    Resume,
    End(Overrun),
}

/// For one request.
#[derive(Default)]
pub struct Deadline {
    patience: Duration,
    beat: Option<u32>,
    last: Option<Activity>,
    /// These two are of the statement in flight.
    spent: Duration,
    elapsed: Duration,
    /// These three are since the worker has last got [`SOME_WORK`] done.
    work: Duration,
    collecting: Duration,
    stopped: Duration,
    /// Without a break.
    stop: Duration,
    was_resumed: bool,
}

impl Deadline {
    /// One statement or test may take `patience`. A worker that `was_resumed` before is resumed at
    /// once.
    pub fn new(patience: Duration, was_resumed: bool) -> Self {
        Self {
            patience,
            was_resumed,
            ..Self::default()
        }
    }

    /// Call it once a period. Where the system does not tell the worker's activity, all time
    /// counts.
    pub fn look(&mut self, beat: u32, activity: Option<Activity>) -> Action {
        if self.beat.replace(beat) != Some(beat) {
            (self.spent, self.elapsed) = (Duration::ZERO, Duration::ZERO);
        }
        let now = activity.unwrap_or_default();
        let before = std::mem::replace(&mut self.last, activity).unwrap_or(now);
        let cpu = now.cpu.saturating_sub(before.cpu);
        let collector_cpu = now.collector_cpu.saturating_sub(before.collector_cpu);
        self.elapsed += PERIOD;
        self.spent += if now.state == RunState::Asleep {
            PERIOD
        } else {
            cpu.min(PERIOD)
        };
        self.collecting += collector_cpu;
        // The two clocks are rounded apart, so only their sums can be compared.
        self.work += cpu;
        if self.work > self.collecting + SOME_WORK {
            (self.work, self.collecting, self.stopped) = Default::default();
        }
        if self.collecting > SHORTEST_COLLECTION_LIMIT.max(self.patience / PATIENCE_PER_COLLECTION)
        {
            return Action::End(Overrun::FullHeap);
        }
        if self.spent > self.patience || self.elapsed > self.patience * MOST_SLOWDOWN {
            return Action::End(Overrun::Timeout);
        }
        if now.state == RunState::Stopped {
            return self.on_stopped();
        }
        self.stop = Duration::ZERO;
        Action::Wait
    }

    fn on_stopped(&mut self) -> Action {
        self.stop += PERIOD;
        self.was_resumed |= self.stop >= LONGEST_STOP;
        if !self.was_resumed {
            return Action::Wait;
        }
        self.stopped += PERIOD;
        if self.stopped > MOST_TIME_STOPPED {
            Action::End(Overrun::Stopped)
        } else {
            Action::Resume
        }
    }
}

#[cfg(test)]
mod tests {
    use RunState::*;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(20);

    /// What a worker does in each of ten minutes' periods: whether it starts a statement, its
    /// state, and the milliseconds of its own threads and of its collector. Returns each action
    /// with its period.
    fn actions(period: impl Fn(u32) -> (bool, RunState, u64, u64)) -> Vec<(u32, Action)> {
        let (mut deadline, mut activity, mut beat) =
            (Deadline::new(PATIENCE, false), Activity::default(), 0);
        let mut actions = Vec::new();
        for number in 1..=6000 {
            let (advances, state, own, collector) = period(number);
            beat += u32::from(advances);
            activity.state = state;
            activity.cpu += Duration::from_millis(own + collector);
            activity.collector_cpu += Duration::from_millis(collector);
            match deadline.look(beat, Some(activity)) {
                Action::Wait => {}
                Action::Resume => actions.push((number, Action::Resume)),
                end => return [actions, vec![(number, end)]].concat(),
            }
        }
        actions
    }

    #[test]
    fn a_statement_that_computes_or_sleeps_ends_after_the_patience() {
        assert_eq!(
            actions(|_| (false, Asleep, 0, 0)),
            [(201, Action::End(Overrun::Timeout))]
        );
        assert_eq!(
            actions(|_| (false, Runnable, 400, 0)),
            [(202, Action::End(Overrun::Timeout))]
        );
    }

    #[test]
    fn waiting_for_a_core_does_not_count() {
        // Each statement takes 10 s of CPU time, and ten times as long on the clock.
        assert_eq!(actions(|period| (period % 1000 == 0, Runnable, 10, 0)), []);
    }

    #[test]
    fn a_full_heap_is_noticed_although_statements_go_on() {
        assert_eq!(
            actions(|period| (period % 3 == 0, Runnable, 1, 99)),
            [(32, Action::End(Overrun::FullHeap))]
        );
        assert_eq!(actions(|_| (true, Runnable, 10, 90)), []);
    }

    #[test]
    fn a_short_pause_is_left_alone_and_a_long_one_is_ended() {
        assert_eq!(
            actions(|period| if period % 4 == 0 {
                (true, Runnable, 10, 0)
            } else {
                (false, Stopped, 0, 0)
            }),
            []
        );
        let once = actions(|period| {
            if period <= 10 {
                (false, Stopped, 0, 0)
            } else {
                (true, Runnable, 100, 0)
            }
        });
        assert_eq!(once, [(10, Action::Resume)]);
    }

    #[test]
    fn a_worker_that_is_stopped_again_and_again_is_given_up_only_if_it_gets_nowhere() {
        assert_eq!(
            actions(|_| (true, Stopped, 0, 0)).last(),
            Some(&(40, Action::End(Overrun::Stopped)))
        );
        assert_eq!(
            actions(|_| (true, Stopped, 30, 0)).last(),
            Some(&(6000, Action::Resume))
        );
    }
}
