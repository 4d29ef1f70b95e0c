//! Rules whose time no link tells: "`init` must have been called", "the caller must then call
//! `end`", "further reads fail". Tense, adverbs and the kind of method have to settle the
//! direction.

use java::javadoc::simple_name;

use super::clause::{Clause, Link, Marker, Modal};
use super::demand::{Demand, is_state_of_object};
use super::event::{Event, Events};
use super::findings::Findings;
use super::stance::{Proposition, Stance};
use crate::lexicon::{calls, grammar, hedges, modality, time};
use crate::spec::Relation;
use crate::translate::english::{self, stems_of_name};
use crate::translate::words::WordSlice;

/// `links` are those of the clause, which led to no call.
pub fn conclude(
    events: &Events,
    proposition: &Proposition,
    clause: &Clause,
    links: &[Link],
    findings: &mut Findings,
) {
    let parsed = events.parsed;
    let verb = &parsed.words[clause.verb()];
    match (proposition.stance, &proposition.event) {
        (Stance::Required | Stance::Forbidden, _) if verb.inflects(time::SEQUENCE_VERBS) => {
            sequence(events, clause, findings)
        }
        (Stance::Required, _)
            if verb.inflects(calls::NOUNS)
                && parsed.has_child_word(clause.verb(), time::FIRST_OR_LAST)
                && clause
                    .subject
                    .is_some_and(|noun| events.of_noun(noun) == Some(Event::This)) =>
        {
            let is_last = parsed.has_child_word(clause.verb(), "last");
            let relation = if is_last {
                Relation::Before
            } else {
                Relation::After
            };
            findings.relate(&Event::AnyUse(None), relation, &Event::This);
        }
        (Stance::Forbidden, _) if verb.is("repeated") && links.is_empty() => {
            findings.once(&Event::This, None)
        }
        _ => {
            if !in_state(events, proposition, clause, findings) {
                by_stance(events, proposition, clause, links, findings);
            }
        }
    }
}

/// "Only on an open valve". Returns whether the clause names such a state.
fn in_state(
    events: &Events,
    proposition: &Proposition,
    clause: &Clause,
    findings: &mut Findings,
) -> bool {
    let Proposition {
        stance,
        event: Some(ref event),
    } = *proposition
    else {
        return false;
    };
    if matches!(stance, Stance::Confined | Stance::Forbidden)
        && let Some(state) = events.of_circumstance(clause)
    {
        let relation = if stance == Stance::Confined {
            Relation::After
        } else {
            Relation::Before
        };
        findings.relate(event, relation, &state);
        return true;
    }
    false
}

fn by_stance(
    events: &Events,
    proposition: &Proposition,
    clause: &Clause,
    links: &[Link],
    findings: &mut Findings,
) {
    let Events { scope, parsed } = *events;
    let verb = &parsed.words[clause.verb()];
    match (proposition.stance, &proposition.event) {
        (Stance::Required, Some(Event::This)) => pairing(events, clause, findings),
        (Stance::Required, Some(event @ Event::Calls(calls))) => {
            let demand = Demand {
                events,
                clause,
                links,
                event,
                calls,
            };
            demand.conclude(findings);
        }
        // "This method should no longer be used" deprecates it.
        (Stance::Forbidden, Some(Event::This)) if verb.inflects(calls::DEPRECATING) => {}
        (Stance::Forbidden, Some(event)) if links.is_empty() && is_from_now_on(events, clause) => {
            findings.relate(event, Relation::Before, &Event::This);
        }
        (Stance::Forbidden, Some(event))
            if links.is_empty()
                && clause.modal == Modal::Must
                && is_state_of_object(events, clause)
                && scope.member.is_some() =>
        {
            findings.relate(&Event::This, Relation::Before, event);
        }
        _ => {}
    }
}

/// "Requires a prior call to `open`", "assumes that the stream is open". Returns whether the clause
/// is of this kind.
pub fn prerequisite(events: &Events, clause: &Clause, findings: &mut Findings) -> bool {
    let Events { scope, parsed } = *events;
    let verb = clause.chain[0];
    if !parsed.is_at(verb, modality::REQUIRING) {
        return false;
    }
    let Some(subject) = parsed.child(verb, "nsubj") else {
        return false;
    };
    let is_made = scope.is_constructor() && parsed.is_at(subject, grammar::RELATIVE_PRONOUNS);
    let is_a_call = |complement: usize| parsed.words[complement].inflects(calls::NEEDED_CALL_VERBS);
    let needed = match (parsed.child(verb, "obj"), parsed.child(verb, "ccomp")) {
        (Some(object), _) if parsed.child(verb, "xcomp").is_none_or(is_a_call) => events
            .of_noun(object)
            .filter(Event::is_named)
            .map(|event| (event, false)),
        (None, Some(state))
            if parsed.child(state, "cop aux").is_some()
                && parsed.child(state, "conj").is_none() =>
        {
            events.at(state)
        }
        _ => return false,
    };
    let dependent = if is_made {
        Some(Event::This)
    } else {
        events.of_noun(subject)
    };
    let is_plain = !parsed.has_child_word(verb, "not")
        && clause
            .links(parsed)
            .iter()
            .all(|link| link.marker == Marker::Before);
    if is_plain
        && let Some(dependent) = dependent
        && let Some((needed, is_negated)) = needed
    {
        // "Requires that `close` be called" looks ahead.
        let is_due = needed.finishes() && !is_negated && !parsed.words.has_word(time::PAST_SIGNS);
        let relation = if is_negated {
            Relation::Before
        } else if is_due {
            Relation::Then
        } else {
            Relation::After
        };
        findings.relate(&dependent, relation, &needed);
    }
    true
}

/// "No new tasks will be accepted": the methods that take a task are refused from now on.
pub fn refusal_of_new(events: &Events, clause: &Clause, findings: &mut Findings) {
    let Events { scope, parsed } = *events;
    let is_refused =
        parsed.words[clause.verb()].inflects("accept") && clause.is_negated && clause.is_passive;
    let Some(noun) = clause.subject else { return };
    if !is_refused || !is_from_now_on(events, clause) {
        return;
    }
    let is_the_noun = |name: &str| stems_of_name(name).last() == Some(&parsed.words[noun].stem);
    let takers = scope.family.methods().filter(|method| {
        let mut params = scope
            .family
            .overloads(&method.name)
            .into_iter()
            .flat_map(|member| &member.params);
        english::acts(&method.name)
            && !english::finishes(&method.name)
            && params.any(|param| {
                is_the_noun(&param.name) || is_the_noun(simple_name(&param.of_type.name))
            })
    });
    for method in takers.filter(|method| !method.name.starts_with("remove")) {
        findings.relate(&Event::named(&method.name), Relation::Before, &Event::This);
    }
}

/// Whether the clause speaks of all time after a call of the documented method.
fn is_from_now_on(events: &Events, clause: &Clause) -> bool {
    let Events { scope, parsed } = *events;
    let is_further = |noun: usize| {
        parsed.has_child_word(noun, time::LATER_ONES)
            || parsed.has_child_word(noun, "no") && parsed.has_child_word(noun, time::NO_MORE)
    };
    let is_later = clause.has_adverb(parsed, time::FROM_NOW_ON)
        || clause
            .subject
            .into_iter()
            .chain(clause.object(parsed))
            .any(is_further)
        || parsed
            .words
            .windows(3)
            .any(|words| words[0].is("from") && words[1].is(time::THEN) && words[2].is("on"));
    let root = parsed.tree.root();
    let is_conditional = parsed.child(root, "advcl").is_some_and(|at| at < root)
        || parsed.words.has_word(hedges::IF_OR_UNLESS);
    is_later && !is_conditional && scope.has_receiver()
}

/// "Must follow `sign`", "must be preceded by a call to `next`".
fn sequence(events: &Events, clause: &Clause, findings: &mut Findings) {
    let parsed = events.parsed;
    let subject = clause
        .subject
        .map_or(Some(Event::This), |noun| events.of_noun(noun));
    let object = parsed
        .child(clause.verb(), "obj obl")
        .and_then(|noun| events.of_noun(noun));
    let follows = parsed.words[clause.verb()].inflects("follow");
    let relation = if clause.is_passive {
        if clause.is_negated {
            return;
        }
        if follows {
            Relation::Then
        } else {
            Relation::After
        }
    } else if follows != clause.is_negated {
        Relation::After
    } else {
        Relation::Before
    };
    match (subject, object) {
        (Some(earlier @ Event::Calls(_)), Some(Event::This))
            if relation == Relation::Before && !clause.is_negated =>
        {
            findings.relate(&Event::This, Relation::After, &earlier)
        }
        (Some(subject), Some(object)) => findings.relate(&subject, relation, &object),
        _ => {}
    }
}

/// "Should be invoked in tandem with `end`".
fn pairing(events: &Events, clause: &Clause, findings: &mut Findings) {
    let parsed = events.parsed;
    let is_pairing = |&at: &usize| {
        parsed.is_at(at, time::PAIRINGS)
            && parsed.is_at(at + 1, "with")
            && clause.governs(parsed, at)
    };
    let partner = (0..parsed.words.len() - 2)
        .find(is_pairing)
        .and_then(|at| events.of_noun(at + 2));
    if let Some(partner) = partner.filter(Event::finishes) {
        findings.relate(&Event::This, Relation::Then, &partner);
    }
}
