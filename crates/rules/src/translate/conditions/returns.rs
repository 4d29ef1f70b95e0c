//! Promises about the result: "never null", a range, "true if ..., false otherwise", "-1 if ...".

use java::javadoc::Sentence;

use super::{of_case, predicate, remarks};
use crate::lexicon::{boundaries, code, hedges, nulls, values};
use crate::spec::{Claim, Comparison, Condition, Term};
use crate::translate::english::{self, mentions};
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Meaning, Word, WordSlice};
use crate::translate::{segments, tagger};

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
    let mut words = tagger::words(scope, sentence);
    if words.is_at(0, "returns") {
        words.remove(0);
    }
    let mut claims = of_outcomes(scope, &words);
    for property in remarks::demands(scope, &words, &Term::Result, is_first) {
        if property.terms().contains(&&Term::Result) && holds_always(scope, sentence, &property) {
            claims.push(Claim::Promises {
                guard: Condition::Always,
                property,
            });
        }
    }
    claims
}

/// Whether neither the sentence nor the `@return` tag names a case that `property` may not cover.
fn holds_always(scope: &Scope, sentence: &Sentence, property: &Condition) -> bool {
    let mut sentences = scope.comment.result.sentences.iter().chain([sentence]);
    if *property == Condition::IsNull(Term::Result).negated() {
        !sentences.any(|sentence| {
            english::has_phrase(&sentence.text.to_lowercase(), nulls::RESULT_PHRASES)
        })
    } else {
        !sentences.any(|sentence| mentions(&sentence.text, hedges::RESULT_CASE_WORDS))
    }
}

fn of_outcomes(scope: &Scope, words: &[Word]) -> Vec<Claim> {
    let outcomes = outcomes(scope, words);
    let is_binary = scope.type_of(&Term::Result) == Some("boolean") && outcomes.len() == 1;
    let says_otherwise =
        words.has_word(hedges::OTHERWISE) || words.has_aside_word(hedges::OTHERWISE);
    let mut claims = Vec::new();
    for Outcome {
        property,
        guard,
        is_exact,
    } in &outcomes
    {
        if guard
            .atoms()
            .iter()
            .all(|atom| **atom == Condition::Unknown)
        {
            continue;
        }
        let opposite = guard.clone().negated();
        // Where two cases with different results overlap, the comment does not say which wins.
        let mut guards = vec![guard.clone()];
        for rival in &outcomes {
            if rival.property != *property
                && rival.guard.is_fully_known()
                && rival.guard != opposite
            {
                guards.push(rival.guard.clone().negated());
            }
        }
        claims.push(Claim::Promises {
            guard: Condition::all(guards),
            property: property.clone(),
        });
        if is_binary && (*is_exact || says_otherwise) && guard.is_fully_known() {
            claims.push(Claim::Promises {
                guard: opposite,
                property: property.clone().negated(),
            });
        }
    }
    claims
}

/// A result that the words name.
struct Stated {
    start: usize,
    /// Where its "if" stands, if it has one.
    marker: usize,
    property: Condition,
}

fn stated_results(scope: &Scope, words: &[Word]) -> Vec<Stated> {
    let mut stated = Vec::new();
    for start in
        (0..words.len()).filter(|&at| at == 0 || words[at - 1].is(boundaries::OUTCOME_SEPARATORS))
    {
        let Some((length, property)) = value(scope, &words[start..]) else {
            continue;
        };
        let mut marker = start + length;
        if words.is_at(marker, ",") && words.is_at(marker + 1, "if") {
            marker += 1;
        }
        let is_last = marker >= words.len() || words[marker].is(".");
        let is_result = if is_last {
            start == 0 || words[start - 1].is(boundaries::PAUSES)
        } else {
            words[marker].is(hedges::AFTER_RESULT)
        };
        if is_result {
            stated.push(Stated {
                start,
                marker,
                property,
            });
        }
    }
    stated
}

fn outcomes(scope: &Scope, words: &[Word]) -> Vec<Outcome> {
    let stated = stated_results(scope, words);
    let mut outcomes = Vec::new();
    for (
        index,
        &Stated {
            start,
            marker,
            ref property,
        },
    ) in stated.iter().enumerate()
    {
        if !words.is_at(marker, hedges::GUARD_MARKERS) {
            continue;
        }
        let end = stated.get(index + 1).map_or(words.len(), |next| next.start);
        let Some(clause) = words.get(marker + 1..end) else {
            continue;
        };
        // "If and only if".
        let is_exact = clause.len() > 3 && clause[0].is("and") && clause[1].is("only");
        let clause = if is_exact { &clause[3..] } else { clause };
        let clause = clause
            .split(|word| word.is(boundaries::GUARD_ENDS))
            .next()
            .unwrap_or_default();
        // "The name, or null if absent" has a case before it; "a or b if c" may not.
        let is_one_of_two = index == 0
            && start >= 2
            && words[start - 1].is("or")
            && value(scope, &words[start - 2..]).is_some();
        let is_hedged = is_one_of_two || clause.has_aside_word(hedges::OF_GUARD_ASIDES);
        let mut guard = guard(scope, &words[marker], clause);
        if is_hedged || !is_stable(scope, &guard) {
            guard = Condition::Unknown;
        }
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
    let is_null = if clause.has_word("and") {
        None
    } else {
        null_input(scope, last)
    };
    match is_null {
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
    let observes = english::starts_with_verb(&member.name, code::STABLE_VERBS);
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
        .take_while(|word| word.is(values::RESULT_FILLERS))
        .count();
    let (length, property) = match &words[skipped..] {
        [empty, noun, ..]
            if empty.is("empty")
                && (noun.is(values::EMPTY_KINDS) || matches!(noun.meaning, Meaning::Type(_))) =>
        {
            (2, predicate::adjective(scope, "empty", &Term::Result)?)
        }
        [word, ..] if word.is(values::LITERALS) => {
            (1, predicate::adjective(scope, &word.text, &Term::Result)?)
        }
        [word, ..] => (1, equal_to_literal(scope, word)?),
        [] => return None,
    };
    Some((skipped + length, property))
}

/// That the result equals `word`, if that is a literal of its sort.
fn equal_to_literal(scope: &Scope, word: &Word) -> Option<Condition> {
    let Meaning::Value(value @ (Term::Integer(_) | Term::Decimal(_) | Term::Text(_))) =
        &word.meaning
    else {
        return None;
    };
    let fits = scope.sort(value) == scope.sort(&Term::Result);
    fits.then(|| Condition::Compare(Term::Result, Comparison::Equal, value.clone()))
}

/// "Null input" and "a null string input", where one parameter fits.
fn null_input(scope: &Scope, clause: &[Word]) -> Option<Condition> {
    let words: Vec<&Word> = clause
        .iter()
        .filter(|word| !word.is(nulls::INPUT_FILLERS))
        .collect();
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
