//! Checks a promise that the model has read against the words of its sentence.

use crate::lexicon::{Words, hedges, promises};
use crate::spec::{Claim, Condition, Kind, Origin, Rule};
use crate::translate::english::mentions;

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
    Some(match claim.kind() {
        Kind::Unchanged => (promises::UNCHANGED, promises::UNCHANGED_HINTS),
        Kind::Immutable => (promises::IMMUTABLE, promises::IMMUTABLE_HINTS),
        Kind::Copy => (promises::COPY, promises::COPY_HINTS),
        Kind::View => (promises::VIEW, promises::VIEW_HINTS),
        Kind::Unmodifiable => (promises::UNMODIFIABLE, promises::UNMODIFIABLE_HINTS),
        Kind::Ascending | Kind::Descending => (promises::SORTED, promises::SORTED_HINTS),
        Kind::Distinct => (promises::DISTINCT, promises::DISTINCT_HINTS),
        Kind::Equivalent => (promises::EQUIVALENT, promises::EQUIVALENT_HINTS),
        Kind::RoundTrip => (promises::ROUND_TRIP, promises::ROUND_TRIP_HINTS),
        Kind::Idempotent | Kind::Symmetric => (promises::ALGEBRA, promises::ALGEBRA_HINTS),
        Kind::Promises if claim.is_bound() => (promises::BOUND, promises::BOUND_HINTS),
        _ => return None,
    })
}

/// Whether the sentence limits its promise, or speaks of the opposite, in a way that the model may
/// have overlooked.
fn is_restricted(rule: &Rule) -> bool {
    let sentence = rule.sentence.to_lowercase();
    let opening = sentence.split_once(',').map_or("", |(opening, _)| opening);
    let is_fronted = opening
        .split(' ')
        .next()
        .is_some_and(|first| promises::LIMITING_OPENERS.has(first));
    let is_contrary = match rule.claim.kind() {
        Kind::Ascending | Kind::Descending => mentions(&sentence, promises::SORT_KEYS),
        Kind::Unmodifiable | Kind::Immutable => mentions(&sentence, promises::MODIFIABLE),
        _ => false,
    };
    mentions(&sentence, hedges::EXCEPTIONS)
        || is_fronted && !mentions(opening, promises::CONNECTIVES)
        || is_contrary
}

pub fn backing(rule: &Rule) -> Backing {
    if rule.origin == Origin::User {
        return Backing::Outright;
    }
    let Some((outright, hints)) = words_of(&rule.claim) else {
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
