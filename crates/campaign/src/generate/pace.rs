//! Lets the engine feel the time of the calls that burn no fuel, such as arithmetic on huge numbers
//! inside the JDK.
//!
//! The engine has no clock, and counts costs in fuel. So it takes such a sequence for a cheap one,
//! and runs it hundreds of times to shrink it, to judge it and to make a test of it. All of these
//! start from a run of the sequence alone, which is what is timed here.

use std::time::Duration;

use model::exec::{Ending, Executor, Goal, Mode, Outcome, Trial};
use model::sequence::Sequence;

/// Hundreds of times what a usual sequence takes.
const SLOW: Duration = Duration::from_millis(50);
/// What a slow run is charged: all that a call may usually burn.
const FUEL_OF_SLOW_RUN: u32 = Mode::BRIEF.fuel as u32;

pub struct Paced<'a> {
    executor: &'a mut dyn Executor,
    /// Without a time limit there is none, and all runs pass through as they are.
    clock: Option<&'a dyn Fn() -> Duration>,
    /// Whether a slow sequence is to count as skipped, and so to get no test. It must be false
    /// while failures are judged, since a skipped experiment could change a verdict.
    is_overdue: &'a dyn Fn() -> bool,
    has_met_slow_sequence: bool,
}

impl<'a> Paced<'a> {
    pub fn new(
        executor: &'a mut dyn Executor,
        clock: Option<&'a dyn Fn() -> Duration>,
        is_overdue: &'a dyn Fn() -> bool,
    ) -> Self {
        Self {
            executor,
            clock,
            is_overdue,
            has_met_slow_sequence: false,
        }
    }

    /// Also returns whether the run was slow.
    fn timed(&mut self, sequence: &Sequence, mode: Mode) -> (Outcome, bool) {
        let now = || self.clock.map_or(Duration::ZERO, |clock| clock());
        let start = now();
        let outcome = self.executor.run_one(sequence, mode);
        (outcome, now().saturating_sub(start) >= SLOW)
    }
}

impl Executor for Paced<'_> {
    fn goals(&self) -> &[Goal] {
        self.executor.goals()
    }

    fn run(&mut self, trials: &[Trial], mode: Mode) -> Vec<Outcome> {
        self.executor.run(trials, mode)
    }

    fn renew(&mut self, watch: bool) {
        self.executor.renew(watch);
    }

    fn add_mutants(&mut self) {
        self.executor.add_mutants();
    }

    fn run_one(&mut self, sequence: &Sequence, mode: Mode) -> Outcome {
        let (mut outcome, is_slow) = self.timed(sequence, mode);
        // The engine knows what a stop costs, and the time of a mutant is not the sequence's.
        let mut endings = outcome.steps.iter().map(|step| &step.ending);
        let was_stopped = endings.any(|ending| matches!(ending, Ending::Stopped(..)));
        if !is_slow || was_stopped || mode.mutant.is_some() {
            return outcome;
        }
        // One slow run may have waited for a new JVM, for its classes or for a core.
        if !self.has_met_slow_sequence {
            (_, self.has_met_slow_sequence) = self.timed(sequence, mode);
            if !self.has_met_slow_sequence {
                return outcome;
            }
        }
        if (self.is_overdue)() {
            return Outcome::default();
        }
        if let Some(last) = outcome.steps.last_mut() {
            last.fuel = last.fuel.max(FUEL_OF_SLOW_RUN);
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use model::exec::Value;
    use model::sequence::Literal;

    use super::*;

    /// Each run returns, burns no fuel, and moves the clock on by the next of the milliseconds.
    struct Scripted<'a> {
        now: &'a Cell<Duration>,
        millis: std::slice::Iter<'a, u64>,
    }

    impl Executor for Scripted<'_> {
        fn goals(&self) -> &[Goal] {
            &[]
        }

        fn run(&mut self, _: &[Trial], _: Mode) -> Vec<Outcome> {
            let time = Duration::from_millis(*self.millis.next().expect("no further run"));
            self.now.set(self.now.get() + time);
            vec![Outcome {
                steps: vec![Ending::Returned(Value::Literal(Literal::Null)).into()],
                ..Outcome::default()
            }]
        }

        fn renew(&mut self, _: bool) {}

        fn add_mutants(&mut self) {}
    }

    enum Time {
        Unlimited,
        Left,
        Overdue,
    }

    /// The fuel of each of `N` sequences, or `None` if it was skipped. They have to take just the
    /// runs that `millis` has.
    fn fuel_of<const N: usize>(time: Time, mode: Mode, millis: &[u64]) -> [Option<u32>; N] {
        let now = Cell::new(Duration::ZERO);
        let mut executor = Scripted {
            now: &now,
            millis: millis.iter(),
        };
        let read_clock = || now.get();
        let clock: Option<&dyn Fn() -> Duration> = match time {
            Time::Unlimited => None,
            Time::Left | Time::Overdue => Some(&read_clock),
        };
        let is_overdue = || matches!(time, Time::Overdue);
        let mut paced = Paced::new(&mut executor, clock, &is_overdue);
        let fuel = std::array::from_fn(|_| {
            let outcome = paced.run_one(&Sequence::default(), mode);
            outcome.steps.last().map(|step| step.fuel)
        });
        assert_eq!(executor.millis.len(), 0);
        fuel
    }

    #[test]
    fn a_slow_sequence_costs_fuel_and_only_the_first_runs_twice() {
        assert_eq!(
            fuel_of(Time::Left, Mode::BRIEF, &[400, 400, 1, 400]),
            [Some(200_000), Some(0), Some(200_000)]
        );
    }

    #[test]
    fn an_overdue_subject_skips_only_its_slow_sequences() {
        assert_eq!(
            fuel_of(Time::Overdue, Mode::BRIEF, &[400, 400, 1]),
            [None, Some(0)]
        );
    }

    #[test]
    fn neither_a_pause_nor_a_mutant_makes_a_sequence_slow() {
        assert_eq!(fuel_of(Time::Overdue, Mode::BRIEF, &[900, 1]), [Some(0)]);
        assert_eq!(fuel_of(Time::Overdue, Mode::under(0), &[900]), [Some(0)]);
    }

    #[test]
    fn without_a_time_limit_no_run_is_changed_or_added() {
        assert_eq!(
            fuel_of(Time::Unlimited, Mode::BRIEF, &[400, 400]),
            [Some(0), Some(0)]
        );
    }
}
