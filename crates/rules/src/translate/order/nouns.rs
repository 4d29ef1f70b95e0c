//! The calls that a noun phrase names: "`close`", "this method", "a call to `next`", "any other
//! method".

use java::javadoc::simple_name;

use super::clause::Clause;
use super::event::{Calls, Event, Events};
use super::matcher;
use crate::lexicon::{boundaries, calls, grammar, time};
use crate::spec::Other;
use crate::spec::signature::same_params;
use crate::translate::action::Action;
use crate::translate::referent::{self, Referent};
use crate::translate::words::{Meaning, Reference, Word};

impl Events<'_> {
    /// "`close`", "this method", "a call to `next` or `previous`", "all other methods".
    pub fn of_noun(&self, noun: usize) -> Option<Event> {
        let parsed = self.parsed;
        let word = &parsed.words[noun];
        if word.is_method() {
            return self.of_names(noun, None);
        }
        if word.is("nothing") || self.is_any_use(noun) {
            return Some(Event::AnyUse(None));
        }
        if word.is("one") && parsed.has_child_word(noun, "this")
            || word.is("which") && parsed.follows(noun, "after")
        {
            return self.this();
        }
        if word.is(grammar::THING_PRONOUNS) {
            return self.of_pronoun(noun);
        }
        let is_call_noun = word.inflects(calls::NOUNS);
        if (is_call_noun || word.is(calls::STANDING_FOR_CALLS))
            && let Some(inner) = self.call_under(noun)
        {
            let mut event = self.of_noun(inner)?;
            // "One of `a` and `b`".
            if word.is(grammar::ONE_OF)
                && let Event::Calls(calls) = &mut event
            {
                calls.are_all_meant = false;
            }
            return Some(event);
        }
        if is_call_noun {
            self.of_call_noun(noun)
        } else {
            None
        }
    }

    /// "Any further use of this stream".
    fn is_any_use(&self, noun: usize) -> bool {
        let Events { scope, parsed } = *self;
        parsed.is_at(noun, "use")
            && parsed.has_child_word(noun, time::ANY_FURTHER)
            && parsed
                .children(noun, "nmod")
                .all(|of| referent::of(scope, parsed, of) == Referent::Receiver)
    }

    fn of_pronoun(&self, pronoun: usize) -> Option<Event> {
        let parsed = self.parsed;
        let verb = parsed.tree.head(pronoun);
        if parsed.is_at(pronoun, grammar::RELATIVE_PRONOUNS)
            && let Some(verb) = verb
            && parsed.has_relation(verb, "acl")
            && let Some(antecedent) = parsed.tree.head(verb)
        {
            return self.of_noun(antecedent);
        }
        let is_called = verb.is_some_and(|verb| parsed.words[verb].inflects(calls::INVOKING));
        if parsed.is_at(pronoun, "it") && self.has_antecedent(pronoun) && !is_called {
            return None;
        }
        self.this()
    }

    /// The "`next`" of "a call to `next`".
    fn call_under(&self, noun: usize) -> Option<usize> {
        let parsed = self.parsed;
        parsed
            .children(noun, "nmod compound appos flat acl obl dep")
            .find(|&child| {
                let word = &parsed.words[child];
                let is_attached = parsed.child(child, "case mark").is_none()
                    || parsed.has_child_word(child, grammar::COMPLEMENT_PREPOSITIONS);
                is_attached && (word.is_method() || word.inflects(calls::NOUNS))
            })
    }

    /// "Method", "call" or the like, with no method's name under it.
    fn of_call_noun(&self, noun: usize) -> Option<Event> {
        let Events { scope, parsed } = *self;
        let word = &parsed.words[noun];
        if let Some(action) = parsed
            .children(noun, "acl")
            .find(|&child| parsed.has_child_word(child, "to"))
        {
            return self.of_clause(&Clause::at(parsed, action), true);
        }
        if word.is("constructor") && !scope.is_constructor() {
            return Some(Event::named("<init>"));
        }
        let mut modifiers = parsed.modifiers(noun);
        let is_any_io = word.inflects("operation")
            && parsed.has_child_word(noun, grammar::GENERIC_DETERMINERS)
            && modifiers
                .iter()
                .all(|&at| parsed.is_at(at, calls::IO_MODIFIERS));
        modifiers.retain(|&at| !parsed.is_at(at, calls::GENERAL_MODIFIERS));
        if !modifiers.is_empty() && !is_any_io {
            // "A read operation".
            let named = modifiers
                .iter()
                .filter_map(|&at| scope.family.method(&parsed.words[at].text));
            let methods = named.map(|method| Other::named(&method.name)).collect();
            return self.calls(Calls {
                methods,
                ..Calls::default()
            });
        }
        if self.means_every_method(noun) {
            return Some(Event::AnyUse(None));
        }
        let is_plain_call = word.is("call") && !scope.family.nouns().contains(&word.stem);
        let is_another = parsed.has_child_word(noun, "that")
            || parsed.has_child_word(noun, grammar::PARTICULAR_DETERMINERS) && !is_plain_call;
        if is_another { None } else { self.this() }
    }

    fn means_every_method(&self, noun: usize) -> bool {
        let parsed = self.parsed;
        let word = &parsed.words[noun];
        let is_every = parsed.has_child_word(noun, grammar::UNIVERSAL_DETERMINERS)
            || word.text.ends_with('s')
                && !parsed.has_child_word(noun, grammar::PLURAL_DEMONSTRATIVES);
        let is_of_methods = !word.inflects(calls::SINGLE_CALL_NOUNS)
            || parsed.has_child_word(noun, calls::EVERY_METHOD);
        is_every && is_of_methods || word.is("operation") && parsed.has_child_word(noun, "an")
    }

    /// "before use", "after construction", "prior to initialization".
    pub fn of_action_noun(&self, noun: usize) -> Option<Event> {
        let word = &self.parsed.words[noun];
        if word.is(calls::USE_NOUNS) {
            return Some(Event::AnyUse(None));
        }
        if word.is(calls::CONSTRUCTION) {
            return Some(Event::named("<init>"));
        }
        if word.meaning != Meaning::Plain
            || self.parsed.child(noun, "compound").is_some()
            || self.parsed.child(noun, "nmod det").is_some() && !word.text.ends_with("ing")
        {
            return None;
        }
        let action = Action::bare(&word.text);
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
        let is_method = |at: usize| words.get(at).is_some_and(Word::is_method);
        // The parser often cuts a long list short, so the list goes on as long as names and commas
        // alternate.
        let mut names = vec![first];
        let mut last = first;
        while let Some(next) = (last + 2..=last + 3).find(|&at| {
            is_method(at) && (last + 1..at).all(|gap| words[gap].is(boundaries::NAME_SEPARATORS))
        }) {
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
                    .has_child_word(at, boundaries::NAME_LIST_BREAKERS)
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
        Some((other, if is_static { subject } else { None }))
    }
}
