//! Conditions on arguments, results and exceptions, from `@param`, `@return` and `@throws` tags and
//! annotations.

mod annotations;
mod nullable;
mod predicate;
mod remarks;
mod returns;
mod unmodifiable;

pub use annotations::annotated;
use java::javadoc::{Section, Sentence};
pub use returns::in_return;
pub(super) use unmodifiable::in_class_comment;

use super::english::{self, mentions};
use super::scope::Scope;
use super::segments::{self, Case};
use super::tagger;
use super::words::{Meaning, Word, WordSlice};
use crate::lexicon::{boundaries, calls, grammar, hedges, modality, values};
use crate::spec::{Claim, Condition, Term};

/// When the exception of a `@throws` tag is thrown.
pub fn in_throws(scope: &Scope, tag: &Section) -> Condition {
    let Some((first, others)) = tag.sentences.split_first() else {
        return Condition::Unknown;
    };
    let words = tagger::words(scope, first);
    if words.iter().all(|word| word.is(hedges::UNCONDITIONAL_TAG))
        && words.has_word(hedges::UNCONDITIONALLY)
    {
        return Condition::Always;
    }
    let condition = Condition::any(
        segments::cases(&words)
            .into_iter()
            .map(|case| of_case(scope, case)),
    );
    let is_hedged = |sentence: &Sentence| {
        mentions(&sentence.text, hedges::OF_THROWS) || mentions(&sentence.text, hedges::RETRACTIONS)
    };
    let adds_case = |sentence: &Sentence| mentions(&sentence.text, hedges::FURTHER_CASES);
    if others.iter().any(is_hedged) {
        Condition::all([condition, Condition::Unknown])
    } else if others.iter().any(adds_case) {
        Condition::any([condition, Condition::Unknown])
    } else {
        condition
    }
}

fn of_case(scope: &Scope, case: Case) -> Condition {
    let is_hedged = case.is_qualified || has_hedge(&case.words);
    let condition = match restatement(&case.words) {
        Some(formula) => formula.clone(),
        None => of_clause(scope, case.words),
    };
    let condition = condition.negated_if(case.is_unless);
    if is_hedged {
        Condition::all([condition, Condition::Unknown])
    } else {
        condition
    }
}

fn has_hedge(words: &[Word]) -> bool {
    words
        .iter()
        .any(|word| word.is(hedges::OF_THROWS) && !word.is("but"))
        || words
            .windows(2)
            .any(|pair| pair[0].is("provided") && pair[1].is(grammar::CLAUSE_STARTS))
        || words.has_aside_word(hedges::OF_THROWS)
        || words.has_aside_word(hedges::OF_CASE_ASIDES)
}

/// "If the index is out of range (`index < 0`)" says it again, exactly.
fn restatement(words: &[Word]) -> Option<&Condition> {
    let last = words.iter().rfind(|word| !word.is(boundaries::CASE_ENDS))?;
    let is_one_clause = !words.has_word(grammar::ADDING_CONJUNCTIONS)
        && words
            .iter()
            .filter(|word| word.is(grammar::PRESENT_BE))
            .count()
            <= 1;
    if !is_one_clause || !last.is(values::OUT_OF_RANGE) {
        return None;
    }
    last.aside.skip(boundaries::RESTATEMENTS).as_test()
}

/// The condition that the words after "if" state.
fn of_clause(scope: &Scope, words: Vec<Word>) -> Condition {
    let is_testable = |word: &Word| match word.meaning {
        Meaning::Plain => {
            word.is(values::TESTS)
                || scope.family.observer_of(&word.text).is_some()
                || word.is("down") && scope.family.observer_of("shutdown").is_some()
        }
        Meaning::Value(ref term) => {
            matches!(term, Term::Integer(_) | Term::Decimal(_) | Term::Text(_))
        }
        Meaning::Test(_) | Meaning::Bound(_) | Meaning::Range(_) => true,
        _ => false,
    };
    if !words.iter().any(is_testable) {
        scope.note(|| "not understood: it names no test that can be evaluated".to_owned());
        return Condition::Unknown;
    }
    // In "if empty", the subject is the only argument, or else the receiver.
    let is_about_argument = words.is_at(2, values::ARGUMENT_QUALITIES)
        || words.is_at(2, "empty") && scope.family.observer_of("empty").is_none();
    let topic = match scope.params().len() {
        0 if scope.has_receiver() => Some(Term::Receiver),
        1 if is_about_argument => Some(Term::Argument(0)),
        _ => None,
    };
    predicate::condition(scope, words, topic, false)
}

/// What a `@param` tag demands of its argument, and whether it allows null.
pub fn in_param(scope: &Scope, index: usize, sentence: &Sentence, is_first: bool) -> Vec<Claim> {
    let words = tagger::words(scope, sentence);
    let argument = Term::Argument(index);
    let demands = remarks::demands(scope, &words, &argument, is_first);
    let is_null = Condition::IsNull(argument.clone());
    let forbids_null = demands
        .iter()
        .any(|demand| demand.atoms().contains(&&is_null));
    let mut claims: Vec<Claim> = demands.into_iter().map(Claim::Requires).collect();
    if scope.can_be_null(&argument) && !forbids_null && nullable::is_allowed(scope, &words, index) {
        claims.push(Claim::AllowsNull(index));
    }
    claims
}

/// What a sentence of the description demands of the arguments, or promises of the result.
pub fn in_description(scope: &Scope, sentence: &Sentence) -> Vec<Claim> {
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

/// "The size must be positive".
fn demand(scope: &Scope, sentence: &Sentence) -> Option<Condition> {
    if scope.member.is_none() || !mentions(&sentence.text, modality::VALUE_DEMAND_CUES) {
        return None;
    }
    let words = tagger::words(scope, sentence);
    let is_simple = words.len() < 25
        && !words.has_word(hedges::CASE_WORDS)
        && words.iter().all(|word| word.aside.is_empty());
    let is_testable = |word: &Word| {
        word.is(values::TESTS)
            || scope.family.observer_of(&word.text).is_some()
            || matches!(word.meaning, Meaning::Bound(_) | Meaning::Range(_))
    };
    if !is_simple || !words.iter().any(is_testable) {
        return None;
    }
    let demand = remarks::known_part(predicate::condition(scope, words, None, true))?;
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
    Some(Claim::Promises {
        guard: Condition::Always,
        property: Condition::IsNull(Term::Result).negated(),
    })
}
