//! Bytes to text, and small parts of messages.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// The text of a file in the build's encoding, or else in UTF-8. A byte order mark overrides both. Lines end in `\n`.
pub fn decode(bytes: &[u8], encoding: Option<&'static Encoding>) -> String {
    encoding.unwrap_or(UTF_8).decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// `1 class`, `2 classes`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 {
        ""
    } else if noun.ends_with(['s', 'h']) {
        "es"
    } else {
        "s"
    };
    format!("{number} {noun}{ending}")
}

/// Text from the subject, on one line.
pub fn printable(text: &str) -> String {
    inert(&text.replace(char::is_control, " ")).into_owned()
}

/// Spells out what would drive a terminal or reorder a line. Java and JSON read such an escape as the character itself.
pub fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for letter in text.replace("\r\n", "\n").chars() {
        if is_active(letter) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(letter)));
        } else {
            escaped.push(letter);
        }
    }
    Cow::Owned(escaped)
}

fn is_active(letter: char) -> bool {
    // Unicode's Bidi_Control characters, with the separators of lines and paragraphs among them.
    let steers_layout =
        matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    steers_layout || (letter.is_control() && !matches!(letter, '\n' | '\t'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_out_control_and_direction_characters() {
        assert_eq!(inert("a\u{202e}b\x1b[2J\u{9b}\r\tc\r\né"), "a\\u202eb\\u001b[2J\\u009b\\u000d\tc\né");
        assert_eq!(printable("a\n\u{2067}b"), "a \\u2067b");
    }

    #[test]
    fn escaped_json_holds_the_same_values() {
        let value = serde_json::json!({"sentence": "\\\u{202e}\u{7f}\u{85}"});
        let read: serde_json::Value = serde_json::from_str(&inert(&value.to_string())).unwrap();
        assert_eq!(read, value);
    }
}
