//! Makes the small numbers of a test differ, so that a swap or a wrong operator would be seen.

use java::api::Primitive;
use model::sequence::{Arg, Literal, Sequence};

use super::Editor;
use super::words::last_word;

/// No two have the same sum as product, and none is the sum of two others.
const DISTINCT: [f64; 8] = [3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0, 23.0];
/// By the last word of a role, for which a small number would be absurd.
const EXAMPLES: &[(&str, f64)] = &[("port", 8080.0), ("width", 40.0), ("year", 2024.0)];

/// A number that the shrinker has left for want of a plainer one.
struct Slot {
    index: usize,
    position: usize,
    kind: Primitive,
    value: f64,
    role: Option<String>,
}

pub fn choose(editor: &mut Editor) {
    editor.adopt(with_examples(&editor.sequence));
    if !editor.adopt(apart_by_role(&editor.sequence)) {
        editor.adopt(apart_in_each_call(&editor.sequence));
    }
}

fn slots(sequence: &Sequence) -> Vec<Slot> {
    let slot = |(index, position, literal): (usize, usize, &Literal)| {
        let (kind, value) = literal.primitive().zip(literal.as_number())?;
        (kind != Primitive::Char && (1.0..10.0).contains(&value)).then(|| Slot {
            index,
            position,
            kind,
            value,
            role: sequence[index].role(position),
        })
    };
    sequence.literals().filter_map(slot).collect()
}

/// `None` if nothing changes.
fn with_values(
    sequence: &Sequence,
    slots: &[Slot],
    mut new: impl FnMut(&Slot) -> Option<f64>,
) -> Option<Sequence> {
    let (mut edited, mut has_changed) = (sequence.clone(), false);
    for slot in slots {
        let value = new(slot)?;
        has_changed |= value != slot.value;
        edited[slot.index].args[slot.position] = Arg::Literal(Literal::decimal(slot.kind, value));
    }
    has_changed.then_some(edited)
}

fn with_examples(sequence: &Sequence) -> Option<Sequence> {
    with_values(sequence, &slots(sequence), |slot| {
        let noun = last_word(slot.role.as_deref().unwrap_or_default());
        let example = EXAMPLES
            .iter()
            .find(|(word, _)| *word == noun && slot.kind != Primitive::Byte);
        Some(example.map_or(slot.value, |(_, example)| *example))
    })
}

/// Numbers keep their order. Equal ones stay equal in one role, and else the earlier is greater, as a
/// balance is than what is taken from it.
fn apart_by_role(sequence: &Sequence) -> Option<Sequence> {
    let slots = slots(sequence);
    let mut kinds: Vec<(f64, &Option<String>)> = Vec::new();
    for slot in slots.iter().rev() {
        let kind = (slot.value, &slot.role);
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    kinds.sort_by(|left, right| left.0.total_cmp(&right.0));
    if kinds.windows(2).all(|pair| pair[0].0 != pair[1].0) {
        return None;
    }
    with_values(sequence, &slots, |slot| {
        let rank = kinds
            .iter()
            .position(|kind| *kind == (slot.value, &slot.role))?;
        DISTINCT.get(rank).copied()
    })
}

fn apart_in_each_call(sequence: &Sequence) -> Option<Sequence> {
    let mut taken: Vec<(usize, f64)> = Vec::new();
    with_values(sequence, &slots(sequence), |slot| {
        let mut value = slot.value;
        while taken.contains(&(slot.index, value)) {
            value += 1.0;
        }
        taken.push((slot.index, value));
        Some(value)
    })
}
