//! Literals, identifiers and comments as ASCII Java source.

use std::fmt::Write;

use model::sequence::Literal;

/// A class file holds at most 65,535 bytes in one constant, and a unit can take three.
pub const LONGEST_STRING: usize = 20_000;

pub fn literal(literal: &Literal, qualify: &mut dyn FnMut(&str) -> String) -> String {
    let mut constant =
        |class: &str, name: &str| format!("{}.{name}", qualify(&format!("java.lang.{class}")));
    match *literal {
        Literal::Null => "null".into(),
        Literal::Boolean(truth) => truth.to_string(),
        Literal::Byte(value) => format!("(byte) {value}"),
        Literal::Short(value) => format!("(short) {value}"),
        Literal::Char(unit) => format!("'{}'", escaped(&[unit], b'\'')),
        Literal::Int(i32::MAX) => constant("Integer", "MAX_VALUE"),
        Literal::Int(i32::MIN) => constant("Integer", "MIN_VALUE"),
        Literal::Int(value) => value.to_string(),
        Literal::Long(i64::MAX) => constant("Long", "MAX_VALUE"),
        Literal::Long(i64::MIN) => constant("Long", "MIN_VALUE"),
        Literal::Long(value) => format!("{value}L"),
        Literal::Float(bits) => match f32::from_bits(bits) {
            value if value.is_finite() && value != f32::MAX => format!("{value:?}f"),
            value => constant("Float", special(value.into())),
        },
        Literal::Double(bits) => match f64::from_bits(bits) {
            value if value.is_finite() && value != f64::MAX => format!("{value:?}"),
            value => constant("Double", special(value)),
        },
        Literal::Text(ref units) => string(units),
    }
}

fn special(value: f64) -> &'static str {
    match value {
        f64::INFINITY => "POSITIVE_INFINITY",
        f64::NEG_INFINITY => "NEGATIVE_INFINITY",
        _ if value.is_nan() => "NaN",
        _ => "MAX_VALUE",
    }
}

pub fn string(units: &[u16]) -> String {
    let mut parts = units
        .chunks(LONGEST_STRING)
        .map(|part| format!("\"{}\"", escaped(part, b'"')));
    // With `+`, the compiler would fold the parts into one constant again.
    parts.next().map_or("\"\"".into(), |first| {
        parts.fold(first, |whole, part| format!("{whole}.concat({part})"))
    })
}

/// As [`string`], for a text of our own.
pub fn quoted(text: &str) -> String {
    string(&text.encode_utf16().collect::<Vec<_>>())
}

/// Unicode escapes are translated before all else, so a line break or a quote must not be written
/// as one.
fn escaped(units: &[u16], quote: u8) -> String {
    let mut text = String::new();
    for (index, unit) in units.iter().enumerate() {
        match u8::try_from(*unit).unwrap_or(0) {
            // Some versions of javac lose count of the backslashes after half a surrogate pair.
            b'\\' if index > 0 && (0xD800..0xDC00).contains(&units[index - 1]) => {
                text.push_str("\\134");
            }
            b'\n' => text.push_str("\\n"),
            b'\r' => text.push_str("\\r"),
            b'\t' => text.push_str("\\t"),
            byte if byte == quote || byte == b'\\' => text.extend(['\\', char::from(byte)]),
            byte @ b' '..=b'~' => text.push(byte.into()),
            _ => write!(text, "\\u{unit:04x}").expect("a string takes any write"),
        }
    }
    text
}

/// Spells what is not ASCII with Unicode escapes, so that the source compiles in any encoding.
pub fn ascii(source: &str) -> String {
    let unit = |unit: u16| {
        u8::try_from(unit)
            .ok()
            .filter(u8::is_ascii)
            .map_or(format!("\\u{unit:04x}"), |byte| char::from(byte).into())
    };
    if source.is_ascii() {
        source.into()
    } else {
        source.encode_utf16().map(unit).collect()
    }
}

/// Text for a `//` comment. Only a line break can end one, but a Unicode escape can spell that.
pub fn comment(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    // A backslash starts an escape only after an even number of backslashes.
    words.join(" ").replace('\\', "\\\\")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first step of Java's lexer (JLS 3.3).
    fn translate_unicode_escapes(source: &str) -> Vec<u16> {
        let mut units = Vec::new();
        let mut rest = source;
        let mut backslashes = 0;
        while let Some(first) = rest.bytes().next() {
            if backslashes % 2 == 0 && rest.starts_with("\\u") {
                let digits = rest[1..].trim_start_matches('u');
                units.push(u16::from_str_radix(&digits[..4], 16).expect("a malformed escape"));
                (rest, backslashes) = (&digits[4..], 0);
            } else {
                units.push(first.into());
                (rest, backslashes) =
                    (&rest[1..], if first == b'\\' { backslashes + 1 } else { 0 });
            }
        }
        units
    }

    fn read_string(source: &str) -> Vec<u16> {
        let units = translate_unicode_escapes(source);
        let mut inner = units[1..units.len() - 1].iter().copied();
        let mut value = Vec::new();
        while let Some(unit) = inner.next() {
            assert!(![10, 13, 34].contains(&unit), "{source} ends early");
            value.push(
                match (unit, (unit == 92).then(|| inner.next().unwrap() as u8)) {
                    (_, Some(b'n')) => 10,
                    (_, Some(b'r')) => 13,
                    (_, Some(b't')) => 9,
                    (_, Some(escaped @ (b'"' | b'\\'))) => escaped.into(),
                    (_, Some(b'1')) => {
                        assert!(inner.by_ref().take(2).eq("34".encode_utf16()));
                        92
                    }
                    (_, Some(other)) => panic!("\\{} in {source}", other as char),
                    (unit, None) => unit,
                },
            );
        }
        value
    }

    fn awkward_units(rng: &mut fastrand::Rng) -> Vec<u16> {
        let pieces = [
            "\\",
            "u",
            "000a",
            "\\u002a/",
            "*/",
            "\"",
            "'",
            "\n",
            "\r",
            "\0",
            "\u{e9}",
            "\u{2028}",
            "\u{1f600}",
            "a",
        ];
        let piece = |rng: &mut fastrand::Rng| match rng.u8(..5) {
            0 => vec![rng.u16(..)],
            _ => rng.choice(pieces).unwrap().encode_utf16().collect(),
        };
        (0..rng.usize(..8)).flat_map(|_| piece(rng)).collect()
    }

    #[test]
    fn every_string_reads_back_with_the_same_value() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let units = awkward_units(&mut rng);
            let source = string(&units);
            assert!(source.is_ascii());
            assert_eq!(read_string(&source), units, "{source}");
        }
    }

    #[test]
    fn a_backslash_after_half_a_pair_is_not_doubled() {
        assert_eq!(string(&[0xD83D, 92, 0xDE00, 92]), r#""\ud83d\134\ude00\\""#);
    }

    #[test]
    fn no_text_ends_its_comment() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..5000 {
            let source = ascii(&comment(&String::from_utf16_lossy(&awkward_units(
                &mut rng,
            ))));
            assert!(
                !translate_unicode_escapes(&source)
                    .iter()
                    .any(|unit| [10, 13].contains(unit)),
                "{source}"
            );
        }
    }

    #[test]
    fn spells_the_awkward_values() {
        let spell = |value: Literal| literal(&value, &mut |name| name.replace("java.lang.", ""));
        assert_eq!(spell(Literal::Char(39)), r"'\''");
        assert_eq!(spell(Literal::Char(92)), r"'\\'");
        assert_eq!(spell(Literal::Char(10)), r"'\n'");
        assert_eq!(spell(Literal::Char(0xD800)), r"'\ud800'");
        assert_eq!(spell(Literal::Double((-0.0f64).to_bits())), "-0.0");
        assert_eq!(spell(Literal::Double(f64::NAN.to_bits())), "Double.NaN");
        assert_eq!(spell(Literal::Float(1e-10f32.to_bits())), "1e-10f");
        assert_eq!(
            string(&[97; LONGEST_STRING + 1])
                .matches(".concat(\"a\")")
                .count(),
            1
        );
    }
}
