//! The promises that take more than one look at one call: a second call, a second object, or a
//! change afterwards.

use std::fmt;

use super::{Code, Kind};

/// The receiver, or one of the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Receiver,
    Argument(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Promise {
    /// The call leaves this object as it was.
    Unchanged(Operand),
    /// Nothing changes an object of the class. The rule stands on a constructor.
    Immutable,
    /// The result, or the new object, shares nothing with what it was made of.
    Copy,
    /// A later change of this argument does not show in the object that was given it.
    Copies(usize),
    /// The result shows the later changes of what it was made of.
    View,
    Unmodifiable,
    /// The result's elements are in their natural order.
    Ascending,
    Descending,
    Distinct,
    /// This code gives the same result, and has the same effect.
    Equivalent(Code),
    /// After the call, this code gives back the operand.
    RoundTrip {
        code: Code,
        original: Operand,
    },
    Idempotent,
    /// The receiver and the first argument, or else the first two arguments, may be swapped.
    Symmetric,
    /// This code, which calls the member, has this value. An array or a list is `new Object[]
    /// {..}`.
    Example {
        code: Code,
        value: Code,
    },
}

impl Operand {
    pub fn of(argument: Option<usize>) -> Operand {
        argument.map_or(Operand::Receiver, Operand::Argument)
    }

    pub fn argument(self) -> Option<usize> {
        match self {
            Operand::Receiver => None,
            Operand::Argument(index) => Some(index),
        }
    }
}

impl Promise {
    pub fn kind(&self) -> Kind {
        match self {
            Promise::Unchanged(_) => Kind::Unchanged,
            Promise::Immutable => Kind::Immutable,
            Promise::Copy | Promise::Copies(_) => Kind::Copy,
            Promise::View => Kind::View,
            Promise::Unmodifiable => Kind::Unmodifiable,
            Promise::Ascending => Kind::Ascending,
            Promise::Descending => Kind::Descending,
            Promise::Distinct => Kind::Distinct,
            Promise::Equivalent(_) => Kind::Equivalent,
            Promise::RoundTrip { .. } => Kind::RoundTrip,
            Promise::Idempotent => Kind::Idempotent,
            Promise::Symmetric => Kind::Symmetric,
            Promise::Example { .. } => Kind::Example,
        }
    }

    pub fn argument(&self) -> Option<usize> {
        match self {
            Promise::Unchanged(original) | Promise::RoundTrip { original, .. } => {
                original.argument()
            }
            Promise::Copies(index) => Some(*index),
            _ => None,
        }
    }

    pub fn code(&self) -> Option<&Code> {
        match self {
            Promise::Equivalent(code)
            | Promise::RoundTrip { code, .. }
            | Promise::Example { code, .. } => Some(code),
            _ => None,
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Operand::Receiver => out.write_str("receiver"),
            Operand::Argument(index) => write!(out, "args[{index}]"),
        }
    }
}

impl fmt::Display for Promise {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Promise::Unchanged(operand) => write!(out, "leaves {operand} unchanged"),
            Promise::Immutable => out.write_str("makes an immutable object"),
            Promise::Copy => out.write_str("gives a copy"),
            Promise::Copies(index) => write!(out, "copies args[{index}]"),
            Promise::View => out.write_str("gives a live view"),
            Promise::Unmodifiable => out.write_str("gives an unmodifiable result"),
            Promise::Ascending => out.write_str("gives an ascending result"),
            Promise::Descending => out.write_str("gives a descending result"),
            Promise::Distinct => out.write_str("gives distinct elements"),
            Promise::Equivalent(code) => write!(out, "is equivalent to {code}"),
            Promise::RoundTrip { code, original } => write!(out, "{code} gives back {original}"),
            Promise::Idempotent => out.write_str("is idempotent"),
            Promise::Symmetric => out.write_str("is symmetric"),
            Promise::Example { code, value } => write!(out, "{code} gives {value}"),
        }
    }
}
