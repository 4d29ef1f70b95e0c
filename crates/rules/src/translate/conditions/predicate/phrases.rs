//! Finds the one value that a noun phrase means.

use super::Translator;
use crate::lexicon::{grammar, values};
use crate::spec::Term;
use crate::spec::expression::Names;
use crate::translate::conditions::members;
use crate::translate::referent::{self, Referent};
use crate::translate::scope::Sort;
use crate::translate::words::{Meaning, Reference};

impl Translator<'_> {
    pub(super) fn take_phrase(&mut self, noun: usize) {
        for at in self.parsed.modifiers(noun).into_iter().chain([noun]) {
            self.take(at);
        }
        self.take_children(noun, "this");
    }

    /// The one value that a noun phrase means.
    pub(super) fn value(&mut self, noun: usize) -> Option<Term> {
        let parsed = self.parsed;
        self.take(noun);
        match &parsed.words[noun].meaning {
            Meaning::Value(term) => {
                if let Term::Argument(index) = term {
                    self.take_kind(noun, *index);
                }
                Some(term.clone())
            }
            Meaning::Method(method) => self.observer(method),
            Meaning::Plain | Meaning::Type(_) => self.described_value(noun),
            _ => None,
        }
    }

    /// "The array `a`" and "the element `mapper`" name the kind of their parameter.
    fn take_kind(&mut self, name: usize, index: usize) {
        let Translator { parsed, scope, .. } = *self;
        for at in parsed.children(name, "compound nmod amod") {
            let word = &parsed.words[at];
            let is_kind = word.is(values::KINDS_BEFORE_NAME)
                || word.is(values::GIVEN)
                || referent::describes(scope, word, index) && !word.is(values::TESTS);
            if at < name && is_kind && !matches!(word.meaning, Meaning::Value(_)) {
                self.take(at);
            }
        }
    }

    /// "`size()`", "`buffer.remaining()`".
    fn observer(&self, method: &Reference) -> Option<Term> {
        let scope = self.scope;
        let target = match &method.owner {
            None => Term::Receiver,
            Some(owner) => match scope.variable(owner) {
                Some(argument) => argument,
                None if scope.family.is_named(owner) => Term::Receiver,
                None => return None,
            },
        };
        let is_observer = method.params.as_ref().is_none_or(Vec::is_empty)
            && scope.allows_call(&target, &method.name, 0);
        is_observer.then(|| Term::observer(target, &method.name, Vec::new()))
    }

    /// The value of a phrase whose head is an English noun or a class.
    fn described_value(&mut self, noun: usize) -> Option<Term> {
        let Translator { parsed, scope, .. } = *self;
        let word = &parsed.words[noun];
        if word.is("it") {
            return self.topic.clone();
        }
        let is_length = word.is(values::LENGTHS);
        let name = noun + 1;
        if parsed.child(noun, "appos") == Some(name)
            && matches!(
                parsed.words[name].meaning,
                Meaning::Value(Term::Argument(_))
            )
        {
            self.take_children(noun, values::GIVEN);
            let argument = self.value(name)?;
            return (!is_length).then_some(argument);
        }
        let referent = referent::of(scope, parsed, noun);
        let owner = parsed.child(noun, "nmod");
        if word.is("value")
            && let Some(owner) = owner
            && matches!(parsed.words[owner].meaning, Meaning::Value(_))
        {
            self.take_children(owner, "of");
            return self
                .value(owner)
                .filter(|term| scope.sort(term) == Sort::Number);
        }
        let is_argument = matches!(referent, Referent::Argument(_)) && owner.is_none();
        if !is_argument && let Some(property) = self.attempt(|this| this.property(noun)) {
            return Some(property);
        }
        if is_length && !is_argument {
            return None;
        }
        let term = self.term_of(referent, noun)?;
        self.take_phrase(noun);
        Some(term)
    }

    /// "The length of `name`", "its norm", and where no parameter could be meant, "the norm".
    fn property(&mut self, noun: usize) -> Option<Term> {
        let Translator { parsed, scope, .. } = *self;
        if let Some((said, owner)) = self.attempt(|this| this.owned_property(noun)) {
            if parsed.conjuncts(owner).len() > 1 {
                return None;
            }
            let owner = if parsed.is_at(owner, "its") {
                self.take(owner);
                self.topic.clone()?
            } else {
                self.value(owner)?
            };
            return members::property(scope, &owner, &said);
        }
        if !scope.params().is_empty() || !parsed.has_child_word(noun, "the") {
            return None;
        }
        let (said, _) = self.property_name(noun);
        let property = members::property(scope, &Term::Receiver, &said)?;
        (scope.sort(&property) == Sort::Number).then_some(property)
    }

    /// The stems that name a property, and the noun for its owner.
    pub(super) fn owned_property(&mut self, noun: usize) -> Option<(Vec<String>, usize)> {
        let parsed = self.parsed;
        let (said, last) = self.property_name(noun);
        let is_owner = |&at: &usize| at != last;
        let mut owners = parsed
            .children(noun, "nmod")
            .chain(parsed.children(last, "nmod"));
        if let Some(owner) = owners.find(is_owner) {
            let preposition = parsed.child(owner, "case").filter(|&at| at < owner);
            if preposition.is_some() && self.take_children(owner, grammar::PART_PREPOSITIONS) == 0 {
                return None;
            }
            return Some((said, owner));
        }
        // "The array length".
        let owner = parsed.children(noun, "compound").last()?;
        for at in parsed.modifiers(noun) {
            self.used[at] = false;
        }
        self.take_children(noun, values::GIVEN);
        Some((parsed.words[noun].stems(), owner))
    }

    /// The stems of "row dimension" or "number of rows", and where the last of them stands.
    pub(super) fn property_name(&mut self, noun: usize) -> (Vec<String>, usize) {
        let parsed = self.parsed;
        let mut words = parsed.modifiers(noun);
        words.retain(|&at| at < noun);
        words.push(noun);
        let mut last = noun;
        if parsed.is_at(noun, "number")
            && parsed.is_at(noun + 1, "of")
            && let Some(things) = self.noun_after(noun + 1)
        {
            self.take(noun + 1);
            words.extend(parsed.modifiers(things));
            words.push(things);
            last = things;
        }
        let mut said = Vec::new();
        for at in words {
            self.take(at);
            said.extend(parsed.words[at].stems());
        }
        (said, last)
    }

    /// The referent of a noun as a term, if it is sure enough for a condition.
    fn term_of(&self, referent: Referent, noun: usize) -> Option<Term> {
        let Translator { parsed, scope, .. } = *self;
        let word = &parsed.words[noun];
        let has_one_param = scope.params().len() == 1;
        let is_container = |index| scope.sort(&Term::Argument(index)) == Sort::Container;
        // "If the object is null", where there is one object to speak of.
        let is_any_object = word.is(values::ANY_OBJECT)
            && parsed.has_child_word(noun, "the")
            && parsed.modifiers(noun).is_empty();
        if self.is_null_test && is_any_object && has_one_param && !is_container(0) {
            return Some(Term::Argument(0));
        }
        match referent {
            Referent::Argument(index) => {
                let is_definite = !parsed.has_child_word(noun, grammar::INDEFINITE_ARTICLES);
                let is_the_only =
                    has_one_param && !word.text.ends_with('s') && !is_container(index);
                (is_definite || is_the_only).then_some(Term::Argument(index))
            }
            // A member with one parameter can only have been given that one.
            Referent::Other => {
                let is_given =
                    parsed.has_child_word(noun, values::GIVEN) && parsed.tree.tag(noun) == "NN";
                let is_whole = !is_container(0) || word.is(values::CONTAINERS);
                let is_the_container = is_container(0)
                    && word.is(values::GENERIC_CONTAINERS)
                    && parsed.has_child_word(noun, "the")
                    && parsed.modifiers(noun).is_empty();
                (has_one_param && (is_given && is_whole || is_the_container))
                    .then_some(Term::Argument(0))
            }
            Referent::Receiver => {
                let arguments = referent::arguments(scope, parsed, noun);
                let is_this = parsed.has_child_word(noun, "this");
                if let [index] = arguments[..]
                    && self.is_null_test
                    && !is_this
                {
                    return Some(Term::Argument(index));
                }
                let is_sure =
                    (is_this || arguments.is_empty()) && !members::is_other_class(scope, word);
                (scope.has_receiver() && is_sure).then_some(Term::Receiver)
            }
        }
    }
}
