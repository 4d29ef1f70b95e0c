//! Expressions over a sequence's variables. The oracle evaluates them, and tests assert them.

use rules::spec::Comparison;

use super::{Arg, Literal};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// Has no value.
    Unknown,
    Value(Arg),
    /// The length of an array or a string.
    Length(Box<Expr>),
    Signum(Box<Expr>),
    Sum(Box<Expr>, Box<Expr>),
    Difference(Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Comparison, Box<Expr>),
    /// An array, or a list as a `Look` saw it, has a null element.
    ContainsNull(usize),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
}

impl From<Literal> for Expr {
    fn from(literal: Literal) -> Self {
        Self::Value(Arg::Literal(literal))
    }
}

impl Expr {
    pub const TRUE: Self = Self::Value(Arg::Literal(Literal::Boolean(true)));

    pub fn var(index: usize) -> Self {
        Self::Value(Arg::Var(index))
    }

    pub fn as_var(&self) -> Option<usize> {
        match self {
            Self::Value(arg) => arg.var(),
            _ => None,
        }
    }

    pub fn int(value: i32) -> Self {
        Literal::Int(value).into()
    }

    pub fn compare(self, comparison: Comparison, other: Expr) -> Self {
        Self::Compare(self.into(), comparison, other.into())
    }

    pub fn equals(self, other: Expr) -> Self {
        self.compare(Comparison::Equal, other)
    }

    pub fn not_negative(var: usize) -> Self {
        Self::var(var).compare(Comparison::GreaterOrEqual, Self::int(0))
    }

    /// The variable, if this is [`Self::not_negative`].
    pub fn as_not_negative(&self) -> Option<usize> {
        let var = *self.vars().first()?;
        (*self == Self::not_negative(var)).then_some(var)
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(other.into()),
        }
    }

    /// Calls `visit` with each variable, which it may renumber.
    pub fn visit_vars(&mut self, visit: &mut impl FnMut(&mut usize)) {
        match self {
            Self::Value(Arg::Var(index)) | Self::ContainsNull(index) => visit(index),
            Self::Unknown | Self::Value(_) => {}
            Self::Length(inner) | Self::Signum(inner) | Self::Not(inner) => inner.visit_vars(visit),
            Self::Sum(left, right)
            | Self::Difference(left, right)
            | Self::Compare(left, _, right) => {
                left.visit_vars(visit);
                right.visit_vars(visit);
            }
            Self::And(parts) | Self::Or(parts) => {
                for part in parts {
                    part.visit_vars(visit);
                }
            }
        }
    }

    /// Whether the test holds for this expression or for any inside it.
    fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self)
            || match self {
                Self::Unknown | Self::Value(_) | Self::ContainsNull(_) => false,
                Self::Length(inner) | Self::Signum(inner) | Self::Not(inner) => inner.any(test),
                Self::Sum(left, right)
                | Self::Difference(left, right)
                | Self::Compare(left, _, right) => left.any(test) || right.any(test),
                Self::And(parts) | Self::Or(parts) => parts.iter().any(|part| part.any(test)),
            }
    }

    pub fn is_known(&self) -> bool {
        !self.any(&|part| *part == Self::Unknown)
    }

    /// Whether it tests an argument that is null, or looks for a null element.
    pub fn is_about_null(&self) -> bool {
        self.any(&|part| match part {
            Self::Compare(left, ..) => **left == Self::Value(Arg::NULL),
            other => matches!(other, Self::ContainsNull(_)),
        })
    }

    pub fn vars(&self) -> Vec<usize> {
        let mut vars = Vec::new();
        self.clone().visit_vars(&mut |var| vars.push(*var));
        vars
    }
}
