//! Finds out which values of a test are the same on any machine, at any time and in any order of
//! tests.
//!
//! Each test is run in the loader that the search has used, in fresh ones, and in variations of the
//! clock, random numbers, hashes, zone, locale and environment. A value is steady if it never
//! differs.

use model::exec::{Ending, Executor, Mode, Outcome, Step, Taint, Trial, Value, Variation};
use model::sequence::{Literal, Sequence};

use crate::cost::cost;

/// Each has another zone and locale.
const MACHINES: u32 = 4;
/// A test that has read a varied source gets more.
const MACHINES_IF_TAINTED: u32 = 16;
/// These also get a new loader, for what static initialisers read.
const MACHINES_WITH_NEW_LOADER: u32 = 1;
const MOST_RENEWALS: usize = 40;

/// A costly test skips days. No stride is a multiple of seven, so each weekday comes up.
const LONGEST_STRIDE: usize = 13;

const LINE_FEED: u16 = b'\n' as u16;
const CARRIAGE_RETURN: u16 = b'\r' as u16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Steadiness {
    Steady,
    /// A string that differs only in its line separators.
    ButForLineEnds,
    /// The call always returns, or always throws, but its value varies.
    Varies,
    Erratic,
}

pub struct Settled {
    /// In a fresh loader.
    pub outcome: Outcome,
    /// For each statement.
    steadiness: Vec<Steadiness>,
    /// For each statement: in no run has it given null or a negative number.
    is_always_there: Vec<bool>,
    /// The test would leave static state changed for other tests.
    pub pollutes: bool,
    /// An exception has had another message in some run.
    pub has_varying_message: bool,
}

fn run_on(
    executor: &mut dyn Executor,
    sequences: &[&Sequence],
    variation: Variation,
) -> Vec<Outcome> {
    let trial = |sequence| Trial {
        sequence,
        variation,
    };
    let trials: Vec<Trial> = sequences.iter().copied().map(trial).collect();
    executor.run(&trials, Mode::DETAILED)
}

pub fn settle(executor: &mut dyn Executor, sequences: &[&Sequence]) -> Vec<Settled> {
    let used = run_on(executor, sequences, Variation::PLAIN);
    let mut settled = in_fresh_loader(executor, sequences, &used);
    for (test, other) in settled.iter_mut().zip(&used) {
        test.compare(other);
    }
    // What an initialiser has drawn stays for the life of its loader.
    let has_drawn_once = settled
        .iter()
        .any(|test| test.outcome.remembered.has(Taint::RANDOM | Taint::ORDER));
    let with_new_loader = if has_drawn_once {
        MACHINES_IF_TAINTED
    } else {
        MACHINES_WITH_NEW_LOADER
    };
    for variation in
        Variation::other_machines(MACHINES_IF_TAINTED).chain([Variation::WINDOWS_LINES])
    {
        let is_due = |test: &Settled| match variation {
            Variation::WINDOWS_LINES => (0..test.steadiness.len()).any(|index| {
                text_at(&test.outcome, index).is_some_and(|text| text.contains(&LINE_FEED))
            }),
            _ => {
                variation.0 <= MACHINES.max(with_new_loader) || test.outcome.is_tainted(Taint::ANY)
            }
        };
        let due: Vec<usize> = (0..sequences.len())
            .filter(|index| is_due(&settled[*index]))
            .collect();
        if variation.0 <= with_new_loader
            || (variation == Variation::WINDOWS_LINES && !due.is_empty())
        {
            executor.renew(false);
        }
        let due_sequences: Vec<&Sequence> = due.iter().map(|index| sequences[*index]).collect();
        let outcomes = run_on(executor, &due_sequences, variation);
        for (index, other) in due.into_iter().zip(outcomes) {
            match variation {
                Variation::WINDOWS_LINES => settled[index].compare_line_ends(&other),
                _ => settled[index].compare(&other),
            }
        }
    }
    // The static initialisers have last run on another machine.
    executor.renew(false);
    settled
}

/// Takes the values to assert. A test that changes static state must not lend it to the next.
fn in_fresh_loader(
    executor: &mut dyn Executor,
    sequences: &[&Sequence],
    used: &[Outcome],
) -> Vec<Settled> {
    executor.renew(true);
    let mut outcomes = run_on(executor, sequences, Variation::PLAIN);
    // A cache changes too, but nobody can tell. Any value that shows the loader's age proves that
    // somebody can.
    let is_visible = outcomes.iter().zip(used).any(|(fresh, used)| {
        fresh.steps.iter().zip(&used.steps).any(|(fresh, used)| {
            !is_luck(fresh)
                && fresh.taint.0 & !(Taint::CHANGED_STATIC_STATE | Taint::UNANSWERED | Taint::ORDER)
                    == 0
                && !same_ending(fresh, used)
        })
    });
    let mut polluters = vec![false; sequences.len()];
    let mut start = 0;
    for renewal in 0.. {
        let Some(found) = (start..sequences.len()).find(|index| {
            pollutes(
                sequences[*index],
                &outcomes[*index],
                &used[*index],
                is_visible,
            )
        }) else {
            break;
        };
        polluters[found] = true;
        start = found + 1;
        if renewal < MOST_RENEWALS {
            executor.renew(true);
            outcomes.splice(
                start..,
                run_on(executor, &sequences[start..], Variation::PLAIN),
            );
        }
    }
    outcomes
        .into_iter()
        .zip(polluters)
        .map(|(outcome, pollutes)| Settled::new(outcome, pollutes))
        .collect()
}

/// Takes a test's runs in a fresh loader and in the used one, and whether any test can see a change
/// of static state.
fn pollutes(sequence: &Sequence, fresh: &Outcome, used: &Outcome, is_visible: bool) -> bool {
    fresh.steps.iter().enumerate().any(|(index, step)| {
        if !step.taint.has(Taint::CHANGED_STATIC_STATE) {
            return false;
        }
        let op = &sequence[index].op;
        let computes = match &step.ending {
            Ending::Returned(Value::Literal(value)) => {
                !matches!(value, Literal::Null | Literal::Boolean(_))
            }
            _ => false,
        };
        let only_caches = op.only_reads() || (computes && step.ending == *used.ending(index));
        // If making an object counted, a class that numbers its instances could have no test.
        !op.is_constructor() && (op.output.is_void() || (is_visible && !only_caches))
    })
}

/// Runs a test that has read the clock, random numbers or the order of a set on every day of a
/// year, and tells what held.
pub fn sweep(executor: &mut dyn Executor, sequence: &Sequence) -> Settled {
    let mut settled = Settled::new(executor.run_one(sequence, Mode::DETAILED), false);
    if settled.outcome.depends_on_chance() {
        let has_only_order = !settled
            .outcome
            .is_tainted(Taint::CLOCK | Taint::RANDOM | Taint::THREADS);
        let step = match cost(sequence, &settled.outcome) {
            _ if has_only_order => LONGEST_STRIDE,
            ..4 => 1,
            4..24 => 5,
            _ => LONGEST_STRIDE,
        };
        let trials: Vec<Trial> = Variation::days()
            .step_by(step)
            .map(|variation| Trial {
                sequence,
                variation,
            })
            .collect();
        for other in &executor.run(&trials, Mode::DETAILED) {
            settled.compare(other);
        }
    }
    settled
}

impl Settled {
    fn new(outcome: Outcome, pollutes: bool) -> Self {
        let at_first = |step: &Step| match step.ending {
            Ending::Stopped(..) | Ending::Skipped => Steadiness::Erratic,
            _ if is_luck(step) => Steadiness::Varies,
            _ => Steadiness::Steady,
        };
        Self {
            steadiness: outcome.steps.iter().map(at_first).collect(),
            is_always_there: outcome.steps.iter().map(is_there).collect(),
            outcome,
            pollutes,
            has_varying_message: false,
        }
    }

    fn compare(&mut self, other: &Outcome) {
        let sources = Taint::CLOCK | Taint::RANDOM;
        let is_tainted = self.outcome.is_tainted(sources);
        for (index, step) in self.outcome.steps.iter().enumerate() {
            let other = other
                .steps
                .get(index)
                .cloned()
                .unwrap_or(Ending::Skipped.into());
            self.is_always_there[index] &= is_there(&other);
            if let (Ending::Threw(first), Ending::Threw(second)) = (&step.ending, &other.ending) {
                self.has_varying_message |= first.message != second.message;
            }
            let ends_alike = match (&step.ending, &other.ending) {
                (Ending::Returned(_), Ending::Returned(_)) => true,
                _ => same_ending(step, &other),
            };
            // The same truth from other comparisons was luck, such as "not a holiday".
            let is_truth = matches!(
                step.ending,
                Ending::Returned(Value::Literal(Literal::Boolean(_)))
            );
            let is_coincidence = is_tainted && is_truth && step.trace != other.trace;
            if !ends_alike {
                self.steadiness[index] = Steadiness::Erratic;
            } else if self.steadiness[index] != Steadiness::Erratic
                && (is_coincidence || !same_ending(step, &other))
            {
                self.steadiness[index] = Steadiness::Varies;
            }
        }
    }

    fn compare_line_ends(&mut self, other: &Outcome) {
        let before = self.steadiness.clone();
        self.compare(other);
        for (index, steadiness) in before.into_iter().enumerate() {
            let texts = text_at(&self.outcome, index).zip(text_at(other, index));
            if steadiness == Steadiness::Steady
                && texts.is_some_and(|(plain, windows)| {
                    plain != windows && as_windows(plain) == windows
                })
            {
                self.steadiness[index] = Steadiness::ButForLineEnds;
            }
        }
    }

    /// Whether its value, however it varies, is never null or negative.
    pub fn is_always_there(&self, statement: usize) -> bool {
        self.of(statement) != Steadiness::Erratic && self.is_always_there[statement]
    }

    pub fn of(&self, statement: usize) -> Steadiness {
        self.steadiness
            .get(statement)
            .copied()
            .unwrap_or(Steadiness::Erratic)
    }
}

/// What comes from the machine may be missing on another.
fn is_there(step: &Step) -> bool {
    let is_value = match &step.ending {
        Ending::Returned(Value::Literal(value)) => {
            *value != Literal::Null && value.as_number().is_none_or(|number| number >= 0.0)
        }
        ending => matches!(ending, Ending::Returned(_)),
    };
    is_value && !step.taint.has(Taint::ENVIRONMENT)
}

fn as_windows(text: &[u16]) -> Vec<u16> {
    let lines: Vec<&[u16]> = text.split(|unit| *unit == LINE_FEED).collect();
    lines.join(&[CARRIAGE_RETURN, LINE_FEED][..])
}

fn text_at(outcome: &Outcome, index: usize) -> Option<&[u16]> {
    match outcome.value(index)? {
        Value::Literal(literal) => literal.as_text(),
        Value::Object(_) => None,
    }
}

fn same_ending(first: &Step, second: &Step) -> bool {
    match (&first.ending, &second.ending) {
        (Ending::Threw(first), Ending::Threw(second)) => first.class == second.class,
        (first, second) => first == second,
    }
}

/// Whether the value cannot be trusted however often it repeats.
fn is_luck(step: &Step) -> bool {
    match &step.ending {
        Ending::Returned(Value::Literal(Literal::Boolean(_)))
            if step.taint.has(Taint::CLOCK | Taint::RANDOM) =>
        {
            true
        }
        Ending::Returned(Value::Literal(Literal::Text(text))) if shows_identity_hash(text) => true,
        _ => step.taint.has(Taint::ENVIRONMENT),
    }
}

/// As in `Cart@1b6d3586`.
pub fn shows_identity_hash(text: &[u16]) -> bool {
    let is_hex = |unit: &&u16| {
        u8::try_from(**unit).is_ok_and(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    };
    text.split(|unit| *unit == u16::from(b'@'))
        .skip(1)
        .any(|rest| rest.iter().take_while(is_hex).count() >= 5)
}
