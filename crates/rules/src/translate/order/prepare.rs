//! Mends the habits of Javadoc that the parser has not seen, so that a sentence reads as ordinary
//! English.

use crate::lexicon::{calls, grammar, modality, time};
use crate::translate::scope::Scope;
use crate::translate::words::{self, Meaning, Word, WordSlice};

pub fn for_parser(scope: &Scope, words: Vec<Word>) -> Vec<Word> {
    let mut words = with_comma(with_subject(scope, words));
    for at in 1..words.len() {
        // In "calling this after `close` is illegal", the name is a point in time and no subject.
        let verb = words[at + 1..]
            .iter()
            .take(3)
            .find(|word| !word.is(grammar::BE_OR_NOT));
        let is_time = words[at - 1].is(time::BEFORE_OR_AFTER)
            && words.is_at(at + 1, grammar::PRESENT_BE)
            && verb.is_some_and(|verb| !verb.inflects(calls::HAPPENING));
        if is_time && words[at].is_method() {
            words[at].form = "noon".to_owned();
        }
    }
    words
}

/// Gives "Must be called first" and "Throws if closed" the subject that Javadoc leaves out, and
/// drops a "Note:".
fn with_subject(scope: &Scope, mut words: Vec<Word>) -> Vec<Word> {
    let label: Vec<Word> = words.drain(..label_length(&words)).collect();
    if label.is_at(0, "precondition") && !words.has_word(modality::MUST_OR_SHOULD) {
        return [words::phrase("This method requires that"), words].concat();
    }
    if label.is_at(0, "postcondition") {
        return [words::phrase("Afterwards ,"), words].concat();
    }
    // "Method that should be called after ...", "Method must be called before ...".
    if scope.member.is_some() && words.is_at(0, "method") {
        let rest = &words[1 + usize::from(words.is_at(1, grammar::RELATIVE_PRONOUNS))..];
        if rest.is_at(0, modality::METHOD_MODALS) {
            return [&words::phrase("This method"), rest].concat();
        }
    }
    if let [not, to, rest @ ..] = &words[..]
        && not.is("not")
        && to.is("to")
    {
        return [&words::phrase("This method must not"), rest].concat();
    }
    if scope.member.is_some()
        && let Some(subject) = missing_subject(&words)
    {
        return [words::phrase(subject), words].concat();
    }
    words
}

/// How many words an opening "Note:" or "Note that" has.
fn label_length(words: &[Word]) -> usize {
    if let Some(colon) = words.iter().take(4).position(|word| word.is(":")) {
        return colon + 1;
    }
    match words.iter().take(3).position(|word| word.is("that")) {
        Some(at) if at > 0 && words[at - 1].is("note") => at + 1,
        _ => 0,
    }
}

/// What has to go before a sentence of a member's comment that starts with its predicate.
fn missing_subject(words: &[Word]) -> Option<&'static str> {
    let first = words
        .first()
        .filter(|first| first.meaning == Meaning::Plain)?;
    let lacks_copula = first.is(calls::INVOKED)
        || first.is(modality::LIMITS) && words.is_at(1, modality::VALID_AFTER_LIMIT)
        || first.is(modality::VALID_BEFORE_ONLY) && words.is_at(1, "only");
    if lacks_copula {
        return Some("This method is");
    }
    let is_modal = first.is(grammar::FINITE_VERBS) && !first.is(grammar::IMPERATIVE_AUXILIARIES)
        || first.is("needs");
    let is_third_person = first.text.ends_with('s')
        && !first.is(grammar::NON_VERBS_IN_S)
        && !words.is_at(1, grammar::FINITE_VERBS)
        && (!words.is_at(1, grammar::NOUN_FOLLOWERS) || first.is(modality::CONTRACT_VERBS));
    (is_modal || is_third_person).then_some("This method")
}

/// Marks the end of an opening clause: "After `close` has been called, this handler should not be
/// used".
fn with_comma(mut words: Vec<Word>) -> Vec<Word> {
    let opens = words.is_at(0, time::OPENING_LINKS);
    let is_end = |pair: &[Word]| {
        pair[0].is(",")
            || pair[0].is(calls::OPENING_CLAUSE_ENDS) && pair[1].is(grammar::MAIN_CLAUSE_STARTS)
    };
    if opens
        && let Some(at) = words.windows(2).position(is_end)
        && !words[at].is(",")
    {
        words.insert(at + 1, Word::plain(","));
    }
    words
}
