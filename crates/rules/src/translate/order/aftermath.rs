//! What a comment says is so once the method returns: "the list will be empty", "`size()` is then
//! 0".

use super::clause::{Clause, Marker, Modal};
use super::event::{Event, Events};
use crate::lexicon::{boundaries, calls, grammar, hedges, states, time, values};
use crate::spec::{Claim, Comparison, Condition, Order, Other, Relation, Term};
use crate::translate::parsed::Parsed;
use crate::translate::referent::{self, Referent};
use crate::translate::scope::Sort;
use crate::translate::words::Meaning;

pub fn claim(events: &Events, clause: &Clause) -> Option<Claim> {
    let Events { scope, parsed } = *events;
    let links = clause.links(parsed);
    let is_on_return = |at: usize| {
        links.iter().any(|link| {
            link.word == at && !parsed.is_at(at, "while") && is_return(events, link.head)
        })
    };
    let is_hedged = (0..parsed.words.len())
        .any(|at| parsed.is_at(at, hedges::OF_POSTCONDITIONS) && !is_on_return(at));
    if !scope.has_receiver() || is_hedged || !matches!(clause.modal, Modal::Will | Modal::Plain) {
        return None;
    }
    if parsed.words[clause.verb()].inflects(states::LEAVING) && !clause.is_negated {
        return of_leaving(events, clause);
    }
    let subject = clause.subject?;
    let observer = observer(events, subject);
    let is_after_this = links.iter().any(|link| {
        matches!(link.marker, Marker::After | Marker::If) && is_return(events, link.head)
    });
    if !(is_after_this || links.is_empty() && is_said_of_later(parsed, clause, observer.is_some()))
    {
        return None;
    }
    if let Meaning::Test(test) = &parsed.words[clause.verb()].meaning {
        let is_on_receiver = test.is_fully_known() && test.terms().contains(&&Term::Receiver);
        return is_on_receiver.then(|| Claim::always(test.clone()));
    }
    match observer {
        Some(observer) => of_observer(events, clause, &observer),
        None if referent::of(scope, parsed, subject) != Referent::Receiver => None,
        None if parsed.child(clause.verb(), "obj").is_some() => of_possession(events, clause),
        None => of_state(events, clause.verb(), clause.is_negated),
    }
}

/// "Discards the stock, leaving the vault empty."
fn of_leaving(events: &Events, clause: &Clause) -> Option<Claim> {
    let Events { scope, parsed } = *events;
    let is_state = |&at: &usize| {
        parsed.tree.tag(at) == "JJ" && parsed.is_at(at + 1, boundaries::STOP_OR_COMMA)
    };
    let state = parsed.tree.subtree(clause.verb()).find(is_state)?;
    let noun = clause
        .object(parsed)
        .or_else(|| parsed.child(state, "nsubj"))?;
    if referent::of(scope, parsed, noun) != Referent::Receiver {
        return None;
    }
    of_state(events, state, false)
}

/// Whether a clause without a link speaks of the time after the call.
fn is_said_of_later(parsed: &Parsed, clause: &Clause, has_observer: bool) -> bool {
    let top = clause.chain[0];
    let is_on_return = parsed
        .children(clause.verb(), "obl")
        .any(|noun| parsed.is_at(noun, "return") && parsed.follows(noun, "on"));
    let is_later = clause.has_adverb(parsed, time::AFTERWARDS)
        || clause
            .subject
            .is_some_and(|noun| parsed.has_child_word(noun, "subsequent"));
    let is_guaranteed = parsed
        .tree
        .head(top)
        .is_some_and(|verb| parsed.is_at(verb, "guarantees"));
    let is_consequence = has_observer && (clause.has_adverb(parsed, time::THEN) || is_guaranteed)
        || parsed.has_child_word(top, "so")
            && (has_observer || parsed.is_at(clause.verb(), "empty"));
    let is_future = clause.modal == Modal::Will && clause.has_adverb(parsed, "then");
    is_on_return || is_later || is_consequence || is_future
}

fn is_return(events: &Events, head: usize) -> bool {
    events.parsed.is_at(head, time::RETURN_NOUNS) || events.at(head) == Some((Event::This, false))
}

/// The method in "`isOpen()`", "calls to `isOpen()`" or "the size".
fn observer(events: &Events, subject: usize) -> Option<String> {
    let Events { scope, parsed } = *events;
    let noun = if parsed.words[subject].inflects(calls::NOUNS) {
        parsed.child(subject, "nmod")?
    } else {
        subject
    };
    let word = &parsed.words[noun];
    let name = match &word.meaning {
        Meaning::Method(method)
            if method
                .owner
                .as_ref()
                .is_none_or(|owner| scope.family.is_named(owner)) =>
        {
            &method.name
        }
        Meaning::Plain
            if word.is(values::LENGTHS)
                && parsed.child(subject, "nmod compound amod").is_none() =>
        {
            &word.text
        }
        _ => return None,
    };
    let is_other = scope.member.is_some_and(|member| member.name != *name);
    (is_other && scope.family.taking(name, 0).is_some()).then(|| name.clone())
}

fn of_observer(events: &Events, clause: &Clause, observer: &str) -> Option<Claim> {
    let parsed = events.parsed;
    let verb = clause.verb();
    let at = if parsed.words[verb].inflects(calls::YIELDING) {
        parsed.child(verb, "obj xcomp advmod")?.max(verb + 1)
    } else {
        verb
    };
    let word = &parsed.words[at];
    let term = Term::observer(Term::Receiver, observer, Vec::new());
    if !parsed.is_at(at + 1, boundaries::AFTER_STATED_VALUE) {
        return None;
    }
    let property = match (&word.meaning, events.scope.sort(&term)) {
        (_, Sort::Boolean) if word.is(values::TRUTH_VALUES) => {
            return Some(ensures(
                observer,
                Vec::new(),
                word.is("false") != clause.is_negated,
            ));
        }
        (Meaning::Value(value), sort)
            if sort == events.scope.sort(value) && matches!(sort, Sort::Number | Sort::Text) =>
        {
            Condition::Compare(term, Comparison::Equal, value.clone())
        }
        _ if word.is("null") && events.scope.can_be_null(&term) => Condition::IsNull(term),
        _ => return None,
    };
    Some(Claim::always(property.negated_if(clause.is_negated)))
}

/// "will be empty", "is no longer valid", "remains invalid".
fn of_state(events: &Events, at: usize, is_negated: bool) -> Option<Claim> {
    let parsed = events.parsed;
    let at = if parsed.words[at].inflects(states::LINKING_VERBS) {
        parsed.child(at, "xcomp")?
    } else {
        at
    };
    let state = &parsed.words[at].text;
    let family = events.scope.family;
    let (name, is_opposite) = match family.observer_of(state) {
        Some(name) => (name, false),
        None => {
            let mut opposites = grammar::NEGATING_PREFIXES
                .iter()
                .filter_map(|prefix| state.strip_prefix(prefix));
            (opposites.find_map(|state| family.observer_of(state))?, true)
        }
    };
    (events.scope.member?.name != name)
        .then(|| ensures(name, Vec::new(), is_negated != is_opposite))
}

/// "will not contain the element": an observer that takes the member's one argument.
fn of_possession(events: &Events, clause: &Clause) -> Option<Claim> {
    let Events { scope, parsed } = *events;
    let object = clause.object(parsed)?;
    let mut nouns = parsed
        .tree
        .subtree(clause.verb())
        .filter(|&at| at >= object && parsed.tree.tag(at) == "NN" && clause.governs(parsed, at));
    let noun = nouns.find(|&at| {
        referent::of(scope, parsed, at) == Referent::Argument(0)
            || at == object && parsed.has_child_word(at, "the")
    })?;
    if scope.params().len() != 1
        || parsed.has_child_word(object, "no")
        || scope.sort(&Term::Argument(0)) == Sort::Container
    {
        return None;
    }
    let verb = &parsed.words[clause.verb()].stem;
    let fitting = [
        vec![verb.clone(), parsed.words[noun].stem.clone()],
        vec![verb.clone()],
    ];
    let method = fitting
        .iter()
        .find_map(|stems| scope.family.methods().find(|method| method.stems == *stems))?;
    let observer = scope
        .family
        .predicate(&method.name, 1)
        .filter(|observer| Some(&observer.name) != scope.member.map(|member| &member.name))?;
    Some(ensures(
        &observer.name,
        observer.param_types(),
        clause.is_negated,
    ))
}

fn ensures(name: &str, params: Vec<String>, negated: bool) -> Claim {
    Claim::Order(Order::new(
        Relation::Ensures,
        vec![Other {
            name: name.to_owned(),
            params: Some(params),
            negated,
        }],
    ))
}
