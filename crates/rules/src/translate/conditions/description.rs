//! The demands and promises that stand in a member's description, and not in one of its tags.

use java::javadoc::Sentence;

use super::clauses::is_testable;
use super::predicate::{self, Mood};
use super::{in_param, in_return, remarks};
use crate::lexicon::{calls, hedges, modality, values};
use crate::spec::{Claim, Condition, Term};
use crate::translate::english::{self, mentions};
use crate::translate::scope::Scope;
use crate::translate::words::WordSlice;
use crate::translate::{segments, tagger};

/// What a sentence of the description demands of the arguments, or promises of the result.
pub fn in_description(scope: &Scope, sentence: &Sentence) -> Vec<Claim> {
    if is_listed_under_case(scope, sentence) {
        return Vec::new();
    }
    let mut claims = of_sentence(scope, sentence);
    // A tag is the better place to cite, and is inherited by itself.
    if !claims.is_empty() {
        let tagged = in_tags(scope);
        claims.retain(|claim| !tagged.contains(claim));
    }
    claims
}

/// What follows "If it is open, the following applies:" holds only in that case.
pub fn is_listed_under_case(scope: &Scope, sentence: &Sentence) -> bool {
    let sentences = scope.comment.description.sentences.iter();
    let earlier = sentences.take_while(|other| *other != sentence);
    let lead = earlier.filter(|other| other.text.ends_with(':')).last();
    lead.is_some_and(|lead| mentions(&lead.text, hedges::CASE_WORDS))
}

/// What the member's `@param` and `@return` tags claim.
fn in_tags(scope: &Scope) -> Vec<Claim> {
    let scope = &Scope {
        trace: None,
        ..*scope
    };
    let mut claims = Vec::new();
    for (index, tag) in scope.param_tags() {
        for (position, sentence) in tag.sentences.iter().enumerate() {
            claims.extend(in_param(scope, index, sentence, position == 0));
        }
    }
    for (position, sentence) in scope.comment.result.sentences.iter().enumerate() {
        claims.extend(in_return(scope, sentence, position == 0));
    }
    claims
}

fn of_sentence(scope: &Scope, sentence: &Sentence) -> Vec<Claim> {
    if let Some(promise) = on_return(scope, sentence) {
        return vec![promise];
    }
    if sentence.text.starts_with("Returns ") {
        return in_return(scope, sentence, false);
    }
    if mentions(&sentence.text, "never") && mentions(&sentence.text, "null") {
        return never_null(scope, sentence).into_iter().collect();
    }
    demand(scope, sentence)
        .map(Claim::Requires)
        .into_iter()
        .collect()
}

/// "On return, `size()` is 0".
fn on_return(scope: &Scope, sentence: &Sentence) -> Option<Claim> {
    let opening = sentence.text.split(' ').next()?.to_lowercase();
    if !scope.has_receiver() || !values::BEFORE_RETURN.has(&opening) {
        return None;
    }
    let words = tagger::words(scope, sentence);
    let time = words.get(1..)?.skip(values::OF_RETURN);
    if !time.is_at(0, values::RETURN_WORDS) {
        return None;
    }
    let clause = time[1..].skip(",");
    if clause.has_word(hedges::OF_POSTCONDITIONS)
        || clause.iter().any(|word| !word.aside.is_empty())
    {
        return None;
    }
    let property = remarks::known_part(predicate::condition(scope, clause, None, Mood::Outcome))?;
    // The reader of call order has the states that an observer tells, as `ensures`.
    let is_state = |atom: &&Condition| matches!(atom, Condition::Holds(_));
    if property.atoms().iter().all(is_state) || !property.terms().contains(&&Term::Receiver) {
        return None;
    }
    Some(Claim::always(property))
}

/// "The size must be positive".
fn demand(scope: &Scope, sentence: &Sentence) -> Option<Condition> {
    if scope.member.is_none() || !mentions(&sentence.text, modality::VALUE_DEMAND_CUES) {
        return None;
    }
    let words = tagger::words(scope, sentence);
    let is_simple = words.len() < 25
        && !words.has_word(hedges::CASE_WORDS)
        && words.iter().all(|word| word.aside.is_empty());
    if !is_simple || !words.iter().any(|word| is_testable(scope, word)) {
        return None;
    }
    let demand = remarks::known_part(predicate::condition(scope, &words, None, Mood::Demand))?;
    if demand.terms().into_iter().any(is_due_later) {
        return None;
    }
    Some(demand)
}

/// "Must be closed" is no demand on the call, but one for later.
fn is_due_later(term: &Term) -> bool {
    let Term::Observer { name, .. } = term else {
        return false;
    };
    let Some(state) = name.strip_prefix("is") else {
        return false;
    };
    state.ends_with("ed") && english::finishes(&english::stem(&state.to_lowercase()))
}

/// "Never returns null", "the result is never null".
fn never_null(scope: &Scope, sentence: &Sentence) -> Option<Claim> {
    let words = tagger::words(scope, sentence);
    let parsed = scope.parse(segments::with_method_as_subject(words))?;
    let root = parsed.tree.root();
    let subject = parsed.child(root, "nsubj")?;
    let is_about_result = if parsed.words[root].inflects("return") {
        parsed.is_at(subject, calls::THIS_METHOD) && parsed.is_at(root + 1, "null")
    } else {
        parsed.is_at(root, "null")
            && (parsed.is_at(subject, "result") || parsed.has_child_word(subject, calls::RETURNED))
    };
    let is_plain =
        parsed.child(root, "advcl conj obl").is_none() && parsed.child(subject, "nmod").is_none();
    let is_promise = is_about_result && is_plain && parsed.has_child_word(root, "never");
    if !is_promise || !scope.can_be_null(&Term::Result) {
        return None;
    }
    Some(Claim::always(Condition::not_null(Term::Result)))
}
