//! Finds the values that the noun phrases of a clause mean.

use super::{Subject, Translator};
use crate::spec::Term;
use crate::spec::expression::Names;
use crate::translate::english::GIVEN;
use crate::translate::referent::{self, Referent};
use crate::translate::scope::Sort;
use crate::translate::words::Meaning;

impl Translator<'_> {
    pub(super) fn subject(&mut self, noun: usize) -> Option<Subject> {
        let parsed = self.parsed;
        let nouns = parsed.conjuncts(noun);
        let is_denied = self.take_children(noun, "neither") > 0;
        let is_each = is_denied
            || self.take_children(noun, "both all") > 0
            || nouns.iter().any(|&at| parsed.has_child_word(at, "and"));
        let is_any =
            self.take_children(noun, "any either") > 0 || parsed.is_at(noun, "any either one");
        // "Any of the arguments", "any element of `items`".
        let whole = parsed
            .child(noun, "nmod")
            .filter(|&whole| parsed.has_child_word(whole, "of in") && nouns.len() == 1);
        if let Some(whole) = whole.filter(|&whole| {
            parsed.words[noun].inflects("element entry item")
                || is_any && parsed.has_child_word(whole, "in")
                || parsed.is_at(noun, "any either one")
        }) {
            self.take(noun);
            self.take_children(whole, "of in");
            return match parsed.is_at(noun, "any either one") {
                true => self.several(whole, false).or_else(|| {
                    self.subject(whole)
                        .filter(|inner| inner.terms.len() > 1)
                        .map(|inner| Subject {
                            is_each: false,
                            ..inner
                        })
                }),
                false => Some(Subject {
                    is_elements: true,
                    is_each,
                    ..Subject::one(self.value(whole)?)
                }),
            };
        }
        if nouns.len() == 1
            && (is_any
                || is_each
                || parsed.has_child_word(noun, "an a")
                    && parsed.words[noun].inflects("argument parameter"))
        {
            return self.several(noun, is_each).map(|subject| Subject {
                is_denied,
                ..subject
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
        let is_generic = self.parsed.words[noun].inflects("argument parameter");
        // "Any of the keys", of two lists of keys, means their elements.
        let holds_such = |&index: &usize| {
            let of_type = self.scope.params()[index].of_type.name.to_lowercase();
            let is_plural = self.scope.sort(&Term::Argument(index)) == Sort::Container
                || of_type.starts_with("itera");
            is_plural
                && !is_generic
                && !of_type.contains(&self.parsed.words[noun].stem)
                && !self.parsed.words[noun].inflects("array collection")
        };
        if indices.iter().any(holds_such)
            || self.parsed.conjuncts(noun).len() > 1
            || indices.len() < if is_generic { 1 } else { 2 }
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
        let (parsed, scope) = (self.parsed, self.scope);
        let word = &parsed.words[noun];
        self.take(noun);
        match &word.meaning {
            Meaning::Value(term) => {
                // "The array `a`" names the kind of its parameter.
                let kind = parsed.child(noun, "compound nmod").filter(|&at| {
                    at + 1 == noun && parsed.is_at(at, "array string index value list collection")
                });
                kind.map(|at| (self.take(at), self.take_children(noun, GIVEN)));
                return Some(term.clone());
            }
            Meaning::Method(method) => {
                let target = method
                    .owner
                    .as_ref()
                    .map_or(Some(Term::Receiver), |owner| {
                        scope
                            .variable(owner)
                            .or(scope.family.is_named(owner).then_some(Term::Receiver))
                    })?;
                let is_observer = method.params.as_ref().is_none_or(Vec::is_empty)
                    && scope.allows_call(&target, &method.name, 0);
                return is_observer.then(|| Term::observer(target, &method.name, Vec::new()));
            }
            Meaning::Plain | Meaning::Type(_) => {}
            _ => return None,
        }
        if word.is("it") {
            return self.topic.clone();
        }
        if let Some(name) = parsed.child(noun, "appos").filter(|&at| {
            at == noun + 1 && matches!(parsed.words[at].meaning, Meaning::Value(Term::Argument(_)))
        }) {
            self.take_children(noun, GIVEN);
            return self.value(name).filter(|_| !word.is("length size"));
        }
        let referent = referent::of(scope, parsed, noun);
        if word.is("length size")
            && !(matches!(referent, Referent::Argument(_)) && parsed.child(noun, "nmod").is_none())
        {
            let owner = parsed.child(noun, "nmod compound")?;
            self.take_children(owner, "of");
            let owner = if parsed.is_at(owner, "its") && self.take(owner) {
                self.topic.clone()?
            } else {
                self.value(owner)?
            };
            return self.length(&owner);
        }
        if word.is("value")
            && let Some(owner) = parsed
                .child(noun, "nmod")
                .filter(|&owner| matches!(parsed.words[owner].meaning, Meaning::Value(_)))
        {
            self.take_children(owner, "of");
            return self
                .value(owner)
                .filter(|term| scope.sort(term) == Sort::Number);
        }
        let term = match referent {
            Referent::Argument(index)
                if !parsed.has_child_word(noun, "a an")
                    || scope.params().len() == 1
                        && !word.text.ends_with('s')
                        && scope.sort(&Term::Argument(index)) != Sort::Container =>
            {
                Term::Argument(index)
            }
            // A member with one parameter can only have been given that one.
            Referent::Other
                if scope.params().len() == 1
                    && parsed.has_child_word(noun, GIVEN)
                    && parsed.tree.tag(noun) == "NN"
                    && (scope.sort(&Term::Argument(0)) != Sort::Container
                        || word.is("array collection list map set")) =>
            {
                Term::Argument(0)
            }
            Referent::Receiver
                if scope.has_receiver()
                    && (parsed.has_child_word(noun, "this")
                        || referent::arguments(scope, parsed, noun).is_empty()) =>
            {
                Term::Receiver
            }
            _ => return None,
        };
        self.take_phrase(noun);
        Some(term)
    }
}
