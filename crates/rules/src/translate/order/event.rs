//! Finds the calls that a clause or a noun phrase speaks of.

use std::fmt;

use super::clause::{Clause, Modal};
use crate::lexicon::{calls, grammar, states, time, values};
use crate::spec::{Condition, Other};
use crate::translate::english::{self, stems_of_name};
use crate::translate::parsed::Parsed;
use crate::translate::referent::{self, Referent};
use crate::translate::scope::Scope;
use crate::translate::words::{Meaning, Word};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A call of the documented member.
    This,
    /// Any use of the receiver, or of the argument at this index.
    AnyUse(Option<usize>),
    Calls(Calls),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Calls {
    pub methods: Vec<Other>,
    /// All of the methods are meant, and not any one of them.
    pub are_all_meant: bool,
    /// The argument that they are called on, if not the receiver.
    pub argument: Option<usize>,
    /// A test that is true once the event has happened.
    pub state: Option<Condition>,
    /// The words say that the event has not happened: "unconnected", "open".
    pub is_inverted: bool,
    pub are_named: bool,
}

impl Event {
    pub fn named(method: &str) -> Event {
        Event::Calls(Calls {
            methods: vec![Other::named(method)],
            ..Calls::default()
        })
    }

    /// Whether the sentence names the methods, and does not just describe them.
    pub fn is_named(&self) -> bool {
        matches!(self, Event::Calls(calls) if calls.are_named)
    }

    pub fn finishes(&self) -> bool {
        let Event::Calls(calls) = self else {
            return false;
        };
        !calls.is_inverted
            && calls
                .methods
                .iter()
                .all(|method| english::finishes(&method.name))
    }
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Event::This => out.write_str("this member"),
            Event::AnyUse(_) => out.write_str("any use"),
            Event::Calls(calls) => {
                let names: Vec<_> = calls.methods.iter().map(ToString::to_string).collect();
                out.write_str(&names.join(if calls.are_all_meant { " and " } else { " or " }))
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Events<'a> {
    pub scope: &'a Scope<'a>,
    pub parsed: &'a Parsed,
}

impl Events<'_> {
    /// The event at the end of a link, which is a clause or a noun phrase, and whether it is
    /// negated.
    pub fn at(&self, head: usize) -> Option<(Event, bool)> {
        if self.parsed.is_clause(head) {
            let clause = Clause::at(self.parsed, head);
            Some((self.of_clause(&clause, true)?, clause.is_negated))
        } else {
            Some((
                self.of_noun(head).or_else(|| self.of_action_noun(head))?,
                false,
            ))
        }
    }

    /// `is_loose` lets a verb match a method whose argument its noun might be.
    pub fn of_clause(&self, clause: &Clause, is_loose: bool) -> Option<Event> {
        let parsed = self.parsed;
        let verb = &parsed.words[clause.verb()];
        let patient = clause.patient(parsed);
        // A link may serve as the verb: "must `open` the valve".
        if verb.is_method() && parsed.child(clause.verb(), "cop").is_none() {
            return self.of_noun(clause.verb());
        }
        if verb.inflects(calls::VERBS) && verb.link.is_none() {
            let called = self.of_call_verb(clause);
            if called.is_some() || verb.inflects(calls::INVOKING) {
                return called;
            }
        }
        // "There was no call to `open`".
        if verb.inflects("be") && parsed.child(clause.verb(), "expl").is_some() {
            return self.of_noun(clause.subject?).filter(Event::is_named);
        }
        // "If `isOpen()` returns false" is about a value, and not about a call.
        if verb.inflects("return") && parsed.child(clause.verb(), "obj xcomp ccomp").is_some() {
            return None;
        }
        if verb.inflects(calls::RETURN_VERBS)
            && !clause.is_passive
            && let Some(subject) = clause.subject
            && !parsed.is_at(subject, "it")
            && let Some(event) = self.of_noun(subject)
        {
            return Some(event);
        }
        if let Some(noun) = patient {
            if verb.is(states::SET) && parsed.words[noun].is_method() {
                return self.of_noun(noun);
            }
            if self.sets_own_property(clause, noun) || self.repeats_own_work(clause, noun) {
                return Some(Event::This);
            }
        }
        let actor = self.actor(clause);
        let referent = actor.map_or(Referent::Receiver, |noun| {
            referent::likeliest(self.scope, parsed, noun)
        });
        let argument = match referent {
            Referent::Argument(index) => Some(index),
            _ => None,
        };
        self.of_means(clause, argument)
            .or_else(|| self.of_state(clause, actor, referent, is_loose))
    }

    /// The event of a clause whose verb is one like "call" or "use".
    fn of_call_verb(&self, clause: &Clause) -> Option<Event> {
        let parsed = self.parsed;
        let verb = &parsed.words[clause.verb()];
        let is_calling = verb.inflects(calls::INVOKING);
        let is_restricted = parsed.children(clause.verb(), "obl").any(|at| {
            parsed.has_child_word(at, calls::OTHER_USERS)
                || !clause.is_negated && parsed.has_child_word(at, "for")
        });
        let Some(noun) = clause.patient(parsed) else {
            if is_calling || clause.is_passive && clause.modal != Modal::Plain {
                return Some(Event::This);
            }
            return (verb.inflects(calls::USING) && !is_restricted).then_some(Event::AnyUse(None));
        };
        if !is_calling
            && !verb.inflects(calls::LIGHT_VERBS)
            && let Some(any_use) = self.use_of(noun, clause)
        {
            return (!is_restricted).then_some(any_use);
        }
        self.of_noun(noun)
    }

    /// "This property must be set before ...", said of its setter.
    fn sets_own_property(&self, clause: &Clause, patient: usize) -> bool {
        let parsed = self.parsed;
        let word = &parsed.words[patient];
        let is_setter = self
            .scope
            .member
            .is_some_and(|member| member.name.starts_with("set"));
        let is_own = word.is("this")
            || word.is("it") && is_setter && !self.has_antecedent(patient)
            || parsed.has_child_word(patient, "this") && word.inflects(values::SETTING_NOUNS);
        is_own && parsed.words[clause.verb()].inflects(states::SETTING)
    }

    /// "The name has already been set", said of `setName`, and "the iterator has already been
    /// returned", said of `iterator`.
    fn repeats_own_work(&self, clause: &Clause, patient: usize) -> bool {
        let parsed = self.parsed;
        let Some(member) = self.scope.member else {
            return false;
        };
        let verb = &parsed.words[clause.verb()];
        let noun = &parsed.words[patient].stem;
        let is_own = if verb.is(states::SET) {
            let is_setter = !member.name.starts_with("get") && !member.params.is_empty();
            is_setter
                && stems_of_name(&member.name).contains(noun)
                && parsed.child(patient, "nmod").is_none()
        } else {
            verb.is(calls::OBTAINED) && stems_of_name(&member.name).last() == Some(noun)
        };
        is_own && clause.has_adverb(parsed, time::ALREADY)
    }

    /// The noun that the clause says something happens to, if it helps to tell the method.
    fn actor(&self, clause: &Clause) -> Option<usize> {
        let parsed = self.parsed;
        let subject = clause
            .subject
            .filter(|&subject| !parsed.is_at(subject, calls::CALLERS));
        let noun = clause.patient(parsed).or(subject)?;
        // In "before any data is written", the noun says nothing about which method writes.
        let is_mere_data = parsed.is_at(noun, states::DATA)
            && parsed.child(noun, "compound").is_none()
            && parsed.words[clause.verb()].inflects(states::TRANSFERRING);
        (!is_mere_data).then_some(noun)
    }

    /// Every use of the object, as in "the stream may not be used".
    fn use_of(&self, noun: usize, clause: &Clause) -> Option<Event> {
        let word = &self.parsed.words[noun];
        let is_pronoun_for_method = word.is(grammar::SINGULAR_PRONOUNS)
            && !self.scope.is_constructor()
            && clause.chain[0] == self.parsed.tree.root()
            && !self.has_antecedent(noun)
            && !self.scope.finishes();
        if word.inflects(calls::NOUNS) || word.is_method() || is_pronoun_for_method {
            return None;
        }
        match referent::of(self.scope, self.parsed, noun) {
            Referent::Receiver => Some(Event::AnyUse(None)),
            Referent::Argument(index) => Some(Event::AnyUse(Some(index))),
            Referent::Other => None,
        }
    }

    /// The event that "this method" means. A class's comment has none.
    pub fn this(&self) -> Option<Event> {
        self.scope.member.and(Some(Event::This))
    }

    pub fn has_antecedent(&self, pronoun: usize) -> bool {
        (0..pronoun).any(|at| {
            self.parsed.tree.tag(at) == "NN" && !self.parsed.words[at].inflects(calls::NOUNS)
        })
    }

    /// "by calling `close`", "via `register`", "(as by the `sort` method)".
    fn of_means(&self, clause: &Clause, argument: Option<usize>) -> Option<Event> {
        let parsed = self.parsed;
        let is_means = |word: &Word| word.is(calls::MEANS);
        let is_in_link = |at: usize| {
            clause
                .links(parsed)
                .iter()
                .any(|link| parsed.tree.ancestors(at).any(|above| above == link.head))
        };
        for at in (1..parsed.words.len()).filter(|&at| parsed.words[at].is_method()) {
            let is_introduced = is_means(&parsed.words[at - 1])
                || parsed.follows(at, "to")
                    && at > 3
                    && parsed.follows(at - 1, "call")
                    && parsed.words[at - 4..at].iter().any(is_means);
            if is_introduced && clause.governs(parsed, at) && !is_in_link(at) && at > clause.verb()
            {
                return self.of_names(at, argument);
            }
        }
        let asides = (clause.verb()..parsed.words.len())
            .filter(|&at| at == clause.verb() || clause.governs(parsed, at) && !is_in_link(at));
        let mut pairs = asides.flat_map(|at| parsed.words[at].aside.windows(2));
        let reference = pairs.find_map(|pair| match &pair[1].meaning {
            Meaning::Method(method) if is_means(&pair[0]) => Some(method),
            _ => None,
        })?;
        let (other, argument) = self.resolve(reference, argument)?;
        self.calls(Calls {
            methods: vec![other],
            argument,
            are_named: true,
            ..Calls::default()
        })
    }

    /// Calls of nothing are no event, and calls of the documented member alone are `This`.
    pub fn calls(&self, calls: Calls) -> Option<Event> {
        let is_this = |other: &Other| {
            self.scope
                .member
                .is_some_and(|member| member.name == other.name)
        };
        match &calls.methods[..] {
            [] => None,
            methods
                if calls.argument.is_none()
                    && !calls.is_inverted
                    && methods.iter().all(is_this) =>
            {
                Some(Event::This)
            }
            _ => Some(Event::Calls(calls)),
        }
    }
}
