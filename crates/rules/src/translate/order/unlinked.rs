//! Rules whose time no link tells: "`init` must have been called", "the caller must then call
//! `end`", "further reads fail". Tense, adverbs and the kind of method have to settle the
//! direction.

use java::javadoc::simple_name;

use super::clause::{Clause, Link, Marker, Modal};
use super::event::{Calls, Event, Events};
use super::findings::Findings;
use super::stance::{Proposition, Stance};
use crate::spec::Relation;
use crate::translate::english::{self, CALL_NOUNS, CALL_VERBS, stems_of_name};
use crate::translate::referent::{self, Referent};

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
        (Stance::Required | Stance::Forbidden, _) if verb.inflects("follow precede") => {
            sequence(events, clause, findings)
        }
        (Stance::Required, _)
            if verb.inflects(CALL_NOUNS)
                && parsed.has_child_word(clause.verb(), "first last")
                && clause
                    .subject
                    .is_some_and(|noun| events.of_noun(noun) == Some(Event::This)) =>
        {
            let is_last = parsed.has_child_word(clause.verb(), "last");
            findings.relate(
                &Event::AnyUse(None),
                if is_last {
                    Relation::Before
                } else {
                    Relation::After
                },
                &Event::This,
            );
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

/// "Only while it is open", "between `begin` and `end`". Returns whether the clause names such a
/// time.
fn in_state(
    events: &Events,
    proposition: &Proposition,
    clause: &Clause,
    findings: &mut Findings,
) -> bool {
    let (stance, Some(event)) = (proposition.stance, &proposition.event) else {
        return false;
    };
    if matches!(stance, Stance::Confined | Stance::Forbidden)
        && let Some(state) = events.of_circumstance(clause)
    {
        findings.relate(
            event,
            if stance == Stance::Confined {
                Relation::After
            } else {
                Relation::Before
            },
            &state,
        );
        return true;
    }
    if matches!(stance, Stance::Confined | Stance::Required)
        && let Some([first, last]) = events.of_interval(clause)
    {
        findings.relate(event, Relation::After, &first);
        findings.relate(event, Relation::Before, &last);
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
        (Stance::Required, Some(event @ Event::Calls(calls))) => Duty {
            events,
            clause,
            links,
            event,
            calls,
        }
        .conclude(findings),
        // "This method should no longer be used" deprecates it.
        (Stance::Forbidden, Some(Event::This)) if verb.inflects("use call") => {}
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
    let (Events { scope, parsed }, verb) = (*events, clause.chain[0]);
    let Some(subject) = parsed
        .child(verb, "nsubj")
        .filter(|_| parsed.is_at(verb, "requires needs assumes expects require"))
    else {
        return false;
    };
    let is_made = scope.is_constructor() && parsed.is_at(subject, "that which");
    let is_a_call = |complement: usize| parsed.words[complement].inflects("call invoke run");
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
    if let (Some(dependent), Some((needed, is_negated))) = (dependent.filter(|_| is_plain), needed)
    {
        // "Requires that `close` be called" looks ahead.
        let is_due = needed.finishes()
            && !is_negated
            && !parsed
                .words
                .iter()
                .any(|word| word.is("been prior earlier previous first"));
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
    let Some(noun) = clause
        .subject
        .filter(|_| is_refused && is_from_now_on(events, clause))
    else {
        return;
    };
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
        parsed.has_child_word(noun, "subsequent further later")
            || parsed.has_child_word(noun, "no") && parsed.has_child_word(noun, "new more")
    };
    let is_later = clause.has_adverb(
        parsed,
        "afterwards afterward thereafter subsequently anymore longer",
    ) || clause
        .subject
        .into_iter()
        .chain(clause.object(parsed))
        .any(is_further)
        || parsed
            .words
            .windows(3)
            .any(|words| words[0].is("from") && words[1].is("then now") && words[2].is("on"));
    let root = parsed.tree.root();
    let is_conditional = parsed.child(root, "advcl").is_some_and(|at| at < root)
        || parsed.words.iter().any(|word| word.is("if unless"));
    is_later && !is_conditional && scope.has_receiver()
}

/// "The lamp must be lit".
fn is_state_of_object(events: &Events, clause: &Clause) -> bool {
    let Events { scope, parsed } = *events;
    let is_object = |noun| referent::of(scope, parsed, noun) != Referent::Other;
    clause.is_passive
        && !parsed.words[clause.verb()].inflects(CALL_VERBS)
        && clause.subject.is_some_and(is_object)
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
    let relation = match (
        parsed.words[clause.verb()].inflects("follow"),
        clause.is_passive,
    ) {
        (true, false) if clause.is_negated => Relation::Before,
        (false, false) if clause.is_negated => Relation::After,
        _ if clause.is_negated => return,
        (true, false) | (false, true) => Relation::After,
        (true, true) => Relation::Then,
        (false, false) => Relation::Before,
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
        parsed.is_at(at, "tandem conjunction pairs")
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

/// A call of other methods that the clause demands.
struct Duty<'a> {
    events: &'a Events<'a>,
    clause: &'a Clause,
    links: &'a [Link],
    event: &'a Event,
    calls: &'a Calls,
}

impl Duty<'_> {
    fn conclude(&self, findings: &mut Findings) {
        if let Some(earlier) = self.previous_step() {
            findings.relate(&earlier, Relation::Then, self.event);
        } else if self.events.scope.member.is_none() {
            self.starter()
                .inspect(|starter| findings.relate(starter, Relation::Then, self.event));
        } else if let Some(relation) = self.relation_to_member() {
            findings.relate(&Event::This, relation, self.event);
        }
    }

    fn has_adverb(&self, list: &str) -> bool {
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
                .has_child_word(clause.verb(), "must should")
    }

    /// "When it is no longer needed".
    fn is_at_the_end(&self, link: &Link) -> bool {
        let parsed = self.events.parsed;
        parsed
            .tree
            .subtree(link.head)
            .any(|at| parsed.words[at].inflects("done finish need use longer complete"))
    }

    /// In a class comment's "call `grow`, and then call `add`", the call before this one.
    fn previous_step(&self) -> Option<Event> {
        let (parsed, top) = (self.events.parsed, self.clause.chain[0]);
        let is_next = self.events.scope.member.is_none()
            && parsed.has_relation(top, "conj")
            && parsed.has_child_word(top, "then")
            && self.calls.are_named;
        let first = parsed
            .tree
            .head(top)
            .filter(|_| is_next && !self.event.finishes())?;
        let previous = parsed.conjuncts(first).into_iter().rfind(|&at| at < top)?;
        self.events
            .of_clause(&Clause::at(parsed, previous), false)
            .filter(Event::is_named)
    }

    /// For a class comment's "must be closed", the call after which that is due.
    fn starter(&self) -> Option<Event> {
        let is_firm = (self.clause.modal == Modal::Must || self.calls.are_named)
            && !self.is_command()
            && !self.has_adverb("instead rather directly");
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
        let (Events { scope, parsed }, clause) = (*self.events, self.clause);
        let member = scope.member?;
        let creates = member.is_constructor()
            || member.is_static && scope.family.is_named(&member.result.name);
        let finishes = self.event.finishes();
        let is_earlier = parsed.has_child_word(clause.verb(), "have has")
            || self.has_adverb("first before beforehand previously prior already earlier");
        let is_later = self
            .has_adverb("then afterwards afterward subsequently later eventually finally")
            || self.links.iter().any(|link| link.marker == Marker::After);
        let is_state = is_state_of_object(self.events, clause);

        // "Use `clear` to empty it" points to another method, and demands nothing.
        // Nor does "to read it again, call `reset` first".
        let has_purpose = parsed
            .children(clause.verb(), "advcl")
            .any(|at| at < clause.verb() && parsed.has_child_word(at, "to"));
        let is_pointer = self.has_adverb("instead rather directly")
            || self.is_command() && has_purpose
            || self.is_command() && !(is_earlier || is_later || finishes && !self.links.is_empty());
        let is_condition = |link: &Link| {
            parsed.is_at(link.word, "if unless")
                || parsed.is_at(link.word, "when whenever") && !self.is_at_the_end(link)
        };
        let is_conditional = self.links.iter().any(is_condition)
            || parsed.words[..clause.verb()]
                .iter()
                .any(|word| word.is("else"));
        let is_about_result = clause
            .patient(parsed)
            .is_some_and(|noun| parsed.has_child_word(noun, "returned resulting"));
        if is_pointer || is_about_result && !creates || is_conditional && !(creates && finishes) {
            None
        } else if self.calls.argument.is_some() {
            (!finishes && (is_earlier || is_state)).then_some(Relation::After)
        } else if creates || member.is_static {
            creates.then_some(Relation::Then)
        } else if is_earlier {
            Some(Relation::After)
        } else if self.calls.are_named && (is_later || finishes && !scope.finishes())
            || self.has_adverb("then")
        {
            Some(Relation::Then)
        } else {
            (is_state && !finishes && clause.modal == Modal::Must && self.links.is_empty())
                .then_some(Relation::After)
        }
    }
}
