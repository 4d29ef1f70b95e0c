//! The condition that the words after "if" state, in a `@throws` tag or in the guard of a promise.

use super::predicate::{self, Mood};
use super::wording;
use crate::lexicon::{boundaries, grammar, hedges, ranges, values};
use crate::spec::{Condition, Term};
use crate::translate::referent;
use crate::translate::scope::Scope;
use crate::translate::segments::{self, Case};
use crate::translate::words::{Meaning, Word, WordSlice};

/// The most words, with the full stop, of "the given node does not exist in this tree".
const SHORT_CLAUSE: usize = 10;

/// `topic` is what "it" means, where the words before the case tell.
pub fn of_case(scope: &Scope, case: Case, topic: Option<&Term>, mood: Mood) -> Condition {
    let is_hedged = case.is_qualified || has_hedge(&case.words);
    let condition = match restatement(&case.words) {
        Some((word, formula)) if word.is(values::OUT_OF_RANGE) => formula.clone(),
        Some((_, formula)) => match of_clause(scope, &case.words, topic, mood) {
            // The formula may be just one way to meet the words.
            Condition::Unknown => Condition::any([formula.clone(), Condition::Unknown]),
            understood => understood,
        },
        None => of_clause(scope, &case.words, topic, mood),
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

/// "If the index is out of range (`index < 0`)" says it again. Returns the last word, and the
/// formula after it.
fn restatement(words: &[Word]) -> Option<(&Word, &Condition)> {
    // The formula may follow without parentheses.
    let out_of_range = words.iter().position(|word| word.is(values::OUT_OF_RANGE));
    let end = words
        .iter()
        .rposition(|word| !word.is(boundaries::CASE_ENDS))?;
    let (words, formula) = match out_of_range {
        Some(at) if at < end => (&words[..=at], &words[at + 1..=end]),
        _ => (&words[..=end], &words[end].aside[..]),
    };
    let is_one_clause = !words.has_word(grammar::ADDING_CONJUNCTIONS)
        && words
            .iter()
            .filter(|word| word.is(grammar::PRESENT_BE))
            .count()
            <= 1;
    if !is_one_clause {
        return None;
    }
    let formula = formula.skip(boundaries::RESTATEMENTS).as_test()?;
    Some((words.last()?, formula))
}

/// Whether the word is one that conditions are made of. This cheap test keeps most clauses from the
/// parser.
pub fn is_testable(scope: &Scope, word: &Word) -> bool {
    match word.meaning {
        Meaning::Plain => {
            word.is(values::TESTS)
                || word.is(ranges::AGREEING)
                || word.is(ranges::DISAGREEING)
                || scope.family.observer_of(&word.text).is_some()
                || word.is("down") && scope.family.observer_of("shutdown").is_some()
        }
        Meaning::Value(ref term) => {
            matches!(term, Term::Integer(_) | Term::Decimal(_) | Term::Text(_))
        }
        Meaning::Test(_) | Meaning::Bound(_) | Meaning::Range(_) => true,
        _ => false,
    }
}

/// What the words after "if" say of the state before the call.
pub fn in_guard(scope: &Scope, words: &[Word]) -> Condition {
    if has_hedge(words) {
        return Condition::Unknown;
    }
    of_clause(scope, &segments::with_subject(words), None, Mood::Fact)
}

/// The condition that the words after "if" state.
fn of_clause(scope: &Scope, words: &[Word], topic: Option<&Term>, mood: Mood) -> Condition {
    let words = &wording::completed(scope, words);
    // What a short clause says of an argument may be any test that its class has.
    let names_argument = |word: &Word| match word.meaning {
        Meaning::Value(Term::Argument(_)) => true,
        _ => (0..scope.params().len()).any(|index| {
            word.is(scope.params()[index].name.as_str()) || referent::describes(scope, word, index)
        }),
    };
    let is_promising = words.iter().any(|word| is_testable(scope, word))
        || words.len() <= SHORT_CLAUSE && words.iter().any(names_argument);
    if !is_promising {
        scope.note(|| "not understood: it names no test that can be evaluated".to_owned());
        return Condition::Unknown;
    }
    // In "if empty", the subject is the only argument, or else the receiver.
    let is_about_argument = words.is_at(2, values::ARGUMENT_QUALITIES)
        || words.is_at(2, "empty") && scope.family.observer_of("empty").is_none();
    let topic = match scope.params().len() {
        _ if topic.is_some() => topic.cloned(),
        0 if scope.has_receiver() => Some(Term::Receiver),
        1 if is_about_argument => Some(Term::Argument(0)),
        _ => None,
    };
    predicate::condition(scope, words, topic, mood)
}
