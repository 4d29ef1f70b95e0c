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
    let mut replaced = sequence.clone();
    for _ in 0..nulls(sequence).count() {
        let (index, position) = nulls(&replaced).next()?;
        replaced = with_input(&replaced, (index, position), |head| {
            builder.plainly(|builder| builder.argument(head, &replaced[index].op, position))
        })?;
    }
    (!replaced.has_null()).then_some(replaced)
}

fn nulls(sequence: &Sequence) -> impl Iterator<Item = (usize, usize)> {
    sequence
        .literals()
        .filter(|(.., literal)| **literal == Literal::Null)
        .map(|(index, position, _)| (index, position))
}
