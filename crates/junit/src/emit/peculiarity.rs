//! What makes a value stand out, so that a test's name mentions it.

use std::fmt;

use model::sequence::{Action, Arg, Literal, TestCase};

/// In a name, each is spelt as its variant is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Peculiarity {
    Null,
    Empty,
    Blank,
    NaN,
    Infinite,
    Zero,
    Negative,
    Huge,
    /// The argument is the receiver.
    Itself,
    DeserializedCopy,
}

impl Peculiarity {
    pub fn of(literal: &Literal) -> Option<Self> {
        Some(match (literal, literal.as_number()) {
            (Literal::Char(_), _) => return None,
            (Literal::Null, _) => Self::Null,
            (Literal::Text(text), _) if text.is_empty() => Self::Empty,
            (Literal::Text(text), _) if text.iter().all(is_blank) => Self::Blank,
            (_, Some(number)) if number.is_nan() => Self::NaN,
            (_, Some(number)) if number.is_infinite() => Self::Infinite,
            (_, Some(0.0)) => Self::Zero,
            (_, Some(number)) if number < 0.0 => Self::Negative,
            _ => return None,
        })
    }

    /// Of an input, its size counts too.
    pub fn of_input(literal: &Literal) -> Option<Self> {
        Self::of(literal).or(literal.is_huge().then_some(Self::Huge))
    }

    /// Takes an argument of the act.
    pub fn of_argument(test: &TestCase, arg: &Arg) -> Option<Self> {
        let var = match arg {
            Arg::Literal(literal) => return Self::of_input(literal),
            Arg::Var(var) => *var,
        };
        let (act, made) = (&test.sequence[test.act], &test.sequence[var]);
        if act.receiver() == Some(var) {
            return Some(Self::Itself);
        }
        if matches!(made.op.action, Action::SerialCopy) {
            return Some(Self::DeserializedCopy);
        }
        let is_varargs = act.op.member()?.is_varargs && made.op.is_array();
        (!is_varargs && test.sequence.is_left_empty(var, test.act)).then_some(Self::Empty)
    }

    /// The higher it is, the less the peculiarity says about a test.
    pub fn commonness(self) -> u8 {
        match self {
            Self::Zero => 3,
            Self::Negative => 2,
            Self::Empty => 1,
            _ => 0,
        }
    }
}

impl fmt::Display for Peculiarity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}

fn is_blank(unit: &u16) -> bool {
    matches!(u8::try_from(*unit), Ok(b' ' | b'\t' | b'\n' | b'\r'))
}
