//! Promises about the result: "never null", a range, "true if ..., false otherwise", "-1 if ...".

mod guards;
mod outcomes;
mod results;

use java::javadoc::{Sentence, Span};

use super::remarks;
use crate::lexicon::{hedges, modality, nulls};
use crate::spec::{Claim, Condition, Term};
use crate::translate::english::{self, mentions};
use crate::translate::scope::Scope;
use crate::translate::tagger;
use crate::translate::words::{Meaning, Word, WordSlice};

/// The promises in a sentence of a `@return` tag, or in a description's "Returns ...".
pub fn in_return(scope: &Scope, sentence: &Sentence, is_first: bool) -> Vec<Claim> {
    if scope
        .type_of(&Term::Result)
        .is_none_or(|name| name == "void")
    {
        return Vec::new();
    }
    // What `equals` owes its callers is checked as a contract, and would be reported twice.
    if scope
        .member
        .is_some_and(|member| member.name == "equals" && member.param_types() == ["Object"])
    {
        return Vec::new();
    }
    let mut words = tagger::words(scope, sentence);
    if words.is_at(0, "returns") {
        words.remove(0);
    }
    let mut claims = outcomes::promises(scope, &words);
    // "The text (the empty string if `count` is 0)".
    if let Some(last) = words.iter().rfind(|word| !word.is("."))
        && !sentence
            .text
            .split('(')
            .next()
            .is_some_and(|text| mentions(text, hedges::RESULT_CASE_WORDS))
    {
        claims.extend(outcomes::promises(scope, last.aside.skip("or")));
    }
    let mut properties = remarks::demands(scope, &words, &Term::Result, is_first);
    if is_first && !is_mere_label(sentence, &words) {
        properties.extend(results::unconditional(scope, &words));
    }
    if is_first {
        properties.extend(results::passed_through(scope, &words));
    }
    if words.iter().any(is_taken_back) {
        properties.clear();
    }
    for property in properties {
        if property.terms().contains(&&Term::Result) && holds_always(scope, sentence, &property) {
            claims.push(Claim::always(property));
        }
    }
    claims
}

/// "From -1 to 1 (it can go out of range)".
pub fn is_taken_back(word: &Word) -> bool {
    matches!(word.meaning, Meaning::Range(_)) && word.aside.has_word(modality::MAY)
}

/// Whether neither the sentence nor the `@return` tag names a case that `property` may not cover.
fn holds_always(scope: &Scope, sentence: &Sentence, property: &Condition) -> bool {
    let mut sentences = scope.comment.result.sentences.iter().chain([sentence]);
    if *property == Condition::not_null(Term::Result) {
        !sentences.any(|sentence| {
            english::has_phrase(&sentence.text.to_lowercase(), nulls::RESULT_PHRASES)
        })
    } else {
        !sentences.any(|sentence| mentions(&sentence.text, hedges::RESULT_CASE_WORDS))
    }
}

/// "@return count" names what the result is, though a parameter may have that name too.
fn is_mere_label(sentence: &Sentence, words: &[Word]) -> bool {
    let is_argument = |word: &Word| matches!(word.meaning, Meaning::Value(Term::Argument(_)));
    let is_code = |span: &Span| matches!(span, Span::Code(_));
    let is_exact = matches!(sentence.spans.first(), Some(span) if is_code(span));
    words.iter().any(is_argument) && !words.has_word("containing") && !is_exact
}
