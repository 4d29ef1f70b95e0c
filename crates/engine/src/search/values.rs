//! Small changes to one literal, blind or guided by the operands of a comparison.

use java::api::Primitive;
use model::sequence::Literal;

use crate::inputs::{LONGEST_TEXT, Literals, Text, boundary, token_in};

pub fn nudged(literal: &Literal, draw: &mut Literals) -> Literal {
    let kind = literal.primitive();
    match (literal, kind) {
        (Literal::Boolean(truth), _) => Literal::Boolean(!truth),
        (Literal::Text(units), _) if draw.rng.u8(..8) > 0 => {
            Literal::Text(edited(units, draw).into())
        }
        (_, Some(primitive @ (Primitive::Float | Primitive::Double))) if draw.rng.bool() => {
            let value = literal.as_number().unwrap_or(0.0);
            let step = 2f64.powi(draw.rng.i32(-6..5)) * if draw.rng.bool() { 1.0 } else { -1.0 };
            Literal::decimal(
                primitive,
                [value + step, value + step, value * step.abs(), -value][draw.rng.usize(..4)],
            )
        }
        (_, Some(primitive)) if draw.rng.bool() => {
            let value = literal.as_integer().unwrap_or(0);
            let step = (1 << (draw.rng.u32(..4) * draw.rng.u32(..3)))
                * if draw.rng.bool() { 1 } else { -1 };
            let near = [
                value.saturating_add(step),
                value.saturating_add(step),
                value.saturating_mul(2),
                value / 2,
                value.saturating_neg(),
            ];
            Literal::integer(primitive, near[draw.rng.usize(..near.len())])
        }
        _ => draw.of_kind(kind),
    }
}

fn edited(units: &[u16], draw: &mut Literals) -> Vec<u16> {
    let mut text = units.to_vec();
    for _ in 0..1 + draw.rng.u8(..4) / 2 {
        let start = if draw.rng.u8(..4) == 0 {
            text.len()
        } else {
            draw.rng.usize(..=text.len())
        };
        let end = text
            .len()
            .min(start + 1 + draw.rng.usize(..4) * draw.rng.usize(..3));
        match draw.rng.u8(..15) {
            10.. => restructure(&mut text, draw),
            0..4 => {
                text.splice(start..start, draw.token().iter().copied());
            }
            4..6 => {
                text.splice(start..end, draw.token().iter().copied());
            }
            6 => {
                text.splice(start..text.len().min(start + 1), [draw.character()]);
            }
            7 => {
                text.drain(start..end);
            }
            8 => text.truncate(start),
            _ => {
                let repeated = text[start..end].repeat(draw.rng.usize(1..9));
                text.splice(start..start, repeated);
            }
        }
    }
    text.truncate(LONGEST_TEXT);
    text
}

/// Edits by whole tokens and lines, which leaves more of a valid text valid.
fn restructure(text: &mut Vec<u16>, draw: &mut Literals) {
    let token = token_in(text, draw.rng);
    let own: Text = text[..].into();
    let other = draw.corpus.text(draw.rng).unwrap_or(&own).clone();
    match draw.rng.u8(..10) {
        0..3 => drop(text.splice(token, draw.token().iter().copied())),
        3..5 => {
            let replacement = &other[token_in(&other, draw.rng)];
            text.splice(token, replacement.iter().copied());
        }
        5 => {
            text.truncate(token.start);
            text.extend(&other[boundary(&other, draw.rng)..]);
        }
        6 => drop(text.splice(token.start..token.start, other.iter().copied())),
        // Most languages nest what stands between two signs.
        7 => {
            let end = token.start.max(boundary(text, draw.rng));
            let opening = draw.token();
            text.splice(end..end, closing(&opening));
            text.splice(token.start..token.start, opening.iter().copied());
        }
        _ => {
            text.extend(["\n", "\n", "\n\n", " ", ","][draw.rng.usize(..5)].encode_utf16());
            text.extend(other.iter());
        }
    }
}

fn closing(opening: &[u16]) -> Vec<u16> {
    let mirrored = |unit: &u16| match u8::try_from(*unit) {
        Ok(b'(') => unit + 1,
        Ok(b'[' | b'{' | b'<') => unit + 2,
        _ => *unit,
    };
    opening.iter().rev().map(mirrored).collect()
}

/// Whether one side of the comparison may have come straight from this literal.
pub fn feeds(literal: &Literal, (left, right): &(Literal, Literal)) -> bool {
    [left, right]
        .into_iter()
        .any(|operand| match (literal.as_text(), operand.as_text()) {
            (Some(text), Some(part)) => find(text, part).is_some(),
            (Some(text), None) => operand
                .as_integer()
                .is_some_and(|value| text.iter().any(|unit| i64::from(*unit) == value)),
            _ => literal.as_number().is_some() && literal.as_number() == operand.as_number(),
        })
}

fn find(text: &[u16], part: &[u16]) -> Option<usize> {
    (0..=text.len().checked_sub(part.len())?).rfind(|at| text[*at..].starts_with(part))
}

/// Changes the literal as if it were one side of the comparison, to make it meet or pass the other.
pub fn steered(
    literal: &Literal,
    operands: &(Literal, Literal),
    draw: &mut Literals,
) -> Option<Literal> {
    let is_left = |operand: &Literal| feeds(literal, &(operand.clone(), operand.clone()));
    let (left, right) = operands;
    let swaps = if is_left(left) == is_left(right) {
        draw.rng.u8(..3) == 0
    } else {
        is_left(right)
    };
    let (seen, wanted) = if swaps { (right, left) } else { (left, right) };
    let past = [0, 0, 1, -1][draw.rng.usize(..4)];
    match literal.as_text() {
        Some(text) => steered_text(text, (seen, wanted), past, draw),
        None => steered_number(literal, (seen, wanted), past),
    }
}

/// Moves it as far as `wanted` is from `seen`, and so much `past` that.
fn steered_number(
    literal: &Literal,
    (seen, wanted): (&Literal, &Literal),
    past: i64,
) -> Option<Literal> {
    let primitive = literal
        .primitive()
        .filter(|primitive| *primitive != Primitive::Boolean)?;
    if let (Some(value), Some(seen), Some(wanted)) =
        (literal.as_integer(), seen.as_integer(), wanted.as_integer())
    {
        let moved = value.saturating_add(wanted.saturating_sub(seen));
        return Some(Literal::integer(primitive, moved.saturating_add(past)));
    }
    let moved = literal.as_number()? - seen.as_number()? + wanted.as_number()?;
    Some(Literal::decimal(primitive, moved + past as f64 / 2.0))
}

/// Operands that are numbers may be one of its characters, a count or length, or spelled out in it.
fn steered_text(
    text: &[u16],
    (seen, wanted): (&Literal, &Literal),
    past: i64,
    draw: &mut Literals,
) -> Option<Literal> {
    let mut text = text.to_vec();
    if let Some((seen, wanted)) = seen.as_text().zip(wanted.as_text()) {
        let at = find(&text, seen).unwrap_or(0);
        let end = text.len().min(at + seen.len());
        // The comparison may have been of a prefix, a suffix or the whole.
        text.splice(
            [at..end, at..end, at..at, end..end, 0..text.len()][draw.rng.usize(..5)].clone(),
            wanted.iter().copied(),
        );
    } else {
        let (seen, wanted) = (
            seen.as_integer()?,
            wanted.as_integer()?.saturating_add(past),
        );
        let places: Vec<usize> = (0..text.len())
            .filter(|at| i64::from(text[*at]) == seen)
            .collect();
        let length = (text.len() as i64).saturating_add(wanted.saturating_sub(seen));
        match (draw.rng.choice(places), u16::try_from(wanted)) {
            (Some(at), Ok(unit)) => {
                text.splice(at..at + usize::from(draw.rng.u8(..4) > 0), [unit]);
            }
            // The code may have counted the signs of a run.
            _ if (1..=8).contains(&wanted.saturating_sub(seen))
                && !text.is_empty()
                && draw.rng.bool() =>
            {
                let at = draw.rng.usize(..text.len());
                let run = vec![text[at]; (wanted - seen) as usize];
                text.splice(at..at, run);
            }
            _ if draw.rng.bool() && (0..=LONGEST_TEXT as i64).contains(&length) => {
                text.resize(length as usize, text.last().copied().unwrap_or(b'a'.into()))
            }
            (_, Ok(unit)) if draw.rng.bool() => text.push(unit),
            _ => {
                let at = find(&text, &seen.to_string().encode_utf16().collect::<Vec<_>>())?;
                text.splice(
                    at..at + seen.to_string().len(),
                    wanted.to_string().encode_utf16(),
                );
            }
        }
    }
    text.truncate(LONGEST_TEXT);
    Some(Literal::Text(text.into()))
}
