//! Settles the direction: from a clause's stance and its link in time to a relation between two
//! events.

use super::clause::{Clause, Link, Marker, Modal};
use super::dependent::Dependent;
use super::event::{Event, Events};
use super::findings::Findings;
use super::stance::{self, Proposition, Stance};
use super::unlinked;
use crate::lexicon::{boundaries, calls, grammar, hedges, time};
use crate::spec::{Condition, Relation, Term};
use crate::translate::english;
use crate::translate::parsed::Parsed;
use crate::translate::scope::Scope;

pub struct Direction<'a> {
    pub events: Events<'a>,
    pub findings: Findings<'a>,
}

impl<'a> Direction<'a> {
    pub fn new(scope: &'a Scope, parsed: &'a Parsed) -> Self {
        Direction {
            events: Events { scope, parsed },
            findings: Findings::new(scope),
        }
    }

    /// Reads one clause of a description or a class comment.
    pub fn statement(&mut self, clause: &Clause) {
        let Events { scope, parsed } = self.events;
        self.findings.is_advice = stance::is_advice(&self.events, clause);
        if unlinked::prerequisite(&self.events, clause, &mut self.findings) {
            return;
        }
        let Some(proposition) = Proposition::of(&self.events, clause) else {
            return unlinked::refusal_of_new(&self.events, clause, &mut self.findings);
        };
        let Proposition { stance, ref event } = proposition;
        let verb = &parsed.words[clause.verb()];
        scope.note(|| {
            let event = event
                .as_ref()
                .map_or("no call".to_owned(), Event::to_string);
            format!("proposition at \"{}\": {stance:?}, {event}", verb.text)
        });
        let mut links = clause.links(parsed);
        if let Some(action) = clause.action_in_subject(parsed) {
            links.extend(action.links(parsed));
        }
        if let Some(event) = event
            && self.forbids_repeat(stance, event, clause, &links)
        {
            self.findings.once(event, None);
            if stance == Stance::Forbidden {
                return;
            }
        }
        // "Is only invoked if ..." tells when a hook runs.
        let is_hook =
            matches!(clause.modal, Modal::Will | Modal::Plain) && verb.inflects(calls::INVOKING);
        if is_hook && stance == Stance::Confined {
            links.retain(|link| link.marker != Marker::If);
        }
        // A rule that holds only under some other condition can explain a failure, but promises
        // nothing.
        self.findings.is_advice |= links.len() > 1
            && links.iter().any(|link| {
                parsed.is_at(link.word, hedges::IF_OR_UNLESS) && self.events.at(link.head).is_none()
            });
        let before = self.findings.found.len();
        for &link in &links {
            self.follow(&proposition, link);
        }
        if self.findings.found.len() == before {
            unlinked::conclude(
                &self.events,
                &proposition,
                clause,
                &links,
                &mut self.findings,
            );
        } else if self.lists_uses(&proposition, clause) {
            self.findings
                .relate(&Event::AnyUse(None), Relation::Before, &Event::This);
        }
    }

    /// Reads one link of a clause.
    fn follow(&mut self, proposition: &Proposition, link: Link) {
        let parsed = self.events.parsed;
        // "Only after `open`, and not after `close`".
        let is_excepted = parsed.follows(link.word, "not")
            && parsed.follows(link.word - 1, boundaries::CONTRASTS);
        let stance = if is_excepted {
            Stance::Forbidden
        } else {
            proposition.stance
        };
        self.linked(stance, proposition.event.as_ref(), link, true);
    }

    /// A `close` that lists the "further" calls which fail has listed what the object is for.
    fn lists_uses(&self, proposition: &Proposition, clause: &Clause) -> bool {
        let Events { scope, parsed } = self.events;
        proposition.stance == Stance::Forbidden
            && scope.finishes()
            && matches!(&proposition.event, Some(Event::Calls(calls)) if calls.methods.len() >= 3)
            && clause
                .subject
                .is_some_and(|noun| parsed.follows(noun, time::FURTHER))
    }

    /// Reads one case of a `@throws` tag, whose clauses say when the call is refused.
    pub fn refusal(&mut self, is_unless: bool) {
        let head = self.events.parsed.tree.root();
        if self.events.parsed.child(head, "nsubj expl").is_some() {
            let marker = if is_unless { Marker::Until } else { Marker::If };
            let link = Link {
                marker,
                word: head,
                head,
            };
            self.linked(Stance::Forbidden, Some(&Event::This), link, false);
        }
    }

    fn forbids_repeat(
        &self,
        stance: Stance,
        event: &Event,
        clause: &Clause,
        links: &[Link],
    ) -> bool {
        let parsed = self.events.parsed;
        // "Is called once for each class" counts classes.
        let is_for_each = clause.modal != Modal::May
            && parsed
                .words
                .windows(2)
                .any(|pair| pair[1].is("each") && !pair[0].is("on"));
        let is_repeat = clause.is_repeated(parsed)
            || clause
                .subject
                .is_some_and(|noun| parsed.has_child_word(noun, "second"))
            || clause
                .action_in_subject(parsed)
                .is_some_and(|action| action.is_repeated(parsed));
        let is_after_itself = |link: &Link| {
            self.events
                .at(link.head)
                .is_some_and(|(other, _)| other == *event)
        };
        links.iter().all(|link| link.marker != Marker::If)
            && match stance {
                Stance::Confined => clause.is_limited_to_once(parsed) && !is_for_each,
                Stance::Forbidden => {
                    is_repeat
                        && links
                            .iter()
                            .all(|link| link.marker != Marker::After || is_after_itself(link))
                }
                _ => false,
            }
    }

    /// Relates `event` to each of the events at the end of `link`.
    fn linked(&mut self, stance: Stance, event: Option<&Event>, link: Link, is_loose: bool) {
        let parsed = self.events.parsed;
        // "Before or after" allows both.
        let is_paired = parsed.is_at(link.word + 1, grammar::COORDINATORS)
            || parsed.follows(link.word, "or")
                && parsed.follows(link.word - 1, time::BEFORE_OR_AFTER);
        if link.word != link.head && is_paired {
            return;
        }
        // A list of names is one event, and a conjunct with its own marker is another link.
        let is_apart = |head: usize| {
            if parsed.is_clause(head) {
                return !parsed.has_child_word(head, time::CLAUSE_LINKS);
            }
            let is_noun = !parsed.is_predicate(link.head) && !parsed.words[head].is_method();
            is_noun && !parsed.has_child_word(head, time::NOUN_LINKS)
        };
        let heads: Vec<usize> = parsed
            .conjuncts(link.head)
            .into_iter()
            .filter(|&head| head == link.head || is_apart(head))
            .collect();
        let is_refusal =
            matches!(stance, Stance::Forbidden | Stance::Futile) && link.marker == Marker::If;
        let first = self.findings.found.len();
        for (index, &head) in heads.iter().enumerate() {
            // A state that refuses the call only together with another is no rule by itself.
            let is_joint = heads[index..].iter().take(2).any(|&at| {
                at != link.head && parsed.has_child_word(at, grammar::ADDING_CONJUNCTIONS)
            });
            if is_refusal && is_joint {
                continue;
            }
            let Some(dependent) = self.dependent(Link { head, ..link }, is_loose) else {
                continue;
            };
            if is_refusal && self.refused_call(stance, &dependent) {
                continue;
            }
            if let Some(event) = event {
                self.settle(stance, event, &dependent);
            }
        }
        if !is_refusal
            && heads[1..]
                .iter()
                .any(|&head| parsed.has_child_word(head, "or"))
        {
            self.findings.merge_alternatives(first);
        }
    }

    fn dependent(&self, link: Link, is_loose: bool) -> Option<Dependent> {
        let Events { scope, parsed } = self.events;
        let clause = parsed
            .is_clause(link.head)
            .then(|| Clause::at(parsed, link.head));
        let event = match &clause {
            // "If it cannot be closed" reports no call.
            Some(clause) if clause.modal == Modal::May && link.marker != Marker::Before => {
                return None;
            }
            Some(clause) => self
                .events
                .of_clause(clause, is_loose && link.marker != Marker::If)?,
            None => self.events.at(link.head)?.0,
        };
        scope.note(|| format!("linked by \"{}\": {event}", parsed.words[link.word].text));
        Some(Dependent {
            event,
            clause,
            link,
        })
    }

    /// "Fails if this method is called after `close`" forbids the call that its condition
    /// describes. Returns whether the condition was of that kind.
    fn refused_call(&mut self, stance: Stance, dependent: &Dependent) -> bool {
        let parsed = self.events.parsed;
        let event = &dependent.event;
        let Some(clause) = dependent
            .clause
            .as_ref()
            .filter(|clause| !clause.is_negated)
        else {
            return false;
        };
        if clause.is_repeated(parsed) && stance == Stance::Forbidden && *event == Event::This {
            self.findings.once(event, None);
            return true;
        }
        let is_active = parsed.child(clause.verb(), "cop").is_none() && !clause.is_passive;
        let is_call = parsed.words[clause.verb()].inflects(calls::PRESENT_CALL_VERBS)
            || *event == Event::This && is_active;
        if !is_call || dependent.is_past(parsed) {
            return false;
        }
        if let Some(state) = self.events.of_circumstance(clause) {
            self.findings.relate(event, Relation::Before, &state);
        }
        for inner in clause.links(parsed) {
            self.linked(stance, Some(event), inner, true);
        }
        true
    }

    fn settle(&mut self, stance: Stance, event: &Event, dependent: &Dependent) {
        use Event::*;
        use Relation::*;
        use Stance::*;
        let Events { scope, parsed } = self.events;
        let Some(relation) = dependent.relation(parsed, stance) else {
            return;
        };
        let other = &dependent.event;
        let findings = &mut self.findings;
        match (stance, relation, event, other) {
            (Forbidden, Before, This, This)
                if dependent
                    .clause
                    .as_ref()
                    .is_some_and(|clause| !parsed.words[clause.verb()].inflects("return")) =>
            {
                let observer = scope
                    .family
                    .observer_of(&parsed.words[dependent.link.head].text);
                let state =
                    observer.map(|name| Condition::observed(Term::Receiver, name).negated());
                findings.once(event, state);
            }
            _ if event == other => {}
            // "Once this method is called, `write` may be". Said of `close`, that lifts a ban.
            (Enabled, After, Calls(_), This)
                if event.is_named() && scope.has_receiver() && !scope.finishes() =>
            {
                findings.relate(event, After, other)
            }
            (Enabled, ..) => {}
            (Required, Before, Calls(_), _) if scope.is_constructor() => {
                findings.relate(&This, Then, event)
            }
            // "`init` must be called before this method". A setter, though, may well be left out.
            (Required, Before, Calls(_), This) => findings.relate(other, After, event),
            (Required, Before, Calls(calls), Calls(_))
                if !calls
                    .methods
                    .iter()
                    .all(|method| method.name.starts_with("set")) =>
            {
                findings.relate(other, After, event)
            }
            // A method that sets the object up is needed by those that it has to precede.
            (Required, Before, This, Calls(_))
                if scope
                    .member
                    .is_some_and(|member| english::sets_up(&member.name)) =>
            {
                findings.relate(event, Before, other);
                findings.relate(other, After, event);
            }
            (Required, Before, Calls(_), AnyUse(None)) if scope.member.is_some() => {}
            // "Once the contents are written, `end` must be called" finishes what the member began.
            (Required, After, Calls(_), Calls(_))
                if !other.is_named() && scope.has_receiver() && event.finishes() =>
            {
                findings.relate(&This, Then, event)
            }
            (Required, After, Calls(_), This | Calls(_)) => findings.relate(other, Then, event),
            (Required, After, _, AnyUse(_)) => {}
            _ => findings.relate(event, relation, other),
        }
    }
}
