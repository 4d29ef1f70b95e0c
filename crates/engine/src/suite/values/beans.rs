//! Makes objects that can be told apart: one for each role, and none blank that a test compares or
//! prints.

use java::api::{Primitive, STRING};
use model::sequence::{Arg, Catalog, Literal, Op, Sequence};

use super::Editor;
use super::words::is_filler;
use crate::edit::with_input;
use crate::suite::observers::is_offered;

const MOST_SETTERS: usize = 6;

pub fn choose(catalog: &Catalog, editor: &mut Editor) {
    editor.adopt(with_object_for_each_role(&editor.sequence));
    let act = &editor.sequence[editor.sequence.last_index()];
    if !act.op.has_receiver() || !matches!(act.op.name(), "equals" | "hashCode" | "toString") {
        return;
    }
    editor.adopt(against_its_like(&editor.sequence));
    editor.adopt(filled(catalog, &editor.sequence));
}

/// A transfer's source and its target should not be one account.
fn with_object_for_each_role(sequence: &Sequence) -> Option<Sequence> {
    let given = |index: usize| match sequence[index].args[..] {
        [Arg::Var(owner), Arg::Var(part)] if sequence[index].op.has_receiver() => {
            Some((owner, part))
        }
        _ => None,
    };
    let (second, part) = (0..sequence.last_index()).find_map(|index| {
        let is_other_role = |other: usize| {
            given(other) == given(index) && sequence[other].op.id != sequence[index].op.id
        };
        (0..index)
            .any(is_other_role)
            .then_some((index, given(index)?.1))
    })?;
    let shapes_it = |index: usize| {
        index == part || (index < second && sequence[index].receiver() == Some(part))
    };
    let (mut copy, places) = sequence.filtered(shapes_it);
    for arg in copy.iter_mut().flat_map(|statement| &mut statement.args) {
        if arg.literal().is_some_and(is_filler) {
            *arg = Arg::Literal(Literal::text("zz"));
        }
    }
    let place = places[part]?;
    with_input(sequence, (second, 1), |head| {
        Some(Arg::Var(head.concatenate(&copy) + place))
    })
}

/// That two objects which differ are equal may be a fault. That two alike are, is none.
fn against_its_like(sequence: &Sequence) -> Option<Sequence> {
    let act = &sequence[sequence.last_index()];
    let [Arg::Var(receiver), Arg::Var(other)] = act.args[..] else {
        return None;
    };
    if receiver == other || sequence[receiver].op.output != sequence[other].op.output {
        return None;
    }
    let (mut edited, first) = sequence.through(sequence.last_index() - 1).slice(receiver);
    let second = first + edited.concatenate(&edited.clone());
    edited.add(&act.op, [Arg::Var(first), Arg::Var(second)]);
    Some(edited)
}

/// Each object gets the same value for each plain property that none of them has been given.
fn filled(catalog: &Catalog, sequence: &Sequence) -> Option<Sequence> {
    let last = sequence.last_index();
    let mut objects: Vec<usize> = sequence[last].vars().collect();
    objects.dedup();
    let ty = sequence[*objects.first()?].op.output;
    let is_blank = |var: &usize| {
        let made = &sequence[*var];
        made.op.is_constructor() && made.args.is_empty() && made.op.output == ty
    };
    if objects.len() < sequence[last].args.len() || !objects.iter().all(is_blank) {
        return None;
    }
    let is_unused_setter = |op: &&Op| {
        let is_setter = op
            .member()
            .is_some_and(|member| member.is_accessor && is_offered(member));
        is_setter && op.inputs.len() == 2 && sequence.iter().all(|call| call.op.id != op.id)
    };
    let methods = catalog.methods(ty);
    let values = (methods.iter().filter(is_unused_setter).zip(1..))
        .filter_map(|(setter, number)| Some((setter, value_for(setter, number)?)));
    let values: Vec<_> = values.take(MOST_SETTERS).collect();
    let mut edited = sequence.clone();
    objects.sort_unstable();
    for object in objects.into_iter().rev() {
        edited.insert_at(object + 1, |head| {
            for (setter, value) in &values {
                head.add(setter, [Arg::Var(object), Arg::Literal(value.clone())]);
            }
        });
    }
    (!values.is_empty()).then_some(edited)
}

fn value_for(setter: &Op, number: i64) -> Option<Literal> {
    match setter.inputs[1] {
        ty if ty.is(STRING) => Some(Literal::text("a")),
        ty => (ty.unboxed())
            .filter(|kind| *kind != Primitive::Char)
            .map(|kind| Literal::integer(kind, number)),
    }
}
