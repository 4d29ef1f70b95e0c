//! Evaluates an expression on the values of a run, with three truth values.

use std::cmp::Ordering;

use rules::spec::Comparison;

use super::{Content, Outcome, Value};
use crate::sequence::{Arg, Expr, Literal};

enum Operand {
    Literal(Literal),
    /// The first variable that holds the object.
    Object(usize),
}

impl Outcome {
    /// `None` where a value is missing, or is not of the kind that the expression needs.
    pub fn holds(&self, expr: &Expr) -> Option<bool> {
        match self.operand(expr)? {
            Operand::Literal(Literal::Boolean(truth)) => Some(truth),
            _ => None,
        }
    }

    fn operand(&self, expr: &Expr) -> Option<Operand> {
        let integer = |expr: &Expr| match self.operand(expr)? {
            Operand::Literal(literal) => literal.as_integer(),
            Operand::Object(_) => None,
        };
        Some(Operand::Literal(match expr {
            Expr::Unknown => return None,
            Expr::Value(Arg::Literal(literal)) => literal.clone(),
            Expr::Value(Arg::Var(var)) => match self.value(*var)? {
                Value::Literal(literal) => literal.clone(),
                Value::Object(object) if object.content == Content::Withheld => return None,
                Value::Object(_) => return Some(Operand::Object(self.identity(*var))),
            },
            Expr::Length(of) => Literal::Long(match self.operand(of)? {
                Operand::Literal(literal) => literal.as_text()?.len(),
                Operand::Object(var) => self.object(var)?.length?,
            } as i64),
            Expr::Signum(of) => Literal::Long(integer(of)?.signum()),
            Expr::Sum(left, right) => Literal::Long(integer(left)?.checked_add(integer(right)?)?),
            Expr::Difference(left, right) => {
                Literal::Long(integer(left)?.checked_sub(integer(right)?)?)
            }
            Expr::Compare(left, comparison, right) => Literal::Boolean(compare(
                &self.operand(left)?,
                *comparison,
                &self.operand(right)?,
            )?),
            Expr::ContainsNull(var) => match &self.object(*var)?.content {
                Content::Elements(elements) => {
                    Literal::Boolean(elements.contains(&Value::Literal(Literal::Null)))
                }
                _ => return None,
            },
            Expr::Not(inner) => Literal::Boolean(!self.holds(inner)?),
            Expr::And(parts) => Literal::Boolean(!self.any_is(false, parts)?),
            Expr::Or(parts) => Literal::Boolean(self.any_is(true, parts)?),
        }))
    }

    fn any_is(&self, wanted: bool, parts: &[Expr]) -> Option<bool> {
        let values: Vec<_> = parts.iter().map(|part| self.holds(part)).collect();
        if values.contains(&Some(wanted)) {
            Some(true)
        } else {
            values.iter().all(Option::is_some).then_some(false)
        }
    }
}

fn compare(left: &Operand, comparison: Comparison, right: &Operand) -> Option<bool> {
    let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
    let sameness = |same: bool| {
        is_equality.then_some(if same {
            Ordering::Equal
        } else {
            Ordering::Less
        })
    };
    let ordering = match (left, right) {
        (Operand::Literal(left), Operand::Literal(right)) => {
            match (left.as_number(), right.as_number()) {
                _ if left.as_integer().and(right.as_integer()).is_some() => {
                    left.as_integer().cmp(&right.as_integer())
                }
                // Javadoc that says "if negative" says nothing about NaN.
                (Some(left), Some(right)) => left.partial_cmp(&right)?,
                _ => sameness(left == right)?,
            }
        }
        (Operand::Object(left), Operand::Object(right)) => sameness(left == right)?,
        (Operand::Literal(Literal::Null), _) | (_, Operand::Literal(Literal::Null)) => {
            sameness(false)?
        }
        _ => return None,
    };
    Some(comparison.holds(Some(ordering)))
}

#[cfg(test)]
mod tests {
    use java::api::Primitive;

    use super::*;

    #[test]
    fn an_unknown_part_matters_only_where_it_could_change_the_result() {
        let holds = |expr: Expr| Outcome::default().holds(&expr);
        assert_eq!(holds(Expr::Or(vec![Expr::Unknown, Expr::TRUE])), Some(true));
        assert_eq!(holds(Expr::And(vec![Expr::Unknown, Expr::TRUE])), None);
        assert_eq!(
            holds(Expr::And(vec![Expr::Unknown, Expr::TRUE.negated()])),
            Some(false)
        );
        assert_eq!(holds(Expr::var(0).negated()), None);
    }

    #[test]
    fn longs_are_compared_exactly_and_nan_not_at_all() {
        let less = |left: Literal, right: Literal| {
            Outcome::default().holds(&Expr::from(left).compare(Comparison::Less, right.into()))
        };
        assert_eq!(
            less(Literal::Long(i64::MAX - 1), Literal::Long(i64::MAX)),
            Some(true)
        );
        assert_eq!(
            less(
                Literal::decimal(Primitive::Double, f64::NAN),
                Literal::Int(0)
            ),
            None
        );
    }
}
