//! A class comment's promise that a container cannot be changed: "attempts to modify it throw ...".

use java::javadoc::Sentence;

use crate::lexicon::{code, hedges, modality, states};
use crate::spec::{Claim, Condition, Other, Term};
use crate::translate::english::mentions;
use crate::translate::referent::{self, Referent};
use crate::translate::scope::Scope;
use crate::translate::words::{Meaning, WordSlice};
use crate::translate::{Finding, tagger};

pub fn in_class_comment(scope: &Scope, sentence: &Sentence) -> Option<Finding> {
    let is_cued =
        mentions(&sentence.text, states::ATTEMPTS) && mentions(&sentence.text, states::MODIFYING);
    if !is_cued || scope.member.is_some() {
        return None;
    }
    let is_empty = scope.family.observer_of("empty")?;
    let parsed = scope.parse(tagger::words(scope, sentence))?;
    let root = parsed.tree.root();
    let change = (0..root).find(|&at| parsed.is_at(at, states::MODIFYING))?;
    let exception = parsed.words[change..]
        .iter()
        .find_map(|word| match &word.meaning {
            Meaning::Type(name) if word.is_exception() => Some(name),
            _ => None,
        })?;
    let changed = parsed.child(change, "obj")?;
    let is_of_receiver =
        parsed.is_at(changed, "it") || referent::of(scope, &parsed, changed) == Referent::Receiver;
    let is_plain = !parsed.words.has_word(hedges::OF_UNMODIFIABLE);
    if !(is_of_receiver && is_plain && parsed.words[root].inflects(modality::CAUSING_EXCEPTION)) {
        return None;
    }
    let condition = Condition::observed(Term::Receiver, is_empty).negated();
    // It may throw in other cases too.
    let condition = Condition::any([condition, Condition::Unknown]);
    Some(Finding {
        members: Some(code::CONTAINER_CHANGES.iter().map(Other::named).collect()),
        claim: Claim::Throws {
            exception: exception.clone(),
            condition,
        },
        is_advice: false,
    })
}
