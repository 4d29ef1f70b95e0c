//! Spells an expression over the values of a test with Java's operators.

use java::api::{STRING, Type};
use model::sequence::{Arg, Expr};
use rules::spec::Comparison;

use super::calls::{Context, Speller};

pub fn infix(speller: &mut Speller, expr: &Expr) -> String {
    let mut operand = |expr: &Expr| match expr {
        Expr::Compare(..) | Expr::And(_) | Expr::Or(_) | Expr::Sum(..) | Expr::Difference(..) => {
            format!("({})", infix(speller, expr))
        }
        _ => infix(speller, expr),
    };
    match expr {
        Expr::Not(inner) => format!("!{}", operand(inner)),
        Expr::And(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(" && "),
        Expr::Or(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(" || "),
        Expr::Sum(left, right) => format!("{} + {}", operand(left), operand(right)),
        Expr::Difference(left, right) => format!("{} - {}", operand(left), operand(right)),
        Expr::Compare(left, comparison, right) => {
            let first = operand(left);
            let second = operand(right);
            match comparison {
                Comparison::Equal | Comparison::NotEqual if needs_equals(speller, left, right) => {
                    let negation = if *comparison == Comparison::Equal {
                        ""
                    } else {
                        "!"
                    };
                    format!(
                        "{negation}{}.equals({first}, {second})",
                        speller.imports.class("java.util.Objects")
                    )
                }
                _ => format!("{first} {comparison} {second}"),
            }
        }
        Expr::Value(arg) => speller.arg(arg, Context::Free),
        Expr::Length(of) => {
            let is_text = static_type(speller, of).is_some_and(|ty| ty.is(STRING));
            format!(
                "{}.length{}",
                infix(speller, of),
                if is_text { "()" } else { "" }
            )
        }
        Expr::Signum(of) => format!(
            "{}.signum({})",
            speller.imports.class("java.lang.Integer"),
            infix(speller, of)
        ),
        Expr::ContainsNull(var) => {
            let elements = speller.arg(&Arg::Var(*var), Context::Free);
            match speller.sequence[*var].op.output.component() {
                Some(_) => format!(
                    "{}.asList({elements}).contains(null)",
                    speller.imports.class("java.util.Arrays")
                ),
                None => format!("{elements}.contains(null)"),
            }
        }
        Expr::Unknown => unreachable!("only known expressions are asserted"),
    }
}

/// Whether `==` would compare the identities of strings or boxes.
fn needs_equals(speller: &Speller, left: &Expr, right: &Expr) -> bool {
    static_type(speller, left).is_some_and(Type::is_reference)
        && static_type(speller, right).is_some_and(|ty| ty.is_reference() && ty.is_plain())
}

/// The type of an expression that is a plain value.
fn static_type(speller: &Speller, expr: &Expr) -> Option<Type> {
    match expr {
        Expr::Value(arg) => speller.type_of(arg),
        _ => None,
    }
}
