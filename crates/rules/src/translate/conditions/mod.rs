//! Conditions on arguments, results and exceptions, from `@param`, `@return` and `@throws` tags and
//! annotations.

mod annotations;
mod clauses;
mod description;
pub mod members;
mod mentions;
mod nullable;
mod predicate;
mod remarks;
mod returns;
mod unmodifiable;
mod wording;

pub use annotations::annotated;
pub use clauses::in_guard;
use clauses::of_case;
pub use description::{in_description, is_listed_under_case};
use java::javadoc::{Section, Sentence};
use predicate::Mood;
pub use predicate::adjective;
pub use returns::{in_return, is_taken_back};
pub(super) use unmodifiable::in_class_comment;

use super::english::mentions;
use super::scope::Scope;
use super::words::WordSlice;
use super::{segments, tagger};
use crate::lexicon::hedges;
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
            .map(|case| of_case(scope, case, None, Mood::Fault)),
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
