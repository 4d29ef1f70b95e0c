//! Finds the calls that a clause or a noun phrase speaks of.

use java::javadoc::Member;

use super::clause::Clause;
use crate::spec::{Condition, Other};
use crate::translate::english::{self, CALL_NOUNS, CALL_VERBS, RETURN_VERBS, stems_of_name};
use crate::translate::parsed::Parsed;
use crate::translate::referent::{self, Referent};
use crate::translate::scope::Scope;
use crate::translate::words::{Meaning, Word};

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
        matches!(self, Event::Calls(calls) if !calls.is_inverted && calls.methods.iter().all(|method| english::finishes(&method.name)))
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
        let (parsed, verb) = (self.parsed, &self.parsed.words[clause.verb()]);
        let patient = clause.patient(parsed);
        // A link may serve as the verb: "must `open` the valve".
        if matches!(verb.meaning, Meaning::Method(_))
            && parsed.child(clause.verb(), "cop").is_none()
        {
            return self.of_noun(clause.verb());
        }
        if verb.inflects(CALL_VERBS) && verb.link.is_none() {
            let is_calling = verb.inflects("call invoke");
            let is_unrestricted = parsed.children(clause.verb(), "obl").all(|at| {
                !parsed.has_child_word(at, "another other multiple different")
                    && (clause.is_negated || !parsed.has_child_word(at, "for"))
            });
            let named = match patient {
                Some(noun) if !is_calling && !verb.inflects("do make") => {
                    match self.used_object(noun, clause) {
                        Some(of) => is_unrestricted.then_some(Event::AnyUse(of)),
                        None => self.of_noun(noun),
                    }
                }
                Some(noun) => self.of_noun(noun),
                None if is_calling
                    || clause.is_passive && clause.modal != super::clause::Modal::Plain =>
                {
                    Some(Event::This)
                }
                None if verb.inflects("use reuse") => {
                    Some(Event::AnyUse(None)).filter(|_| is_unrestricted)
                }
                None => None,
            };
            if named.is_some() || is_calling {
                return named;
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
        if verb.inflects(RETURN_VERBS)
            && !clause.is_passive
            && let Some(event) = clause
                .subject
                .filter(|&at| !parsed.is_at(at, "it"))
                .and_then(|subject| self.of_noun(subject))
        {
            return Some(event);
        }
        let actor = patient.or(clause.subject.filter(|&subject| {
            !parsed.is_at(subject, "you caller user client application we one")
        }));
        if verb.inflects("set change")
            && patient.is_some_and(|noun| {
                parsed.is_at(noun, "this")
                    || parsed.is_at(noun, "it")
                        && !self.has_antecedent(noun)
                        && self
                            .scope
                            .member
                            .is_some_and(|member| member.name.starts_with("set"))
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
        // "The iterator has already been returned", said of `iterator`.
        let is_result = |noun: usize| {
            self.scope.member.is_some_and(|member| {
                stems_of_name(&member.name).last() == Some(&parsed.words[noun].stem)
            })
        };
        if verb.is("returned obtained retrieved requested")
            && clause.has_adverb(parsed, "already previously")
            && patient.is_some_and(is_result)
        {
            return Some(Event::This);
        }
        // In "before any data is written", the noun says nothing about which method writes.
        let is_stuff = |&noun: &usize| {
            parsed.words[noun].is("data bytes content contents anything characters")
                && parsed.child(noun, "compound").is_none()
                && verb.inflects("read write")
        };
        let actor = actor.filter(|noun| !is_stuff(noun));
        let referent = actor.map_or(Referent::Receiver, |noun| {
            referent::likeliest(self.scope, parsed, noun)
        });
        let argument = if let Referent::Argument(index) = referent {
            Some(index)
        } else {
            None
        };
        self.of_means(clause, argument)
            .or_else(|| self.of_state(clause, actor, referent, is_loose))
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
            _ if word.inflects(CALL_NOUNS)
                || is_pronoun_for_method
                || matches!(word.meaning, Meaning::Method(_)) =>
            {
                None
            }
            Referent::Receiver => Some(None),
            Referent::Argument(index) => Some(Some(index)),
            Referent::Other => None,
        }
    }

    pub fn has_antecedent(&self, pronoun: usize) -> bool {
        (0..pronoun).any(|at| {
            self.parsed.tree.tag(at) == "NN" && !self.parsed.words[at].inflects(CALL_NOUNS)
        })
    }

    /// "by calling `close`", "via `register`", "(as by the `sort` method)".
    fn of_means(&self, clause: &Clause, argument: Option<usize>) -> Option<Event> {
        let parsed = self.parsed;
        let is_means = |word: &Word| word.is("by via through using with calling invoking");
        let is_in_link = |at: usize| {
            clause
                .links(parsed)
                .iter()
                .any(|link| parsed.tree.ancestors(at).any(|above| above == link.head))
        };
        for at in (1..parsed.words.len())
            .filter(|&at| matches!(parsed.words[at].meaning, Meaning::Method(_)))
        {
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
        let pairs = asides.flat_map(|at| parsed.words[at].aside.windows(2));
        let in_aside = pairs.filter(|pair| is_means(&pair[0])).find_map(|pair| {
            if let Meaning::Method(method) = &pair[1].meaning {
                Some(method)
            } else {
                None
            }
        });
        let by_name = in_aside.and_then(|reference| self.resolve(reference, argument));
        by_name.and_then(|(other, argument)| {
            self.calls(Calls {
                methods: vec![other],
                argument,
                are_named: true,
                ..Calls::default()
            })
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
