//! Decides what a test asserts: its results, and the few observers that its last call has most to
//! do with.

use java::api::Type;
use model::exec::{Content, Outcome, Taint, Value};
use model::sequence::{Action, Assertion, Catalog, Expected, Expr, Literal, TestCase};

use super::observe::{Observed, is_question};
use super::settle::{Settled, Steadiness};

/// As many calls of mocks are verified besides.
const MOST_OBSERVATIONS: usize = 3;
/// Longer values are more noise than help in an observer.
const LONGEST_OBSERVED_TEXT: usize = 90;

/// `act` is the test's last own statement, and `before` the run without it.
pub fn assertions(
    catalog: &Catalog,
    observed: Observed,
    act: usize,
    settled: &Settled,
    before: &Outcome,
) -> TestCase {
    let sequence = &observed.after;
    let expected = |index: usize| {
        let value = settled.outcome.value(index).filter(|_| {
            !sequence[index].op.output.is_void() && sequence[index].op.name() != "hashCode"
        })?;
        match (settled.of(index), value) {
            (Steadiness::Steady, _) => expectation(catalog, value, sequence[index].op.output),
            (Steadiness::ButForLineEnds, Value::Literal(text)) => {
                Some(Expected::Lines(text.as_text()?.to_vec()))
            }
            _ => None,
        }
    };
    let is_used = |var: usize| {
        sequence[..=act]
            .iter()
            .any(|statement| statement.vars().any(|used| used == var))
    };
    // What the earlier calls return costs no line to assert.
    let earlier =
        (0..act).filter(|index| sequence[*index].op.member().is_some() && !is_used(*index));
    let is_telling = |expected: &Expected| matches!(expected, Expected::Literal(literal) if *literal != Literal::Null);
    let is_subjects = |index: &usize| {
        sequence[*index].receiver().is_none_or(|receiver| {
            settled
                .outcome
                .object(receiver)
                .is_some_and(|object| !object.class.starts_with("java."))
        })
    };
    let mut assertions: Vec<Assertion> = earlier
        .filter(is_subjects)
        .filter_map(|index| Some(Assertion::Is(index, expected(index).filter(is_telling)?)))
        .collect();

    if let Some(thrown) = settled.outcome.thrown(act) {
        assertions.push(Assertion::Throws(
            act,
            catalog.declarable(Type::named(&thrown.class)),
        ));
        return TestCase {
            sequence: observed.after,
            act,
            assertions,
            ..TestCase::default()
        }
        .without_unused_observers();
    }
    if let Some(first) = (0..act).find(|index| {
        sequence[act].op.name() == "hashCode" && sequence[*index].op.id == sequence[act].op.id
    }) {
        let agree = Expr::var(act).equals(Expr::var(first));
        assertions.extend(
            (settled.outcome.holds(&agree) == Some(true) && !settled.outcome.is_tainted(u8::MAX))
                .then_some(Assertion::Holds(agree)),
        );
    }
    let twin = settled
        .outcome
        .object(act)
        .and_then(|object| object.twin)
        .filter(|_| settled.of(act) == Steadiness::Steady);
    let result = expected(act).or(twin.map(Expected::SameAs));
    let tells_all = result
        .as_ref()
        .is_some_and(|result| !matches!(result, Expected::SameAs(_)));

    // What is in such a result is no more to be trusted than the result.
    let reads_environment = settled
        .outcome
        .steps
        .get(act)
        .is_some_and(|step| step.taint.has(Taint::ENVIRONMENT));
    let mut scored: Vec<(i32, usize, Expected)> = (act + 1..sequence.len())
        .filter_map(|index| {
            let expected = expected(index)?;
            let counterpart = observed.counterparts[index];
            let has_changed = counterpart.is_some_and(|counterpart| {
                before.value(counterpart) != settled.outcome.value(index)
            });
            let is_of_result = counterpart.is_none();
            let relevance = match () {
                // That a mock was asked a question is how the code works, and not what it does.
                _ if has_changed && sequence[index].op.mocked_member().is_some_and(is_question) => {
                    1
                }
                _ if has_changed => 20,
                _ if is_of_result && (tells_all || reads_environment) => return None,
                _ if is_of_result => 10,
                // That an input is as it was says little, unless it is the object under test.
                _ if sequence[index].vars().next() != sequence[act].vars().next() => return None,
                _ => 0,
            };
            Some((
                relevance + interest(&sequence[index].op, &expected)?,
                index,
                expected,
            ))
        })
        .collect();
    scored.sort_by_key(|(score, index, _)| (-score, *index));
    let mut chosen: Vec<(i32, usize, Expected)> = Vec::new();
    for (score, index, expected) in scored {
        let is_repeat = chosen.iter().any(|(_, other, known)| {
            let is_of_same_object = sequence[*other].args.first() == sequence[index].args.first();
            let restates = matches!(
                sequence[index].op.name(),
                "isEmpty" | "toArray" | "toString" | "size"
            ) && (matches!(known, Expected::Elements(_))
                || sequence[*other].op.name() == "size" && sequence[index].op.name() == "isEmpty");
            is_of_same_object
                && (restates
                    || (*known == expected
                        && matches!(
                            known,
                            Expected::Elements(_) | Expected::Literal(Literal::Text(_))
                        )))
        });
        // An observer that has not changed is asserted only if there is nothing else to say.
        let is_needed = score >= 12
            || (chosen.is_empty() && result.is_none() && sequence[act].op.name() != "hashCode");
        let is_on_mock = |index: usize| sequence[index].op.mocked_member().is_some();
        let alike = chosen
            .iter()
            .filter(|(_, other, _)| is_on_mock(*other) == is_on_mock(index))
            .count();
        if is_needed && !is_repeat && alike < MOST_OBSERVATIONS {
            chosen.push((score, index, expected));
        }
    }
    let has_result = !sequence[act].op.output.is_void()
        && !sequence[act].op.is_constructor()
        && sequence[act].op.output.is_reference();
    let is_steadily_there =
        settled.of(act) == Steadiness::Steady && settled.outcome.object(act).is_some();
    let is_observed = chosen
        .iter()
        .any(|(_, index, _)| sequence[*index].vars().any(|var| var == act));
    let result =
        result.or((has_result && is_steadily_there && !is_observed).then_some(Expected::NotNull));
    assertions.extend(result.map(|expected| Assertion::Is(act, expected)));
    let has_effect = chosen.iter().any(|(score, ..)| *score >= 20);
    assertions.extend(
        chosen
            .into_iter()
            .map(|(_, index, expected)| Assertion::Is(index, expected)),
    );
    TestCase {
        sequence: observed.after,
        act,
        assertions,
        has_effect,
        has_timeout: false,
    }
    .without_unused_observers()
}

/// How likely the observation is to catch a fault, from 0 to 8. A default value is what faulty code
/// gives too.
fn interest(op: &model::sequence::Op, expected: &Expected) -> Option<i32> {
    Some(match expected {
        _ if op.mocked_member().is_some_and(is_question) => 0,
        Expected::Elements(elements)
            if matches!(op.action, Action::Look) || !elements.is_empty() =>
        {
            8
        }
        Expected::Literal(Literal::Text(text)) if text.len() > LONGEST_OBSERVED_TEXT => {
            return None;
        }
        Expected::Length(_) if op.output.is(java::api::STRING) => return None,
        Expected::Literal(Literal::Null | Literal::Boolean(false))
        | Expected::Elements(_)
        | Expected::Length(0) => 0,
        Expected::Length(_) => 3,
        Expected::Literal(Literal::Text(text)) if text.is_empty() => 1,
        Expected::Literal(literal)
            if literal
                .as_number()
                .is_some_and(|number| number == 0.0 || number.is_nan()) =>
        {
            1
        }
        Expected::Literal(Literal::Boolean(true)) => 3,
        _ if op.name() == "toString" || op.inputs.len() > 1 => 4,
        _ => 5,
    })
}

/// How source can spell the value, for a variable of this type.
pub fn expectation(catalog: &Catalog, value: &Value, ty: Type) -> Option<Expected> {
    let nameable = |name: &str| Some(Type::named(name)).filter(|ty| catalog.can_name(*ty));
    let object = match value {
        Value::Literal(literal) => return Some(Expected::Literal(literal.clone())),
        Value::Object(object) => object,
    };
    let has_length = ty.component().is_some() || ty.is(java::api::STRING);
    let spelled = match &object.content {
        Content::EnumConstant(constant) => {
            nameable(&object.class).map(|ty| Expected::EnumConstant(ty, *constant))
        }
        Content::Class(name) => nameable(name).map(Expected::Class),
        Content::Elements(elements)
            if ty.component().is_some() || catalog.is_any(ty, &["java.util.List"]) =>
        {
            let component = ty.component().unwrap_or(Type::object());
            let element = |value| {
                expectation(catalog, value, component)
                    .filter(|expected| !matches!(expected, Expected::Length(_)))
            };
            elements
                .iter()
                .map(element)
                .collect::<Option<_>>()
                .map(Expected::Elements)
        }
        _ => None,
    };
    spelled.or(object.length.filter(|_| has_length).map(Expected::Length))
}
