//! The edits of a sequence that the search, the oracle and the shrinker share.

use model::sequence::{Arg, Catalog, Literal, Sequence};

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

pub fn with_literal(
    sequence: &Sequence,
    (index, position): (usize, usize),
    literal: Literal,
) -> Sequence {
    let mut edited = sequence.clone();
    edited[index].args[position] = Arg::Literal(literal);
    edited
}

/// Appends a call of the variable's method of this name, if it has one that takes the arguments.
pub fn append_call(
    catalog: &Catalog,
    sequence: &mut Sequence,
    var: usize,
    name: &str,
    args: &[Arg],
) -> Option<usize> {
    let op = catalog.method(sequence[var].op.output, name, args, sequence)?;
    Some(sequence.add(&op, [&[Arg::Var(var)], args].concat()))
}

/// The wanted statements, and those that give their inputs.
pub fn needed_for(sequence: &Sequence, is_wanted: impl Fn(usize) -> bool) -> Sequence {
    let mut is_needed: Vec<bool> = (0..sequence.len()).map(is_wanted).collect();
    for (index, statement) in sequence.iter().enumerate().rev() {
        for var in statement.vars() {
            is_needed[var] |= is_needed[index];
        }
    }
    sequence.filtered(|index| is_needed[index]).0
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
