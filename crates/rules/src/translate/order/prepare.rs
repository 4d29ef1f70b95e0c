//! Mends the habits of Javadoc that the parser has not seen, so that a sentence reads as ordinary
//! English.

use crate::translate::english::FINITE_VERBS;
use crate::translate::scope::Scope;
use crate::translate::words::{self, Meaning, Word};

pub fn for_parser(scope: &Scope, words: Vec<Word>) -> Vec<Word> {
    let mut words = with_comma(with_subject(scope, words));
    for at in 1..words.len() {
        // In "calling this after `close` is illegal", the name is a point in time and no subject.
        let verb = words[at + 1..]
            .iter()
            .take(3)
            .find(|word| !word.is("is are not"));
        let is_time = words[at - 1].is("before after")
            && words.get(at + 1).is_some_and(|next| next.is("is are"))
            && verb.is_some_and(|verb| {
                !verb.inflects("call invoke use run execute complete finish do perform")
            });
        if is_time && matches!(words[at].meaning, Meaning::Method(_)) {
            words[at].form = "noon".to_owned();
        }
    }
    words
}

/// Gives "Must be called first" and "Throws if closed" the subject that Javadoc leaves out, and
/// drops a "Note:".
fn with_subject(scope: &Scope, mut words: Vec<Word>) -> Vec<Word> {
    let label = words
        .iter()
        .take(4)
        .position(|word| word.is(":"))
        .or_else(|| {
            words
                .iter()
                .take(3)
                .position(|word| word.is("that"))
                .filter(|&at| at > 0 && words[at - 1].is("note"))
        });
    let label: Vec<Word> = words.drain(..label.map_or(0, |at| at + 1)).collect();
    if label.first().is_some_and(|first| first.is("precondition"))
        && !words.iter().any(|word| word.is("must should"))
    {
        return [words::phrase("This method requires that"), words].concat();
    }
    if label.first().is_some_and(|first| first.is("postcondition")) {
        return [words::phrase("Afterwards ,"), words].concat();
    }
    // "Method that should be called after ...", "Method must be called before ...".
    if scope.member.is_some() && words.first().is_some_and(|first| first.is("method")) {
        let rest =
            &words[1 + usize::from(words.get(1).is_some_and(|next| next.is("that which")))..];
        if rest
            .first()
            .is_some_and(|modal| modal.is("must should may can needs"))
        {
            return [&words::phrase("This method"), rest].concat();
        }
    }
    if let [not, to, rest @ ..] = &words[..]
        && not.is("not")
        && to.is("to")
    {
        return [&words::phrase("This method must not"), rest].concat();
    }
    let Some(first) = words
        .first()
        .filter(|first| first.meaning == Meaning::Plain && scope.member.is_some())
    else {
        return words;
    };
    let next_is = |list| words.get(1).is_some_and(|next| next.is(list));
    let is_third_person = first.text.ends_with('s')
        && !first.is(
            "this always unless its as calls afterwards thus sometimes perhaps besides regardless",
        )
        && !next_is(FINITE_VERBS)
        && (!next_is("of to that which") || first.is("assumes expects requires guarantees"));
    let subject = match () {
        _ if first.is("called invoked")
            || first.is("only not")
                && next_is("valid available allowed called legal meaningful")
            || first.is("valid available legal allowed") && next_is("only") =>
        {
            "This method is"
        }
        _ if first.is(FINITE_VERBS) && !first.is("do have")
            || first.is("needs")
            || is_third_person =>
        {
            "This method"
        }
        _ => return words,
    };
    [words::phrase(subject), words].concat()
}

/// Marks the end of an opening clause: "After `close` has been called, this handler should not be
/// used".
fn with_comma(mut words: Vec<Word>) -> Vec<Word> {
    let opens = words
        .first()
        .is_some_and(|first| first.is("after once if when before"));
    let is_end = |pair: &[Word]| {
        pair[0].is(",")
            || pair[0].is("called invoked closed started returns")
                && pair[1].is("this the you no it any all further subsequent")
    };
    if let Some(at) = words
        .windows(2)
        .position(is_end)
        .filter(|&at| opens && !words[at].is(","))
    {
        words.insert(at + 1, Word::plain(","));
    }
    words
}
