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
    let is_filler = |word: &Word| {
        word.is("thrown throws is will be raised an exception this method")
            || matches!(word.meaning, Meaning::Type(_))
    };
    let starts_case = |at: usize| {
        words[at].is("if when")
            && words[at - 1].is("or , ;")
            && !words
                .get(at + 1)
                .is_some_and(|next| next.is("any") && words[at - 1].is(","))
    };
    let ends: Vec<usize> = (1..words.len())
        .filter(|&at| starts_case(at))
        .chain([words.len()])
        .collect();
    let mut cases = Vec::new();
    for (start, end) in [0].into_iter().chain(ends.iter().copied()).zip(&ends) {
        let part = &words[start..*end];
        let opener = part.iter().position(opens).filter(|&at| {
            !part[..at]
                .iter()
                .any(|word| word.is("has have was were are"))
        });
        let is_unless = opener.is_some_and(|at| part[at].is("unless"));
        // "For a null key, if keys are checked" is one case, and so is "if closed, if it is a
        // file".
        let is_qualified = opener.is_some_and(|at| !part[..at].iter().all(is_filler))
            || !words.iter().any(|word| word.is("or ;")) && ends.len() > 1;
        let body = &part[opener.map_or(0, |at| at + 1)..];
        let body = &body[body.iter().take_while(|word| word.is(": ,")).count()..];
        let clauses = if is_unless {
            vec![body]
        } else {
            alternatives(body, *end < words.len())
        };
        cases.extend(clauses.into_iter().map(|clause| Case {
            words: with_subject(clause),
            is_unless,
            is_qualified,
        }));
    }
    cases
}

/// Cuts "A, B or C" where each part is a whole clause, since the parser loses its way in long
/// lists.
fn alternatives(words: &[Word], goes_on: bool) -> Vec<&[Word]> {
    let is_finite = |word: &Word| {
        word.is(FINITE_VERBS) || word.is("occurs happens fails returns throws contains exceeds")
    };
    let is_subject = |word: &Word| {
        word.is("the this a an another some no it there any")
            || matches!(word.meaning, Meaning::Method(_) | Meaning::Value(_))
    };
    let is_list = goes_on || words.iter().any(|word| word.is("or"));
    if !is_list
        || words
            .iter()
            .any(|word| word.is("and but neither while because unless when after before without"))
    {
        return vec![words];
    }
    let mut clauses = Vec::new();
    let mut start = 0;
    for at in (1..words.len()).filter(|&at| words[at - 1].is("or , ;") && is_subject(&words[at])) {
        let mut next = words[at..]
            .iter()
            .take_while(|word| !word.is("or , ; that which"));
        if words[start..at].iter().any(is_finite) && next.any(is_finite) {
            clauses.push(&words[start..at]);
            start = at;
        }
    }
    clauses.push(&words[start..]);
    clauses
}

/// Completes "Never returns null" to "This method never returns null".
pub fn with_method_as_subject(words: Vec<Word>) -> Vec<Word> {
    let is_bare = words.first().is_some_and(|first| first.is("never will"));
    if is_bare {
        [phrase("This method"), words].concat()
    } else {
        words
    }
}

/// Completes "already closed" to "it is already closed".
pub fn with_subject(words: &[Word]) -> Vec<Word> {
    let Some(first) = words.first() else {
        return Vec::new();
    };
    // "For a negative size".
    if let [_, article, quality, noun] | [_, article, quality, noun, _] = words
        && first.is("for on")
        && article.is("a an")
        && quality.is("negative null empty")
        && words[4..].iter().all(|end| end.is("."))
    {
        let clause = [
            Word::plain("the"),
            noun.clone(),
            Word::plain("is"),
            quality.clone(),
        ];
        return clause[usize::from(noun.meaning != Meaning::Plain)..].to_vec();
    }
    // "Before `open`", "on a closed stream", "once closed".
    let is_participle_at = |at: usize| {
        words
            .get(at)
            .is_some_and(|word| word.meaning == Meaning::Plain && word.text.ends_with("ed"))
    };
    if first.is("before after") || first.is("on") && is_participle_at(2) {
        return [&phrase("it is called"), words].concat();
    } else if first.is("once") && is_participle_at(1) {
        return [&phrase("it is"), &words[1..]].concat();
    }
    let clause = words
        .split(|word| word.is("or and , before after while"))
        .next()
        .unwrap_or_default();
    let is_participle = first.meaning == Meaning::Plain
        && first.text.ends_with("ed")
        && (clause.len() == 1 || clause[1].is("on more twice again by with from multiple"));
    let is_bare = first
        .is("already not never currently still null empty negative positive open running")
        && !clause.iter().any(|word| word.is(FINITE_VERBS));
    let is_attribute = first.is("null empty negative positive open")
        && clause.iter().filter(|word| !word.is(".")).count() > 1;
    let is_participle =
        is_participle || first.text.ends_with("ed") && clause.len() == 2 && clause[1].is(".");
    if is_participle || is_bare && !is_attribute || first.is("attempting trying") {
        [&phrase("it is"), words].concat()
    } else {
        words.to_vec()
    }
}
