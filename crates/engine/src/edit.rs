//! Gives a statement another input. The search, the oracle and the shrinker all vary sequences so.

use model::sequence::{Arg, Literal, Sequence};

use crate::inputs::Builder;

/// The sequence with another input, which `make` may build before the statement.
pub fn with_input(
    sequence: &Sequence,
    (index, position): (usize, usize),
    make: impl FnOnce(&mut Sequence) -> Option<Arg>,
) -> Option<Sequence> {
    let mut edited = sequence.clone();
    let arg = edited.insert_at(index, make)?;
    let index = index + edited.len() - sequence.len();
    let old = std::mem::replace(&mut edited[index].args[position], arg);
    Some(match old {
        Arg::Var(old) => without_orphan(&edited, old),
        Arg::Literal(_) => edited,
    })
}

/// Drops a variable's whole group if it no longer shares anything with the last statement.
pub fn without_orphan(sequence: &Sequence, var: usize) -> Sequence {
    let groups = sequence.groups(sequence.len());
    sequence
        .filtered(|index| {
            groups[index] != groups[var] || groups[index] == groups[sequence.last_index()]
        })
        .0
}

/// The sequence with a plain value for each null, if all can be built.
pub fn without_nulls(sequence: &Sequence, builder: &mut Builder) -> Option<Sequence> {
    let was_plain = std::mem::replace(&mut builder.is_plain, true);
    let mut replaced = Some(sequence.clone());
    for _ in sequence
        .literals()
        .filter(|(.., literal)| **literal == Literal::Null)
    {
        replaced = replaced.and_then(|current| {
            let (index, position, _) = current
                .literals()
                .find(|(.., literal)| **literal == Literal::Null)?;
            with_input(&current, (index, position), |head| {
                builder.argument(head, &current[index].op, position)
            })
        });
    }
    builder.is_plain = was_plain;
    replaced.filter(|replaced| !replaced.has_null())
}
