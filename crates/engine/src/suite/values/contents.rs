//! Puts two elements into the arrays and lists that a test hands over, unless it needs fewer.

use java::api::{Primitive, STRING, Type};
use model::sequence::{Arg, Catalog, Literal, Sequence, Statement};

use super::Editor;
use crate::edit::with_input;

const MOST_STATEMENTS_FILLED: usize = 12;

pub fn choose(catalog: &Catalog, editor: &mut Editor) {
    fill_empty(catalog, editor);
    // From the last, since new statements go before the array.
    for array in (0..editor.sequence.last_index()).rev() {
        editor.adopt(with_second_element(&editor.sequence, array));
    }
}

/// A sum, a mean or a join of one element is that element, whatever the code does.
fn with_second_element(sequence: &Sequence, array: usize) -> Option<Sequence> {
    let [Arg::Var(only)] = sequence[array].args[..] else {
        return None;
    };
    let uses = sequence.iter().flat_map(Statement::vars);
    let is_plain_call = sequence[only].op.member().is_some() && !sequence[only].op.has_receiver();
    if !sequence[array].op.is_array() || !is_plain_call || uses.filter(|it| *it == only).count() > 1
    {
        return None;
    }
    let mut other = sequence[only].clone();
    let (arg, greater) = other.args.iter_mut().find_map(|arg| {
        let (kind, number) = arg.literal()?.primitive().zip(arg.literal()?.as_number())?;
        let is_amount = kind != Primitive::Char && (1.0..100.0).contains(&number);
        is_amount.then(|| (arg, Literal::decimal(kind, number + 1.0)))
    })?;
    *arg = Arg::Literal(greater);
    let mut edited = sequence.clone();
    let second = edited.insert_at(array, |head| head.add(&other.op, other.args.clone()));
    edited[array + 1].args.push(Arg::Var(second));
    Some(edited)
}

fn fill_empty(catalog: &Catalog, editor: &mut Editor) {
    // Statements are counted from the end, since new ones go before them.
    for from_end in 0..MOST_STATEMENTS_FILLED {
        let Some(index) = editor.sequence.last_index().checked_sub(from_end) else {
            return;
        };
        for position in 0..editor.sequence[index].args.len() {
            let index = editor.sequence.last_index().saturating_sub(from_end);
            editor.adopt(filled(catalog, &editor.sequence, index, position));
        }
    }
}

/// Two inputs of one call have their first element in common, and not their second.
fn filled(
    catalog: &Catalog,
    sequence: &Sequence,
    user: usize,
    position: usize,
) -> Option<Sequence> {
    let var = sequence[user].args.get(position)?.var()?;
    let is_of_jdk = sequence[user].op.member()?.owner.starts_with("java.");
    if is_of_jdk || sequence[user].receiver() == Some(var) || !sequence.is_left_empty(var, user) {
        return None;
    }
    let ty = sequence[var].op.output;
    let element = ty.component().or(ty.arguments().first().copied())?;
    let values = [0, position as u8 + 1].map(|number| value(element, number).map(Arg::Literal));
    let [Some(first), Some(second)] = values else {
        return None;
    };
    let wanted = sequence[user].op.input(position);
    with_input(sequence, (user, position), |head| {
        let array = head.add(&catalog.array(element), [first, second]);
        if ty.component().is_some() {
            return Some(Arg::Var(array));
        }
        let arrays = catalog.api.class("java.util.Arrays".into())?;
        let as_list = arrays
            .members
            .iter()
            .find(|member| member.name == "asList")?;
        let list = Type::class("java.util.List".into(), vec![element]);
        let op = catalog.declared(as_list, Some(list), 0)?;
        let list = Arg::Var(head.add(&op, [Arg::Var(array)]));
        catalog.accepts(wanted, &list, head).then_some(list)
    })
}

fn value(ty: Type, number: u8) -> Option<Literal> {
    let letter = b'a' + number % 26;
    match ty.unboxed() {
        Some(Primitive::Char) => Some(Literal::Char(letter.into())),
        Some(kind) => Some(Literal::integer(kind, i64::from(number) + 1)),
        None => ty
            .is(STRING)
            .then(|| Literal::text(&char::from(letter).to_string())),
    }
}
