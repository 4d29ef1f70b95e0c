//! The simpler values to try in the place of a literal.

use java::api::Primitive;
use model::sequence::Literal;

const MOST_UNITS_IN_TEXTS: usize = 4_000_000;

/// The boldest first.
pub(super) fn simpler_literals(literal: &Literal) -> Vec<Literal> {
    let mut candidates: Vec<Literal> = match (literal, literal.primitive()) {
        (Literal::Text(units), _) => simpler_texts(units)
            .into_iter()
            .map(|units| Literal::Text(units.into()))
            .collect(),
        (_, Some(Primitive::Char)) => "abA1 ".encode_utf16().map(Literal::Char).collect(),
        (_, Some(Primitive::Boolean) | None) => Vec::new(),
        (_, Some(primitive)) => {
            let value = literal.as_number().unwrap_or(0.0);
            let power = 10f64.powf(value.abs().log10().floor());
            let near = [
                value.round(),
                (value * 100.0).round() / 100.0,
                value.abs(),
                value.signum() * power,
                (value / 10.0).round(),
            ];
            let plain = [2.0, 3.0, 1.0, 0.0, -1.0, 0.5, 10.0, 100.0];
            plain
                .into_iter()
                .chain(near)
                .map(|value| Literal::decimal(primitive, value))
                .collect()
        }
    };
    candidates.retain(|candidate| candidate.complexity() < literal.complexity());
    candidates
}

fn simpler_texts(units: &[u16]) -> Vec<Vec<u16>> {
    let mut texts: Vec<Vec<u16>> = ["a", "b", "c", "", "ab"]
        .iter()
        .map(|text| text.encode_utf16().collect())
        .collect();
    // Each is a copy of nearly all, so a long text gets only the coarse cuts.
    let most = (MOST_UNITS_IN_TEXTS / units.len().max(1)).max(16);
    let mut width = units.len().div_ceil(2);
    while width > 0 && units.len() > 1 && texts.len() + units.len() / width <= most {
        let without =
            |start: usize| [&units[..start], &units[units.len().min(start + width)..]].concat();
        texts.extend((0..units.len()).step_by(width).map(without));
        width /= 2;
    }
    for index in 0..units.len().min(most.saturating_sub(texts.len()) / 2) {
        for plain in *b"a1" {
            texts.push([&units[..index], &[plain.into()], &units[index + 1..]].concat());
        }
    }
    texts
}
