//! A worked example has the value that its comment shows.

use std::rc::Rc;

use java::api::{Primitive, Type};
use java::javadoc::unquote;
use model::cache::cached;
use model::exec::{Content, Object, Outcome, Value};
use model::sequence::{Arg, Assertion, Expected, Expr, Literal, Sequence};
use rules::spec::{Claim, Promise, Rule};

use super::agreement::{Sides, are_same};
use super::scenario::Scenario;
use crate::oracle::checks::{Demand, Inspection};
use crate::oracle::rulebook::{Rulebook, is_about};

pub struct Example {
    sequence: Sequence,
    /// The call of the documented member.
    call: usize,
    /// What the example shows, and its value.
    shown: usize,
    value: Shown,
}

enum Shown {
    Literal(Literal),
    Elements(Vec<Literal>),
    /// The code that makes the value is part of the sequence.
    Object(usize),
}

fn of(rules: &Rulebook, rule: &Rc<Rule>) -> Option<Rc<Example>> {
    cached(&rules.promises.examples, Rc::as_ptr(rule), || {
        read(rules, rule).map(Rc::new)
    })
}

fn read(rules: &Rulebook, rule: &Rule) -> Option<Example> {
    let Claim::Keeps {
        promise: Promise::Example { code, value },
        ..
    } = &rule.claim
    else {
        return None;
    };
    let catalog = rules.catalog;
    let after = |code: &rules::spec::Code, start: &Sequence| {
        rules
            .promises
            .fragment(catalog, &code.statements())
            .after(catalog, start, &[])
    };
    let (mut sequence, shown) = after(code, &Sequence::default())?;
    let mut shown = shown.as_var()?;
    let call = sequence.iter().rposition(|statement| {
        let member = statement.op.member();
        member.is_some_and(|member| is_about(rule, member))
    })?;
    let (longer, value) = after(value, &sequence)?;
    let value = match value {
        Expr::Value(Arg::Literal(literal)) => Shown::Literal(literal),
        Expr::Value(Arg::Var(array)) if longer[array].op.is_array() => {
            let ty = sequence[shown].op.output;
            if ty.component().is_none() && !catalog.is_any(ty, &["java.util.List"]) {
                return None;
            }
            shown = sequence.add(&catalog.look(ty), [Arg::Var(shown)]);
            let elements = longer[array].args.iter().map(|arg| arg.literal().cloned());
            Shown::Elements(elements.collect::<Option<_>>()?)
        }
        other => {
            sequence = longer;
            Shown::Object(other.as_var()?)
        }
    };
    Some(Example {
        sequence,
        call,
        shown,
        value,
    })
}

/// The calls of an example, as far as that of the documented member.
pub fn example_calls(rules: &Rulebook, rule: &Rc<Rule>) -> Option<Sequence> {
    of(rules, rule).map(|example| example.sequence.leading_to(example.call))
}

pub fn scenario(mut scenario: Scenario, rule: &Rc<Rule>) -> Option<Inspection> {
    let call = scenario.call;
    let example = of(call.rules, rule)?;
    let values = |sequence: &Sequence| -> Vec<Literal> {
        sequence.literals().map(|(.., it)| it.clone()).collect()
    };
    let own = example.sequence.leading_to(example.call);
    let names = |sequence: &Sequence| sequence.iter().map(|it| it.op.name()).collect::<Vec<_>>();
    if names(&own) != names(call.plain) || values(&own) != values(call.plain) {
        return None;
    }
    scenario.replace(example.sequence.clone(), example.call);
    match example.value {
        Shown::Object(value) => {
            let agreement = scenario.alike(Expr::var(value), example.shown);
            scenario.expect(vec![agreement])
        }
        _ => scenario.demand(Demand::Shows(example)),
    }
}

impl Example {
    fn promised(&self) -> Option<Value> {
        match &self.value {
            Shown::Literal(literal) => Some(Value::Literal(literal.clone())),
            Shown::Elements(elements) => Some(Value::Object(Object {
                class: Default::default(),
                twin: None,
                length: Some(elements.len()),
                content: Content::Elements(elements.iter().cloned().map(Value::Literal).collect()),
            })),
            Shown::Object(_) => None,
        }
    }

    pub fn holds(&self, run: &Outcome) -> Option<bool> {
        let (promised, actual) = (self.promised()?, run.value(self.shown)?);
        let is_same = are_same(&promised, actual, true)?;
        match (&promised, actual) {
            (Value::Literal(shown), Value::Literal(actual))
                if !is_same && stands_for(shown, actual) =>
            {
                None
            }
            _ => Some(is_same),
        }
    }

    pub fn sides(&self, run: &Outcome) -> Option<Sides> {
        Some(Sides {
            getter: None,
            promised: self.promised()?,
            actual: run.value(self.shown)?.clone(),
        })
    }

    pub fn assertion(&self) -> Option<Assertion> {
        let ty = self.sequence[self.shown].op.output;
        let expected = match &self.value {
            Shown::Literal(literal) => typed(literal, Some(ty)),
            Shown::Elements(elements) => {
                let ty = ty.component().or(ty.arguments().first().copied());
                Expected::Elements(elements.iter().map(|it| typed(it, ty)).collect())
            }
            Shown::Object(_) => return None,
        };
        Some(Assertion::Is(self.shown, expected))
    }
}

/// A comment writes `5` for a `long` too.
fn typed(literal: &Literal, ty: Option<Type>) -> Expected {
    let wanted = ty
        .and_then(Type::unboxed)
        .filter(|it| *it != Primitive::Boolean);
    Expected::Literal(match (wanted, literal.as_integer(), literal.as_number()) {
        (Some(wanted), Some(value), _) => Literal::integer(wanted, value),
        (Some(wanted), _, Some(value)) => Literal::decimal(wanted, value),
        _ => literal.clone(),
    })
}

/// Whether a comment may write this for that: a decimal with fewer digits, or a text with a sign in
/// the place of what cannot be seen.
fn stands_for(shown: &Literal, actual: &Literal) -> bool {
    if let Some((shown, actual)) = shown.as_text().zip(actual.as_text()) {
        let letter = |unit: &u16| char::from_u32((*unit).into()).unwrap_or('a');
        let pairs = shown.iter().map(letter).zip(actual.iter().map(letter));
        let mut unlike = pairs.filter(|(shown, actual)| shown != actual);
        let is_sign = |(shown, actual): (char, char)| {
            !shown.is_alphanumeric() && !shown.is_whitespace() && actual.is_whitespace()
        };
        // The compiler has turned the comment's `\u0020` into a blank.
        let text = String::from_utf16_lossy(actual);
        let is_escaped = text.contains("\\u") && unquote(&text).is_some_and(|it| it == shown);
        return is_escaped || shown.len() == actual.len() && unlike.all(is_sign);
    }
    let (Literal::Double(_) | Literal::Float(_), Some(shown), Some(actual)) =
        (actual, shown.as_number(), actual.as_number())
    else {
        return false;
    };
    let digits = (shown as f32)
        .to_string()
        .split_once('.')
        .map_or(1, |(_, digits)| digits.len());
    (shown - actual).abs() < 10f64.powi(-(digits as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_may_round_a_decimal_and_mark_a_blank() {
        let decimal = |value: f64| Literal::Double(value.to_bits());
        assert!(stands_for(&decimal(0.33), &decimal(1.0 / 3.0)));
        assert!(!stands_for(&decimal(0.35), &decimal(1.0 / 3.0)));
        assert!(stands_for(&Literal::text("__7"), &Literal::text("  7")));
        assert!(!stands_for(&Literal::text("007"), &Literal::text("  7")));
        assert!(!stands_for(&Literal::Int(3), &Literal::Int(2)));
    }
}
