//! The keys that spell a claim, which `callmemaybe.toml` shares with the JSON.

use super::{Claim, Code, Condition, Kind, Operand, Order, Other, Promise, expression};

pub struct Parts<'a> {
    pub other: Vec<Other>,
    pub argument: Option<usize>,
    pub condition: Option<&'a str>,
    pub guard: Option<&'a str>,
    pub exception: Option<&'a str>,
    pub code: Option<&'a str>,
    pub value: Option<&'a str>,
}

fn needed<T>(value: Option<T>, key: &str) -> Result<T, String> {
    value.ok_or_else(|| format!("this rule needs the key `{key}`"))
}

impl Parts<'_> {
    pub fn claim(self, kind: Kind) -> Result<Claim, String> {
        let state = self.condition.map(expression::parse).transpose()?;
        if let Some(promise) = self.promise(kind)? {
            let guard = self.guard()?;
            return Ok(Claim::Keeps { guard, promise });
        }
        if let Some(relation) = kind.relation() {
            if !matches!(kind, Kind::Last | Kind::Once) {
                needed(self.other.first(), "other")?;
            }
            return Ok(Claim::Order(Order {
                relation,
                other: self.other,
                argument: self.argument,
                state,
            }));
        }
        Ok(match kind {
            Kind::Requires => Claim::Requires(needed(state, "condition")?),
            Kind::AllowsNull => Claim::AllowsNull(needed(self.argument, "argument")?),
            Kind::Throws => Claim::Throws {
                exception: needed(self.exception, "exception")?.to_owned(),
                condition: needed(state, "condition")?,
            },
            _ => Claim::Promises {
                guard: self.guard()?,
                property: needed(state, "condition")?,
            },
        })
    }

    fn guard(&self) -> Result<Condition, String> {
        expression::parse(self.guard.unwrap_or("true"))
    }

    fn promise(&self, kind: Kind) -> Result<Option<Promise>, String> {
        let code = || Code::parse(needed(self.code, "code")?);
        Ok(Some(match kind {
            Kind::Unchanged => Promise::Unchanged(Operand::of(self.argument)),
            Kind::Immutable => Promise::Immutable,
            Kind::Copy => self.argument.map_or(Promise::Copy, Promise::Copies),
            Kind::View => Promise::View,
            Kind::Unmodifiable => Promise::Unmodifiable,
            Kind::Ascending => Promise::Ascending,
            Kind::Descending => Promise::Descending,
            Kind::Distinct => Promise::Distinct,
            Kind::Equivalent => Promise::Equivalent(code()?),
            Kind::RoundTrip => Promise::RoundTrip {
                code: code()?,
                original: Operand::of(self.argument),
            },
            Kind::Idempotent => Promise::Idempotent,
            Kind::Symmetric => Promise::Symmetric,
            Kind::Example => Promise::Example {
                code: code()?,
                value: Code::parse(needed(self.value, "value")?)?,
            },
            _ => return Ok(None),
        }))
    }
}
