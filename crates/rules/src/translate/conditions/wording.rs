//! Puts a terse or roundabout clause into the plain form of subject and predicate.

use crate::lexicon::{grammar, values};
use crate::spec::Term;
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Meaning, Word, WordSlice, phrase};

/// For the words as the comment has them.
pub fn completed(scope: &Scope, words: &[Word]) -> Vec<Word> {
    let mut words = words.to_vec();
    // "Both, a and b".
    if let Some(at) = words.iter().position(|word| word.is("both"))
        && words.is_at(at + 1, ",")
    {
        words.remove(at + 1);
    }
    // "Contains one or more nulls".
    let is_some = |four: &[Word]| {
        four[0].inflects(values::CONTAINING)
            && four[1].is("one")
            && four[2].is("or")
            && four[3].is("more")
    };
    if let Some(at) = words.windows(4).position(is_some) {
        words.splice(at + 1..at + 4, [Word::plain("any")]);
    }
    // "There are no elements" speaks of the receiver, unless an argument could have them.
    let is_existential =
        words.is_at(0, "there") && words.is_at(1, grammar::PRESENT_BE) && words.is_at(2, "no");
    if is_existential && scope.has_receiver() && scope.params().is_empty() {
        words.splice(..2, [Word::value(Term::Receiver), Word::plain("has")]);
    }
    let has_verb = words
        .iter()
        .any(|word| word.is(grammar::FINITE_VERBS) || word.inflects(values::TESTING_VERBS));
    if has_verb {
        return words;
    }
    // "Non-null and non-empty".
    if words.first().is_some_and(Word::is_negated_test) && words.is_at(1, grammar::COORDINATORS) {
        return [phrase("it is"), words].concat();
    }
    // "The name null", "`size` negative".
    let body = words.before(".");
    if let [.., noun, last] = body
        && last.is(values::FAULTS)
        && body.len() <= 3
        && !noun.is(grammar::COORDINATORS)
    {
        let at = body.len() - 1 - usize::from(noun.is("not"));
        words.insert(at, Word::plain("is"));
    }
    words
}

/// For the words once the parameters are found: folds "the sum of `a` and `b`" and "`n` minus 1"
/// into one value.
pub fn with_arithmetic(scope: &Scope, mut words: Vec<Word>) -> Vec<Word> {
    let number = |word: &Word| match &word.meaning {
        Meaning::Value(term) if scope.sort(term) == Sort::Number => Some(Box::new(term.clone())),
        _ => None,
    };
    let mut at = 0;
    while at + 2 < words.len() {
        let (joint, before) = (&words[at + 1], &words[..at]);
        let is_announced = at >= 2 && before[at - 2].is("sum") && before[at - 1].is("of");
        let (Some(left), Some(right)) = (number(&words[at]), number(&words[at + 2])) else {
            at += 1;
            continue;
        };
        let (start, term) = if joint.is("plus") {
            (at, Term::Sum(left, right))
        } else if joint.is("minus") {
            (at, Term::Difference(left, right))
        } else if joint.is("and") && is_announced {
            (at - 2, Term::Sum(left, right))
        } else {
            at += 1;
            continue;
        };
        words.splice(start..at + 3, [Word::value(term)]);
        at = start;
    }
    words
}
