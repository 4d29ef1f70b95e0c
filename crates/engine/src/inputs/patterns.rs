//! Texts that a regular expression of Java's matches.

use fastrand::Rng;
use model::sequence::whole;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::LONGEST_TEXT;

/// A look-around is left out of the making, and may refuse what is made.
const TRIES: usize = 16;

const LOOK_AROUNDS: [&str; 4] = ["(?=", "(?!", "(?<=", "(?<!"];

/// A short one, in letters and digits where the pattern allows them.
pub fn text_matching(pattern: &str, rng: &mut Rng) -> Option<String> {
    let mut parser = regex_syntax::ParserBuilder::new()
        .unicode(false)
        .utf8(false)
        .build();
    let tree = parser.parse(&plain(pattern, &LOOK_AROUNDS)).ok()?;
    let mut texts =
        (0..TRIES).map(|_| String::from_utf8_lossy(&made_from(&tree, rng)).into_owned());
    match whole(&plain(pattern, &[])) {
        Some(check) => texts.find(|text| check.is_match(text).unwrap_or(false)),
        None => texts.next(),
    }
}

/// The pattern without what only Java has, and without the groups that start in one of these ways.
fn plain(pattern: &str, left_out: &[&str]) -> String {
    let mut plain = String::new();
    // For each open group, whether it is left out.
    let mut groups: Vec<bool> = Vec::new();
    let mut classes = 0_usize;
    let mut rest = pattern;
    while let Some(letter) = rest.chars().next() {
        let (piece, length) = match letter {
            '\\' => escape(rest),
            '(' if classes == 0 && rest.starts_with("(?>") => ("(?:".into(), 3),
            _ => (letter.to_string(), letter.len_utf8()),
        };
        match letter {
            '[' => classes += 1,
            ']' => classes = classes.saturating_sub(1),
            '(' if classes == 0 => {
                groups.push(left_out.iter().any(|start| rest.starts_with(start)))
            }
            _ => {}
        }
        if !groups.contains(&true) {
            plain += &piece;
        }
        if letter == ')' && classes == 0 {
            groups.pop();
        }
        rest = &rest[length..];
    }
    plain
}

/// What stands for the escape at the start of the text, and how long that is.
fn escape(text: &str) -> (String, usize) {
    if let Some(quoted) = text.strip_prefix("\\Q") {
        let quoted = quoted.split("\\E").next().unwrap_or_default();
        return (
            regex_syntax::escape(quoted),
            text.len().min(quoted.len() + 4),
        );
    }
    if let Some((name, _)) = text
        .strip_prefix("\\p{")
        .and_then(|rest| rest.split_once('}'))
    {
        let class = match name.trim_start_matches("java").trim_start_matches("Is") {
            "Lu" | "Upper" | "UpperCase" | "Uppercase" => "[A-Z]",
            "N" | "Nd" | "Digit" | "XDigit" => "[0-9]",
            "P" | "Punct" => "[.,]",
            "Z" | "Zs" | "Space" | "Blank" | "Whitespace" => "[ ]",
            _ => "[a-z]",
        };
        return (class.into(), name.len() + 4);
    }
    let length = 1 + text[1..].chars().next().map_or(0, char::len_utf8);
    let piece = match &text[..length] {
        "\\h" => " ",
        "\\R" => "\\n",
        "\\Z" | "\\G" => "",
        same => same,
    };
    (piece.into(), length)
}

fn made_from(pattern: &Hir, rng: &mut Rng) -> Vec<u8> {
    let mut text = match pattern.kind() {
        HirKind::Literal(literal) => literal.0.to_vec(),
        HirKind::Class(Class::Bytes(class)) => {
            let all = || class.iter().flat_map(|range| range.start()..=range.end());
            let among = |test: fn(&u8) -> bool| {
                Some(all().filter(test).collect::<Vec<_>>()).filter(|some| !some.is_empty())
            };
            let choices = among(u8::is_ascii_lowercase)
                .or_else(|| among(u8::is_ascii_alphanumeric))
                .or_else(|| among(|byte| (b' '..=b'~').contains(byte)))
                .or_else(|| among(u8::is_ascii));
            choices
                .and_then(|choices| rng.choice(choices))
                .into_iter()
                .collect()
        }
        // The parser makes one of a choice between single letters.
        HirKind::Class(Class::Unicode(class)) => {
            let letter = rng.choice(class.ranges()).map(|range| range.start());
            String::from_iter(letter).into_bytes()
        }
        HirKind::Repetition(repeated) => {
            let most = repeated
                .max
                .unwrap_or(u32::MAX)
                .min(repeated.min.saturating_add(2));
            let times = rng.u32(repeated.min..=most);
            let mut text = Vec::new();
            for _ in 0..times.min(LONGEST_TEXT as u32) {
                if text.len() < LONGEST_TEXT {
                    text.extend(made_from(&repeated.sub, rng));
                }
            }
            text
        }
        HirKind::Capture(group) => made_from(&group.sub, rng),
        HirKind::Concat(parts) => parts.iter().flat_map(|part| made_from(part, rng)).collect(),
        HirKind::Alternation(choices) => made_from(&choices[rng.usize(..choices.len())], rng),
        _ => Vec::new(),
    };
    text.truncate(LONGEST_TEXT);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_matches_a_pattern_in_any_of_javas_forms() {
        let mut rng = Rng::with_seed(1);
        for (java, same) in [
            (r"^[0-9]{2}-[0-9]{2}$", r"\d\d-\d\d"),
            (
                r"(?<area>[A-C]{2,3})-(?![0-4])\d(?>x|y)",
                r"[A-C]{2,3}-[5-9][xy]",
            ),
            (r"\p{Upper}\h\Q1+(1)\E[(]", r"[A-Z] 1\+\(1\)\("),
        ] {
            for _ in 0..20 {
                let text = text_matching(java, &mut rng).unwrap();
                assert!(
                    whole(same).unwrap().is_match(&text).unwrap(),
                    "{java}: {text}"
                );
            }
        }
    }

    #[test]
    fn a_pattern_that_asks_for_billions_of_letters_gets_none() {
        assert_eq!(
            text_matching("((a{999}){999}){999}b", &mut Rng::with_seed(1))
                .filter(|text| text.len() > LONGEST_TEXT),
            None
        );
    }
}
