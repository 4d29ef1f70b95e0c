//! Builds conditions in a normal form, and prints them in the syntax that `expression` reads.

use std::fmt;

use super::{Comparison, Condition, Term};

impl Condition {
    /// That an observer without parameters returns true.
    pub(crate) fn observed(target: Term, observer: &str) -> Condition {
        Condition::Holds(Term::observer(target, observer, Vec::new()))
    }

    pub(crate) fn not_null(term: Term) -> Condition {
        Condition::IsNull(term).negated()
    }

    pub(crate) fn negated_if(self, is_negated: bool) -> Condition {
        if is_negated { self.negated() } else { self }
    }

    /// The conjunction, without nesting or repeats.
    pub fn all(parts: impl IntoIterator<Item = Condition>) -> Condition {
        let flat = parts.into_iter().flat_map(|part| match part {
            Condition::And(inner) => inner,
            Condition::Always => Vec::new(),
            other => vec![other],
        });
        joined(flat, Condition::And).unwrap_or(Condition::Always)
    }

    /// The disjunction, without nesting or repeats.
    pub fn any(parts: impl IntoIterator<Item = Condition>) -> Condition {
        let flat = parts.into_iter().flat_map(|part| {
            if let Condition::Or(inner) = part {
                inner
            } else {
                vec![part]
            }
        });
        joined(flat, Condition::Or).unwrap_or(Condition::Always.negated())
    }

    /// The opposite. `!(a < b)` stays as it is, since it differs from `a >= b` for NaN.
    pub fn negated(self) -> Condition {
        match self {
            Condition::Unknown => Condition::Unknown,
            Condition::Not(inner) => *inner,
            Condition::Compare(left, Comparison::Equal, right) => {
                Condition::Compare(left, Comparison::NotEqual, right)
            }
            Condition::Compare(left, Comparison::NotEqual, right) => {
                Condition::Compare(left, Comparison::Equal, right)
            }
            other => Condition::Not(Box::new(other)),
        }
    }

    /// The conditions at the leaves of the connectives.
    pub(crate) fn atoms(&self) -> Vec<&Condition> {
        match self {
            Condition::Not(inner) => inner.atoms(),
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter().flat_map(Condition::atoms).collect()
            }
            atom => vec![atom],
        }
    }

    /// Every term in the condition, with those inside other terms.
    pub fn terms(&self) -> Vec<&Term> {
        let outer = self.atoms().into_iter().flat_map(|atom| match atom {
            Condition::IsNull(term)
            | Condition::Holds(term)
            | Condition::ContainsNull(term)
            | Condition::IsNaN(term)
            | Condition::IsInfinite(term)
            | Condition::InstanceOf(term, _) => {
                vec![term]
            }
            Condition::Compare(left, _, right) => vec![left, right],
            _ => Vec::new(),
        });
        outer.flat_map(Term::with_parts).collect()
    }

    pub fn is_fully_known(&self) -> bool {
        !self.atoms().contains(&&Condition::Unknown)
    }

    /// The condition as text, or `None` if a part cannot be written. `special` goes before the
    /// fixed forms.
    pub(super) fn render(
        &self,
        term: &dyn Fn(&Term) -> Option<String>,
        special: &dyn Fn(&Condition) -> Option<String>,
    ) -> Option<String> {
        let list = |parts: &[Condition], operator| {
            let operand = |part: &Condition| {
                let text = part.render(term, special)?;
                Some(if matches!(part, Condition::And(_) | Condition::Or(_)) {
                    format!("({text})")
                } else {
                    text
                })
            };
            Some(
                parts
                    .iter()
                    .map(operand)
                    .collect::<Option<Vec<_>>>()?
                    .join(operator),
            )
        };
        if let Some(text) = special(self) {
            return Some(text);
        }
        Some(match self {
            Condition::Always => "true".to_owned(),
            Condition::Unknown | Condition::ContainsNull(_) => return None,
            Condition::IsNull(of) => format!("{} == null", term(of)?),
            Condition::Holds(of) => term(of)?,
            Condition::IsNaN(of) => format!("Double.isNaN({})", term(of)?),
            Condition::IsInfinite(of) => format!("Double.isInfinite({})", term(of)?),
            Condition::InstanceOf(of, class) => format!("{} instanceof {class}", term(of)?),
            Condition::Compare(left, comparison, right) => {
                format!("{} {comparison} {}", term(left)?, term(right)?)
            }
            Condition::Not(inner) => match &**inner {
                Condition::IsNull(of) => format!("{} != null", term(of)?),
                Condition::Holds(_)
                | Condition::ContainsNull(_)
                | Condition::IsNaN(_)
                | Condition::IsInfinite(_) => {
                    format!("!{}", inner.render(term, special)?)
                }
                _ => format!("!({})", inner.render(term, special)?),
            },
            Condition::And(parts) => list(parts, " && ")?,
            Condition::Or(parts) => list(parts, " || ")?,
        })
    }
}

fn joined(
    parts: impl Iterator<Item = Condition>,
    join: fn(Vec<Condition>) -> Condition,
) -> Option<Condition> {
    let mut distinct = Vec::new();
    for part in parts {
        if !distinct.contains(&part) {
            distinct.push(part);
        }
    }
    if distinct.len() > 1 {
        Some(join(distinct))
    } else {
        distinct.pop()
    }
}

impl Term {
    pub fn observer(target: Term, name: &str, args: Vec<Term>) -> Term {
        Term::Observer {
            target: Box::new(target),
            name: name.to_owned(),
            args,
        }
    }

    pub(crate) fn with_parts(&self) -> Vec<&Term> {
        let parts: Vec<&Term> = match self {
            Term::Length(of) => vec![of],
            Term::Observer { target, args, .. } => args.iter().chain([&**target]).collect(),
            Term::Sum(left, right) | Term::Difference(left, right) | Term::Product(left, right) => {
                vec![left, right]
            }
            _ => Vec::new(),
        };
        parts
            .into_iter()
            .flat_map(Term::with_parts)
            .chain([self])
            .collect()
    }

    /// The term as text. `special` writes the terms that have no fixed form: arguments and lengths.
    pub(super) fn render(&self, special: &dyn Fn(&Term) -> Option<String>) -> Option<String> {
        let operand = |term: &Term| match term {
            Term::Sum(..) | Term::Difference(..) | Term::Product(..) => {
                Some(format!("({})", term.render(special)?))
            }
            _ => term.render(special),
        };
        Some(match self {
            Term::Argument(_) | Term::Length(_) => special(self)?,
            Term::Receiver => "receiver".to_owned(),
            Term::Result => "result".to_owned(),
            Term::Integer(value) if i32::try_from(*value).is_ok() => value.to_string(),
            Term::Integer(value) => format!("{value}L"),
            Term::Decimal(value) => format!("{value:?}"),
            Term::Boolean(value) => value.to_string(),
            Term::Java(snippet) => format!("({})", snippet.text),
            Term::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
            Term::Observer { target, name, args } => {
                let args = args
                    .iter()
                    .map(|arg| arg.render(special))
                    .collect::<Option<Vec<_>>>()?;
                format!("{}.{name}({})", operand(target)?, args.join(", "))
            }
            Term::Sum(left, right) => format!("{} + {}", left.render(special)?, operand(right)?),
            Term::Product(left, right) => format!("{} * {}", operand(left)?, operand(right)?),
            Term::Difference(left, right) => {
                format!("{} - {}", left.render(special)?, operand(right)?)
            }
        })
    }
}

impl Comparison {
    /// Takes how the two sides are ordered, which is not at all if one is NaN.
    pub fn holds(self, ordering: Option<std::cmp::Ordering>) -> bool {
        ordering.map_or(self == Comparison::NotEqual, |ordering| match self {
            Comparison::Less => ordering.is_lt(),
            Comparison::LessOrEqual => ordering.is_le(),
            Comparison::Equal => ordering.is_eq(),
            Comparison::NotEqual => ordering.is_ne(),
            Comparison::GreaterOrEqual => ordering.is_ge(),
            Comparison::Greater => ordering.is_gt(),
        })
    }

    /// Whether it is `==` or `!=`, which need no order.
    pub(crate) fn is_equality(self) -> bool {
        matches!(self, Comparison::Equal | Comparison::NotEqual)
    }

    pub fn from_symbol(symbol: &str) -> Option<Comparison> {
        use Comparison::*;
        [Less, LessOrEqual, Equal, NotEqual, GreaterOrEqual, Greater]
            .into_iter()
            .find(|c| c.to_string() == symbol)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Comparison::Less => "<",
            Comparison::LessOrEqual => "<=",
            Comparison::Equal => "==",
            Comparison::NotEqual => "!=",
            Comparison::GreaterOrEqual => ">=",
            Comparison::Greater => ">",
        })
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let special = |term: &Term| match term {
            Term::Argument(index) => Some(format!("args[{index}]")),
            Term::Length(of) => Some(format!("length({of})")),
            _ => None,
        };
        out.write_str(&self.render(&special).ok_or(fmt::Error)?)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let special = |condition: &Condition| match condition {
            Condition::Unknown => Some("unknown".to_owned()),
            Condition::ContainsNull(of) => Some(format!("containsNull({of})")),
            _ => None,
        };
        out.write_str(
            &self
                .render(&|term| Some(term.to_string()), &special)
                .ok_or(fmt::Error)?,
        )
    }
}
