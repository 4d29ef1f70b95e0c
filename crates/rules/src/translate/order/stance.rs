//! What a clause says about which event: that it has to happen, may only happen then, or must not.

use super::clause::{Clause, Marker, Modal};
use super::event::{Event, Events};
use crate::lexicon::{calls, grammar, modality, time};
use crate::translate::referent::{self, Referent};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    Required,
    /// It may happen only as the link says.
    Confined,
    /// It may happen as the link says, and perhaps otherwise too.
    Enabled,
    Forbidden,
    /// It does nothing: a weaker way to forbid.
    Futile,
}

pub struct Proposition {
    pub stance: Stance,
    /// `None` if the clause is about something that matches no call.
    pub event: Option<Event>,
}

impl Proposition {
    pub fn of(events: &Events, clause: &Clause) -> Option<Proposition> {
        if let Some(stance) = by_consequence(events, clause) {
            return Some(Proposition {
                stance,
                event: affected(events, clause, stance),
            });
        }
        if let Some(event) = awaited(events, clause) {
            return Some(Proposition {
                stance: Stance::Enabled,
                event: Some(event),
            });
        }
        let is_discarded = clause.is_passive
            && !clause.is_negated
            && matches!(clause.modal, Modal::Must | Modal::Should)
            && events.parsed.is_at(clause.verb(), "discarded");
        if is_discarded
            && clause.subject.is_some_and(|noun| {
                referent::of(events.scope, events.parsed, noun) == Referent::Receiver
            })
        {
            return Some(Proposition {
                stance: Stance::Forbidden,
                event: Some(Event::AnyUse(None)),
            });
        }
        if is_inside(events, clause) {
            return None;
        }
        let stance = by_modality(events, clause)?;
        Some(Proposition {
            stance,
            event: events.of_clause(clause, stance != Stance::Required),
        })
    }
}

/// "You will normally ...".
pub fn is_advice(events: &Events, clause: &Clause) -> bool {
    let parsed = events.parsed;
    clause.has_adverb(parsed, modality::USUALLY)
        || clause
            .chain
            .iter()
            .any(|&at| parsed.words[at].inflects(modality::RECOMMENDING))
}

fn is_trouble(events: &Events, noun: usize) -> bool {
    let word = &events.parsed.words[noun];
    word.is_exception()
        || word.inflects(modality::FAILURES)
        || events.parsed.has_child_word(noun, modality::BROKEN)
}

/// "Throws", "is undefined", "has no effect", "will not function", "is only valid".
fn by_consequence(events: &Events, clause: &Clause) -> Option<Stance> {
    let parsed = events.parsed;
    let at = clause.verb();
    let verb = &parsed.words[at];
    let effect = clause.object(parsed).filter(|&noun| {
        verb.inflects(modality::HAVING_EFFECT) && parsed.is_at(noun, modality::EFFECTS)
    });
    let causes_trouble = verb.inflects(modality::CAUSING)
        && parsed
            .tree
            .subtree(at)
            .any(|noun| noun > at && is_trouble(events, noun))
        && parsed
            .child(at, "nsubj csubj")
            .is_some_and(|subject| !parsed.is_at(subject, "method"));
    let fails = verb.inflects(modality::FAILING)
        || verb.is(modality::BROKEN)
        || verb.is("error")
        || causes_trouble;
    let works = verb.is(modality::WORKING)
        || verb.inflects(modality::WORKING_VERBS)
        || clause
            .object(parsed)
            .is_some_and(|noun| parsed.is_at(noun, "sense"));
    let is_denied =
        clause.is_negated || effect.is_some_and(|noun| parsed.has_child_word(noun, "no"));
    if fails && !is_denied || works && is_denied {
        Some(Stance::Forbidden)
    } else if effect.is_some() && is_denied || verb.is("ignored") && !is_denied {
        Some(Stance::Futile)
    } else {
        ((works || effect.is_some()) && clause.is_exclusive(parsed)).then_some(Stance::Confined)
    }
}

/// The event that has the consequence.
fn affected(events: &Events, clause: &Clause, stance: Stance) -> Option<Event> {
    let Events { scope, parsed } = *events;
    let action = clause.action_in_subject(parsed);
    let this = if action.is_none() {
        events.this()
    } else {
        None
    };
    if let Some(event) = action
        .as_ref()
        .and_then(|action| events.of_clause(action, true))
    {
        return Some(event);
    }
    let Some(subject) = clause.subject else {
        return this;
    };
    let verb = &parsed.words[clause.verb()];
    let is_about_working = stance != Stance::Futile
        && (verb.is(modality::WORKING) || verb.inflects(modality::USABILITY));
    let is_receiver = |noun: usize| {
        let is_call = parsed.words[noun].inflects(calls::NOUNS)
            || parsed.is_at(noun, grammar::SINGULAR_PRONOUNS) && events.of_noun(noun).is_some();
        !is_call && referent::of(scope, parsed, noun) == Referent::Receiver
    };
    // "The behaviour of the iterator is undefined".
    let owner = if parsed.words[subject].inflects(calls::BEHAVIOUR) {
        parsed.child(subject, "nmod")
    } else {
        None
    };
    if is_about_working && is_receiver(subject) || owner.is_some_and(is_receiver) {
        return Some(Event::AnyUse(None));
    }
    let is_own_result = is_trouble(events, subject)
        || parsed.words[subject].inflects(calls::OUTCOMES)
        || is_about_working && scope.summary_stems().contains(&parsed.words[subject].stem);
    match events.of_noun(owner.unwrap_or(subject)) {
        None if is_own_result => this,
        event => event,
    }
}

/// "Is ready for calls to `write`".
fn awaited(events: &Events, clause: &Clause) -> Option<Event> {
    let parsed = events.parsed;
    let noun = parsed
        .children(clause.verb(), "obl")
        .find(|&noun| parsed.has_child_word(noun, "for"))?;
    let event = events.of_noun(noun)?;
    (parsed.is_at(clause.verb(), "ready") && !clause.is_negated).then_some(event)
}

fn by_modality(events: &Events, clause: &Clause) -> Option<Stance> {
    let parsed = events.parsed;
    let is_modal = matches!(clause.modal, Modal::Must | Modal::Should | Modal::May);
    // "Is never called after ..." has no modal, but binds whoever drives the object.
    let is_called = parsed.words[clause.verb()].inflects(calls::INVOKING) && clause.is_passive;
    let is_guaranteed = is_called
        && (clause.has_adverb(parsed, "always") || parsed.is_at(clause.chain[0], "guaranteed"))
        && clause
            .links(parsed)
            .iter()
            .any(|link| link.marker != Marker::If);
    let is_advised =
        is_advice(events, clause) && clause.subject.is_some_and(|noun| parsed.is_at(noun, "you"));
    match clause.modal {
        _ if clause.is_negated => (is_modal || is_called).then_some(Stance::Forbidden),
        _ if (is_modal || is_called)
            && (clause.is_exclusive(parsed) || clause.is_limited_to_once(parsed)) =>
        {
            Some(Stance::Confined)
        }
        Modal::Must | Modal::Should => Some(Stance::Required),
        _ if is_guaranteed || is_advised => Some(Stance::Required),
        Modal::May
            if !clause.is_repeated(parsed)
                && !clause.has_adverb(parsed, modality::STILL_ALLOWED) =>
        {
            Some(Stance::Enabled)
        }
        _ => None,
    }
}

/// What an implementation has to do inside the method is no rule for its callers.
fn is_inside(events: &Events, clause: &Clause) -> bool {
    let parsed = events.parsed;
    let agent = if clause.is_passive {
        parsed
            .children(clause.verb(), "obl")
            .find(|&noun| parsed.has_child_word(noun, "by"))
    } else {
        clause.subject
    };
    let verb = &parsed.words[clause.verb()];
    let is_call = parsed.child(clause.verb(), "cop").is_some() && verb.inflects(calls::NOUNS);
    !is_call
        && !verb.inflects(time::OCCURRING)
        && agent.map(|noun| &parsed.words[noun]).is_some_and(|word| {
            word.inflects(calls::INSIDERS)
                || word.is(grammar::THIRD_PERSON_PRONOUNS)
                || word.is_method() && !clause.is_passive
        })
}
