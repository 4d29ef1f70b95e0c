//! The calls behind a state word: "is closed" speaks of `close`, and `isClosed` can test it.

use super::clause::Clause;
use super::event::{Calls, Event, Events};
use super::matcher;
use crate::lexicon::{grammar, states, time};
use crate::spec::{Condition, Term};
use crate::translate::action::Action;
use crate::translate::english::{self, stems_of_name};
use crate::translate::family::Family;
use crate::translate::referent::{self, Referent};
use crate::translate::words::Meaning;

impl Events<'_> {
    /// "On a closed connection": the state in which a call finds its object.
    pub fn of_circumstance(&self, clause: &Clause) -> Option<Event> {
        let parsed = self.parsed;
        let subject = clause.subject.filter(|&noun| {
            parsed.has_child_word(noun, grammar::INDEFINITE_ARTICLES)
                && referent::of(self.scope, parsed, noun) == Referent::Receiver
        });
        let noun = parsed
            .children(clause.verb(), "obl")
            .find(|&noun| parsed.has_child_word(noun, "on"))
            .or(subject)?;
        let state = parsed.children(noun, "amod compound").find(|&at| {
            parsed.words[at].text.ends_with("ed") || parsed.is_at(at, states::ONGOING)
        })?;
        let action = Action::bare(&parsed.words[state].text);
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
        let parsed = self.parsed;
        let at = clause.verb();
        let word = &parsed.words[at];
        if word.meaning != Meaning::Plain
            || word.text.contains('-')
            || word.inflects(states::STATELESS_VERBS)
            || parsed.tree.tag(at).starts_with("NN") && parsed.child(at, "det case").is_some()
        {
            return None;
        }
        // "Connected to another address" and "opened for writing" are narrower than the state that
        // the verb names.
        let is_narrowed =
            parsed.tree.subtree(at).any(|other| {
                clause.governs(parsed, other) && parsed.is_at(other, states::NARROWING)
            }) && word.link.is_none();
        let is_own_thread = actor.is_some_and(|noun| parsed.is_at(noun, "thread"))
            && referent == Referent::Receiver;
        if is_narrowed && !is_loose && !is_own_thread && !clause.has_adverb(parsed, "already") {
            return None;
        }
        let mut action = self.action(clause, actor, referent, is_loose);
        let mut calls = self.bringing_about(self.scope.family, &action, clause, Term::Receiver);
        let only_finishes = calls
            .methods
            .iter()
            .all(|method| states::FINISHERS.has(&method.name));
        if only_finishes && let Referent::Argument(index) = referent {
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
            if let Some((other, None)) = self.resolve(link, None)
                && !observes
            {
                calls.methods.push(other);
            }
        }
        self.calls(calls)
    }

    /// The clause's verb and nouns, for the search among the methods.
    fn action(
        &self,
        clause: &Clause,
        actor: Option<usize>,
        referent: Referent,
        is_loose: bool,
    ) -> Action {
        let parsed = self.parsed;
        let at = clause.verb();
        let word = &parsed.words[at];
        let mut action = Action::bare(&word.text);
        action.patient_may_be_argument = is_loose;
        if parsed.is_at(at + 1, grammar::PARTICLES) && parsed.tree.head(at + 1) == Some(at) {
            action.verb = format!("{} {}", word.text, parsed.words[at + 1].text);
        }
        let mut nearby: Vec<usize> = (0..parsed.words.len())
            .filter(|&other| clause.governs(parsed, other))
            .collect();
        if let Some(noun) = actor {
            nearby.extend(parsed.tree.subtree(noun));
            action.patient_is_type = matches!(parsed.words[noun].meaning, Meaning::Type(_));
            if referent != Referent::Receiver {
                action.patient = parsed.words[noun].stems().pop();
            }
        }
        for other in nearby {
            action.nouns.extend(parsed.words[other].stems());
        }
        // In `getProxyHost`, "the host" is the proxy host.
        if let Some(member) = self.scope.member
            && let Some(patient) = &action.patient
        {
            let own_name = stems_of_name(&member.name);
            if own_name.last() == Some(patient) {
                action.nouns.extend(own_name);
            }
        }
        // "Is put into raw mode" sets that mode.
        if referent == Referent::Receiver
            && word.inflects(states::SWITCHING)
            && let Some(noun) = parsed
                .children(at, "obl")
                .find(|&noun| parsed.is_at(noun, "mode"))
            && let Some(mode) = parsed.modifiers(noun).pop()
        {
            action.verb = "specified".to_owned();
            action.patient = parsed.words[mode].stems().pop();
        }
        action
    }

    fn bringing_about(
        &self,
        family: &Family,
        action: &Action,
        clause: &Clause,
        object: Term,
    ) -> Calls {
        let said = action.verb.as_str();
        let is_adjective = self.parsed.tree.tag(clause.verb()) == "JJ"
            && !english::is_participle(said)
            && !states::REACHED_BY_CALLS.has(said);
        if is_adjective {
            return Calls::default();
        }
        for (verb, is_inverted) in self.readings(family, said, clause) {
            let action = Action {
                verb: verb.to_owned(),
                ..action.clone()
            };
            let is_of_object = action.patient.is_none();
            let mut names = matcher::methods(self.scope, family, &action);
            // A supertype that cannot be seen is taken to follow Java's convention.
            if names.is_empty()
                && family.is_partial
                && is_of_object
                && english::stem(verb) == "close"
            {
                names.push("close");
            }
            if names.is_empty() {
                continue;
            }
            let state = match observer(family, said, verb, is_inverted) {
                Some((name, is_negated)) if is_of_object => {
                    Some(Condition::observed(object, name).negated_if(is_negated))
                }
                _ => None,
            };
            let methods = names.into_iter().map(|name| family.other(name)).collect();
            return Calls {
                methods,
                state,
                is_inverted,
                ..Calls::default()
            };
        }
        Calls::default()
    }

    /// The verbs that may lie behind a state, each with whether the state ends by it.
    fn readings<'a>(
        &self,
        family: &Family,
        state: &'a str,
        clause: &Clause,
    ) -> Vec<(&'a str, bool)> {
        if state == "open"
            && (clause.has_adverb(self.parsed, time::CONTINUING) || family.method("open").is_none())
        {
            return vec![("close", true)];
        }
        if states::STARTED.has(state) {
            return vec![("start", false)];
        }
        match state.strip_prefix("un") {
            Some(verb) if verb.ends_with("ed") => vec![(state, false), (verb, true)],
            _ => vec![(state, false)],
        }
    }
}

/// The observer that tells whether `verb` has happened, and whether it is then false. `said` is the
/// state as the comment names it.
fn observer<'a>(
    family: &'a Family,
    said: &str,
    verb: &str,
    is_inverted: bool,
) -> Option<(&'a str, bool)> {
    if let Some(name) = family.observer_of(said) {
        Some((name, is_inverted))
    } else if let Some(name) = family.observer_of(verb) {
        Some((name, false))
    } else if said == "closed" {
        Some((family.observer_of("open")?, true))
    } else {
        None
    }
}
