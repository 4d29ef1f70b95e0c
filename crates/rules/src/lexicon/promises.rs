//! The words that place the terms of a promise, and those that name one outright. The promise model
//! tells its kind.

use super::{Words, hedges};
use crate::spec::{Claim, Condition, Kind, Origin, Rule};
use crate::translate::english::mentions;

/// They say that a method is called for one element after another.
pub(crate) const REPETITIONS: Words = Words("each every all repeatedly successively one turn loop");
/// In a line of an example, they stand between a call and its value.
pub(crate) const BEFORE_VALUE: Words = Words(
    "= == -> --> => ==> → ⇒ : returns return returned gives yields is produces result results in \
     evaluates to equals will would be",
);
/// In a sentence, what follows them is not the value of the call before.
pub(crate) const BEFORE_OTHER_CLAUSE: Words =
    Words("and or but not than throws with for of if when");

/// A result that is never empty is described with one of these.
pub(crate) const SOME: Words = Words("empty nonempty blank least more");
/// What is left alone is the object itself.
pub(crate) const OWN_STATE: Words = Words("state instance");

/// A phrase that starts with one, and stands before a comma, limits the rest of its sentence.
const LIMITING_OPENERS: Words =
    Words("up apart aside for in on with within under ignoring barring given");
/// But not "for example" or "in other words".
const CONNECTIVES: Words = Words("example instance words particular fact short effect");

/// How far a sentence's own words back what the model has read in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backing {
    /// It has the usual word for that kind of promise.
    Outright,
    /// It has a word that such promises share with other sentences.
    Hinted,
    /// It has neither, or it restricts the promise.
    None,
}

/// The outright words, and how the hinting ones start.
fn words_of(claim: &Claim) -> Option<(Words, Words)> {
    let (outright, hints) = match claim.kind() {
        Kind::Unchanged => (
            "modify modified modifies change changed changes unchanged unmodified unaffected altered untouched immutable effect nothing",
            "alter mutat touch intact alone affect preserv ignor leav left remov consum op",
        ),
        Kind::Immutable => ("immutable", "chang modif unmodif"),
        Kind::Copy => (
            "copy copies copied clone clones cloned snapshot new",
            "independ fresh duplicat affect detach own",
        ),
        Kind::View => ("view live", "back reflect visib through track"),
        Kind::Unmodifiable => ("unmodifiable immutable read", "modif chang"),
        Kind::Ascending | Kind::Descending => (
            "ascending descending",
            "sort increas decreas alphabet natural lexico small larg low high",
        ),
        Kind::Distinct => ("distinct duplicates", "duplic uniq once twice repe"),
        Kind::Equivalent => (
            "equivalent same shorthand shortcut alias synonym identical",
            "equal like conven deleg call invok instead renam replac behav short",
        ),
        Kind::RoundTrip => (
            "inverse reverses undoes back",
            "invers revers undo restor recover original equal pars decod oppos",
        ),
        Kind::Idempotent | Kind::Symmetric => (
            "idempotent commutative symmetric",
            "twice again repeat second subsequent already order swap commut symmetr",
        ),
        Kind::Promises if claim.is_bound() => (
            "between range inclusive never maximum same",
            "from most least max min long than exceed negat posit empty exact",
        ),
        _ => return None,
    };
    Some((Words(outright), Words(hints)))
}

/// Whether the sentence limits its promise, or speaks of the opposite, in a way that the model may have overlooked.
fn is_restricted(rule: &Rule) -> bool {
    let sentence = rule.sentence.to_lowercase();
    let opening = sentence.split_once(',').map_or("", |(opening, _)| opening);
    let is_fronted = opening
        .split(' ')
        .next()
        .is_some_and(|first| LIMITING_OPENERS.has(first));
    let contrary = match rule.claim.kind() {
        // They lead to what the elements are ordered by.
        Kind::Ascending | Kind::Descending => Some(Words("by according so")),
        Kind::Unmodifiable | Kind::Immutable => Some(Words("modifiable mutable writable")),
        _ => None,
    };
    mentions(&sentence, hedges::EXCEPTIONS)
        || is_fronted && !mentions(opening, CONNECTIVES)
        || contrary.is_some_and(|words| mentions(&sentence, words))
}

pub fn backing(rule: &Rule) -> Backing {
    let Some((outright, hints)) = words_of(&rule.claim).filter(|_| rule.origin != Origin::User)
    else {
        return Backing::Outright;
    };
    let has_guard =
        matches!(&rule.claim, Claim::Keeps { guard, .. } if *guard != Condition::Always);
    if !has_guard && is_restricted(rule) {
        return Backing::None;
    }
    if mentions(&rule.sentence, outright) {
        return Backing::Outright;
    }
    let sentence = rule.sentence.to_lowercase();
    let mut words = sentence.split(|letter: char| !letter.is_alphabetic());
    if words.any(|word| hints.iter().any(|start| word.starts_with(start))) {
        Backing::Hinted
    } else {
        Backing::None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::{Access, Promise};

    #[test]
    fn a_restriction_takes_the_backing_of_the_usual_word_away() {
        let of = |sentence: &str| {
            backing(&Rule {
                class: String::new(),
                member: String::new(),
                params: Vec::new(),
                access: Access::Public,
                claim: Claim::Keeps {
                    guard: Condition::Always,
                    promise: Promise::Ascending,
                },
                sentence: sentence.into(),
                origin: Origin::Return,
                file: String::new(),
                line: 0,
                inherited_from: None,
                advice: false,
            })
        };
        assert_eq!(of("In other words, they are ascending."), Backing::Outright);
        assert_eq!(of("the days, sorted"), Backing::Hinted);
        for sentence in [
            "the days",
            "Apart from the last, ascending.",
            "ascending by load",
        ] {
            assert_eq!(of(sentence), Backing::None, "{sentence}");
        }
    }
}
