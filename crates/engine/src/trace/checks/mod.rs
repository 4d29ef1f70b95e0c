//! Compares a repeated call with the recorded one, deeply and through the public API.

mod walker;

use java::api::{STRING, Type};
use model::exec;
use model::exec::{Content, Outcome};
use model::sequence::{Assertion, Expected, Literal, Sequence, TestCase};

/// A rebuilt call, followed by the statements that observe it.
pub struct Checked {
    pub sequence: Sequence,
    pub act: usize,
    checks: Vec<(usize, Expected)>,
    /// Observers whose values the trace does not have, such as `toString`.
    summaries: Vec<usize>,
    throws: Option<Type>,
}

/// What a replay has shown.
pub struct Agreement {
    /// Asserts what has held, and still has all observers.
    pub test: TestCase,
    /// How many of the recorded values held, and how many did not.
    pub matches: usize,
    pub differences: usize,
}

impl Checked {
    /// Takes a run in which the call ended as recorded. `None` if its plain result is another.
    pub fn compare(self, outcome: &Outcome) -> Option<Agreement> {
        let Self {
            sequence,
            act,
            checks,
            summaries,
            throws,
        } = self;
        let (held, failed): (Vec<_>, Vec<_>) = checks.into_iter().partition(|(var, expected)| {
            outcome
                .value(*var)
                .is_some_and(|seen| agrees(expected, seen))
        });
        if failed.iter().any(|(var, _)| *var == act) {
            return None;
        }
        let (matches, differences) = (held.len(), failed.len());
        let mut expectations = held;
        for var in summaries {
            let expected = match outcome.value(var) {
                Some(exec::Value::Literal(text))
                    if text.as_text().is_some_and(|text| !text.is_empty()) =>
                {
                    Some(Expected::Literal(text.clone()))
                }
                Some(exec::Value::Object(text))
                    if sequence[var].receiver().is_some_and(|of| of <= act) =>
                {
                    text.length.map(Expected::Length)
                }
                _ => None,
            };
            let is_news =
                |expected: &Expected| expectations.iter().all(|(_, known)| known != expected);
            expectations.extend(expected.filter(is_news).map(|expected| (var, expected)));
        }
        expectations.sort_by_key(|(var, _)| *var);
        let assertions = expectations
            .into_iter()
            .map(|(var, expected)| Assertion::Is(var, expected));
        let assertions = assertions
            .chain(throws.map(|ty| Assertion::Throws(act, ty)))
            .collect();
        let has_effect = !sequence[act].op.only_reads();
        Some(Agreement {
            test: TestCase {
                sequence,
                act,
                assertions,
                has_effect,
                ..TestCase::default()
            },
            matches,
            differences,
        })
    }
}

fn agrees(expected: &Expected, seen: &exec::Value) -> bool {
    let object = match seen {
        exec::Value::Literal(literal) => {
            return matches!(expected, Expected::Literal(own) if own == literal);
        }
        exec::Value::Object(object) => object,
    };
    match (expected, &object.content) {
        // The harness tells a long text by its length. JUnit compares the rest before the test is
        // kept.
        (Expected::Literal(Literal::Text(text)), _) => {
            object.class == STRING && object.length == Some(text.len())
        }
        (Expected::EnumConstant(_, name), Content::EnumConstant(seen)) => name == seen,
        (Expected::Class(ty), Content::Class(seen)) => ty.is(seen),
        (Expected::Elements(elements), Content::Elements(seen)) => {
            elements.len() == seen.len()
                && elements
                    .iter()
                    .zip(seen)
                    .all(|(element, seen)| agrees(element, seen))
        }
        (Expected::Length(length), _) => object.length == Some(*length),
        (Expected::SameAs(_), _) => object.twin.is_some(),
        _ => false,
    }
}
