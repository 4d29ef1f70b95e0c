//! Arrays as arguments.

use java::api::Type;
use model::sequence::{Arg, Args, Sequence};

use super::{Builder, LONGEST_SEQUENCE, Use};

impl Builder<'_> {
    pub(super) fn array_length(&mut self, sequence: &Sequence, component: Type) -> usize {
        // Arrays that are passed together often have to be equally long.
        let earlier = sequence
            .iter()
            .rfind(|statement| statement.op.is_array())
            .map(|statement| statement.args.len());
        match (earlier, self.rng.u8(..100)) {
            (Some(length), 0..35) => length,
            (_, 0..85) => self.rng.usize(1..4),
            (_, 85..92) => 0,
            _ if component.is_plain() => self.rng.choice([4, 4, 5, 6, 8, 16]).unwrap_or(4),
            _ => 4,
        }
    }

    pub(super) fn array(
        &mut self,
        sequence: &mut Sequence,
        component: Type,
        length: usize,
        at: Use,
    ) -> Option<usize> {
        let op = self.catalog.array(component);
        let row_length = if self.percent(60) {
            length
        } else {
            self.rng.usize(1..4)
        };
        let mut elements = Args::new();
        let inside = Use {
            op: &op,
            position: 0,
            depth: at.depth + 1,
        };
        for _ in 0..length {
            if let Some(learnt) = self.learnt_value(sequence, inside) {
                elements.push(learnt);
                continue;
            }
            let element = match component.component() {
                Some(inner) if self.percent(95) => {
                    self.array(sequence, inner, row_length, at).map(Arg::Var)
                }
                // The call that takes the array knows best which constants matter.
                _ if component.is_plain()
                    && (component.primitive().is_some() || self.percent(97)) =>
                {
                    Some(Arg::Literal(self.literal(
                        sequence,
                        component.unboxed(),
                        at,
                    )))
                }
                _ => self.value(sequence, component, inside),
            };
            elements.extend(element);
        }
        (sequence.len() < LONGEST_SEQUENCE).then(|| sequence.add(&op, elements))
    }
}
