//! Conditions on arguments, results and exceptions, from `@param`, `@return` and `@throws` tags and
//! annotations.

mod annotations;
mod predicate;
mod remarks;
mod returns;
mod unmodifiable;

pub use annotations::annotated;
use java::javadoc::{Section, Sentence};
pub use returns::in_return;
pub(super) use unmodifiable::in_class_comment;

use super::english::{self, mentions};
use super::scope::{Scope, Sort};
use super::segments::{self, Case};
use super::words::{self, Meaning, Word};
use crate::spec::{Claim, Condition, Term};

/// Words without which a clause cannot be translated.
const TESTS: &str = "null nulls empty blank negative positive non-negative nonnegative non-positive nonpositive non-null \
    nonnull non-empty nonempty non-zero nonzero true false exceed exceeds equals elements entries";
/// Words that take back the promise in a `@throws` tag.
const HEDGES: &str =
    "optional optionally may might possibly unless except only while when depending but";

/// When the exception of a `@throws` tag is thrown.
pub fn in_throws(scope: &Scope, tag: &Section) -> Condition {
    let Some((first, others)) = tag.sentences.split_first() else {
        return Condition::Unknown;
    };
    let words = words::read(scope, first);
    if words
        .iter()
        .all(|word| word.is("always thrown unconditionally ."))
        && words.iter().any(|word| word.is("always unconditionally"))
    {
        return Condition::Always;
    }
    let condition = Condition::any(
        segments::cases(&words)
            .into_iter()
            .map(|case| of_case(scope, case)),
    );
    let is_hedged = |sentence: &Sentence| {
        mentions(&sentence.text, HEDGES)
            || mentions(&sentence.text, "not implementation implementations however")
    };
    match others {
        [] => condition,
        _ if others.iter().any(is_hedged) => Condition::all([condition, Condition::Unknown]),
        _ if others
            .iter()
            .any(|sentence| mentions(&sentence.text, "if when also")) =>
        {
            Condition::any([condition, Condition::Unknown])
        }
        _ => condition,
    }
}

fn of_case(scope: &Scope, case: Case) -> Condition {
    let asides: Vec<Word> = case
        .words
        .iter()
        .flat_map(|word| word.aside.clone())
        .collect();
    let hedges = |word: &Word| word.is(HEDGES) && !word.is("but");
    let is_hedged = case.is_qualified
        || case.words.iter().any(hedges)
        || case
            .words
            .windows(2)
            .any(|pair| pair[0].is("provided") && pair[1].is("that the"))
        || asides
            .iter()
            .any(|word| word.is(HEDGES) || word.is("if and not"));
    // "If the index is out of range (`index < 0`)" says it again, exactly.
    let last = case.words.iter().rfind(|word| !word.is(". , ; or"));
    let is_one_clause = !case.words.iter().any(|word| word.is("and but"))
        && case.words.iter().filter(|word| word.is("is are")).count() <= 1;
    let formula = last.and_then(|last| {
        match &last.aside[last
            .aside
            .iter()
            .take_while(|word| word.is("i.e . , that is"))
            .count()..]
        {
            [
                _,
                _,
                Word {
                    meaning: Meaning::Test(test),
                    ..
                },
            ] if is_one_clause && last.is("range bounds invalid") => Some(test.clone()),
            _ => None,
        }
    });
    let condition = formula.unwrap_or_else(|| of_clause(scope, case.words));
    let condition = if case.is_unless {
        condition.negated()
    } else {
        condition
    };
    if is_hedged {
        Condition::all([condition, Condition::Unknown])
    } else {
        condition
    }
}

/// The condition that the words after "if" state.
fn of_clause(scope: &Scope, words: Vec<Word>) -> Condition {
    let is_testable = |word: &Word| match word.meaning {
        Meaning::Plain => {
            word.is(TESTS)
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
    let topic = match scope.params().len() {
        0 => scope.has_receiver().then_some(Term::Receiver),
        1 if words.get(2).is_some_and(|word| {
            word.is("null negative positive")
                || word.is("empty") && scope.family.observer_of("empty").is_none()
        }) =>
        {
            Some(Term::Argument(0))
        }
        _ => None,
    };
    predicate::condition(scope, words, topic, false)
}

/// What a `@param` tag demands of its argument, and whether it allows null.
pub fn in_param(scope: &Scope, index: usize, sentence: &Sentence, is_first: bool) -> Vec<Claim> {
    let (words, argument) = (words::read(scope, sentence), Term::Argument(index));
    let mut claims: Vec<Claim> = remarks::demands(scope, &words, &argument, is_first)
        .into_iter()
        .map(Claim::Requires)
        .collect();
    let forbids_null = claims.iter().any(|claim| matches!(claim, Claim::Requires(demand) if demand.atoms().contains(&&Condition::IsNull(argument.clone()))));
    if scope.can_be_null(&argument) && !forbids_null && remarks::allows_null(scope, &words, index) {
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
    let is_about_values = scope.member.is_some() && mentions(&sentence.text, "must cannot");
    let words = if is_about_values {
        words::read(scope, sentence)
    } else {
        Vec::new()
    };
    let is_short = words.len() < 25
        && !words
            .iter()
            .any(|word| word.is("if when unless otherwise") || !word.aside.is_empty());
    if !is_short
        || !words.iter().any(|word| {
            word.is(TESTS)
                || scope.family.observer_of(&word.text).is_some()
                || matches!(word.meaning, Meaning::Bound(_) | Meaning::Range(_))
        })
    {
        return Vec::new();
    }
    let demand = remarks::known_part(predicate::condition(scope, words, None, true));
    // "Must be closed" is a duty for later.
    let is_due_later = |term: &&Term| matches!(term, Term::Observer { name, .. } if name.strip_prefix("is").is_some_and(|state| state.ends_with("ed") && english::finishes(&english::stem(&state.to_lowercase()))));
    demand
        .filter(|demand| !demand.terms().iter().any(is_due_later))
        .map(Claim::Requires)
        .into_iter()
        .collect()
}

/// "Never returns null", "the result is never null".
fn never_null(scope: &Scope, sentence: &Sentence) -> Option<Claim> {
    let parsed = scope.parse(segments::with_method_as_subject(words::read(
        scope, sentence,
    )))?;
    let root = parsed.tree.root();
    let subject = parsed.child(root, "nsubj")?;
    let is_about_result = match parsed.words[root].inflects("return") {
        true => parsed.is_at(subject, "method it this") && parsed.is_at(root + 1, "null"),
        false => {
            parsed.is_at(root, "null")
                && (parsed.is_at(subject, "result")
                    || parsed.has_child_word(subject, "returned return"))
        }
    };
    let is_plain =
        parsed.child(root, "advcl conj obl").is_none() && parsed.child(subject, "nmod").is_none();
    let property = Condition::IsNull(Term::Result).negated();
    (is_about_result
        && is_plain
        && parsed.has_child_word(root, "never")
        && scope.can_be_null(&Term::Result))
    .then_some(Claim::Promises {
        guard: Condition::Always,
        property,
    })
}

/// Whether a result of this sort can equal `value`.
fn fits_result(scope: &Scope, value: &Term) -> bool {
    scope.sort(value) == scope.sort(&Term::Result) && scope.sort(value) != Sort::Other
}
