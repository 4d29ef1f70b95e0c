//! Which objects of a call a promise is about.

use java::javadoc::{is_primitive, simple_name};

use super::passage::{Passage, Place};
use crate::lexicon::{code, grammar, promises};
use crate::spec::Term;
use crate::translate::english::mentions;
use crate::translate::parsed::Parsed;
use crate::translate::scope::Scope;
use crate::translate::{referent, tagger};

fn can_change(type_name: &str) -> bool {
    let name = simple_name(type_name);
    !is_primitive(name) && name != "String" && !code::NUMBER_TYPES.has(name)
}

fn changeable(scope: &Scope) -> Vec<usize> {
    let params = scope.params();
    (0..params.len())
        .filter(|&index| can_change(&params[index].of_type.name))
        .collect()
}

/// The one argument that a call could change, if there is just one.
pub fn only_changeable(scope: &Scope) -> Option<usize> {
    match changeable(scope)[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The arguments that the passage says are left alone, or are copied.
pub fn meant(scope: &Scope, passage: &Passage) -> impl Iterator<Item = usize> {
    let mut meant = changeable(scope);
    if let Place::Param(index) = passage.place {
        meant.retain(|other| *other == index);
    } else if meant.len() > 1 {
        let parsed = scope.parse(tagger::words(scope, passage.sentence));
        let named = parsed.map_or(Vec::new(), |parsed| spared(scope, &parsed));
        meant.retain(|index| named.contains(index));
    }
    meant.into_iter()
}

/// Whether a sentence that leaves something alone speaks of the object's state, and of no argument.
pub fn is_about_receiver(scope: &Scope, passage: &Passage) -> bool {
    let names_none = || {
        let parsed = scope.parse(tagger::words(scope, passage.sentence));
        parsed.is_some_and(|parsed| spared(scope, &parsed).is_empty())
    };
    passage.place == Place::Description
        && scope.has_receiver()
        && mentions(&passage.sentence.text, promises::OWN_STATE)
        && names_none()
}

/// The arguments that are the subject or the object of something denied, or of the only clause.
fn spared(scope: &Scope, parsed: &Parsed) -> Vec<usize> {
    let words = 0..parsed.words.len();
    let is_denied = |at: usize| {
        let text = &parsed.words[at].text;
        text.starts_with("un") && text.ends_with("ed")
            || parsed.has_child_word(at, grammar::NEGATIONS_WITH_NO)
    };
    let mut predicates: Vec<usize> = words.filter(|&at| is_denied(at)).collect();
    if predicates.is_empty()
        && parsed
            .child(parsed.tree.root(), "conj advcl parataxis")
            .is_none()
    {
        predicates.push(parsed.tree.root());
    }
    let mut spared = Vec::new();
    for mut predicate in predicates {
        // "Is left unchanged", "neither array is modified".
        if parsed.has_relation(predicate, "xcomp nsubj") {
            predicate = parsed.tree.head(predicate).unwrap_or(predicate);
        }
        let is_method = |at: &usize| parsed.has_child_word(*at, "this");
        let nouns = parsed.children(predicate, "nsubj obj");
        for noun in nouns
            .flat_map(|noun| parsed.conjuncts(noun))
            .filter(|at| !is_method(at))
        {
            spared.extend(referent::arguments(scope, parsed, noun));
        }
    }
    spared
}

/// Whether the member is a constructor, or returns something that has parts.
pub fn gives_object(scope: &Scope) -> bool {
    scope.is_constructor() || scope.type_of(&Term::Result).is_some_and(can_change)
}

/// Whether there are two operands of one type.
pub fn can_swap(scope: &Scope) -> bool {
    match scope.params() {
        [first, second, ..] if first.of_type.name == second.of_type.name => true,
        [first, ..] => scope.has_receiver() && scope.family.is_named(&first.of_type.name),
        [] => false,
    }
}
