//! Hands what the library has written to the code that reads it, whole or slightly damaged.

use java::api::{Primitive, Type};
use model::sequence::{Arg, Literal, Sequence};

use super::{Builder, LONGEST_SEQUENCE};

/// Headers are where a reader looks hardest.
const LAST_DAMAGED: i32 = 64;

impl Builder<'_> {
    /// With this chance, if the library has written any.
    pub(super) fn written_bytes(&mut self, sequence: &mut Sequence, chance: u8) -> Option<usize> {
        let bytes = Type::from(Primitive::Byte).array();
        let entry = self.written.pick(bytes, self.catalog, &mut self.rng)?;
        if !self.percent(chance) || sequence.len() + entry.sequence.len() >= LONGEST_SEQUENCE - 1 {
            return None;
        }
        let var = sequence.concatenate(&entry.sequence) + entry.var;
        let last = self.rng.i32(1..LAST_DAMAGED);
        let place = Arg::Literal(Literal::Int(self.rng.i32(0..last)));
        match self.rng.u8(..8) {
            _ if self.is_plain => {}
            0 | 1 => {
                let value = Arg::Literal(Literal::Byte(self.rng.i8(..)));
                sequence.add(
                    &self.catalog.element(bytes, true),
                    [Arg::Var(var), place, value],
                );
            }
            2 => {
                let cut = self
                    .catalog
                    .member_of("java.util.Arrays", "copyOf", "([BI)")?;
                return Some(sequence.add(&cut, [Arg::Var(var), place]));
            }
            _ => {}
        }
        Some(var)
    }
}
