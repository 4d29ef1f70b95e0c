//! The bounds of a result, or of its length.

use super::guard::Guard;
use super::labels::Label;
use super::passage::{Passage, Place};
use crate::lexicon::{boundaries, grammar, hedges, promises, values};
use crate::spec::expression::Names;
use crate::spec::{Claim, Comparison, Condition, Term};
use crate::translate::conditions::{self, members};
use crate::translate::english::mentions;
use crate::translate::scope::{Scope, Sort};
use crate::translate::tagger;
use crate::translate::words::{Meaning, Word, WordSlice};

/// So many words may stand before the quality in "Returns a strictly positive count".
const OPENING_WORDS: usize = 3;

/// Whether the claim says more of every result than that it is there.
pub fn bounds_result(claim: &Claim) -> bool {
    let Claim::Promises { guard, property } = claim else {
        return false;
    };
    *guard == Condition::Always && *property != Condition::not_null(Term::Result)
}

pub fn read(scope: &Scope, passage: &Passage, label: Label, guard: &Guard) -> Option<Condition> {
    let words = flattened(&guard.rest);
    let length = || members::size(scope, &Term::Result);
    match label {
        // "Removes all the elements of the given list".
        Label::Empties
            if !scope.params().is_empty() && !mentions(&passage.sentence.text, "empty") =>
        {
            None
        }
        Label::Empties => members::emptiness(scope, &Term::Receiver),
        // "Never null" reads much like "never empty".
        Label::NotEmpty if !mentions(&passage.sentence.text, promises::SOME) => None,
        Label::NotEmpty => Some(members::emptiness(scope, &Term::Result)?.negated()),
        Label::Range => range(scope, &words),
        Label::AtMost => {
            let bound = measure(scope, passage, &words)?;
            // No length is at most a negative number, which often stands for "no limit".
            let is_void =
                Condition::Compare(bound.clone(), Comparison::LessOrEqual, Term::Integer(0));
            let fits = Condition::Compare(length()?, Comparison::LessOrEqual, bound.clone());
            let is_given = matches!(bound, Term::Argument(_));
            Some(if is_given {
                Condition::any([fits, is_void])
            } else {
                fits
            })
        }
        Label::SameLength => Some(Condition::Compare(
            length()?,
            Comparison::Equal,
            measure(scope, passage, &words)?,
        )),
        _ => None,
    }
}

/// With what stands in parentheses.
fn flattened(words: &[Word]) -> Vec<Word> {
    let with_aside = |word: &Word| [vec![word.clone()], flattened(&word.aside)].concat();
    words.iter().flat_map(with_aside).collect()
}

/// The item, if there are some and all are equal.
fn only<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|other| other == first).then_some(first)
}

/// The one number or length that the passage measures the result by.
fn measure(scope: &Scope, passage: &Passage, words: &[Word]) -> Option<Term> {
    let as_number = |term: Term| match scope.sort(&term) {
        Sort::Number => Some(term),
        _ => members::size(scope, &term),
    };
    if let Place::Param(index) = passage.place {
        return as_number(Term::Argument(index));
    }
    let named = |word: &Word| match &word.meaning {
        Meaning::Value(term) => Some(term.clone()),
        Meaning::Range(bounds) => Some(bounds.last()?.1.clone()),
        _ => scope.variable(&word.text),
    };
    let named: Vec<Term> = words
        .iter()
        .filter_map(named)
        .filter_map(as_number)
        .collect();
    if !named.is_empty() {
        let numbers = named.iter().filter(|term| !matches!(term, Term::Length(_)));
        return only(named.iter()).or_else(|| only(numbers)).cloned();
    }
    let operands = (0..scope.params().len()).map(Term::Argument);
    only(operands.chain([Term::Receiver]).filter_map(as_number))
}

fn range(scope: &Scope, words: &[Word]) -> Option<Condition> {
    if scope.sort(&Term::Result) != Sort::Number {
        return None;
    }
    let is_bound = |word: &Word| matches!(word.meaning, Meaning::Range(_));
    // In "the angle from the positive side", the sign is another noun's.
    let is_own_sign = |&at: &usize| {
        let ends_phrase =
            |next: &Word| next.is(boundaries::CLAUSE_ENDS) || next.is(values::KINDS_AFTER_QUALITY);
        at <= OPENING_WORDS || words.get(at + 1).is_none_or(ends_phrase)
    };
    let sign = || only((0..words.len()).filter(|&at| words.is_at(at, values::SIGNS)));
    let at = only((0..words.len()).filter(|&at| is_bound(&words[at])))
        .or_else(|| sign().filter(is_own_sign))?;
    if conditions::is_taken_back(&words[at]) || is_of_one_case(words, at) {
        return None;
    }
    let within = match &words[at].meaning {
        Meaning::Range(bounds) => {
            let is_numeric = bounds
                .iter()
                .all(|(how, end)| *how != Comparison::Equal && scope.sort(end) == Sort::Number);
            let compared = |(how, end): &(Comparison, Term)| {
                Condition::Compare(Term::Result, *how, end.clone())
            };
            if !is_numeric {
                return None;
            }
            Condition::all(bounds.iter().map(compared))
        }
        // People say so of what may be zero too.
        _ if words.is_at(at, "positive") => {
            Condition::Compare(Term::Result, Comparison::GreaterOrEqual, Term::Integer(0))
        }
        _ => conditions::adjective(scope, &words[at].text, &Term::Result)?,
    };
    let within =
        within.negated_if(words[at.saturating_sub(4)..at].has_word(grammar::NEGATIONS_WITH_NO));
    Some(Condition::any(
        [within].into_iter().chain(special_results(scope)),
    ))
}

/// "Less than 0 if `a` is smaller", and "1 if `a` is positive", bound no other result.
fn is_of_one_case(words: &[Word], at: usize) -> bool {
    let ends_case = |word: &Word| word.is("or") || word.is(boundaries::PAUSES);
    let before = words[..at].iter().rev().take_while(|it| !ends_case(it));
    let after = words[at..].iter().take_while(|it| !ends_case(it));
    before.chain(after).any(|it| it.is(hedges::CASE_MARKERS))
}

/// "Or -1 if there is none", wherever the comment says so.
fn special_results(scope: &Scope) -> Vec<Condition> {
    let comment = scope.comment;
    let sentences = comment
        .result
        .sentences
        .iter()
        .chain(&comment.description.sentences);
    let cases = sentences.filter(|sentence| mentions(&sentence.text, hedges::RESULT_CASE_WORDS));
    let words = cases.flat_map(|sentence| flattened(&tagger::words(scope, sentence)));
    let special = |word: Word| match word.meaning {
        Meaning::Value(number @ Term::Integer(_)) => {
            Some(Condition::Compare(Term::Result, Comparison::Equal, number))
        }
        _ => None,
    };
    words.filter_map(special).collect()
}
