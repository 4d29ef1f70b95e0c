//! Looks at printed code as text: finds its names, and breaks its long lines.

use std::collections::BTreeSet;

use super::literal::comment;

/// The step by which lines are indented until they are laid out.
pub const INDENT: &str = "    ";

/// The text with its string and character literals blanked out, byte for byte.
fn masked(text: &str) -> String {
    let mut quote = None;
    let mut is_escaped = false;
    let mask = |letter: char| {
        let was_inside = quote.is_some();
        match quote {
            Some(open) if letter == open && !is_escaped => quote = None,
            None if letter == '"' || letter == '\'' => quote = Some(letter),
            _ => {}
        }
        is_escaped = letter == '\\' && !is_escaped;
        if was_inside {
            "\"".repeat(letter.len_utf8())
        } else {
            letter.to_string()
        }
    };
    text.chars().map(mask).collect()
}

pub fn without_comment(line: &str) -> &str {
    &line[..masked(line).find("//").unwrap_or(line.len())]
}

/// The names that start an expression or a type, and so need an import.
pub fn identifiers(text: &str) -> Vec<String> {
    let masked = masked(text);
    let dotted = masked.split(|letter: char| !letter.is_alphanumeric() && !"_$.".contains(letter));
    dotted
        .filter_map(|name| name.split('.').next())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The names in a method's lines that it does not declare as local variables.
pub fn free_identifiers<'t>(lines: impl Iterator<Item = &'t str>) -> BTreeSet<String> {
    let (mut used, mut declared) = (BTreeSet::new(), BTreeSet::new());
    for line in lines.flat_map(str::lines) {
        used.extend(identifiers(line));
        let left = line.trim_start().split_once(" =").map(|(left, _)| left);
        let left =
            left.filter(|left| !left.contains(['(', '{', '"']) && !left.starts_with("private "));
        declared.extend(left.and_then(|left| Some(left.rsplit_once(' ')?.1.to_owned())));
    }
    &used - &declared
}

/// The code with those names replaced for which there is another. Comments stay as they are.
pub fn with_names(code: &str, mut other: impl FnMut(&str) -> Option<String>) -> String {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '.';
    let mut renamed = String::new();
    for line in code.split_inclusive('\n') {
        if line.trim_start().starts_with("//") {
            renamed += line;
            continue;
        }
        for piece in line.split_inclusive(|letter| !is_in_name(letter)) {
            let end = piece
                .find(|letter: char| !letter.is_alphanumeric())
                .unwrap_or(piece.len());
            let (word, rest) = piece.split_at(end);
            renamed += other(word).as_deref().unwrap_or(word);
            renamed += rest;
        }
    }
    renamed
}

pub fn comment_lines(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in comment(text).split(' ') {
        match lines
            .last_mut()
            .filter(|line| line.len() + word.len() < width - INDENT.len())
        {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("// {word}")),
        }
    }
    lines
}

/// Where the calls start that may go on a line of their own.
fn links(masked: &str, is_fluent: bool) -> Vec<usize> {
    let after_call = masked.match_indices(").").map(|(at, _)| at + 1);
    after_call
        .filter(|at| is_fluent || masked[*at..].starts_with(".thenReturn("))
        .collect()
}

/// Breaks the long lines of a method's body after a comma, an arrow or an equals sign, or before a
/// link of a chain or a mock's answer, as far out in the expression as it can.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.split('\n') {
        let is_fluent = line.starts_with("assertThat") || masked(line).matches(").").count() > 2;
        let mut rest = line;
        let mut indent = String::new();
        loop {
            let room = width - INDENT.len() * 2 - indent.len();
            if rest.len() <= room {
                break;
            }
            let Some(at) = best_break(rest, room, is_fluent) else {
                break;
            };
            lines.push(format!("{indent}{}", rest[..at].trim_end()));
            rest = &rest[at..];
            indent = INDENT.repeat(2);
        }
        lines.push(format!("{indent}{rest}"));
    }
    lines
}

/// The outermost and last break that fills a line well, or else the first of all.
fn best_break(line: &str, room: usize, is_fluent: bool) -> Option<usize> {
    let masked = masked(line);
    let nesting = |end: usize| {
        let before = masked[..end].replace("->", "");
        let opened = before.matches(['(', '{', '<']).count();
        let closed = before.matches([')', '}', '>']).count();
        opened as isize - closed as isize
    };
    let mut breaks = links(&masked, is_fluent);
    for mark in [", ", "-> ", " = "] {
        breaks.extend(masked.match_indices(mark).map(|(at, _)| at + mark.len()));
    }
    let is_good = |at: &usize| {
        *at <= room + 1 && (*at > room / 3 || line.len() - at <= room - 2 * INDENT.len())
    };
    let good = breaks.iter().copied().filter(is_good);
    good.min_by_key(|at| (nesting(*at), std::cmp::Reverse(*at)))
        .or(breaks.iter().copied().min())
}
