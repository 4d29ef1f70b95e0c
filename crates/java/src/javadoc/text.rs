//! Java's escapes, in sources and in literals, and the stray bytes that matter.

use base::text::Decoded;

use super::parse_java;

/// The first line that has a stray byte outside a comment.
pub fn undecodable_line(source: &Decoded) -> Option<usize> {
    if !source.has_stray_bytes {
        return None;
    }
    let tree = parse_java(&source.text).ok();
    let is_code = |at: &usize| {
        let node = tree
            .as_ref()
            .and_then(|tree| tree.root_node().descendant_for_byte_range(*at, at + 1));
        node.is_none_or(|node| !node.kind().ends_with("comment"))
    };
    let at = source
        .text
        .match_indices(char::REPLACEMENT_CHARACTER)
        .map(|(at, _)| at)
        .find(is_code)?;
    Some(source.text[..at].matches('\n').count() + 1)
}

/// Replaces `\uXXXX` escapes, as Java does before anything else.
/// Those of control characters stay, so that lines keep their numbers and examples their values.
pub fn unescape(source: String) -> String {
    if !source.contains("\\u") {
        return source;
    }
    let mut text = String::with_capacity(source.len());
    let mut rest = source.as_str();
    while let Some(at) = rest.find('\\') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let units: Vec<u16> = std::iter::from_fn(|| escape(&mut rest)).collect();
        if units.is_empty() {
            // An escaped backslash starts no escape.
            let length = if rest.starts_with("\\\\") { 2 } else { 1 };
            text.push_str(&rest[..length]);
            rest = &rest[length..];
        }
        for letter in String::from_utf16_lossy(&units).chars() {
            if letter.is_control() {
                text += &format!("\\u{:04x}", u32::from(letter));
            } else {
                text.push(letter);
            }
        }
    }
    text + rest
}

/// The value of what stands between the quotes of a literal, in UTF-16. `None` for an escape that
/// Java does not have.
pub fn unquote(mut text: &str) -> Option<Vec<u16>> {
    let mut units = Vec::new();
    while let Some(at) = text.find('\\') {
        units.extend(text[..at].encode_utf16());
        text = &text[at..];
        if let Some(unit) = escape(&mut text) {
            units.push(unit);
            continue;
        }
        let most = if text[1..].starts_with(['0', '1', '2', '3']) {
            3
        } else {
            2
        };
        let digits = text[1..]
            .bytes()
            .take(most)
            .take_while(|digit| (b'0'..=b'7').contains(digit))
            .count();
        let simple = |letter| {
            "btnfrs\"'\\"
                .bytes()
                .position(|known| known == letter)
                .map(|at| b"\x08\t\n\x0c\r \"'\\"[at].into())
        };
        match text.as_bytes().get(1)? {
            // In a text block, this joins two lines.
            b'\n' => {}
            letter => units
                .push(simple(*letter).or_else(|| u16::from_str_radix(&text[1..=digits], 8).ok())?),
        }
        text = &text[1 + digits.max(1)..];
    }
    units.extend(text.encode_utf16());
    Some(units)
}

fn escape(text: &mut &str) -> Option<u16> {
    let (digits, rest) = text
        .strip_prefix("\\u")?
        .trim_start_matches('u')
        .split_at_checked(4)?;
    let unit = u16::from_str_radix(digits, 16).ok()?;
    *text = rest;
    Some(unit)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stray_byte_matters_in_code_only() {
        let line = |bytes: &[u8]| super::undecodable_line(&base::text::Decoded::new(bytes, None));
        assert_eq!(
            line(b"// \xfc\nclass A { /** \xfc */ void f() { /* \xfc */ } } // \xfc"),
            None
        );
        assert_eq!(
            line(b"// \xfc\nclass A { String s = \"// \xfc\"; }"),
            Some(2)
        );
        assert_eq!(line(b"class A {\n\n int gr\xfcn; }"), Some(3));
        assert_eq!(line("class A { char c = '\u{fffd}'; }".as_bytes()), None);
    }

    #[test]
    fn replaces_escapes_but_not_escaped_backslashes() {
        let source = r"caf\u00e9 \uuu0041 \\u0041 \ud83d\ude00 \user \u000a";
        assert_eq!(
            super::unescape(source.into()),
            r"café A \\u0041 😀 \user \u000a"
        );
    }
}
