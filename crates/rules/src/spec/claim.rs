//! What can be asked of a claim, and how it is worded in tables and explanations.

use std::fmt;

use super::{Claim, Code, Comparison, Condition, Kind, Other, Relation, Snippet, Term};

impl Claim {
    /// The promise that `property` holds after every call that returns.
    pub(crate) fn always(property: Condition) -> Claim {
        Claim::Promises {
            guard: Condition::Always,
            property,
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Claim::Order(order) => match order.relation {
                Relation::Before => Kind::Before,
                Relation::After => Kind::After,
                Relation::Then => Kind::Then,
                Relation::Last => Kind::Last,
                Relation::Once => Kind::Once,
                Relation::Ensures => Kind::Ensures,
            },
            Claim::Requires(_) => Kind::Requires,
            Claim::AllowsNull(_) => Kind::AllowsNull,
            Claim::Throws { .. } => Kind::Throws,
            Claim::Promises { .. } => Kind::Promises,
            Claim::Keeps { promise, .. } => promise.kind(),
        }
    }

    pub fn conditions(&self) -> Vec<&Condition> {
        match self {
            Claim::Order(order) => order.state.iter().collect(),
            Claim::AllowsNull(_) => Vec::new(),
            Claim::Requires(condition) | Claim::Throws { condition, .. } => vec![condition],
            Claim::Promises { guard, property } => vec![guard, property],
            Claim::Keeps { guard, .. } => vec![guard],
        }
    }

    /// Whether it promises one and the same result for every call: "always false", "an empty list".
    pub(crate) fn fixes_result(&self) -> bool {
        let Claim::Promises {
            guard: Condition::Always,
            property,
        } = self
        else {
            return false;
        };
        let is_fixed = match property {
            Condition::Not(inner) => matches!(**inner, Condition::Holds(_)),
            Condition::Compare(_, comparison, _) => *comparison == Comparison::Equal,
            other => matches!(other, Condition::Holds(_) | Condition::IsNull(_)),
        };
        is_fixed && property.terms().contains(&&Term::Result)
    }

    /// Whether it promises, for every call, a bound on the result or on its length.
    pub fn is_bound(&self) -> bool {
        let is_bound = |atom: &&Condition| match atom {
            Condition::Compare(Term::Length(_), ..) => true,
            Condition::Compare(_, how, _) => !how.is_equality(),
            _ => false,
        };
        let Claim::Promises {
            guard: Condition::Always,
            property,
        } = self
        else {
            return false;
        };
        property.atoms().iter().any(is_bound)
    }

    pub fn snippets(&self) -> impl Iterator<Item = &Snippet> {
        let terms = self.conditions().into_iter().flat_map(Condition::terms);
        terms.filter_map(|term| {
            if let Term::Java(snippet) = term {
                Some(&**snippet)
            } else {
                None
            }
        })
    }

    /// Refuses a claim about an argument that a member with `count` parameters does not have.
    pub fn check_arguments(&self, count: usize) -> Result<(), String> {
        let mut in_code = Vec::new();
        let index = match self {
            Claim::Order(order) => order.argument,
            Claim::Keeps { promise, .. } => {
                in_code.extend(promise.code().into_iter().flat_map(Code::arguments));
                promise.argument()
            }
            Claim::AllowsNull(index) => Some(*index),
            _ => None,
        };
        let terms = self.conditions().into_iter().flat_map(Condition::terms);
        let used = terms.filter_map(|term| {
            if let Term::Argument(index) = term {
                Some(*index)
            } else {
                None
            }
        });
        match used
            .chain(index)
            .chain(in_code)
            .find(|&index| index >= count)
        {
            Some(index) => Err(format!(
                "there is no `args[{index}]`: the member has {count} parameters, counted from 0"
            )),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Other {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.negated {
            out.write_str("!")?;
        }
        out.write_str(&self.name)?;
        if let Some(params) = &self.params {
            write!(out, "({})", params.join(", "))?;
        }
        Ok(())
    }
}

/// The claim in a few words.
impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Claim::Order(order) => {
                out.write_str(&self.kind().name())?;
                for (index, other) in order.other.iter().enumerate() {
                    write!(out, "{}{other}", if index == 0 { " " } else { " or " })?;
                }
                if let Some(index) = order.argument {
                    write!(out, " on args[{index}]")?;
                }
                if let Some(state) = &order.state {
                    write!(out, ", while {state}")?;
                }
                Ok(())
            }
            Claim::Requires(condition) => write!(out, "requires {condition}"),
            Claim::AllowsNull(index) => write!(out, "allows null for args[{index}]"),
            Claim::Throws {
                exception,
                condition,
            } => {
                write!(
                    out,
                    "throws {} if {condition}",
                    java::javadoc::simple_name(exception)
                )
            }
            Claim::Promises {
                guard: Condition::Always,
                property,
            } => write!(out, "promises {property}"),
            Claim::Promises { guard, property } => write!(out, "promises {property} if {guard}"),
            Claim::Keeps {
                guard: Condition::Always,
                promise,
            } => write!(out, "{promise}"),
            Claim::Keeps { guard, promise } => write!(out, "{promise} if {guard}"),
        }
    }
}
