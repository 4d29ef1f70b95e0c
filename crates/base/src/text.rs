//! Bytes to text, and small parts of messages.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};

/// The JDK's largest source file has about 1 MB.
pub const LARGEST_SOURCE: u64 = 16 << 20;
/// What to tell the user of a source that cannot be decoded.
pub const ENCODING_ADVICE: &str = "name the file's encoding with --encoding, or save it as UTF-8";

pub struct Decoded {
    /// Lines end in `\n`.
    pub text: String,
    /// Some bytes are not in the encoding, and have become U+FFFD.
    pub has_stray_bytes: bool,
}

impl Decoded {
    /// The text of a file in the build's encoding, or else in UTF-8. A byte order mark overrides
    /// both.
    pub fn new(bytes: &[u8], encoding: Option<&'static Encoding>) -> Self {
        let (text, _, has_stray_bytes) = encoding.unwrap_or(UTF_8).decode(bytes);
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into_owned()
        };
        Self {
            text,
            has_stray_bytes,
        }
    }
}

/// For text in which a stray byte does no harm.
pub fn decode(bytes: &[u8], encoding: Option<&'static Encoding>) -> String {
    Decoded::new(bytes, encoding).text
}

/// Takes the usual names, and Java's older ones such as `ISO8859_1`.
pub fn encoding_named(name: &str) -> Option<&'static Encoding> {
    let find = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
    find(name).or_else(|| find(&name.replace('_', "-")))
}

/// Fails past `most` bytes. The limit is on what is read, since an archive or a pipe may not tell
/// its size.
pub fn read_at_most(source: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("larger than the limit of {} MiB", most >> 20),
        ));
    }
    Ok(bytes)
}

/// `1 class`, `2 classes`.
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        format!("1 {noun}")
    } else {
        format!("{number} {}", plural(noun))
    }
}

/// By the regular rules of English.
pub fn plural(noun: &str) -> String {
    let is_sibilant = ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end));
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if is_sibilant => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// The first `most` letters, and three dots if there are more.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The words, with one blank between each two.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text from the subject, on one line.
pub fn printable(text: &str) -> String {
    inert(&text.replace(char::is_control, " ")).into_owned()
}

/// Spells out what would drive a terminal or reorder a line. Java and JSON read such an escape as
/// the character itself.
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
    let steers_layout = matches!(
        letter,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    steers_layout || (letter.is_control() && !matches!(letter, '\n' | '\t'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_cut_between_letters() {
        assert_eq!(shortened("größer", 3), "grö...");
        assert_eq!(shortened("größer", 6), "größer");
    }

    #[test]
    fn any_white_space_becomes_one_blank() {
        assert_eq!(single_spaced(" a\n\t b "), "a b");
    }

    #[test]
    fn a_mark_overrides_the_encoding_and_nothing_is_guessed() {
        let latin1 = encoding_named("ISO8859_1");
        assert_eq!(decode(b"caf\xe9\r\n", latin1), "café\n");
        assert_eq!(decode(b"\xef\xbb\xbfcaf\xc3\xa9\r", latin1), "café\n");
        assert_eq!(decode(b"\xff\xfe\xe9\0", None), "é");
        let mixed = Decoded::new(b"caf\xc3\xa9 M\xfcller", None);
        assert_eq!(
            (mixed.text.as_str(), mixed.has_stray_bytes),
            ("café M\u{fffd}ller", true)
        );
    }

    #[test]
    fn a_plural_follows_the_ending_of_its_noun() {
        assert_eq!(
            ["entry", "toy", "box", "hash", "match", "path", "class"].map(plural),
            [
                "entries", "toys", "boxes", "hashes", "matches", "paths", "classes"
            ]
        );
        assert_eq!([count(1, "path"), count(2, "path")], ["1 path", "2 paths"]);
    }

    #[test]
    fn spells_out_control_and_direction_characters() {
        assert_eq!(
            inert("a\u{202e}b\x1b[2J\u{9b}\r\tc\r\né"),
            "a\\u202eb\\u001b[2J\\u009b\\u000d\tc\né"
        );
        assert_eq!(printable("a\n\u{2067}b"), "a \\u2067b");
    }

    #[test]
    fn escaped_json_holds_the_same_values() {
        let value = serde_json::json!({"sentence": "\\\u{202e}\u{7f}\u{85}"});
        let read: serde_json::Value = serde_json::from_str(&inert(&value.to_string())).unwrap();
        assert_eq!(read, value);
    }
}
