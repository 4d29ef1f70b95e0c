//! Settles the direction: from a clause's stance and its link in time to a relation between two
//! events.

use super::clause::{Clause, Link, Marker, Modal};
use super::event::{Event, Events};
use super::findings::Findings;
use super::stance::{self, Proposition, Stance};
use super::{describe, unlinked};
use crate::spec::{Condition, Relation, Term};
use crate::translate::english;
use crate::translate::parsed::Parsed;
use crate::translate::scope::Scope;
use crate::translate::words::Meaning;

pub struct Direction<'a> {
    pub events: Events<'a>,
    pub findings: Findings<'a>,
}

/// The far end of a link.
struct Dependent {
    event: Event,
    /// `None` for a noun phrase.
    clause: Option<Clause>,
    link: Link,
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
        let Some(Proposition { stance, event }) = Proposition::of(&self.events, clause) else {
            return unlinked::refusal_of_new(&self.events, clause, &mut self.findings);
        };
        scope.note(|| {
            format!(
                "proposition at \"{}\": {stance:?}, {}",
                parsed.words[clause.verb()].text,
                describe(event.as_ref())
            )
        });
        let action = clause.action_in_subject(parsed);
        let mut links: Vec<Link> = [clause]
            .into_iter()
            .chain(&action)
            .flat_map(|clause| clause.links(parsed))
            .collect();
        if let Some(event) = event
            .as_ref()
            .filter(|event| self.forbids_repeat(stance, event, clause, &links))
        {
            self.findings.once(event, None);
            if stance == Stance::Forbidden {
                return;
            }
        }
        // "Is only invoked if ..." tells when a hook runs.
        let is_hook = matches!(clause.modal, Modal::Will | Modal::Plain)
            && parsed.words[clause.verb()].inflects("call invoke");
        links.retain(|link| !(link.marker == Marker::If && stance == Stance::Confined && is_hook));
        // A rule that holds only under some other condition can explain a failure, but promises
        // nothing.
        self.findings.is_advice |= links.len() > 1
            && links.iter().any(|link| {
                parsed.is_at(link.word, "if unless") && self.events.at(link.head).is_none()
            });
        let before = self.findings.found.len();
        for &link in &links {
            let implied = self
                .is_own_work(stance, clause, link)
                .then_some(Event::This);
            // "Only after `open`, and not after `close`".
            let is_excepted =
                parsed.follows(link.word, "not") && parsed.follows(link.word - 1, "and but ,");
            self.linked(
                if is_excepted {
                    Stance::Forbidden
                } else {
                    stance
                },
                event.as_ref().or(implied.as_ref()),
                link,
                true,
            );
        }
        // A `close` that lists the "further" calls which fail has listed what the object is for.
        let lists_uses = matches!(&event, Some(Event::Calls(calls)) if calls.methods.len() >= 3)
            && clause
                .subject
                .is_some_and(|noun| parsed.follows(noun, "further subsequent"));
        if lists_uses
            && stance == Stance::Forbidden
            && scope.finishes()
            && self.findings.found.len() > before
        {
            self.findings
                .relate(&Event::AnyUse(None), Relation::Before, &Event::This);
        }
        if self.findings.found.len() == before {
            unlinked::conclude(
                &self.events,
                &Proposition { stance, event },
                clause,
                &links,
                &mut self.findings,
            );
        }
    }

    /// Reads one case of a `@throws` tag, whose clauses say when the call is refused.
    pub fn refusal(&mut self, is_unless: bool) {
        let head = self.events.parsed.tree.root();
        if self.events.parsed.child(head, "nsubj expl").is_some() {
            let marker = if is_unless { Marker::Until } else { Marker::If };
            self.linked(
                Stance::Forbidden,
                Some(&Event::This),
                Link {
                    marker,
                    word: head,
                    head,
                },
                false,
            );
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

    /// "The items have to be entered before `sign`" speaks of the method whose summary is about
    /// items.
    fn is_own_work(&self, stance: Stance, clause: &Clause, link: Link) -> bool {
        let Events { scope, parsed } = self.events;
        let mut words = clause.patient(parsed).into_iter().chain([clause.verb()]);
        (stance == Stance::Required
            && link.marker == Marker::Before
            && clause.is_passive
            && scope.has_receiver())
            && words.any(|at| scope.summary_stems().contains(&parsed.words[at].stem))
            && self
                .events
                .at(link.head)
                .is_some_and(|(event, _)| event.is_named())
    }

    /// Relates `event` to each of the events at the end of `link`.
    fn linked(&mut self, stance: Stance, event: Option<&Event>, link: Link, is_loose: bool) {
        let parsed = self.events.parsed;
        // "Before or after" allows both.
        let is_paired = parsed.is_at(link.word + 1, "or and")
            || parsed.follows(link.word, "or") && parsed.follows(link.word - 1, "before after");
        if link.word != link.head && is_paired {
            return;
        }
        // A list of names is one event, and a conjunct with its own marker is another link.
        let is_apart = |head: usize| {
            let is_noun = !parsed.is_predicate(link.head)
                && !matches!(parsed.words[head].meaning, Meaning::Method(_));
            (parsed.is_clause(head) || is_noun)
                && !parsed.has_child_word(
                    head,
                    if parsed.is_clause(head) {
                        "before after until once"
                    } else {
                        "before after until not prior"
                    },
                )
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
            let is_joint = heads[index..]
                .iter()
                .take(2)
                .any(|&at| at != link.head && parsed.has_child_word(at, "and but"));
            if !(is_refusal && is_joint)
                && let Some(dependent) = self.dependent(Link { head, ..link }, is_loose)
                && !(is_refusal && self.refused_call(stance, &dependent))
            {
                event.inspect(|event| self.settle(stance, event, &dependent));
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
        scope.note(|| {
            format!(
                "linked by \"{}\": {}",
                parsed.words[link.word].text,
                describe(Some(&event))
            )
        });
        Some(Dependent {
            event,
            clause,
            link,
        })
    }

    /// "Fails if this method is called after `close`" forbids the call that its condition
    /// describes. Returns whether the condition was of that kind.
    fn refused_call(&mut self, stance: Stance, dependent: &Dependent) -> bool {
        let (parsed, event) = (self.events.parsed, &dependent.event);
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
        let is_call = parsed.words[clause.verb()].inflects("call invoke use set")
            || *event == Event::This && is_active;
        if !is_call || dependent.is_past(parsed) {
            return false;
        }
        if let Some(state) = self.events.of_circumstance(clause) {
            self.findings.relate(event, Relation::Before, &state);
        }
        clause
            .links(parsed)
            .into_iter()
            .for_each(|inner| self.linked(stance, Some(event), inner, true));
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
                findings.once(
                    event,
                    observer.map(|name| {
                        Condition::Holds(Term::observer(Term::Receiver, name, Vec::new())).negated()
                    }),
                );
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

impl Dependent {
    /// Whether the clause reports an earlier call, and does not describe the present one.
    fn is_past(&self, parsed: &Parsed) -> bool {
        let Some(clause) = &self.clause else {
            return false;
        };
        let verb = clause.verb();
        let is_earlier = clause.has_adverb(parsed, "already previously earlier")
            || parsed.is_at(verb + 1, "before") && parsed.is_at(verb + 2, ". , or");
        let is_bare = parsed.child(verb, "obl advcl").is_none() || self.event != Event::This;
        is_earlier
            || parsed.is_at(verb, "was been")
            || parsed.has_child_word(clause.chain[0], "been has have")
            || is_bare && parsed.has_child_word(verb, "was were")
    }

    /// How the main event stands to this one.
    fn relation(&self, parsed: &Parsed, stance: Stance) -> Option<Relation> {
        use Marker::*;
        use Stance::*;
        let has = |list| {
            self.clause
                .as_ref()
                .is_some_and(|clause| parsed.has_child_word(clause.verb(), list))
        };
        let is_under_way = parsed.is_at(self.link.word, "while") || has("being");
        let is_state = self.is_past(parsed) || has("is are was were be");
        match (
            stance,
            self.link.marker,
            self.clause.as_ref().is_some_and(|clause| clause.is_negated),
        ) {
            (_, If, _) if is_under_way && (self.event.is_named() || self.event == Event::This) => {
                None
            }
            // "If the action closes it" happens during the call, and not before it.
            (Forbidden, If, _)
                if !is_state && !self.clause.as_ref().is_some_and(|clause| clause.is_passive) =>
            {
                None
            }
            // "Must be open when this method is called".
            (Required, If, false)
                if self.event == Event::This
                    && has("is")
                    && parsed.is_at(self.link.word, "when") =>
            {
                Some(Relation::Before)
            }
            (Required, If, false) if !has("been") => None,
            (_, Until, _)
                if parsed.is_at(self.link.word, "unless")
                    && !is_state
                    && !self.event.is_named() =>
            {
                None
            }
            (Required | Confined, Before, false)
            | (Confined, Until, false)
            | (Confined, If, true) => Some(Relation::Before),
            (Required | Confined, After | If, false) | (Enabled, After, false) => {
                Some(Relation::After)
            }
            (Forbidden, After | If, false) | (Futile, After, false) | (Forbidden, Until, true) => {
                Some(Relation::Before)
            }
            (Forbidden | Futile, Before | Until, false) | (Forbidden, If, true) => {
                Some(Relation::After)
            }
            _ => None,
        }
    }
}
