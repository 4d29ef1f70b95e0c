//! The calls that a noun phrase names: "`close`", "this method", "a call to `next`", "any other
//! method".

use java::javadoc::simple_name;

use super::clause::Clause;
use super::event::{Calls, Event, Events};
use super::matcher::{self, Action};
use crate::spec::Other;
use crate::spec::signature::same_params;
use crate::translate::english::CALL_NOUNS;
use crate::translate::referent::{self, Referent};
use crate::translate::words::{Meaning, Reference};

impl Events<'_> {
    /// "`close`", "this method", "a call to `next` or `previous`", "all other methods".
    pub fn of_noun(&self, noun: usize) -> Option<Event> {
        let (parsed, word) = (self.parsed, &self.parsed.words[noun]);
        if matches!(word.meaning, Meaning::Method(_)) {
            return self.of_names(noun, None);
        }
        if word.is("nothing")
            || word.is("use")
                && parsed.has_child_word(noun, "any further subsequent")
                && parsed
                    .children(noun, "nmod")
                    .all(|of| referent::of(self.scope, parsed, of) == Referent::Receiver)
        {
            return Some(Event::AnyUse(None));
        }
        if word.is("one") && parsed.has_child_word(noun, "this")
            || word.is("which") && parsed.follows(noun, "after")
        {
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
                    && !parsed
                        .tree
                        .head(noun)
                        .is_some_and(|verb| parsed.words[verb].inflects("call invoke")) =>
                {
                    None
                }
                _ => self.scope.member.map(|_| Event::This),
            };
        }
        let inner = parsed
            .children(noun, "nmod compound appos flat acl obl dep")
            .find(|&child| {
                let is_call = matches!(parsed.words[child].meaning, Meaning::Method(_))
                    || parsed.words[child].inflects(CALL_NOUNS);
                is_call
                    && (parsed.child(child, "case mark").is_none()
                        || parsed.has_child_word(child, "to of"))
            });
        if let Some(inner) = inner.filter(|_| {
            word.inflects(CALL_NOUNS) || word.is("one any none either all use execution completion")
        }) {
            return match self.of_noun(inner)? {
                // "One of `a` and `b`".
                Event::Calls(calls) if word.is("one any either") => Some(Event::Calls(Calls {
                    are_all_meant: false,
                    ..calls
                })),
                event => Some(event),
            };
        }
        if !word.inflects(CALL_NOUNS) {
            return None;
        }
        if let Some(action) = parsed
            .children(noun, "acl")
            .find(|&child| parsed.has_child_word(child, "to"))
        {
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
        } else if !(modifiers.iter().all(is_general)
            || word.inflects("operation")
                && parsed.has_child_word(noun, "any all an")
                && modifiers
                    .iter()
                    .all(|&at| parsed.is_at(at, "i / o further other")))
        {
            let verbs = modifiers
                .iter()
                .filter(|at| !is_general(at))
                .flat_map(|&at| self.scope.family.method(&parsed.words[at].text));
            self.calls(Calls {
                methods: verbs.map(|method| Other::named(&method.name)).collect(),
                ..Calls::default()
            })
        } else if is_every
            && (!word.inflects("call invocation attempt")
                || parsed.has_child_word(noun, "other method no any all"))
            || parsed.has_child_word(noun, "an") && word.is("operation")
        {
            Some(Event::AnyUse(None))
        } else {
            self.scope
                .member
                .filter(|_| !parsed.has_child_word(noun, "that"))
                .filter(|_| {
                    !parsed.has_child_word(noun, "a an some previous")
                        || word.is("call") && !self.scope.family.nouns().contains(&word.stem)
                })
                .map(|_| Event::This)
        }
    }

    /// "before use", "after construction", "prior to initialization".
    pub fn of_action_noun(&self, noun: usize) -> Option<Event> {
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
        self.calls(Calls {
            methods: methods.into_iter().map(Other::named).collect(),
            ..Calls::default()
        })
    }

    /// A list of methods, of which `first` is the head. `argument` is what the sentence is about,
    /// if not the receiver.
    pub fn of_names(&self, first: usize, argument: Option<usize>) -> Option<Event> {
        let words = &self.parsed.words;
        let is_method = |at: usize| {
            words
                .get(at)
                .is_some_and(|word| matches!(word.meaning, Meaning::Method(_)))
        };
        // The parser often cuts a long list short, so the list goes on as long as names and commas
        // alternate.
        let mut names = vec![first];
        let mut last = first;
        while let Some(next) = (last + 2..=last + 3)
            .find(|&at| is_method(at) && (last + 1..at).all(|gap| words[gap].is(", or and nor /")))
        {
            if self.parsed.has_relation(next, "nsubj")
                && self.parsed.tree.head(next) != self.parsed.tree.head(first)
            {
                break;
            }
            names.push(next);
            last = next;
        }
        let mut calls = Calls {
            are_all_meant: (first..last).any(|at| words[at].is("and")),
            are_named: true,
            ..Calls::default()
        };
        names.extend(self.parsed.conjuncts(first).into_iter().filter(|&at| {
            at > last
                && is_method(at)
                && self.parsed.child(at, "nsubj cop").is_none()
                && !self
                    .parsed
                    .has_child_word(at, "not but before after until prior")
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
    pub fn resolve(
        &self,
        reference: &Reference,
        subject: Option<usize>,
    ) -> Option<(Other, Option<usize>)> {
        let family = self.scope.family;
        if let Some(owner) = reference
            .owner
            .as_ref()
            .filter(|owner| !family.is_named(owner))
        {
            let mut params = self.scope.params().iter();
            let argument = params.position(|param| {
                param.name == *owner || simple_name(&param.of_type.name) == simple_name(owner)
            });
            return Some((Other::named(&reference.name), Some(argument.or(subject)?)));
        }
        let unseen = (family.is_partial || reference.name == "<init>").then_some(&*reference.name);
        let name = matcher::by_name(self.scope, family, &reference.name).or(unseen)?;
        let overloads = family.overloads(name);
        let is_static = overloads.first().is_some_and(|member| member.is_static);
        // Empty parentheses often just mark a method, whatever it takes.
        let written = reference
            .params
            .as_ref()
            .filter(|params| !params.is_empty());
        let meant = overloads.iter().find(|member| {
            overloads.len() == 1
                || written.is_some_and(|written| same_params(written, &member.param_types()))
        });
        let other = Other {
            params: meant.map(|member| member.param_types()),
            ..Other::named(name)
        };
        Some((other, subject.filter(|_| is_static)))
    }
}
