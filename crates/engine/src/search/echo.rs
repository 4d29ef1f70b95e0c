//! Makes the values of a sequence meet, which values that are drawn apart seldom do.

use fastrand::Rng;
use model::sequence::{Arg, Literal, Sequence};

const MOST_ELEMENTS: usize = 12;

/// With a literal in the place of another or of all others, a length as a number, or an element twice.
pub fn echoed(sequence: &Sequence, rng: &mut Rng) -> Option<Sequence> {
    let literals: Vec<_> = sequence
        .literals()
        .filter(|(.., it)| **it != Literal::Null)
        .collect();
    let (index, position, literal) = *rng.choice(&literals)?;
    let mut echoed = sequence.clone();
    let elements = &mut echoed[index].args;
    if sequence[index].op.is_array() && elements.len() < MOST_ELEMENTS && rng.bool() {
        elements.insert(rng.usize(..=elements.len()), elements[position].clone());
        return Some(echoed);
    }
    let value = match literal.as_text() {
        Some(text) if rng.u8(..4) == 0 => Literal::Int(text.len() as i32 + rng.i32(-1..=1)),
        _ => literal.clone(),
    };
    let mut places = literals;
    places.retain(|(.., other)| other.static_type() == value.static_type() && **other != value);
    if rng.u8(..6) > 0 {
        places = vec![rng.choice(places)?];
    }
    for (index, position, _) in places {
        echoed[index].args[position] = Arg::Literal(value.clone());
    }
    Some(echoed)
}
