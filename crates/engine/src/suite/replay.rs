//! Runs a test that was written for other code, tells what goes differently now, and pins that if
//! it may be pinned.

use junit::reader::{Check, Reading};
use model::exec::{Ending, Executor, Mode, Outcome, Value};
use model::sequence::{Assertion, Catalog, Expected, Literal, MOST_STATEMENTS, Sequence, TestCase};

use super::finish::tests_for;
use super::kill::assertion;
use super::steady::{Rejection, steady};
use super::{Draft, select};
use crate::oracle::{Rulebook, Standing, assess};

/// A call that no longer ends as its test says.
pub struct Departure {
    pub at: usize,
    pub old: Behaviour,
    pub new: Behaviour,
}

#[derive(Clone)]
pub enum Behaviour {
    /// With a value that the test does not look at.
    Returns,
    Does(Assertion),
    /// Completes "The call ...".
    Stops(&'static str),
}

pub struct Replay {
    pub reading: Reading,
    outcome: Outcome,
    pub departures: Vec<Departure>,
    /// The call that has ended the run early, or that was to throw and does not.
    turns_at: Option<usize>,
}

pub enum Repinned {
    /// The same calls, with other expected values.
    Values(TestCase),
    /// A call has begun or ceased to throw, which makes it another test.
    Ending(Draft, TestCase),
    /// The calls as far as one that now fails by accident.
    Bug(Sequence),
    Nothing(Rejection),
}

impl Replay {
    /// `None` if a worker cannot take the test.
    pub fn of(
        catalog: &Catalog,
        executor: &mut dyn Executor,
        mut reading: Reading,
    ) -> Option<Self> {
        if !(1..=MOST_STATEMENTS).contains(&reading.sequence.len()) {
            return None;
        }
        let outcome = executor.run_with_nulls(&mut reading.sequence, Mode::PATIENT);
        let ends_at = early_end(&reading.sequence, &outcome);
        let mut replay = Self {
            reading,
            outcome,
            departures: Vec::new(),
            turns_at: ends_at,
        };
        replay.note_false_checks(catalog, ends_at);
        if let Some(at) = ends_at
            && !replay.departs_at(at)
        {
            let old = if gave_null(&replay.outcome, at) {
                Behaviour::Does(Assertion::Is(at, Expected::NotNull))
            } else {
                Behaviour::Returns
            };
            let new = replay.behaviour_at(catalog, at);
            replay.departures.push(Departure { at, old, new });
        }
        Some(replay)
    }

    /// The first for each call, as far as the run has got.
    fn note_false_checks(&mut self, catalog: &Catalog, ends_at: Option<usize>) {
        for Check {
            assertion,
            tolerance,
            ..
        } in &self.reading.checks
        {
            let at = assertion.vars().into_iter().max().unwrap_or(0);
            let is_false = self.outcome.meets(catalog, assertion, *tolerance) == Some(false);
            if !is_false || ends_at.is_some_and(|end| at > end) || self.departs_at(at) {
                continue;
            }
            let new = match assertion {
                Assertion::Holds(claim) if ends_at != Some(at) => {
                    Behaviour::Does(Assertion::Holds(claim.clone().negated()))
                }
                Assertion::Says(..) => {
                    let message = self.outcome.thrown(at).and_then(|it| it.message.clone());
                    Behaviour::Does(Assertion::Says(at, message.unwrap_or_default()))
                }
                _ => self.behaviour_at(catalog, at),
            };
            if matches!(assertion, Assertion::Throws(..) | Assertion::Says(..)) {
                self.turns_at = Some(self.turns_at.map_or(at, |end| end.min(at)));
            }
            let old = Behaviour::Does(assertion.clone());
            self.departures.push(Departure { at, old, new });
        }
    }

    fn departs_at(&self, at: usize) -> bool {
        self.departures.iter().any(|known| known.at == at)
    }

    fn behaviour_at(&self, catalog: &Catalog, at: usize) -> Behaviour {
        match self.outcome.ending(at) {
            Ending::Stopped(hazard, _) => Behaviour::Stops(hazard.describe()),
            _ => assertion(catalog, &self.reading.sequence, &self.outcome, at)
                .map_or(Behaviour::Returns, Behaviour::Does),
        }
    }

    /// Whether each assertion is known to hold.
    pub fn passes(&self, catalog: &Catalog) -> bool {
        let is_met = |check: &Check| {
            self.outcome
                .meets(catalog, &check.assertion, check.tolerance)
                == Some(true)
        };
        self.departures.is_empty() && self.reading.checks.iter().all(is_met)
    }

    /// The sequences that may be to blame for a departure, the longest first.
    pub fn suspects(&self) -> impl Iterator<Item = Sequence> {
        let last = self
            .turns_at
            .or(self.departures.iter().map(|departure| departure.at).max());
        // A contract may have been broken by any of the calls that an assertion looks at, or by one
        // before.
        let first = self.turns_at.unwrap_or(0);
        last.into_iter()
            .flat_map(move |last| (first..=last).rev())
            .filter_map(|last| self.reading.as_run_to(last, &self.outcome))
    }

    /// The test as the code would have it now.
    pub fn repinned(&self, rules: &Rulebook, executor: &mut dyn Executor) -> Repinned {
        let old = self.reading.test_case();
        let act = self.turns_at.unwrap_or(old.act);
        let Some(sequence) = self.reading.as_run_to(act, &self.outcome) else {
            return Repinned::Nothing(Rejection::Unpinnable);
        };
        if matches!(
            assess(rules, executor, &sequence).standing,
            Standing::Faulty(_)
        ) {
            return Repinned::Bug(sequence);
        }
        // The call whose promise a test asserts need not be its last.
        let breaks_promise = |calls: &Sequence| {
            let assessment = assess(rules, executor, calls);
            assessment.faults().iter().any(|fault| fault.rule.is_some())
        };
        if let Some(calls) = self.suspects().find(breaks_promise) {
            return Repinned::Bug(calls);
        }
        if self.turns_at.is_some() {
            let mut repinned = pin(rules, executor, sequence);
            if let (Repinned::Ending(_, new), Some(Assertion::Says(..))) =
                (&mut repinned, old.assertions.last())
            {
                let message = new.message.clone();
                new.assertions
                    .extend(message.map(|text| Assertion::Says(new.act, text)));
            }
            return repinned;
        }
        let renewed = self.steady_new_values(executor, &old);
        let mut assertions = Vec::new();
        for assertion in &old.assertions {
            let is_about_it = |departure: &&Departure| match &departure.old {
                Behaviour::Does(old) => old == assertion,
                _ => false,
            };
            match self.departures.iter().find(is_about_it) {
                Some(departure) => assertions.extend(
                    renewed
                        .iter()
                        .find(|new| new.vars() == [departure.at])
                        .cloned(),
                ),
                None if matches!(assertion, Assertion::Holds(claim) if !claim.is_known()) => {}
                None => assertions.push(assertion.clone()),
            }
        }
        if assertions.is_empty() && !old.assertions.is_empty() {
            return Repinned::Nothing(Rejection::NothingSteady);
        }
        Repinned::Values(TestCase { assertions, ..old })
    }

    /// What the calls that have departed give now, as far as it may be asserted.
    fn steady_new_values(&self, executor: &mut dyn Executor, old: &TestCase) -> Vec<Assertion> {
        let new_value = |departure: &Departure| match &departure.new {
            Behaviour::Does(new @ Assertion::Is(..)) => Some(new.clone()),
            _ => None,
        };
        let assertions = self.departures.iter().filter_map(new_value).collect();
        let test = TestCase {
            assertions,
            ..old.clone()
        };
        steady(executor, vec![test])
            .remove(0)
            .map_or(Vec::new(), |test| test.assertions)
    }
}

fn gave_null(outcome: &Outcome, var: usize) -> bool {
    outcome.value(var) == Some(&Value::Literal(Literal::Null))
}

/// The call that has thrown or been stopped, or whose null a later call could not be made on.
fn early_end(sequence: &Sequence, outcome: &Outcome) -> Option<usize> {
    (0..sequence.len()).find_map(|index| match outcome.ending(index) {
        Ending::Threw(_) => (!sequence[index].may_throw).then_some(index),
        Ending::Stopped(..) => Some(index),
        Ending::Skipped => sequence[index]
            .vars()
            .next()
            .filter(|var| gave_null(outcome, *var)),
        Ending::Returned(_) => None,
    })
}

/// A regression test of exactly these calls.
pub fn pin(rules: &Rulebook, executor: &mut dyn Executor, sequence: Sequence) -> Repinned {
    let Some((draft, _)) = select::draft(rules, executor, sequence) else {
        return Repinned::Nothing(Rejection::Unpinnable);
    };
    let mut suite = tests_for(rules, executor, vec![draft]);
    match suite.tests.pop() {
        Some((draft, test)) => Repinned::Ending(draft, test),
        None => Repinned::Nothing(
            suite
                .rejected
                .pop()
                .map_or(Rejection::Unpinnable, |(_, reason)| reason),
        ),
    }
}
