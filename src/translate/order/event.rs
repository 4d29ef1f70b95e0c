//! Finds the calls that a clause or a noun phrase speaks of.

use super::clause::Clause;
use super::matcher::{self, Action};
use crate::javadoc::{Member, simple_name};
use crate::spec::signature::same_params;
use crate::spec::{Condition, Other, Term};
use crate::translate::english::{self, CALL_NOUNS, CALL_VERBS, RETURN_VERBS, stems_of_name};
use crate::translate::parsed::Parsed;
use crate::translate::referent::{self, Referent};
use crate::translate::scope::{Family, Scope};
use crate::translate::words::{Meaning, Reference, Word};

const SETTING: &str = "set defined specified configured assigned";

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
        Event::Calls(Calls { methods: vec![Other::named(method)], ..Calls::default() })
    }

    /// Whether the sentence names the methods, and does not just describe them.
    pub fn is_named(&self) -> bool {
        matches!(self, Event::Calls(calls) if calls.are_named)
    }

    pub fn finishes(&self) -> bool {
        matches!(self, Event::Calls(calls) if !calls.is_inverted && calls.methods.iter().all(|method| english::finishes(&method.name)))
    }
}

#[derive(Clone, Copy)]
pub struct Events<'a> {
    pub scope: &'a Scope<'a>,
    pub parsed: &'a Parsed,
}

impl Events<'_> {
    /// The event at the end of a link, which is a clause or a noun phrase, and whether it is negated.
    pub fn at(&self, head: usize) -> Option<(Event, bool)> {
        if self.parsed.is_clause(head) {
            let clause = Clause::at(self.parsed, head);
            Some((self.of_clause(&clause, true)?, clause.is_negated))
        } else {
            Some((self.of_noun(head).or_else(|| self.of_action_noun(head))?, false))
        }
    }

    /// `is_loose` lets a verb match a method whose argument its noun might be.
    pub fn of_clause(&self, clause: &Clause, is_loose: bool) -> Option<Event> {
        let (parsed, verb) = (self.parsed, &self.parsed.words[clause.verb()]);
        let patient = clause.patient(parsed);
        // A link may serve as the verb: "must `open` the valve".
        if matches!(verb.meaning, Meaning::Method(_)) && parsed.child(clause.verb(), "cop").is_none() {
            return self.of_noun(clause.verb());
        }
        if verb.inflects(CALL_VERBS) && verb.link.is_none() {
            let is_calling = verb.inflects("call invoke");
            let is_unrestricted = parsed
                .children(clause.verb(), "obl")
                .all(|at| !parsed.has_child_word(at, "another other multiple different"));
            let named = match patient {
                Some(noun)
                    if !is_calling
                        && !verb.inflects("do make")
                        && let Some(of) = self.used_object(noun, clause) =>
                {
                    is_unrestricted.then_some(Event::AnyUse(of))
                }
                Some(noun) => self.of_noun(noun),
                None if is_calling || clause.is_passive && clause.modal != super::clause::Modal::Plain => {
                    Some(Event::This)
                }
                None if verb.inflects("use reuse") => Some(Event::AnyUse(None)).filter(|_| is_unrestricted),
                None => None,
            };
            if named.is_some() || is_calling {
                return named;
            }
        }
        // "If `isOpen()` returns false" is about a value, and not about a call.
        if verb.inflects("return") && parsed.child(clause.verb(), "obj xcomp ccomp").is_some() {
            return None;
        }
        if verb.inflects(RETURN_VERBS)
            && !clause.is_passive
            && let Some(event) =
                clause.subject.filter(|&at| !parsed.is_at(at, "it")).and_then(|subject| self.of_noun(subject))
        {
            return Some(event);
        }
        let actor = patient
            .or(clause.subject.filter(|&subject| !parsed.is_at(subject, "you caller user client application we one")));
        if verb.inflects("set change")
            && patient.is_some_and(|noun| {
                parsed.is_at(noun, "this")
                    || parsed.has_child_word(noun, "this")
                        && parsed.words[noun].inflects("property option value flag setting")
            })
        {
            return Some(Event::This);
        }
        if verb.is(SETTING)
            && let Some(noun) = patient
        {
            let is_own = |member: &&Member| {
                stems_of_name(&member.name).contains(&parsed.words[noun].stem)
                    && !member.name.starts_with("get")
                    && !member.params.is_empty()
            };
            if matches!(parsed.words[noun].meaning, Meaning::Method(_)) {
                return self.of_noun(noun);
            } else if self.scope.member.filter(is_own).is_some()
                && parsed.child(noun, "nmod").is_none()
                && clause.has_adverb(parsed, "already previously")
            {
                return Some(Event::This);
            }
        }
        // In "before any data is written", the noun says nothing about which method writes.
        let is_stuff = |&noun: &usize| {
            parsed.words[noun].is("data bytes content contents anything characters")
                && parsed.child(noun, "compound").is_none()
                && verb.inflects("read write")
        };
        let actor = actor.filter(|noun| !is_stuff(noun));
        let referent = actor.map_or(Referent::Receiver, |noun| referent::likeliest(self.scope, parsed, noun));
        let argument = if let Referent::Argument(index) = referent { Some(index) } else { None };
        self.of_means(clause, argument).or_else(|| self.of_state(clause, actor, referent, is_loose))
    }

    /// The object whose every use is meant by "the stream may not be used".
    fn used_object(&self, noun: usize, clause: &Clause) -> Option<Option<usize>> {
        let word = &self.parsed.words[noun];
        let is_pronoun_for_method = word.is("it this")
            && !self.scope.is_constructor()
            && clause.chain[0] == self.parsed.tree.root()
            && !self.has_antecedent(noun)
            && !self.scope.finishes();
        match referent::of(self.scope, self.parsed, noun) {
            _ if word.inflects(CALL_NOUNS) || is_pronoun_for_method || matches!(word.meaning, Meaning::Method(_)) => {
                None
            }
            Referent::Receiver => Some(None),
            Referent::Argument(index) => Some(Some(index)),
            Referent::Other => None,
        }
    }

    fn has_antecedent(&self, pronoun: usize) -> bool {
        (0..pronoun).any(|at| self.parsed.tree.tag(at) == "NN" && !self.parsed.words[at].inflects(CALL_NOUNS))
    }

    /// "`close`", "this method", "a call to `next` or `previous`", "all other methods".
    pub fn of_noun(&self, noun: usize) -> Option<Event> {
        let (parsed, word) = (self.parsed, &self.parsed.words[noun]);
        if matches!(word.meaning, Meaning::Method(_)) {
            return self.of_names(noun, None);
        }
        if word.is("nothing") {
            return Some(Event::AnyUse(None));
        }
        if word.is("one") && parsed.has_child_word(noun, "this") || word.is("which") && parsed.follows(noun, "after") {
            return self.scope.member.map(|_| Event::This);
        }
        if word.is("this it that which") {
            let antecedent = parsed
                .tree
                .head(noun)
                .filter(|&verb| parsed.has_relation(verb, "acl"))
                .and_then(|verb| parsed.tree.head(verb));
            return match antecedent {
                Some(antecedent) if !word.is("this it") => self.of_noun(antecedent),
                _ if word.is("it")
                    && self.has_antecedent(noun)
                    && !parsed.tree.head(noun).is_some_and(|verb| parsed.words[verb].inflects("call invoke")) =>
                {
                    None
                }
                _ => self.scope.member.map(|_| Event::This),
            };
        }
        let inner = parsed.children(noun, "nmod compound appos flat acl obl dep").find(|&child| {
            let is_call =
                matches!(parsed.words[child].meaning, Meaning::Method(_)) || parsed.words[child].inflects(CALL_NOUNS);
            is_call && (parsed.child(child, "case mark").is_none() || parsed.has_child_word(child, "to of"))
        });
        if let Some(inner) =
            inner.filter(|_| word.inflects(CALL_NOUNS) || word.is("one any none either all use execution completion"))
        {
            return match self.of_noun(inner)? {
                // "One of `a` and `b`".
                Event::Calls(calls) if word.is("one any either") => {
                    Some(Event::Calls(Calls { are_all_meant: false, ..calls }))
                }
                event => Some(event),
            };
        }
        if !word.inflects(CALL_NOUNS) {
            return None;
        }
        if let Some(action) = parsed.children(noun, "acl").find(|&child| parsed.has_child_word(child, "to")) {
            return self.of_clause(&Clause::at(parsed, action), true);
        }
        let modifiers = parsed.modifiers(noun);
        let is_general = |&at: &usize| {
            parsed.is_at(at, "other further subsequent more future later additional public instance method most second")
        };
        let is_every = parsed.has_child_word(noun, "any all no every other further")
            || word.text.ends_with('s') && !parsed.has_child_word(noun, "these those");
        if word.is("constructor") && !self.scope.is_constructor() {
            Some(Event::named("<init>"))
        } else if !modifiers.iter().all(is_general)
            && !(word.inflects("operation")
                && parsed.has_child_word(noun, "any all an")
                && modifiers.iter().all(|&at| parsed.is_at(at, "i / o further other")))
        {
            let verbs = modifiers
                .iter()
                .filter(|at| !is_general(at))
                .flat_map(|&at| self.scope.family.method(&parsed.words[at].text));
            self.calls(Calls { methods: verbs.map(|method| Other::named(&method.name)).collect(), ..Calls::default() })
        } else if is_every
            && !(word.inflects("call invocation attempt") && !parsed.has_child_word(noun, "other method no any all"))
        {
            Some(Event::AnyUse(None))
        } else if parsed.has_child_word(noun, "an") && word.is("operation") {
            Some(Event::AnyUse(None))
        } else {
            self.scope
                .member
                .filter(|_| !parsed.has_child_word(noun, "a an some previous") || word.is("call"))
                .map(|_| Event::This)
        }
    }

    /// "before use", "after construction", "prior to initialization".
    fn of_action_noun(&self, noun: usize) -> Option<Event> {
        let word = &self.parsed.words[noun];
        if word.is("use usage") {
            return Some(Event::AnyUse(None));
        }
        if word.is("construction creation instantiation") {
            return Some(Event::named("<init>"));
        }
        if word.meaning != Meaning::Plain
            || self.parsed.child(noun, "compound").is_some()
            || self.parsed.child(noun, "nmod det").is_some() && !word.text.ends_with("ing")
        {
            return None;
        }
        let action = Action {
            verb: word.text.clone(),
            nouns: Vec::new(),
            patient: None,
            patient_may_be_argument: false,
            patient_is_type: false,
        };
        let methods = matcher::methods(self.scope, self.scope.family, &action);
        self.calls(Calls { methods: methods.into_iter().map(Other::named).collect(), ..Calls::default() })
    }

    /// A list of methods, of which `first` is the head. `argument` is what the sentence is about, if not the receiver.
    fn of_names(&self, first: usize, argument: Option<usize>) -> Option<Event> {
        let words = &self.parsed.words;
        let is_method = |at: usize| words.get(at).is_some_and(|word| matches!(word.meaning, Meaning::Method(_)));
        // The parser often cuts a long list short, so the list goes on as long as names and commas alternate.
        let mut names = vec![first];
        let mut last = first;
        while let Some(next) =
            (last + 2..=last + 3).find(|&at| is_method(at) && (last + 1..at).all(|gap| words[gap].is(", or and nor /")))
        {
            if self.parsed.has_relation(next, "nsubj") && self.parsed.tree.head(next) != self.parsed.tree.head(first) {
                break;
            }
            names.push(next);
            last = next;
        }
        let mut calls =
            Calls { are_all_meant: (first..last).any(|at| words[at].is("and")), are_named: true, ..Calls::default() };
        names.extend(self.parsed.conjuncts(first).into_iter().filter(|&at| {
            at > last
                && is_method(at)
                && self.parsed.child(at, "nsubj cop").is_none()
                && !self.parsed.has_child_word(at, "not but")
        }));
        for name in names {
            if let Meaning::Method(reference) = &words[name].meaning
                && let Some((other, on)) = self.resolve(reference, argument)
            {
                calls.methods.push(other);
                calls.argument = on;
            }
        }
        self.calls(calls)
    }

    /// The method, and the argument that it is called on or for.
    fn resolve(&self, reference: &Reference, subject: Option<usize>) -> Option<(Other, Option<usize>)> {
        let family = self.scope.family;
        if let Some(owner) = reference.owner.as_ref().filter(|owner| !family.is_named(owner)) {
            let mut params = self.scope.params().iter();
            let argument =
                params.position(|param| param.name == *owner || simple_name(&param.of_type.name) == simple_name(owner));
            return Some((Other::named(&reference.name), Some(argument.or(subject)?)));
        }
        let unseen = (family.is_partial || reference.name == "<init>").then_some(&*reference.name);
        let name = matcher::by_name(self.scope, family, &reference.name).or(unseen)?;
        let overloads = family.overloads(name);
        let is_static = overloads.first().is_some_and(|member| member.is_static);
        // Empty parentheses often just mark a method, whatever it takes.
        let written = reference.params.as_ref().filter(|params| !params.is_empty());
        let meant = overloads.iter().find(|member| {
            overloads.len() == 1 || written.is_some_and(|written| same_params(written, &member.param_types()))
        });
        let other = Other { params: meant.map(|member| member.param_types()), ..Other::named(name) };
        Some((other, subject.filter(|_| is_static)))
    }

    /// "by calling `close`", "via `register`", "(as by the `sort` method)".
    fn of_means(&self, clause: &Clause, argument: Option<usize>) -> Option<Event> {
        let parsed = self.parsed;
        let is_means = |word: &Word| word.is("by via through using with calling invoking");
        let is_in_link = |at: usize| {
            clause.links(parsed).iter().any(|link| parsed.tree.ancestors(at).any(|above| above == link.head))
        };
        for at in (1..parsed.words.len()).filter(|&at| matches!(parsed.words[at].meaning, Meaning::Method(_))) {
            let is_introduced = is_means(&parsed.words[at - 1])
                || parsed.follows(at, "to")
                    && at > 3
                    && parsed.follows(at - 1, "call")
                    && parsed.words[at - 4..at].iter().any(is_means);
            if is_introduced && clause.governs(parsed, at) && !is_in_link(at) && at > clause.verb() {
                return self.of_names(at, argument);
            }
        }
        let asides = (clause.verb()..parsed.words.len())
            .filter(|&at| at == clause.verb() || clause.governs(parsed, at) && !is_in_link(at));
        let pairs = asides.flat_map(|at| parsed.words[at].aside.windows(2));
        let in_aside = pairs
            .filter(|pair| is_means(&pair[0]))
            .find_map(|pair| if let Meaning::Method(method) = &pair[1].meaning { Some(method) } else { None });
        let by_name = in_aside.and_then(|reference| self.resolve(reference, argument));
        by_name.and_then(|(other, argument)| {
            self.calls(Calls { methods: vec![other], argument, are_named: true, ..Calls::default() })
        })
    }

    /// "Between `open` and `close`".
    pub fn of_interval(&self, clause: &Clause) -> Option<[Event; 2]> {
        let noun =
            self.parsed.children(clause.verb(), "obl").find(|&noun| self.parsed.has_child_word(noun, "between"))?;
        let Event::Calls(calls) = self.of_noun(noun)? else { return None };
        let ends: [Other; 2] = calls.methods.clone().try_into().ok().filter(|_| calls.are_all_meant)?;
        Some(ends.map(|end| Event::Calls(Calls { methods: vec![end], ..calls.clone() })))
    }

    /// "On a closed connection": the state in which a call finds its object.
    pub fn of_circumstance(&self, clause: &Clause) -> Option<Event> {
        let parsed = self.parsed;
        let noun = parsed.children(clause.verb(), "obl").find(|&noun| parsed.has_child_word(noun, "on"))?;
        let state = parsed
            .children(noun, "amod compound")
            .find(|&at| parsed.words[at].text.ends_with("ed") || parsed.is_at(at, "open running"))?;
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
    fn of_state(&self, clause: &Clause, actor: Option<usize>, referent: Referent, is_loose: bool) -> Option<Event> {
        let (parsed, at) = (self.parsed, clause.verb());
        let word = &parsed.words[at];
        if word.meaning != Meaning::Plain
            || word.text.contains('-')
            || word.inflects("be have do return throw occur contain")
            || parsed.tree.tag(at).starts_with("NN") && parsed.child(at, "det case").is_some()
        {
            return None;
        }
        // "Connected to another address" and "opened for writing" are narrower than the state that the verb names.
        let is_narrowed = parsed.tree.subtree(at).any(|other| {
            clause.governs(parsed, other) && parsed.is_at(other, "different exceptionally abnormally another thread")
        }) && word.link.is_none();
        if is_narrowed
            && !is_loose
            && !(actor.is_some_and(|noun| parsed.is_at(noun, "thread")) && referent == Referent::Receiver)
            && !clause.has_adverb(parsed, "already")
        {
            return None;
        }
        let particle = parsed
            .is_at(at + 1, "down up out off on")
            .then(|| at + 1)
            .filter(|&next| parsed.tree.head(next) == Some(at));
        let verb =
            particle.map_or(word.text.clone(), |particle| format!("{} {}", word.text, parsed.words[particle].text));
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
            patient: actor.filter(|_| referent != Referent::Receiver).and_then(|noun| stems(noun).pop()),
            patient_may_be_argument: is_loose,
            patient_is_type: actor.is_some_and(|noun| matches!(parsed.words[noun].meaning, Meaning::Type(_))),
        };
        // In `getProxyHost`, "the host" is the proxy host.
        let own_name = self.scope.member.map(|member| stems_of_name(&member.name)).unwrap_or_default();
        if action.patient.is_some() && own_name.last() == action.patient.as_ref() {
            action.nouns.extend(own_name);
        }
        // "Is put into raw mode" sets that mode.
        let mode = parsed
            .children(at, "obl")
            .find(|&noun| parsed.is_at(noun, "mode") && word.inflects("put place switch set"));
        if let Some(mode) =
            mode.filter(|_| referent == Referent::Receiver).and_then(|noun| parsed.modifiers(noun).pop())
        {
            (action.verb, action.patient) = ("specified".to_owned(), stems(mode).pop());
        }
        let mut calls = self.bringing_about(self.scope.family, &action, clause, Term::Receiver);
        if let (Referent::Argument(index), true) = (referent, calls.methods.is_empty()) {
            action.patient = None;
            let family = self.scope.family_of(&Term::Argument(index))?;
            calls =
                Calls { argument: Some(index), ..self.bringing_about(&family, &action, clause, Term::Argument(index)) };
        }
        if calls.methods.is_empty()
            && referent == Referent::Receiver
            && let Some(link) = &word.link
        {
            let observes = self.scope.family.predicate(&link.name, 0).is_some();
            calls
                .methods
                .extend(self.resolve(link, None).filter(|(_, on)| on.is_none() && !observes).map(|(other, _)| other));
        }
        self.calls(calls)
    }

    fn bringing_about(&self, family: &Family, action: &Action, clause: &Clause, object: Term) -> Calls {
        let said = action.verb.as_str();
        let is_no_longer = clause.has_adverb(self.parsed, "longer still");
        let mut readings = vec![(said, false)];
        match said {
            "open" if is_no_longer || family.method("open").is_none() => readings = vec![("close", true)],
            "running" | "active" | "alive" => readings = vec![("start", false)],
            _ => readings.extend(said.strip_prefix("un").filter(|rest| rest.ends_with("ed")).map(|rest| (rest, true))),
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
            if methods.is_empty() && family.is_partial && action.patient.is_none() && english::stem(verb) == "close" {
                methods.push("close");
            }
            if !methods.is_empty() {
                let holds = |name| Condition::Holds(Term::observer(object.clone(), name, Vec::new()));
                let as_said =
                    family.observer_of(said).map(holds).map(|test| if is_inverted { test.negated() } else { test });
                let opposite =
                    || family.observer_of("open").filter(|_| said == "closed").map(|name| holds(name).negated());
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

    /// Calls of nothing are no event, and calls of the documented member alone are `This`.
    fn calls(&self, calls: Calls) -> Option<Event> {
        let is_this = |other: &Other| self.scope.member.is_some_and(|member| member.name == other.name);
        match &calls.methods[..] {
            [] => None,
            methods if calls.argument.is_none() && !calls.is_inverted && methods.iter().all(is_this) => {
                Some(Event::This)
            }
            _ => Some(Event::Calls(calls)),
        }
    }
}
