//! The calls behind a state word: "is closed" speaks of `close`, and `isClosed` can test it.

use super::clause::Clause;
use super::event::{Calls, Event, Events};
use super::matcher::{self, Action};
use crate::spec::{Condition, Other, Term};
use crate::translate::english::{self, stems_of_name};
use crate::translate::referent::{self, Referent};
use crate::translate::scope::Family;
use crate::translate::words::Meaning;

impl Events<'_> {
    /// "Between `open` and `close`".
    pub fn of_interval(&self, clause: &Clause) -> Option<[Event; 2]> {
        let noun = self
            .parsed
            .children(clause.verb(), "obl")
            .find(|&noun| self.parsed.has_child_word(noun, "between"))?;
        let Event::Calls(calls) = self.of_noun(noun)? else {
            return None;
        };
        let ends: [Other; 2] = calls
            .methods
            .clone()
            .try_into()
            .ok()
            .filter(|_| calls.are_all_meant)?;
        Some(ends.map(|end| {
            Event::Calls(Calls {
                methods: vec![end],
                ..calls.clone()
            })
        }))
    }

    /// "On a closed connection": the state in which a call finds its object.
    pub fn of_circumstance(&self, clause: &Clause) -> Option<Event> {
        let parsed = self.parsed;
        let subject = clause.subject.filter(|&noun| {
            parsed.has_child_word(noun, "a an")
                && referent::of(self.scope, parsed, noun) == Referent::Receiver
        });
        let noun = parsed
            .children(clause.verb(), "obl")
            .find(|&noun| parsed.has_child_word(noun, "on"))
            .or(subject)?;
        let state = parsed.children(noun, "amod compound").find(|&at| {
            parsed.words[at].text.ends_with("ed") || parsed.is_at(at, "open running")
        })?;
        let action = Action {
            verb: parsed.words[state].text.clone(),
            nouns: Vec::new(),
            patient: None,
            patient_may_be_argument: false,
            patient_is_type: false,
        };
        self.calls(self.bringing_about(self.scope.family, &action, clause, Term::Receiver))
    }

    /// "is closed", "has been shut down", "writing any data": the call that brings that about.
    pub fn of_state(
        &self,
        clause: &Clause,
        actor: Option<usize>,
        referent: Referent,
        is_loose: bool,
    ) -> Option<Event> {
        let (parsed, at) = (self.parsed, clause.verb());
        let word = &parsed.words[at];
        if word.meaning != Meaning::Plain
            || word.text.contains('-')
            || word.inflects("be have do return throw occur contain")
            || parsed.tree.tag(at).starts_with("NN") && parsed.child(at, "det case").is_some()
        {
            return None;
        }
        // "Connected to another address" and "opened for writing" are narrower than the state that
        // the verb names.
        let is_narrowed = parsed.tree.subtree(at).any(|other| {
            clause.governs(parsed, other)
                && parsed.is_at(other, "different exceptionally abnormally another thread")
        }) && word.link.is_none();
        let is_own_thread = actor.is_some_and(|noun| parsed.is_at(noun, "thread"))
            && referent == Referent::Receiver;
        if is_narrowed && !is_loose && !is_own_thread && !clause.has_adverb(parsed, "already") {
            return None;
        }
        let particle = parsed
            .is_at(at + 1, "down up out off on")
            .then(|| at + 1)
            .filter(|&next| parsed.tree.head(next) == Some(at));
        let verb = particle.map_or(word.text.clone(), |particle| {
            format!("{} {}", word.text, parsed.words[particle].text)
        });
        let stems = |at: usize| match &parsed.words[at].meaning {
            Meaning::Type(name) => stems_of_name(name),
            _ => stems_of_name(&parsed.words[at].text),
        };
        let nearby = (0..parsed.words.len())
            .filter(|&other| clause.governs(parsed, other))
            .chain(actor.into_iter().flat_map(|noun| parsed.tree.subtree(noun)));
        let mut action = Action {
            verb,
            nouns: nearby.flat_map(stems).collect(),
            patient: actor
                .filter(|_| referent != Referent::Receiver)
                .and_then(|noun| stems(noun).pop()),
            patient_may_be_argument: is_loose,
            patient_is_type: actor
                .is_some_and(|noun| matches!(parsed.words[noun].meaning, Meaning::Type(_))),
        };
        // In `getProxyHost`, "the host" is the proxy host.
        let own_name = self
            .scope
            .member
            .map(|member| stems_of_name(&member.name))
            .unwrap_or_default();
        if action.patient.is_some() && own_name.last() == action.patient.as_ref() {
            action.nouns.extend(own_name);
        }
        // "Is put into raw mode" sets that mode.
        let mode = parsed
            .children(at, "obl")
            .find(|&noun| parsed.is_at(noun, "mode") && word.inflects("put place switch set"));
        if let Some(mode) = mode
            .filter(|_| referent == Referent::Receiver)
            .and_then(|noun| parsed.modifiers(noun).pop())
        {
            (action.verb, action.patient) = ("specified".to_owned(), stems(mode).pop());
        }
        let mut calls = self.bringing_about(self.scope.family, &action, clause, Term::Receiver);
        let only_finishes = calls
            .methods
            .iter()
            .all(|method| english::is_in(&method.name, english::FINISHERS));
        if let (Referent::Argument(index), true) = (referent, only_finishes) {
            action.patient = None;
            let family = self.scope.family_of(&Term::Argument(index))?;
            calls = Calls {
                argument: Some(index),
                ..self.bringing_about(&family, &action, clause, Term::Argument(index))
            };
        }
        if calls.methods.is_empty()
            && referent == Referent::Receiver
            && let Some(link) = &word.link
        {
            let observes = self.scope.family.predicate(&link.name, 0).is_some();
            calls.methods.extend(
                self.resolve(link, None)
                    .filter(|(_, on)| on.is_none() && !observes)
                    .map(|(other, _)| other),
            );
        }
        self.calls(calls)
    }

    fn bringing_about(
        &self,
        family: &Family,
        action: &Action,
        clause: &Clause,
        object: Term,
    ) -> Calls {
        let said = action.verb.as_str();
        let is_no_longer = clause.has_adverb(self.parsed, "longer still");
        let mut readings = vec![(said, false)];
        match said {
            "open" if is_no_longer || family.method("open").is_none() => {
                readings = vec![("close", true)]
            }
            "running" | "active" | "alive" => readings = vec![("start", false)],
            _ => readings.extend(
                said.strip_prefix("un")
                    .filter(|rest| rest.ends_with("ed"))
                    .map(|rest| (rest, true)),
            ),
        }
        let is_adjective = self.parsed.tree.tag(clause.verb()) == "JJ"
            && !english::is_participle(said)
            && !english::is_in(said, "open running active alive shutdown");
        for (verb, is_inverted) in readings.into_iter().filter(|_| !is_adjective) {
            let action = Action {
                verb: verb.to_owned(),
                nouns: action.nouns.clone(),
                patient: action.patient.clone(),
                ..*action
            };
            let mut methods = matcher::methods(self.scope, family, &action);
            // A supertype that cannot be seen is taken to follow Java's convention.
            if methods.is_empty()
                && family.is_partial
                && action.patient.is_none()
                && english::stem(verb) == "close"
            {
                methods.push("close");
            }
            if !methods.is_empty() {
                let holds =
                    |name| Condition::Holds(Term::observer(object.clone(), name, Vec::new()));
                let as_said = family
                    .observer_of(said)
                    .map(holds)
                    .map(|test| if is_inverted { test.negated() } else { test });
                let opposite = || {
                    family
                        .observer_of("open")
                        .filter(|_| said == "closed")
                        .map(|name| holds(name).negated())
                };
                let state = as_said
                    .or_else(|| family.observer_of(verb).map(holds))
                    .or_else(opposite)
                    .filter(|_| action.patient.is_none());
                return Calls {
                    methods: methods.into_iter().map(|name| family.other(name)).collect(),
                    state,
                    is_inverted,
                    ..Calls::default()
                };
            }
        }
        Calls::default()
    }
}
