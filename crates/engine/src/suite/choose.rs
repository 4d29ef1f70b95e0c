//! Decides what a test asserts: its result, the observers that its last call has most to do with,
//! and the calls of its mocks.

use java::api::{Primitive, Type};
use model::exec::{Outcome, Taint};
use model::sequence::{Assertion, Catalog, Expected, Expr, TestCase};

use super::observations::{Bearing, Observations};
use super::observe::Observed;
use super::settle::{Settled, Steadiness};

/// `act` is the test's last own statement, and `before` the run without it.
pub fn assertions(
    catalog: &Catalog,
    observed: Observed,
    act: usize,
    settled: &Settled,
    before: &Outcome,
) -> TestCase {
    let mut test = TestCase {
        sequence: observed.after.clone(),
        act,
        message: super::messages::steady_message(settled, act),
        ..TestCase::default()
    };
    if let Some(thrown) = settled.outcome.thrown(act) {
        let exception = catalog.declarable(Type::named(&thrown.class));
        test.assertions.push(Assertion::Throws(act, exception));
        return test.without_unused_observers();
    }
    let observed = &observed;
    let observations = Observations {
        catalog,
        observed,
        act,
        settled,
        before,
    };
    let result = observations.expected(act);
    let mut verified = observations.mock_assertions(&mut test.sequence);
    // Without Mockito that takes clumsy lines, which only a call without a result is worth.
    if !catalog.has_mockito()
        && !test.sequence[act].op.output.is_void()
        && !test.sequence[act].op.is_constructor()
    {
        verified.clear();
    }
    let chosen = observations.best(result.as_ref(), !verified.is_empty());
    let looks_into_result = chosen.iter().any(|one| one.bearing == Bearing::OfResult);
    let result = match result {
        Some(expected) => Some(Assertion::Is(act, expected)),
        None if looks_into_result => None,
        None => mere_presence(&test, settled),
    };

    test.has_effect =
        !verified.is_empty() || chosen.iter().any(|one| one.bearing == Bearing::Changed);
    test.assertions.extend(equal_hashes(&test, settled));
    test.assertions.extend(result);
    for one in chosen {
        test.assertions.push(Assertion::Is(one.index, one.expected));
    }
    test.assertions.extend(verified);
    test.without_unused_observers()
}

/// Objects that were made alike share their hash code.
fn equal_hashes(TestCase { sequence, act, .. }: &TestCase, settled: &Settled) -> Option<Assertion> {
    let op = &sequence[*act].op;
    if op.name() != "hashCode" || settled.outcome.is_tainted(Taint::ANY) {
        return None;
    }
    let first = (0..*act).find(|index| sequence[*index].op.id == op.id)?;
    let agree = Expr::var(*act).equals(Expr::var(first));
    (settled.outcome.holds(&agree) == Some(true)).then_some(Assertion::Holds(agree))
}

/// The last resort for a result that nothing else is said about, such as the time that has passed.
fn mere_presence(
    TestCase { sequence, act, .. }: &TestCase,
    settled: &Settled,
) -> Option<Assertion> {
    let op = &sequence[*act].op;
    if op.is_constructor() || op.name() == "hashCode" || !settled.is_always_there(*act) {
        return None;
    }
    let is_amount = matches!(
        op.output.primitive(),
        Some(Primitive::Int | Primitive::Long | Primitive::Double)
    );
    if is_amount && settled.outcome.is_tainted(Taint::CLOCK) {
        return Some(Assertion::Holds(Expr::not_negative(*act)));
    }
    let is_steady = settled.of(*act) == Steadiness::Steady;
    let may_vary = is_steady || settled.outcome.is_tainted(Taint::CLOCK | Taint::RANDOM);
    (op.output.is_reference() && may_vary).then_some(Assertion::Is(*act, Expected::NotNull))
}
