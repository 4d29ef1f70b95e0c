//! Promises about the result: "never null", a range, "true if ..., false otherwise", "-1 if ...".

use java::javadoc::Sentence;

use super::{fits_result, of_case, predicate, remarks};
use crate::spec::{Claim, Comparison, Condition, Term};
use crate::translate::english::{self, mentions};
use crate::translate::scope::{Scope, Sort};
use crate::translate::segments;
use crate::translate::words::{self, Meaning, Word};

/// "`value` if `guard`".
struct Outcome {
    property: Condition,
    guard: Condition,
    is_exact: bool,
}

/// The promises in a sentence of a `@return` tag, or in a description's "Returns ...".
pub fn in_return(scope: &Scope, sentence: &Sentence, is_first: bool) -> Vec<Claim> {
    if scope
        .type_of(&Term::Result)
        .is_none_or(|name| name == "void")
    {
        return Vec::new();
    }
    let mut words = words::read(scope, sentence);
    words.drain(..usize::from(words.first().is_some_and(|first| first.is("returns"))));
    let mut claims = Vec::new();
    let outcomes = outcomes(scope, &words);
    for outcome in outcomes.iter().filter(|outcome| {
        outcome
            .guard
            .atoms()
            .iter()
            .any(|atom| **atom != Condition::Unknown)
    }) {
        // Where two cases with different results overlap, the comment does not say which wins.
        let rivals = outcomes.iter().filter(|rival| {
            rival.property != outcome.property
                && rival.guard.is_fully_known()
                && rival.guard != outcome.guard.clone().negated()
        });
        let guard = Condition::all(
            [outcome.guard.clone()]
                .into_iter()
                .chain(rivals.map(|rival| rival.guard.clone().negated())),
        );
        claims.push(Claim::Promises {
            guard,
            property: outcome.property.clone(),
        });
        let says_otherwise = words
            .iter()
            .chain(words.iter().flat_map(|word| &word.aside))
            .any(|word| word.is("otherwise else"));
        let is_binary = scope.type_of(&Term::Result) == Some("boolean") && outcomes.len() == 1;
        if is_binary && (outcome.is_exact || says_otherwise) && outcome.guard.is_fully_known() {
            claims.push(Claim::Promises {
                guard: outcome.guard.clone().negated(),
                property: outcome.property.clone().negated(),
            });
        }
    }
    let tags = scope.comment.result.sentences.iter().chain([sentence]);
    let has_exceptions = tags
        .clone()
        .any(|sentence| mentions(&sentence.text, "if unless when otherwise except"));
    let has_null_case = tags
        .map(|sentence| sentence.text.to_lowercase())
        .any(|text| {
            text.contains("or null") || text.contains("null if") || text.contains("may be null")
        });
    for property in remarks::demands(scope, &words, &Term::Result, is_first) {
        let is_non_null = property == Condition::IsNull(Term::Result).negated();
        if property.terms().contains(&&Term::Result)
            && if is_non_null {
                !has_null_case
            } else {
                !has_exceptions
            }
        {
            claims.push(Claim::Promises {
                guard: Condition::Always,
                property,
            });
        }
    }
    claims
}

fn outcomes(scope: &Scope, words: &[Word]) -> Vec<Outcome> {
    // Where each stated value starts, where its "if" stands, and what it says of the result.
    let mut stated = Vec::new();
    for at in (0..words.len()).filter(|&at| at == 0 || words[at - 1].is(", ; or and")) {
        if let Some((length, property)) = value(scope, &words[at..]) {
            let next = at
                + length
                + usize::from(
                    words.get(at + length).is_some_and(|word| word.is(","))
                        && words.get(at + length + 1).is_some_and(|word| word.is("if")),
                );
            if words
                .get(next)
                .is_none_or(|word| word.is("if when for otherwise ."))
                && (at == 0
                    || next < words.len() && !words[next].is(".")
                    || words[at - 1].is(", ;"))
            {
                stated.push((at, next, property));
            }
        }
    }
    let mut outcomes = Vec::new();
    for (index, (start, marker, property)) in stated.iter().enumerate() {
        let end = stated.get(index + 1).map_or(words.len(), |next| next.0);
        let Some(clause) = words
            .get(marker + 1..end)
            .filter(|_| words[*marker].is("if when for"))
        else {
            continue;
        };
        let is_exact = clause.len() > 3 && clause[0].is("and") && clause[1].is("only");
        let clause = clause[if is_exact { 3 } else { 0 }..]
            .split(|word| word.is("; otherwise else"))
            .next()
            .unwrap_or_default();
        // "The name, or null if absent" has a case before it; "a or b if c" may not.
        let is_one_of_two = *start >= 2
            && words[start - 1].is("or")
            && value(scope, &words[start - 2..]).is_some()
            && index == 0;
        let is_hedged = clause
            .iter()
            .flat_map(|word| &word.aside)
            .any(|word| word.is("if unless except or and not"))
            || is_one_of_two;
        let guard = guard(scope, &words[*marker], clause);
        let guard = if is_hedged || !is_stable(scope, &guard) {
            Condition::Unknown
        } else {
            guard
        };
        outcomes.push(Outcome {
            property: property.clone(),
            guard,
            is_exact,
        });
    }
    outcomes
}

fn guard(scope: &Scope, marker: &Word, clause: &[Word]) -> Condition {
    // In "not found or null input", the last alternative is enough by itself.
    let last = clause
        .rsplit(|word| word.is("or"))
        .find(|part| !part.is_empty())
        .unwrap_or_default();
    match null_input(scope, last).filter(|_| !clause.iter().any(|word| word.is("and"))) {
        Some(is_null) if last.len() + 1 >= clause.len() => is_null,
        Some(is_null) => Condition::any([Condition::Unknown, is_null]),
        None if marker.is("for") => Condition::Unknown,
        None => {
            let cases = segments::cases(&[std::slice::from_ref(marker), clause].concat());
            Condition::any(cases.into_iter().map(|case| of_case(scope, case)))
        }
    }
}

/// A guard is evaluated before the call, but "true if it is open" may speak of the state that the
/// call leaves.
fn is_stable(scope: &Scope, guard: &Condition) -> bool {
    let Some(member) = scope.member else {
        return false;
    };
    let observes = english::split_name(&member.name)
        .first()
        .is_some_and(|verb| english::is_in(verb, "is has get peek poll contains first last"));
    let calls_itself = guard
        .terms()
        .iter()
        .any(|term| matches!(term, Term::Observer { name, .. } if *name == member.name));
    !calls_itself
        && (observes
            || scope.sort(&Term::Result) != Sort::Boolean
            || !guard.terms().contains(&&Term::Receiver))
}

/// The value that the words start with, as its length and a test on the result.
fn value(scope: &Scope, words: &[Word]) -> Option<(usize, Condition)> {
    let skipped = words
        .iter()
        .take_while(|word| word.is("the a an returns"))
        .count();
    let (length, property) = match &words[skipped..] {
        [empty, noun, ..]
            if empty.is("empty")
                && (noun.is("string array list set map collection")
                    || matches!(noun.meaning, Meaning::Type(_))) =>
        {
            (2, predicate::adjective(scope, "empty", &Term::Result)?)
        }
        [word, ..] if word.is("null true false") => {
            (1, predicate::adjective(scope, &word.text, &Term::Result)?)
        }
        [
            Word {
                meaning:
                    Meaning::Value(value @ (Term::Integer(_) | Term::Decimal(_) | Term::Text(_))),
                ..
            },
            ..,
        ] if fits_result(scope, value) => (
            1,
            Condition::Compare(Term::Result, Comparison::Equal, value.clone()),
        ),
        _ => return None,
    };
    Some((skipped + length, property))
}

/// "Null input" and "a null string input", where one parameter fits.
fn null_input(scope: &Scope, clause: &[Word]) -> Option<Condition> {
    let words: Vec<&Word> = clause.iter().filter(|word| !word.is("a . ,")).collect();
    let [null, kind @ .., input] = &words[..] else {
        return None;
    };
    if !(null.is("null") && input.is("input") && kind.len() <= 1) {
        return None;
    }
    let is_of_kind = |term: &Term| {
        kind.first().is_none_or(|kind| match kind.text.as_str() {
            "string" => scope.sort(term) == Sort::Text,
            "array" => scope
                .type_of(term)
                .is_some_and(|name| name.ends_with([']', '.'])),
            name => scope
                .type_of(term)
                .is_some_and(|of_type| of_type.eq_ignore_ascii_case(name)),
        })
    };
    let arguments = (0..scope.params().len()).map(Term::Argument);
    let fitting: Vec<Term> = arguments
        .filter(|term| scope.can_be_null(term) && is_of_kind(term))
        .collect();
    if let [only] = &fitting[..] {
        Some(Condition::IsNull(only.clone()))
    } else {
        None
    }
}
