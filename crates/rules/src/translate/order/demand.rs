//! Places a call that a clause demands without saying when: "the caller must then call `end`".

use super::clause::{Clause, Link, Marker, Modal};
use super::event::{Calls, Event, Events};
use super::findings::Findings;
use crate::lexicon::{Vocabulary, calls, grammar, hedges, modality, time};
use crate::spec::Relation;
use crate::translate::english;
use crate::translate::referent::{self, Referent};
use crate::translate::words::WordSlice;

/// A call of other methods that the clause demands.
pub struct Demand<'a> {
    pub events: &'a Events<'a>,
    pub clause: &'a Clause,
    pub links: &'a [Link],
    pub event: &'a Event,
    pub calls: &'a Calls,
}

impl Demand<'_> {
    pub fn conclude(&self, findings: &mut Findings) {
        if self.events.scope.member.is_none() {
            if let Some(starter) = self.starter() {
                findings.relate(&starter, Relation::Then, self.event);
            }
        } else if let Some(relation) = self.relation_to_member() {
            findings.relate(&Event::This, relation, self.event);
        }
    }

    fn has_adverb(&self, list: impl Vocabulary) -> bool {
        self.clause.has_adverb(self.events.parsed, list)
    }

    fn is_command(&self) -> bool {
        let clause = self.clause;
        clause.subject.is_none()
            && !clause.is_passive
            && clause.chain.len() == 1
            && !self
                .events
                .parsed
                .has_child_word(clause.verb(), modality::MUST_OR_SHOULD)
    }

    /// "When it is no longer needed".
    fn is_at_the_end(&self, link: &Link) -> bool {
        let parsed = self.events.parsed;
        parsed
            .tree
            .subtree(link.head)
            .any(|at| parsed.words[at].inflects(time::END_OF_USE))
    }

    /// For a class comment's "must be closed", the call after which that is due.
    fn starter(&self) -> Option<Event> {
        let is_firm = (self.clause.modal == Modal::Must || self.calls.are_named)
            && !self.is_command()
            && !self.has_adverb(modality::INSTEAD);
        let is_due = self.event.finishes()
            && is_firm
            && self.links.iter().all(|link| self.is_at_the_end(link));
        let is_declared = |name: &String| {
            self.events
                .scope
                .family
                .overloads(name)
                .iter()
                .any(|member| !member.is_static)
        };
        let opener = self
            .calls
            .methods
            .iter()
            .filter_map(|method| english::opener(&method.name))
            .find(is_declared);
        is_due.then(|| Event::named(opener.as_deref().unwrap_or("<init>")))
    }

    fn relation_to_member(&self) -> Option<Relation> {
        let Events { scope, parsed } = *self.events;
        let clause = self.clause;
        let member = scope.member?;
        let creates = member.is_constructor()
            || member.is_static && scope.family.is_named(&member.result.name);
        let finishes = self.event.finishes();
        let is_about_result = clause
            .patient(parsed)
            .is_some_and(|noun| parsed.has_child_word(noun, calls::RESULTING));
        if self.is_pointer()
            || is_about_result && !creates
            || self.is_conditional() && !(creates && finishes)
        {
            return None;
        }
        let is_state = is_state_of_object(self.events, clause);
        if self.calls.argument.is_some() {
            return (!finishes && (self.is_earlier() || is_state)).then_some(Relation::After);
        }
        if creates || member.is_static {
            return creates.then_some(Relation::Then);
        }
        if self.is_earlier() {
            return Some(Relation::After);
        }
        let is_due = self.is_later() || finishes && !scope.finishes();
        if self.calls.are_named && is_due || self.has_adverb("then") {
            return Some(Relation::Then);
        }
        let is_precondition =
            is_state && !finishes && clause.modal == Modal::Must && self.links.is_empty();
        is_precondition.then_some(Relation::After)
    }

    fn is_earlier(&self) -> bool {
        self.events
            .parsed
            .has_child_word(self.clause.verb(), grammar::PRESENT_HAVE)
            || self.has_adverb(time::BEFOREHAND)
    }

    fn is_later(&self) -> bool {
        self.has_adverb(time::LATER) || self.links.iter().any(|link| link.marker == Marker::After)
    }

    /// "Use `clear` to empty it" points to another method, and demands nothing. Nor does "to read
    /// it again, call `reset` first".
    fn is_pointer(&self) -> bool {
        let parsed = self.events.parsed;
        let verb = self.clause.verb();
        let has_purpose = parsed
            .children(verb, "advcl")
            .any(|at| at < verb && parsed.has_child_word(at, "to"));
        let is_timed =
            self.is_earlier() || self.is_later() || self.event.finishes() && !self.links.is_empty();
        self.has_adverb(modality::INSTEAD) || self.is_command() && (has_purpose || !is_timed)
    }

    fn is_conditional(&self) -> bool {
        let parsed = self.events.parsed;
        let is_condition = |link: &Link| {
            parsed.is_at(link.word, hedges::IF_OR_UNLESS)
                || parsed.is_at(link.word, hedges::WHEN) && !self.is_at_the_end(link)
        };
        self.links.iter().any(is_condition) || parsed.words[..self.clause.verb()].has_word("else")
    }
}

/// "The lamp must be lit".
pub fn is_state_of_object(events: &Events, clause: &Clause) -> bool {
    let Events { scope, parsed } = *events;
    let is_object = |noun| referent::of(scope, parsed, noun) != Referent::Other;
    clause.is_passive
        && !parsed.words[clause.verb()].inflects(calls::VERBS)
        && clause.subject.is_some_and(is_object)
}
