//! Cuts the text of a `@throws` tag into the cases that it lists, each as a sentence of its own.

use super::words::{Meaning, Word, WordSlice, phrase};
use crate::lexicon::{boundaries, calls, grammar, hedges, modality, states, time, values};

pub struct Case {
    pub words: Vec<Word>,
    /// The exception is thrown if this does not hold.
    pub is_unless: bool,
    /// Whether the tag's text before the case may restrict it.
    pub is_qualified: bool,
}

/// "If A, or if B" gives A and B. A tag that does not say "if" gives its whole text.
pub fn cases(words: &[Word]) -> Vec<Case> {
    let starts_case = |&at: &usize| {
        words[at].is(hedges::IF)
            && words[at - 1].is(boundaries::ALTERNATIVE_SEPARATORS)
            && !(words.is_at(at + 1, "any") && words[at - 1].is(","))
    };
    let mut ends: Vec<usize> = (1..words.len()).filter(starts_case).collect();
    ends.push(words.len());
    // "If closed, if it is a file" is one case.
    let are_nested = ends.len() > 1 && !words.has_word(boundaries::SURE_ALTERNATIVES);
    let mut cases = Vec::new();
    let mut start = 0;
    for end in ends {
        let (lead, marker, body) = split_at_marker(&words[start..end]);
        let is_unless = marker.is_some_and(|marker| marker.is("unless"));
        // So is "for a null key, if keys are checked".
        let is_qualified = are_nested || !lead.iter().all(is_filler);
        let body = body.skip(boundaries::MARKS_AFTER_IF);
        let clauses = if is_unless {
            vec![body]
        } else {
            alternatives(body, end < words.len())
        };
        for clause in clauses {
            cases.push(Case {
                words: with_subject(clause),
                is_unless,
                is_qualified,
            });
        }
        start = end;
    }
    cases
}

/// The words before the "if" that opens a case, that word, and those after it.
fn split_at_marker(words: &[Word]) -> (&[Word], Option<&Word>, &[Word]) {
    match words.iter().position(|word| word.is(hedges::CASE_MARKERS)) {
        Some(at) if !words[..at].has_word(grammar::NARRATING_AUXILIARIES) => {
            (&words[..at], Some(&words[at]), &words[at + 1..])
        }
        _ => (&[], None, words),
    }
}

fn is_filler(word: &Word) -> bool {
    word.is(hedges::THROWS_FILLERS) || matches!(word.meaning, Meaning::Type(_))
}

/// Cuts "A, B or C" where each part is a whole clause, since the parser loses its way in long
/// lists.
fn alternatives(words: &[Word], goes_on: bool) -> Vec<&[Word]> {
    let is_finite =
        |word: &Word| word.is(grammar::FINITE_VERBS) || word.is(grammar::FINITE_FULL_VERBS);
    let is_subject = |word: &Word| {
        word.is(grammar::SUBJECT_STARTS)
            || matches!(word.meaning, Meaning::Method(_) | Meaning::Value(_))
    };
    let is_list = goes_on || words.has_word("or");
    if !is_list || words.has_word(boundaries::LIST_BREAKERS) {
        return vec![words];
    }
    let mut clauses = Vec::new();
    let mut start = 0;
    for at in (1..words.len()).filter(|&at| {
        words[at - 1].is(boundaries::ALTERNATIVE_SEPARATORS) && is_subject(&words[at])
    }) {
        let mut next = words[at..]
            .iter()
            .take_while(|word| !word.is(boundaries::ALTERNATIVE_ENDS));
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
    let is_bare = words.is_at(0, modality::PROMISE_STARTS);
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
        && first.is(grammar::CASE_PREPOSITIONS)
        && article.is(grammar::INDEFINITE_ARTICLES)
        && quality.is(values::FAULTS)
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
    if first.is(time::BEFORE_OR_AFTER) || first.is("on") && is_participle_at(2) {
        return [&phrase("it is called"), words].concat();
    } else if first.is("once") && is_participle_at(1) {
        return [&phrase("it is"), &words[1..]].concat();
    }
    if lacks_subject(words) {
        [&phrase("it is"), words].concat()
    } else {
        words.to_vec()
    }
}

/// Whether the words, of which there are some, are what would follow "it is".
fn lacks_subject(words: &[Word]) -> bool {
    let first = &words[0];
    let clause = words.before(boundaries::FIRST_CLAUSE_ENDS);
    let stands_alone = clause.len() == 2 && clause[1].is(".");
    let is_verb = first.meaning == Meaning::Plain
        && (clause.len() == 1 || clause.is_at(1, grammar::PARTICIPLE_FOLLOWERS));
    let is_participle = first.text.ends_with("ed") && (is_verb || stands_alone);
    let is_bare = first.is(states::BARE_STARTS) && !clause.has_word(grammar::FINITE_VERBS);
    let is_attribute =
        first.is(values::ATTRIBUTES) && clause.iter().filter(|word| !word.is(".")).count() > 1;
    is_participle || is_bare && !is_attribute || first.is(calls::ATTEMPTING)
}
