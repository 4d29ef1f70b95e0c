//! Cuts the text of a `@throws` tag into the cases that it lists, each as a sentence of its own.

use super::english::FINITE_VERBS;
use super::words::{Meaning, Word, phrase};

pub struct Case {
    pub words: Vec<Word>,
    /// The exception is thrown if this does not hold.
    pub is_unless: bool,
    /// Whether the tag's text before the case may restrict it.
    pub is_qualified: bool,
}

/// "If A, or if B" gives A and B. A tag that does not say "if" gives its whole text.
pub fn cases(words: &[Word]) -> Vec<Case> {
    let opens = |word: &Word| word.is("if when whenever unless");
    let first = words.iter().position(opens);
    let is_filler = |word: &Word| {
        word.is("thrown throws is will be raised an exception this method") || matches!(word.meaning, Meaning::Type(_))
    };
    let is_qualified = first.is_some_and(|first| !words[..first].iter().all(is_filler));
    let mut starts: Vec<usize> =
        (1..words.len()).filter(|&at| words[at].is("if when") && words[at - 1].is("or , ;")).collect();
    starts.retain(|&at| {
        Some(at) > first && !words.get(at + 1).is_some_and(|next| next.is("any"))
            || words[at - 1].is("or") && Some(at) > first
    });
    let mut cases = Vec::new();
    let mut start = first;
    for end in starts.into_iter().chain([words.len()]) {
        let mut body = &words[start.map_or(0, |at| at + 1)..end];
        while body.first().is_some_and(|word| word.is(": ,")) {
            body = &body[1..];
        }
        let is_unless = start.is_some_and(|at| words[at].is("unless"));
        cases.push(Case { words: with_subject(body), is_unless, is_qualified });
        start = Some(end);
    }
    cases
}

/// Completes "already closed" to "it is already closed".
pub fn with_subject(words: &[Word]) -> Vec<Word> {
    let Some(first) = words.first() else { return Vec::new() };
    let clause = words.split(|word| word.is("or and , before after while")).next().unwrap_or_default();
    let is_participle = first.meaning == Meaning::Plain
        && first.text.ends_with("ed")
        && (clause.len() == 1 || clause[1].is("on more twice again by with from multiple"));
    let is_bare = first.is("already not never currently still null empty negative positive open running")
        && !clause.iter().any(|word| word.is(FINITE_VERBS));
    let is_attribute =
        first.is("null empty negative positive open") && clause.iter().filter(|word| !word.is(".")).count() > 1;
    let is_participle = is_participle || first.text.ends_with("ed") && clause.len() == 2 && clause[1].is(".");
    if is_participle || is_bare && !is_attribute || first.is("attempting trying") {
        [&phrase("it is"), words].concat()
    } else {
        words.to_vec()
    }
}
