//! Spells out the Unicode escapes of a test where the project's encoding has the character.

use std::ops::RangeInclusive;

use encoding_rs::Encoding;

use super::raw_text::text_of;

/// Letters and signs that can be seen, that stand for themselves, and that go from left to right.
const VISIBLE: &[RangeInclusive<char>] = &[
    '\u{a1}'..='\u{ac}',
    '\u{ae}'..='\u{24f}',
    '\u{391}'..='\u{3c9}',
    '\u{400}'..='\u{45f}',
    '\u{2010}'..='\u{2027}',
    '\u{20a0}'..='\u{20bf}',
    '\u{2190}'..='\u{27bf}',
    '\u{3041}'..='\u{3096}',
    '\u{30a1}'..='\u{30fc}',
    '\u{4e00}'..='\u{9fa5}',
    '\u{ac00}'..='\u{d7a3}',
];

/// Takes ASCII, and gives a character for each byte.
pub fn with_plain_letters(source: &str, encoding: &'static Encoding) -> String {
    let bytes_for = |escape: &str| {
        let code = u32::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
        let letter =
            char::from_u32(code).filter(|it| VISIBLE.iter().any(|range| range.contains(it)))?;
        let letter = letter.to_string();
        let (bytes, used, is_lacking) = encoding.encode(&letter);
        // Java's Latin-1 lacks what Windows has put below this, and a lower byte may be a backslash.
        let is_safe = encoding == encoding_rs::UTF_8 || bytes.iter().all(|byte| *byte >= 0xA0);
        (used == encoding && !is_lacking && is_safe).then(|| text_of(&bytes))
    };
    let (mut text, mut rest) = (String::new(), source);
    while let Some(at) = rest.find('\\') {
        text += &rest[..at];
        let length = match bytes_for(&rest[at..]) {
            Some(bytes) => {
                text += &bytes;
                6
            }
            None => {
                let pair = rest.get(at..at + 2).unwrap_or("\\");
                text += pair;
                pair.len()
            }
        };
        rest = &rest[at + length..];
    }
    text + rest
}

#[cfg(test)]
mod tests {
    use encoding_rs::{UTF_8, WINDOWS_1252};

    use super::super::raw_text::bytes_of;
    use super::*;

    #[test]
    fn only_what_can_be_seen_and_encoded_is_spelled_out() {
        let source = r#""\u2554\u00e9\\u00e9\u202e\u0000\u20ac""#;
        let bytes = |encoding| bytes_of(&with_plain_letters(source, encoding));
        assert_eq!(bytes(UTF_8), r#""╔é\\u00e9\u202e\u0000€""#.as_bytes());
        assert_eq!(
            bytes(WINDOWS_1252),
            b"\"\\u2554\xe9\\\\u00e9\\u202e\\u0000\\u20ac\""
        );
    }
}
