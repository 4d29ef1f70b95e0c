//! Finds the values that the noun phrases of a clause mean.

use super::{Subject, Translator};
use crate::lexicon::{grammar, values};
use crate::spec::Term;
use crate::spec::expression::Names;
use crate::translate::referent::{self, Referent};
use crate::translate::scope::Sort;
use crate::translate::words::{Meaning, Reference};

impl Translator<'_> {
    pub(super) fn subject(&mut self, noun: usize) -> Option<Subject> {
        let parsed = self.parsed;
        let nouns = parsed.conjuncts(noun);
        let is_denied = self.take_children(noun, "neither") > 0;
        let is_each = is_denied
            || self.take_children(noun, grammar::EACH) > 0
            || nouns.iter().any(|&at| parsed.has_child_word(at, "and"));
        let is_any =
            self.take_children(noun, grammar::ANY) > 0 || parsed.is_at(noun, grammar::ONE_OF);
        // "Any of the arguments", "any element of `items`".
        if nouns.len() == 1
            && let Some(whole) = parsed.child(noun, "nmod")
            && parsed.has_child_word(whole, grammar::PART_PREPOSITIONS)
        {
            let is_choice = parsed.is_at(noun, grammar::ONE_OF);
            let is_elements = parsed.words[noun].inflects(values::ELEMENTS)
                || is_any && parsed.has_child_word(whole, "in");
            if is_choice || is_elements {
                self.take(noun);
                self.take_children(whole, grammar::PART_PREPOSITIONS);
            }
            if is_choice {
                return self.one_of(whole);
            }
            if is_elements {
                return Some(Subject {
                    is_elements,
                    is_each,
                    ..Subject::one(self.value(whole)?)
                });
            }
        }
        let is_some_argument = parsed.has_child_word(noun, grammar::INDEFINITE_ARTICLES)
            && parsed.words[noun].inflects(values::ARGUMENT_NOUNS);
        if nouns.len() == 1 && (is_any || is_each || is_some_argument) {
            return Some(Subject {
                is_denied,
                ..self.several(noun, is_each)?
            });
        }
        let terms = nouns
            .iter()
            .map(|&at| self.value(at))
            .collect::<Option<Vec<_>>>()?;
        // "A or B must not be null" means both.
        Some(Subject {
            terms,
            is_each: is_each || self.is_demand,
            is_denied,
            is_elements: false,
        })
    }

    /// What follows "any of": "the arrays", or "`a` and `b`".
    fn one_of(&mut self, whole: usize) -> Option<Subject> {
        if let Some(subject) = self.several(whole, false) {
            return Some(subject);
        }
        let listed = self.subject(whole)?;
        (listed.terms.len() > 1).then_some(Subject {
            is_each: false,
            ..listed
        })
    }

    /// All the parameters that a noun fits: "either array".
    fn several(&mut self, noun: usize, is_each: bool) -> Option<Subject> {
        let mut indices = referent::arguments(self.scope, self.parsed, noun);
        // "Either side", where there are just two numbers.
        let numbers: Vec<usize> = (0..self.scope.params().len())
            .filter(|&index| self.scope.sort(&Term::Argument(index)) == Sort::Number)
            .collect();
        if indices.is_empty()
            && numbers.len() == 2
            && self.scope.params().len() == 2
            && self.parsed.has_child_word(noun, "either")
        {
            indices = numbers;
        }
        let is_generic = self.parsed.words[noun].inflects(values::ARGUMENT_NOUNS);
        // "Any of the keys", of two lists of keys, means their elements.
        let holds_such = |&index: &usize| {
            let of_type = self.scope.params()[index].of_type.name.to_lowercase();
            let is_plural = self.scope.sort(&Term::Argument(index)) == Sort::Container
                || of_type.starts_with("itera");
            is_plural
                && !is_generic
                && !of_type.contains(&self.parsed.words[noun].stem)
                && !self.parsed.words[noun].inflects(values::GENERIC_CONTAINERS)
        };
        let least = if is_generic { 1 } else { 2 };
        if indices.len() < least
            || indices.iter().any(holds_such)
            || self.parsed.conjuncts(noun).len() > 1
        {
            return None;
        }
        self.take_phrase(noun);
        Some(Subject {
            terms: indices.into_iter().map(Term::Argument).collect(),
            is_each,
            is_denied: false,
            is_elements: false,
        })
    }

    fn take_phrase(&mut self, noun: usize) {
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
                // "The array `a`" names the kind of its parameter.
                if let Some(kind) = parsed.child(noun, "compound nmod")
                    && kind + 1 == noun
                    && parsed.is_at(kind, values::KINDS_BEFORE_NAME)
                {
                    self.take(kind);
                    self.take_children(noun, values::GIVEN);
                }
                Some(term.clone())
            }
            Meaning::Method(method) => self.observer(method),
            Meaning::Plain | Meaning::Type(_) => self.described_value(noun),
            _ => None,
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
        let is_argument = matches!(referent, Referent::Argument(_)) && owner.is_none();
        if is_length && !is_argument {
            return self.length_of_owner(noun);
        }
        if word.is("value")
            && let Some(owner) = owner
            && matches!(parsed.words[owner].meaning, Meaning::Value(_))
        {
            self.take_children(owner, "of");
            return self
                .value(owner)
                .filter(|term| scope.sort(term) == Sort::Number);
        }
        let term = self.term_of(referent, noun)?;
        self.take_phrase(noun);
        Some(term)
    }

    /// "The length of `name`", "its size".
    fn length_of_owner(&mut self, noun: usize) -> Option<Term> {
        let owner = self.parsed.child(noun, "nmod compound")?;
        self.take_children(owner, "of");
        let owner = if self.parsed.is_at(owner, "its") {
            self.take(owner);
            self.topic.clone()?
        } else {
            self.value(owner)?
        };
        self.length(&owner)
    }

    /// The referent of a noun as a term, if it is sure enough for a condition.
    fn term_of(&self, referent: Referent, noun: usize) -> Option<Term> {
        let Translator { parsed, scope, .. } = *self;
        let word = &parsed.words[noun];
        let has_one_param = scope.params().len() == 1;
        let is_container = |index| scope.sort(&Term::Argument(index)) == Sort::Container;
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
                (has_one_param && is_given && is_whole).then_some(Term::Argument(0))
            }
            Referent::Receiver => {
                let is_sure = parsed.has_child_word(noun, "this")
                    || referent::arguments(scope, parsed, noun).is_empty();
                (scope.has_receiver() && is_sure).then_some(Term::Receiver)
            }
        }
    }
}
