//! The one policy on flakiness: which tests may be handed over, and which of their assertions.

use std::fmt;

use model::exec::{Executor, Value};
use model::sequence::{Assertion, Expected, Literal, Sequence, TestCase};

use super::settle::{Settled, Steadiness, settle, sweep};

/// Why a sequence gets no test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    Pollutes,
    Erratic,
    NothingSteady,
    NothingToCheck,
    /// It throws, but not by a decision of the code under test.
    Incidental,
    /// It would pin a bug or an accident.
    Unpinnable,
}

impl fmt::Display for Rejection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Pollutes => "it changes static state that other tests would see",
            Self::Erratic => {
                "whether it throws depends on the machine, the time, chance or earlier tests"
            }
            Self::NothingSteady => {
                "its result depends on the machine, the time, chance or earlier tests"
            }
            Self::NothingToCheck => "it does nothing that a test could check",
            Self::Incidental => "it only passes on an exception of other code",
            Self::Unpinnable => "the call now fails in a way that is not worth pinning",
        })
    }
}

/// Each test with the assertions that hold on any machine, at any time and in any order of tests.
pub fn steady(
    executor: &mut dyn Executor,
    tests: Vec<TestCase>,
) -> Vec<Result<TestCase, Rejection>> {
    let sequences: Vec<&Sequence> = tests.iter().map(|test| &test.sequence).collect();
    let settled = settle(executor, &sequences);
    let judge = |(mut test, settled): (TestCase, Settled)| {
        admit(&test.sequence, test.act, &settled)?;
        keep_steady(&mut test, &settled);
        confirmed(executor, test)
    };
    tests.into_iter().zip(settled).map(judge).collect()
}

/// Whether the calls up to `act` can be a test at all.
pub fn admit(sequence: &Sequence, act: usize, settled: &Settled) -> Result<(), Rejection> {
    if settled.pollutes {
        return Err(Rejection::Pollutes);
    }
    // What it can load depends on how the tests are started.
    let uses_system_loader = sequence[..=act]
        .iter()
        .any(|statement| statement.op.name() == "getSystemClassLoader");
    if uses_system_loader || (0..=act).any(|index| settled.of(index) == Steadiness::Erratic) {
        return Err(Rejection::Erratic);
    }
    Ok(())
}

/// Runs the test as it will be written, and on every day of a year if it depends on chance.
pub fn confirmed(executor: &mut dyn Executor, mut test: TestCase) -> Result<TestCase, Rejection> {
    let swept = sweep(executor, &test.sequence);
    admit(&test.sequence, test.act, &swept)?;
    keep_steady(&mut test, &swept);
    // An observer that has been left out since may have had an effect.
    test.assertions.retain(|assertion| match assertion {
        Assertion::Is(var, Expected::Literal(expected)) => swept
            .outcome
            .value(*var)
            .is_some_and(|seen| may_be(seen, expected)),
        _ => true,
    });
    Ok(test)
}

fn may_be(seen: &Value, expected: &Literal) -> bool {
    match seen {
        Value::Literal(actual) => actual == expected,
        // A recorded text may be longer than the harness spells out.
        Value::Object(object) => expected
            .as_text()
            .is_some_and(|text| object.length == Some(text.len())),
    }
}

fn keep_steady(test: &mut TestCase, settled: &Settled) {
    test.assertions.retain_mut(|assertion| match assertion {
        Assertion::Is(var, Expected::NotNull) if settled.of(*var) == Steadiness::Varies => {
            settled.is_always_there(*var)
        }
        // Two hash codes can agree on every machine, though neither is the same on any two.
        Assertion::Holds(claim) => claim
            .as_not_negative()
            .is_none_or(|var| settled.is_always_there(var)),
        Assertion::Throws(at, _) => settled.of(*at) == Steadiness::Steady,
        Assertion::Says(..) => !settled.has_varying_message,
        Assertion::Is(var, expected) => match (settled.of(*var), &*expected) {
            (Steadiness::Steady, _) | (Steadiness::ButForLineEnds, Expected::Lines(_)) => true,
            (Steadiness::ButForLineEnds, Expected::Literal(Literal::Text(text))) => {
                *expected = Expected::Lines(text.to_vec());
                true
            }
            _ => false,
        },
    });
}
