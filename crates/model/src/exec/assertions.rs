//! Tells whether a run meets an assertion, as JUnit would.

use super::{Content, Ending, Outcome, Value};
use crate::sequence::{Action, Assertion, Catalog, Expected, Literal, TestCase};

impl Outcome {
    /// `None` where the run cannot tell. `tolerance` is how far a decimal may be off.
    pub fn meets(&self, catalog: &Catalog, assertion: &Assertion, tolerance: f64) -> Option<bool> {
        match assertion {
            Assertion::Holds(expr) => self.holds(expr),
            Assertion::Throws(at, exception) => match self.ending(*at) {
                Ending::Threw(thrown) => {
                    Some(catalog.is_subclass(thrown.class, exception.class_name()?.as_str()))
                }
                Ending::Returned(_) => Some(false),
                _ => None,
            },
            Assertion::Says(at, message) => match self.ending(*at) {
                Ending::Threw(thrown) => Some(thrown.message.as_ref() == Some(message)),
                Ending::Returned(_) => Some(false),
                _ => None,
            },
            Assertion::Is(var, _) if self.thrown(*var).is_some() => Some(false),
            Assertion::Is(var, Expected::SameAs(twin)) => self
                .value(*var)
                .and(self.value(*twin))
                .map(|_| self.identity(*var) == self.identity(*twin)),
            Assertion::Is(var, expected) => is(self.value(*var)?, expected, tolerance),
        }
    }

    /// Whether the test would fail, by an assertion or because a call does not return.
    pub fn fails(&self, catalog: &Catalog, test: &TestCase) -> bool {
        let is_to_throw = |index: usize| {
            test.assertions
                .iter()
                .any(|one| matches!(one, Assertion::Throws(at, _) if *at == index))
        };
        let ends_badly = |index: usize| match self.ending(index) {
            Ending::Returned(_) => false,
            Ending::Threw(_) => !is_to_throw(index),
            Ending::Stopped(hazard, _) => hazard.is_exhaustion(),
            // A null was to be called, looked into or passed on. Only the last may go unnoticed.
            Ending::Skipped => {
                let statement = &test.sequence[index];
                let object = match statement.op.action {
                    Action::Look => statement.vars().next(),
                    _ => statement.receiver(),
                };
                object.is_some_and(|var| self.value(var) == Some(&Value::Literal(Literal::Null)))
            }
        };
        let is_false = |assertion: &Assertion| {
            let tolerance = if let Assertion::Is(_, expected) = assertion {
                expected.tolerance()
            } else {
                0.0
            };
            self.meets(catalog, assertion, tolerance) == Some(false)
        };
        (0..test.sequence.len()).any(ends_badly) || test.assertions.iter().any(is_false)
    }
}

fn is(value: &Value, expected: &Expected, tolerance: f64) -> Option<bool> {
    let object = match (value, expected) {
        (Value::Object(object), _) => object,
        (Value::Literal(actual), Expected::Literal(wanted)) => {
            let is_decimal = matches!(actual, Literal::Float(_) | Literal::Double(_));
            let is_inexact =
                tolerance > 0.0 && is_decimal && actual.primitive() == wanted.primitive();
            let numbers = actual.as_number().zip(wanted.as_number());
            let is_close = numbers.is_some_and(|(left, right)| (left - right).abs() <= tolerance);
            return Some(actual == wanted || (is_inexact && is_close));
        }
        (Value::Literal(actual), Expected::NotNull) => return Some(*actual != Literal::Null),
        (Value::Literal(actual), Expected::Lines(text)) => {
            return Some(actual.as_text() == Some(text));
        }
        (Value::Literal(actual), Expected::Length(length)) => {
            return Some(actual.as_text().map(<[_]>::len) == Some(*length));
        }
        (Value::Literal(_), _) => return Some(false),
    };
    match (expected, &object.content) {
        (Expected::NotNull, _) => Some(true),
        (_, Content::Withheld) => None,
        (Expected::Length(length), _) => Some(object.length == Some(*length)),
        (Expected::EnumConstant(_, name), content) => {
            Some(*content == Content::EnumConstant(*name))
        }
        (Expected::Class(ty), Content::Class(name)) => {
            ty.class_name().map(|wanted| wanted == *name)
        }
        (Expected::Elements(wanted), Content::Elements(actual)) if wanted.len() == actual.len() => {
            let each: Option<Vec<bool>> = actual
                .iter()
                .zip(wanted)
                .map(|(value, expected)| is(value, expected, tolerance))
                .collect();
            each.map(|each| each.into_iter().all(|is_met| is_met))
        }
        // Of a long list, the harness has seen only the start.
        (Expected::Elements(wanted), content) => {
            let length = object.length?;
            if *content == Content::Opaque && wanted.len() >= length {
                return None;
            }
            Some(false)
        }
        (Expected::Literal(Literal::Text(text)), _) if object.length == Some(text.len()) => None,
        _ => Some(false),
    }
}
