//! Settles the direction: from a clause's stance and its link in time to a relation between two events.

use super::Finding;
use super::clause::{Clause, Link, Marker, Modal};
use super::event::{Calls, Event, Events};
use crate::spec::{Claim, Condition, Order, Other, Relation};
use crate::translate::english;
use crate::translate::parsed::Parsed;
use crate::translate::referent::{self, Referent};
use crate::translate::scope::Scope;
use crate::translate::words::Meaning;

/// Predicates that say that a call works.
const WORKING: &str = "valid available meaningful defined specified accessible usable reusable legal allowed permitted \
    supported effective possible safe accurate reliable work function operate";
const BROKEN: &str = "undefined unspecified unpredictable illegal forbidden prohibited unusable disallowed meaningless";
const REPEATED: &str = "again twice";

/// What a clause says about its event.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stance {
    /// It has to happen.
    Required,
    /// It may happen only as the link says.
    Confined,
    Forbidden,
    /// It does nothing: a weaker way to forbid.
    Futile,
}

pub struct Direction<'a> {
    pub events: Events<'a>,
    pub found: Vec<Finding>,
    /// Whether the clause being read only recommends.
    is_advice: bool,
    /// Whether the sentence opens a member's description.
    is_summary: bool,
}

impl<'a> Direction<'a> {
    pub fn new(scope: &'a Scope, parsed: &'a Parsed, is_summary: bool) -> Self {
        Direction { events: Events { scope, parsed }, found: Vec::new(), is_advice: false, is_summary }
    }
}

impl Direction<'_> {
    /// Reads one clause of a description or a class comment.
    pub fn statement(&mut self, clause: &Clause) {
        let parsed = self.events.parsed;
        self.is_advice = clause.has_adverb(parsed, "normally typically usually generally ideally")
            || clause.chain.iter().any(|&at| parsed.words[at].inflects("recommend advise encourage"));
        let verb = &parsed.words[clause.verb()];
        if verb.inflects("follow precede") && matches!(clause.modal, Modal::Must | Modal::Should) && !clause.is_negated
        {
            return self.sequence(clause);
        }
        let Some((stance, event)) = self.stance(clause) else { return };
        self.events
            .scope
            .note(|| format!("proposition at \"{}\": {stance:?}, {}", verb.text, super::describe(event.as_ref())));
        self.conclude(stance, event, clause);
    }

    /// Reads one case of a `@throws` tag, whose clauses say when the call is refused.
    pub fn refusal(&mut self, is_unless: bool) {
        let head = self.events.parsed.tree.root();
        if self.events.parsed.child(head, "nsubj expl").is_none() {
            return;
        }
        let marker = if is_unless { Marker::Until } else { Marker::If };
        self.linked(Stance::Forbidden, Some(&Event::This), Link { marker, word: head, head }, false);
    }

    fn stance(&self, clause: &Clause) -> Option<(Stance, Option<Event>)> {
        let (parsed, scope) = (self.events.parsed, self.events.scope);
        let (at, verb) = (clause.verb(), &parsed.words[clause.verb()]);
        let object = clause.object(parsed);
        let is_trouble = |noun: usize| {
            parsed.words[noun].form == "exception"
                || parsed.words[noun].inflects("exception error failure")
                || parsed.has_child_word(noun, BROKEN)
        };
        let has_no_effect =
            verb.inflects("have take") && object.is_some_and(|noun| parsed.is_at(noun, "effect effects"));
        let fails = verb.inflects("throw fail raise")
            || verb.is(BROKEN)
            || verb.is("error")
            || verb.inflects("cause result yield lead produce generate trigger give")
                && parsed.tree.subtree(at).any(|noun| noun > at && is_trouble(noun));
        let works = verb.is(WORKING) || verb.inflects("work function") || has_no_effect;
        let is_denied =
            clause.is_negated || has_no_effect && object.is_some_and(|noun| parsed.has_child_word(noun, "no"));
        let stance = match clause.modal {
            _ if fails && !clause.is_negated => Some(Stance::Forbidden),
            _ if has_no_effect && is_denied || verb.is("ignored") && !is_denied => Some(Stance::Futile),
            _ if works && is_denied => Some(Stance::Forbidden),
            _ if works && clause.is_exclusive(parsed) => Some(Stance::Confined),
            _ => None,
        };
        if let Some(stance) = stance {
            let subject = clause.subject.map(|noun| (noun, referent::of(scope, parsed, noun)));
            let about = subject.and_then(|(noun, referent)| {
                let owner =
                    parsed.children(noun, "nmod").find(|_| parsed.words[noun].inflects("behavior behaviour result"));
                let is_object = |noun: usize| {
                    !parsed.words[noun].inflects(english::CALL_NOUNS)
                        && referent::of(scope, parsed, noun) == Referent::Receiver
                };
                let is_whole = referent == Referent::Receiver
                    && (works && !has_no_effect || verb.is("unusable"))
                    && is_object(noun)
                    && (!parsed.is_at(noun, "it this") || self.events.of_noun(noun).is_none());
                if is_whole || owner.is_some_and(is_object) {
                    Some(Event::AnyUse(None))
                } else {
                    self.events.of_noun(owner.unwrap_or(noun))
                }
            });
            // "Calling this method after `close` throws" has its link inside its subject.
            let gerund = clause.action_in_subject(parsed).and_then(|gerund| self.events.of_clause(&gerund, true));
            let is_about_result = clause.subject.is_none_or(|noun| {
                is_trouble(noun)
                    || parsed.words[noun]
                        .inflects("behavior behaviour result value outcome information setting option property")
                    || scope.summary_stems().contains(&parsed.words[noun].stem) && works
            });
            let implied = scope
                .member
                .filter(|_| is_about_result && clause.action_in_subject(parsed).is_none())
                .map(|_| Event::This);
            return Some((stance, gerund.or(about).or(implied)));
        }
        let is_call = verb.inflects("call invoke");
        let stance = match clause.modal {
            Modal::Must | Modal::Should | Modal::May if clause.is_negated => Stance::Forbidden,
            Modal::Will | Modal::Plain if clause.is_negated && is_call && clause.is_passive => Stance::Forbidden,
            _ if clause.is_negated => return None,
            Modal::Must | Modal::Should | Modal::May if clause.is_exclusive(parsed) || self.limits_to_once(clause) => {
                Stance::Confined
            }
            _ if is_call && clause.is_passive && (clause.is_exclusive(parsed) || self.limits_to_once(clause)) => {
                Stance::Confined
            }
            Modal::Must | Modal::Should => Stance::Required,
            _ if self.is_advice && clause.subject.is_some_and(|noun| parsed.is_at(noun, "you")) => Stance::Required,
            _ if is_call
                && clause.is_passive
                && (clause.has_adverb(parsed, "always") || parsed.is_at(clause.chain[0], "guaranteed"))
                && clause.links(parsed).iter().any(|link| link.marker != Marker::If) =>
            {
                Stance::Required
            }
            _ => return None,
        };
        // A summary in the imperative ("Add the event, and then call `wake`") tells what the method does.
        let root = parsed.tree.root();
        if self.is_summary
            && parsed.tree.tag(root) == "VB"
            && parsed.child(root, "nsubj aux").is_none()
            && clause.subject.is_none()
            && !parsed.has_child_word(clause.chain[0], "must should")
            && !parsed.words[root].inflects("call invoke use")
        {
            return None;
        }
        // What an implementation has to do inside the method is no rule for its callers.
        let agent = if clause.is_passive {
            parsed.children(at, "obl").find(|&noun| parsed.has_child_word(noun, "by"))
        } else {
            clause.subject
        };
        let is_inside = agent.is_some_and(|noun| {
            parsed.words[noun]
                .inflects("implementation implementor implementer subclass method override provider invocation call")
                || parsed.is_at(noun, "it this they")
                || matches!(parsed.words[noun].meaning, Meaning::Method(_)) && !clause.is_passive
        });
        (!is_inside).then(|| (stance, self.events.of_clause(clause, stance != Stance::Required)))
    }

    /// "only once", "at most once", "exactly once".
    fn limits_to_once(&self, clause: &Clause) -> bool {
        let parsed = self.events.parsed;
        let is_limit = |at: usize| {
            parsed.follows(at, "only most exactly")
                || parsed.is_at(at + 1, "only")
                || clause.has_adverb(parsed, "only") && !parsed.follows(at, "least")
        };
        let is_count = |at: usize| clause.links(parsed).iter().all(|link| link.word != at);
        (clause.verb()..parsed.words.len()).any(|at| {
            let is_single = parsed.is_at(at, "once") && is_count(at)
                || parsed.is_at(at, "one single") && parsed.is_at(at + 1, "time");
            is_single && is_limit(at) && (clause.governs(parsed, at) || at <= clause.verb() + 3)
        })
    }

    fn repeats(&self, clause: &Clause) -> bool {
        let parsed = self.events.parsed;
        let is_count = |at: usize| {
            parsed.is_at(at, "once") && parsed.follows(at, "than")
                || parsed.is_at(at, "times time") && parsed.follows(at, "multiple several second")
        };
        clause.has_adverb(parsed, REPEATED)
            || (0..parsed.words.len()).any(|at| is_count(at) && clause.governs(parsed, at))
    }

    fn conclude(&mut self, stance: Stance, event: Option<Event>, clause: &Clause) {
        let (parsed, scope) = (self.events.parsed, self.events.scope);
        let mut links = clause.links(parsed);
        let gerund = clause.action_in_subject(parsed);
        links.extend(gerund.iter().flat_map(|gerund| gerund.links(parsed)));
        let is_repeat = self.repeats(clause) || gerund.as_ref().is_some_and(|gerund| self.repeats(gerund));
        let is_conditional = links.iter().any(|link| link.marker == Marker::If);
        if let Some(event @ (Event::This | Event::Calls(_))) = &event {
            let is_for_each = clause.modal != Modal::May && parsed.words.iter().any(|word| word.is("each"));
            let is_once = stance == Stance::Confined && self.limits_to_once(clause) && !is_for_each
                || stance == Stance::Forbidden && is_repeat;
            if is_once
                && !is_conditional
                && (stance == Stance::Confined
                    || links.iter().all(|link| {
                        link.marker != Marker::After
                            || self.events.at(link.head).is_some_and(|(other, _)| other == *event)
                    }))
            {
                self.add(event, Order::new(Relation::Once, Vec::new()));
                if stance == Stance::Forbidden {
                    return;
                }
            }
        }
        // "Is only invoked if ..." tells when a hook runs.
        links.retain(|link| {
            link.marker != Marker::If
                || stance != Stance::Confined
                || !matches!(clause.modal, Modal::Will | Modal::Plain)
                || !parsed.words[clause.verb()].inflects("call invoke")
        });
        let before = self.found.len();
        for &link in &links {
            // "The items have to be entered before `sign`" speaks of the method that enters items.
            let nouns = clause.patient(parsed).into_iter().chain([clause.verb()]);
            let is_own_work =
                || clause.is_passive && nouns.clone().any(|at| scope.summary_stems().contains(&parsed.words[at].stem));
            let is_named = matches!(self.events.at(link.head), Some((Event::Calls(Calls { are_named: true, .. }), _)));
            let implied = (stance == Stance::Required
                && link.marker == Marker::Before
                && is_named
                && scope.has_receiver()
                && is_own_work())
            .then_some(Event::This);
            self.linked(stance, event.as_ref().or(implied.as_ref()), link, true);
        }
        let Some(event) = event.filter(|_| self.found.len() == before) else { return };
        let is_later = clause.has_adverb(parsed, "afterwards afterward thereafter subsequently anymore longer")
            || clause.subject.into_iter().chain(clause.object(parsed)).any(|noun| {
                parsed.has_child_word(noun, "subsequent further later")
                    || parsed.has_child_word(noun, "no") && parsed.has_child_word(noun, "new more")
            });
        let is_plain = links.is_empty()
            && parsed.child(parsed.tree.root(), "advcl").is_none_or(|at| at > parsed.tree.root())
            && !parsed.words.iter().any(|word| word.is("if unless"));
        let is_deprecation = event == Event::This && parsed.words[clause.verb()].inflects("use call");
        match stance {
            Stance::Required if event == Event::This => self.pairing(clause),
            Stance::Required => self.unlinked_duty(&event, clause, &links),
            Stance::Forbidden if is_later && is_plain && !is_deprecation && scope.has_receiver() => {
                self.relate(&event, Relation::Before, &Event::This)
            }
            Stance::Forbidden if links.is_empty() && clause.modal == Modal::Must && self.is_state_of_object(clause) => {
                self.relate(&Event::This, Relation::Before, &event)
            }
            _ => {}
        }
    }

    fn is_state_of_object(&self, clause: &Clause) -> bool {
        let (parsed, scope) = (self.events.parsed, self.events.scope);
        let is_call = parsed.words[clause.verb()].inflects(english::CALL_VERBS);
        scope.member.is_some()
            && clause.is_passive
            && !is_call
            && clause.subject.is_some_and(|noun| referent::of(scope, parsed, noun) != Referent::Other)
    }

    /// Relates `event` to each of the events at the end of `link`.
    fn linked(&mut self, stance: Stance, event: Option<&Event>, link: Link, is_loose: bool) {
        let parsed = self.events.parsed;
        let mut heads = parsed.conjuncts(link.head);
        heads.retain(|&head| {
            head == link.head
                || (parsed.is_predicate(head)
                    || parsed.tree.tag(head) == "JJ"
                    || !parsed.is_predicate(link.head) && !matches!(parsed.words[head].meaning, Meaning::Method(_)))
                    && !parsed.has_child_word(head, "before after until once")
        });
        // "Before or after" allows both.
        if link.word != link.head && parsed.is_at(link.word + 1, "or and")
            || parsed.follows(link.word, "or") && link.word > 1 && parsed.follows(link.word - 1, "before after")
        {
            return;
        }
        let is_refusal = matches!(stance, Stance::Forbidden | Stance::Futile) && link.marker == Marker::If;
        let first = self.found.len();
        for (index, &head) in heads.iter().enumerate() {
            // A state that refuses the call only together with another is no rule by itself.
            if is_refusal
                && heads[index..].iter().take(2).any(|&at| at != link.head && parsed.has_child_word(at, "and but"))
            {
                continue;
            }
            self.dependent(stance, event, Link { head, ..link }, is_loose);
        }
        if !is_refusal && heads[1..].iter().any(|&head| parsed.has_child_word(head, "or")) {
            super::merge_alternatives(&mut self.found, first);
        }
    }

    fn dependent(&mut self, stance: Stance, event: Option<&Event>, link: Link, is_loose: bool) {
        use {Marker::*, Stance::*};
        let parsed = self.events.parsed;
        let is_clause = parsed.is_predicate(link.head) || parsed.tree.tag(link.head) == "JJ";
        let clause = Clause::at(parsed, link.head);
        let other = if is_clause {
            self.events.of_clause(&clause, is_loose && link.marker != If).map(|other| (other, clause.is_negated))
        } else {
            self.events.at(link.head)
        };
        let Some((other, mut is_negated)) =
            other.filter(|_| !is_clause || clause.modal != Modal::May || link.marker == Before)
        else {
            return;
        };
        self.events
            .scope
            .note(|| format!("linked by \"{}\": {}", parsed.words[link.word].text, super::describe(Some(&other))));
        let is_earlier = clause.has_adverb(parsed, "already previously earlier")
            || parsed.is_at(clause.verb() + 1, "before") && parsed.is_at(clause.verb() + 2, ". , or");
        let is_bare = parsed.child(clause.verb(), "obl advcl").is_none() || other != Event::This;
        let is_past = is_earlier
            || parsed.has_child_word(clause.verb(), "been has have")
            || is_bare && parsed.has_child_word(clause.verb(), "was were");
        if is_clause && link.marker == If && matches!(stance, Forbidden | Futile) && !is_negated {
            let is_call = parsed.words[clause.verb()].inflects("call invoke use set") && !is_past;
            if self.repeats(&clause) && stance == Forbidden && other == Event::This {
                return self.add(&other, Order::new(Relation::Once, Vec::new()));
            }
            // "Fails if this method is called after `close`" forbids what its condition describes.
            if is_call
                || other == Event::This
                    && !is_past
                    && parsed.child(clause.verb(), "cop").is_none()
                    && !clause.is_passive
            {
                if let Some(state) = self.events.of_circumstance(&clause) {
                    self.relate(
                        &other,
                        if matches!(&state, Event::Calls(calls) if calls.is_inverted) {
                            Relation::After
                        } else {
                            Relation::Before
                        },
                        &state,
                    );
                }
                return clause
                    .links(parsed)
                    .into_iter()
                    .for_each(|inner| self.linked(stance, Some(&other), inner, true));
            }
        }
        let Some(event) = event else { return };
        is_negated ^= matches!(&other, Event::Calls(calls) if calls.is_inverted);
        let is_while = parsed.is_at(link.word, "while")
            || is_clause && parsed.has_child_word(clause.verb(), "being") && link.marker == If;
        let is_finished = is_past || clause.is_passive || parsed.has_child_word(clause.verb(), "has have had");
        let relation = match (stance, link.marker, is_negated) {
            (_, If, _) if is_while && !matches!(&other, Event::Calls(Calls { are_named: false, .. })) => return,
            (Futile, If, _) => return,
            // "If the action closes it" happens during the call, and not before it.
            (Forbidden, If, _)
                if !is_finished
                    && parsed.child(clause.verb(), "cop aux").is_none_or(|at| parsed.is_at(at, "do does")) =>
            {
                return;
            }
            (Required, If, false) if !(is_finished && parsed.has_child_word(clause.verb(), "been")) => return,
            (Required | Confined, Before, false) | (Confined, Until, false) | (Confined, If, true) => Relation::Before,
            (Required | Confined, After | If, false) => Relation::After,
            (Forbidden | Futile, After | If, false) | (Forbidden, Until, true) => Relation::Before,
            (Forbidden | Futile, Before | Until, false) | (Forbidden, If, true) => Relation::After,
            _ => return,
        };
        match (stance, relation, event, &other) {
            (Futile, _, _, other) if event == other => {}
            (Confined | Required, _, Event::This, Event::This) => {}
            // "`init` must be called before this method".
            (Required, Relation::Before, Event::Calls(_), Event::This) if !self.events.scope.is_constructor() => {
                self.relate(&other, Relation::After, event)
            }
            (Required, Relation::Before, Event::Calls(_), _) if self.events.scope.is_constructor() => {
                self.relate(&Event::This, Relation::Then, event)
            }
            (Required, Relation::Before, Event::Calls(calls), Event::Calls(_))
                if !calls.methods.iter().all(|method| method.name.starts_with("set")) =>
            {
                self.relate(&other, Relation::After, event)
            }
            (Required, Relation::Before, Event::Calls(_), Event::AnyUse(None))
                if self.events.scope.member.is_some() && !self.events.scope.is_constructor() => {}
            // "Once the contents are written, `end` must be called" finishes what the member began.
            (Required, Relation::After, Event::Calls(due), Event::Calls(calls))
                if !calls.are_named
                    && self.events.scope.has_receiver()
                    && due.methods.iter().all(|method| english::finishes(&method.name)) =>
            {
                self.relate(&Event::This, Relation::Then, event)
            }
            // "After this method, `end` must be called".
            (Required, Relation::After, Event::Calls(_), Event::This | Event::Calls(_)) => {
                self.relate(&other, Relation::Then, event)
            }
            (Required, Relation::After, _, Event::AnyUse(_)) => {}
            _ => self.relate(event, relation, &other),
        }
    }

    /// A duty whose time no link tells: "`init` must have been called", "the caller must then call `end`".
    fn unlinked_duty(&mut self, event: &Event, clause: &Clause, links: &[Link]) {
        let (parsed, scope) = (self.events.parsed, self.events.scope);
        let Event::Calls(calls) = event else { return };
        let finishes = calls.methods.iter().all(|method| english::finishes(&method.name)) && !calls.is_inverted;
        let is_perfect = parsed.has_child_word(clause.verb(), "have");
        let is_earlier = is_perfect || clause.has_adverb(parsed, "first before beforehand previously already earlier");
        let is_later = clause.has_adverb(parsed, "then afterwards afterward subsequently later eventually finally")
            || links.iter().any(|link| link.marker == Marker::After);
        let is_at_the_end = |link: &Link| {
            parsed.tree.subtree(link.head).any(|at| parsed.words[at].inflects("done finish need use longer complete"))
        };
        let is_conditional = links.iter().any(|link| {
            parsed.is_at(link.word, "if unless") || parsed.is_at(link.word, "when whenever") && !is_at_the_end(link)
        });
        let is_command = clause.subject.is_none()
            && !clause.is_passive
            && clause.chain.len() == 1
            && !parsed.has_child_word(clause.verb(), "must should");
        let is_pointer = clause.has_adverb(parsed, "instead rather directly")
            || is_command && !is_earlier && !is_later && !(finishes && !links.is_empty());
        let is_about_result =
            clause.patient(parsed).is_some_and(|noun| parsed.has_child_word(noun, "returned resulting"));
        let Some(member) = scope.member else {
            if finishes
                && !is_command
                && !is_pointer
                && links.iter().all(is_at_the_end)
                && (clause.modal == Modal::Must || calls.are_named)
            {
                let opener = calls.methods.iter().find_map(|method| {
                    english::opener(&method.name)
                        .filter(|name| scope.family.overloads(name).iter().any(|member| !member.is_static))
                });
                self.found.push(Finding {
                    members: Some(vec![Other::named(opener.as_deref().unwrap_or("<init>"))]),
                    ..self.finding(Relation::Then, calls)
                });
            }
            return;
        };
        let creates = member.is_constructor() || member.is_static && scope.family.is_named(&member.result.name);
        if is_pointer
            || is_about_result && !creates
            || is_conditional && !(creates && finishes)
            || member.is_static && !creates && calls.argument.is_none()
        {
            return;
        }
        let is_finisher_itself = english::finishes(&member.name);
        let relation = match () {
            _ if calls.argument.is_some() && !finishes && (is_earlier || self.is_state_of_object(clause)) => {
                Relation::After
            }
            _ if calls.argument.is_some() => return,
            _ if creates => Relation::Then,
            _ if is_earlier => Relation::After,
            _ if finishes && !is_finisher_itself && calls.are_named
                || is_later && (calls.are_named || clause.has_adverb(parsed, "then")) =>
            {
                Relation::Then
            }
            _ if self.is_state_of_object(clause) && clause.modal == Modal::Must && links.is_empty() => Relation::After,
            _ => return,
        };
        let relation = if calls.is_inverted && relation == Relation::After { Relation::Before } else { relation };
        if !(calls.is_inverted && relation == Relation::Then) {
            self.relate(&Event::This, relation, event);
        }
    }

    /// "Should be invoked in tandem with `end`".
    fn pairing(&mut self, clause: &Clause) {
        let parsed = self.events.parsed;
        let is_pairing = |&at: &usize| {
            parsed.is_at(at, "tandem conjunction pairs") && parsed.is_at(at + 1, "with") && clause.governs(parsed, at)
        };
        let partner = (0..parsed.words.len() - 2).find(is_pairing).and_then(|at| self.events.of_noun(at + 2));
        if let Some(partner @ Event::Calls(calls)) = &partner
            && calls.methods.iter().all(|method| english::finishes(&method.name))
        {
            self.relate(&Event::This, Relation::Then, partner);
        }
    }

    /// "Must follow `sign`", "must be preceded by a call to `next`".
    fn sequence(&mut self, clause: &Clause) {
        let parsed = self.events.parsed;
        let subject = clause.subject.map_or(Some(Event::This), |noun| self.events.of_noun(noun));
        let object = parsed.child(clause.verb(), "obj obl").and_then(|noun| self.events.of_noun(noun));
        let relation = match (parsed.words[clause.verb()].inflects("follow"), clause.is_passive) {
            (true, false) | (false, true) => Relation::After,
            (true, true) => Relation::Then,
            (false, false) => Relation::Before,
        };
        if let (Some(subject), Some(object)) = (subject, object) {
            self.relate(&subject, relation, &object);
        }
    }

    /// Records that `first` stands in `relation` to `second`, in the terms of the six relations.
    fn relate(&mut self, first: &Event, relation: Relation, second: &Event) {
        let (is_constructor, lone) = (self.events.scope.is_constructor(), |relation| Order::new(relation, Vec::new()));
        match (first, relation, second) {
            (Event::This, Relation::Before, Event::This) => self.add(first, lone(Relation::Once)),
            (Event::AnyUse(argument), Relation::Before, Event::This) => {
                self.add(second, Order { argument: *argument, ..lone(Relation::Last) })
            }
            (Event::AnyUse(None), Relation::Before, Event::Calls(calls)) if calls.argument.is_none() => {
                match self.events.scope.has_receiver() {
                    true => self.relate(&Event::This, relation, second),
                    false => self.add(second, lone(Relation::Last)),
                }
            }
            (Event::AnyUse(None), Relation::After, Event::Calls(calls)) if self.events.scope.member.is_none() => {
                self.found.push(Finding {
                    members: Some(vec![Other::named("<init>")]),
                    ..self.finding(Relation::Then, calls)
                });
            }
            (Event::AnyUse(None), Relation::After, Event::Calls(_)) => self.relate(&Event::This, relation, second),
            (Event::AnyUse(None), Relation::After, Event::This) => self.relate(second, Relation::Before, first),
            (Event::This, Relation::After, Event::Calls(calls)) if is_constructor && calls.argument.is_none() => {
                self.relate(first, Relation::Then, second)
            }
            (Event::This | Event::Calls(_), Relation::Before, Event::AnyUse(None)) => {
                self.add(first, Order::new(relation, vec![Other::named("*")]))
            }
            (Event::Calls(_), _, Event::This) => {
                let own = self.events.scope.member.map(|member| Other::named(&member.name));
                self.add(first, Order::new(relation, own.into_iter().collect()));
            }
            (Event::This | Event::Calls(_), _, Event::Calls(calls)) => {
                let groups =
                    if calls.are_all_meant { calls.methods.chunks(1).collect() } else { vec![&calls.methods[..]] };
                for methods in groups {
                    let Claim::Order(order) =
                        self.finding(relation, &Calls { methods: methods.to_vec(), ..calls.clone() }).claim
                    else {
                        continue;
                    };
                    self.add(first, order);
                }
            }
            _ => {}
        }
    }

    fn finding(&self, relation: Relation, calls: &Calls) -> Finding {
        let state = match relation {
            Relation::After => calls.state.clone(),
            Relation::Before => calls.state.clone().map(Condition::negated),
            _ => None,
        };
        let order = Order { relation, other: calls.methods.clone(), argument: calls.argument, state };
        Finding { members: None, claim: Claim::Order(order), is_advice: self.is_advice }
    }

    fn add(&mut self, subject: &Event, mut order: Order) {
        let scope = self.events.scope;
        let members = match subject {
            Event::This if scope.member.is_some() => None,
            Event::Calls(calls) if calls.argument.is_none() && !calls.is_inverted && order.argument.is_none() => {
                Some(calls.methods.clone())
            }
            _ => return,
        };
        // Nothing comes before a constructor on its own object.
        if members.is_none() && scope.is_constructor() && order.argument.is_none() && order.relation != Relation::Then {
            return;
        }
        // A static method has no object of its own, though a factory makes one.
        if let (None, Some(member)) = (&members, scope.member.filter(|member| member.is_static))
            && order.argument.is_none()
            && order.other.iter().any(|other| scope.family.overloads(&other.name).iter().all(|other| !other.is_static))
        {
            if order.relation == Relation::Before || !scope.family.is_named(&member.result.name) {
                return;
            }
            (order.relation, order.state) = (Relation::Then, None);
        }
        order.other.retain(|other| members.iter().flatten().all(|member| member.name != other.name));
        order.other.retain(|other| other.name != "<init>" || order.relation == Relation::After);
        let is_own = |other: &Other| {
            members.is_none()
                && order.argument.is_none()
                && scope.member.is_some_and(|member| member.name == other.name)
        };
        if order.other.iter().any(is_own) {
            order.other = order.other.iter().filter(|other| !is_own(other)).cloned().collect();
            if order.relation == Relation::Before {
                self.add(subject, Order::new(Relation::Once, Vec::new()));
            }
        }
        if !order.other.is_empty() || matches!(order.relation, Relation::Once | Relation::Last) {
            self.found.push(Finding { members, claim: Claim::Order(order), is_advice: self.is_advice });
        }
    }
}
