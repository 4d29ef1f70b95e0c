//! Finds the values that a clause is about, where there may be several: "either array", "the
//! lengths of `a` and `b`", "the list or any of its elements".

use super::agreement::agrees;
use super::{Joint, Mood, Translator};
use crate::lexicon::{grammar, values};
use crate::spec::{Condition, Term};
use crate::translate::conditions::members;
use crate::translate::referent;
use crate::translate::scope::Sort;

#[derive(Clone)]
pub enum Item {
    Value(Term),
    /// The elements of an array or a collection.
    Elements(Term),
}

#[derive(Clone)]
pub struct Subject {
    pub items: Vec<Item>,
    /// The clause holds for all of them, and not just for one.
    pub is_each: bool,
    pub is_denied: bool,
    /// They are whichever parameters fit, and are not named one by one.
    pub is_open: bool,
    /// They are spoken of together, as in "`a` and `b`" or "the two arrays", and so can agree.
    pub is_joint: bool,
}

impl Subject {
    pub fn one(term: Term) -> Subject {
        Subject::of(vec![Item::Value(term)])
    }

    fn of(items: Vec<Item>) -> Subject {
        Subject {
            items,
            is_each: false,
            is_denied: false,
            is_open: false,
            is_joint: false,
        }
    }

    /// The values, unless elements are among them.
    pub fn terms(&self) -> Option<Vec<Term>> {
        let term = |item: &Item| match item {
            Item::Value(term) => Some(term.clone()),
            Item::Elements(_) => None,
        };
        self.items.iter().map(term).collect()
    }

    pub fn is_several(&self) -> bool {
        !matches!(self.items[..], [Item::Value(_)])
    }

    /// How a further predicate of several values joins the one before it. Each predicate is applied
    /// to all the values by itself, which is exact only for "any is A or B" and "all are A and B".
    pub fn shared_by(
        &self,
        joint: Option<Joint>,
        test: Option<Condition>,
    ) -> (Option<Joint>, Option<Condition>) {
        match (joint, self.is_each, self.is_denied) {
            (Some(Joint::Or), _, true) => (Some(Joint::And), test),
            (Some(Joint::And), _, true) => (Some(Joint::Or), None),
            (Some(Joint::And), false, _) => (joint, None),
            (Some(Joint::Or), true, _) => (
                joint,
                test.map(|test| Condition::any([test, Condition::Unknown])),
            ),
            _ => (joint, test),
        }
    }

    fn with_quantifier(self, quantifier: &str) -> Subject {
        let is_each = values::UNIVERSAL_QUANTIFIERS.has(quantifier);
        Subject {
            is_each,
            is_denied: values::DENYING_QUANTIFIERS.has(quantifier),
            is_joint: quantifier == "both" || quantifier == "all",
            ..self
        }
    }
}

impl Translator<'_> {
    /// The noun with those that are coordinated with it.
    pub(super) fn subject(&mut self, noun: usize) -> Option<Subject> {
        let parsed = self.parsed;
        let nouns = parsed.conjuncts(noun);
        if nouns.len() == 1 {
            return self.group(noun, None);
        }
        let is_denied = self.take_children(noun, "neither") > 0;
        let is_joint = nouns.iter().any(|&at| parsed.has_child_word(at, "and"));
        if is_joint && nouns.iter().any(|&at| parsed.has_child_word(at, "or")) {
            return None;
        }
        self.take_children(noun, "both");
        let has_either = self.take_children(noun, "either") > 0;
        // "A or B must not be null" means both.
        let is_each = is_denied || is_joint || self.mood == Mood::Demand;
        let mut items: Vec<Item> = Vec::new();
        for &at in &nouns {
            let previous = match items.last() {
                Some(Item::Value(term)) => Some(term.clone()),
                _ => None,
            };
            // The "either" of "either list or the key" belongs to the lists.
            let is_choice = at == noun && has_either && !is_each;
            let group = match self.attempt(|this| this.group(at, previous)) {
                None if is_choice => self.several(at)?,
                group => group?,
            };
            if group.is_denied
                || group.is_several() && group.is_each != is_each && self.mood != Mood::Demand
            {
                return None;
            }
            items.extend(group.items);
        }
        self.extend_property(noun, &mut items);
        Some(Subject {
            is_each,
            is_denied,
            is_joint,
            ..Subject::of(items)
        })
    }

    /// In "the lengths of `a` and `b`", the parser may join `b` to "lengths".
    fn extend_property(&mut self, noun: usize, items: &mut [Item]) {
        let [Item::Value(first), others @ ..] = items else {
            return;
        };
        let is_measure = matches!(first, Term::Length(_) | Term::Observer { .. })
            && self.scope.sort(first) == Sort::Number;
        if !is_measure || self.is_null_test {
            return;
        }
        let Some((said, _)) = self.attempt(|this| this.owned_property(noun)) else {
            return;
        };
        for item in others {
            if let Item::Value(owner) = item
                && self.scope.sort(owner) != Sort::Number
                && let Some(property) = members::property(self.scope, owner, &said)
            {
                *owner = property;
            }
        }
    }

    /// One noun phrase. `previous` is the value before it in a list, which "its" may mean.
    fn group(&mut self, noun: usize, previous: Option<Term>) -> Option<Subject> {
        let parsed = self.parsed;
        if parsed.is_at(noun, values::QUANTIFIERS) {
            let chosen = self.choice(noun, previous)?;
            return Some(chosen.with_quantifier(&parsed.words[noun].text));
        }
        let is_quantifier =
            |&at: &usize| at < noun && parsed.is_at(at, values::QUANTIFIERS) && !self.used[at];
        if let Some(at) = parsed.tree.children(noun).find(is_quantifier) {
            self.take(at);
            let chosen = self
                .attempt(|this| this.elements(noun, previous, true))
                .or_else(|| self.several(noun))?;
            return Some(chosen.with_quantifier(&parsed.words[at].text));
        }
        let is_indefinite = parsed.has_child_word(noun, grammar::INDEFINITE_ARTICLES);
        if is_indefinite && parsed.words[noun].inflects(values::ARGUMENT_NOUNS) {
            return self.several(noun);
        }
        self.attempt(|this| this.value(noun).map(Subject::one))
            .or_else(|| self.attempt(|this| this.properties(noun)))
            .or_else(|| self.attempt(|this| this.elements(noun, previous, false)))
            .or_else(|| self.attempt(|this| this.plural(noun)))
            .or_else(|| self.shared_property(noun))
    }

    /// What "any of" picks from: "the arrays", "`a` and `b`", "its elements".
    fn choice(&mut self, quantifier: usize, previous: Option<Term>) -> Option<Subject> {
        let whole = self.parsed.child(quantifier, "nmod")?;
        if self.take_children(whole, "of") == 0 {
            return None;
        }
        self.take(quantifier);
        // "Any one of".
        self.take_children(quantifier, "any");
        if self.parsed.conjuncts(whole).len() > 1 {
            return self.subject(whole);
        }
        self.attempt(|this| this.several(whole))
            .or_else(|| self.attempt(|this| this.elements(whole, previous, true)))
            .or_else(|| {
                let list = self.value(whole)?;
                let is_list = self.scope.sort(&list) == Sort::Container;
                is_list.then(|| Subject::of(vec![Item::Elements(list)]))
            })
    }

    /// "An element of `items`", "its entries", and if it `is_quantified`, "any key in the list".
    fn elements(
        &mut self,
        noun: usize,
        previous: Option<Term>,
        is_quantified: bool,
    ) -> Option<Subject> {
        let Translator { parsed, scope, .. } = *self;
        let is_element = parsed.words[noun].inflects(values::ELEMENTS);
        let is_in = |whole| is_quantified && parsed.has_child_word(whole, "in");
        let container = match parsed.child(noun, "nmod compound") {
            Some(whole) if parsed.is_at(whole, "its") && (is_element || is_quantified) => {
                self.take(whole);
                previous.or_else(|| self.topic.clone())?
            }
            Some(whole) if is_element || is_in(whole) => {
                self.take_children(whole, grammar::PART_PREPOSITIONS);
                self.value(whole)?
            }
            None if is_quantified && scope.params().len() == 1 => {
                let singular =
                    |name: &str| name.strip_suffix('s') == Some(&parsed.words[noun].text);
                if !is_element && !singular(&scope.params()[0].name) {
                    return None;
                }
                Term::Argument(0)
            }
            _ => return None,
        };
        self.take(noun);
        if scope.sort(&container) != Sort::Container {
            return None;
        }
        Some(Subject::of(vec![Item::Elements(container)]))
    }

    /// "The length of either array", "the sizes of `a` and `b`".
    fn properties(&mut self, noun: usize) -> Option<Subject> {
        let (said, owner) = self.owned_property(noun)?;
        // In "the array lengths", the plural is that of the owners.
        let owners =
            if self.parsed.has_relation(owner, "compound") && self.parsed.tree.tag(noun) == "NNS" {
                self.together(owner)?
            } else {
                self.subject(owner)?
            };
        let property = |owner: &Term| members::property(self.scope, owner, &said).map(Item::Value);
        Some(Subject {
            items: owners
                .terms()?
                .iter()
                .map(property)
                .collect::<Option<_>>()?,
            ..owners
        })
    }

    /// "The lengths", where exactly two of the call's values have one.
    fn shared_property(&mut self, noun: usize) -> Option<Subject> {
        let Translator { parsed, scope, .. } = *self;
        if parsed.tree.tag(noun) != "NNS"
            || agrees(&parsed.words[parsed.tree.head(noun)?]).is_none()
        {
            return None;
        }
        let (said, _) = self.property_name(noun);
        let owners = (0..scope.params().len())
            .map(Term::Argument)
            .chain([Term::Receiver]);
        let properties = owners.filter_map(|owner| members::property(scope, &owner, &said));
        let items: Vec<Item> = properties.map(Item::Value).collect();
        (items.len() == 2).then_some(Subject {
            is_joint: true,
            ..Subject::of(items)
        })
    }

    /// "The arrays", "the two vectors".
    fn plural(&mut self, noun: usize) -> Option<Subject> {
        let is_indefinite = noun > 1 && !self.parsed.has_child_word(noun, "the");
        if self.parsed.tree.tag(noun) != "NNS" || is_indefinite {
            return None;
        }
        self.together(noun)
    }

    fn together(&mut self, noun: usize) -> Option<Subject> {
        let all = self.several(noun)?;
        // "The arguments are negative" may mean some of them, where the comment knows which.
        let is_vague =
            self.parsed.words[noun].inflects(values::ARGUMENT_NOUNS) && all.items.len() > 2;
        (!is_vague).then_some(Subject {
            is_each: self.mood != Mood::Fault,
            is_joint: true,
            ..all
        })
    }

    /// All the parameters that a noun fits: "either array".
    fn several(&mut self, noun: usize) -> Option<Subject> {
        let Translator { parsed, scope, .. } = *self;
        let word = &parsed.words[noun];
        let mut indices = referent::arguments(scope, parsed, noun);
        // "Either side", where there are just two numbers.
        let is_number = |index| scope.sort(&Term::Argument(index)) == Sort::Number;
        let has_two_numbers = scope.params().len() == 2 && is_number(0) && is_number(1);
        if indices.is_empty() && has_two_numbers && parsed.has_child_word(noun, "either") {
            indices = vec![0, 1];
        }
        let is_generic = word.inflects(values::ARGUMENT_NOUNS);
        // "Any of the keys", of two lists of keys, means their elements.
        let holds_such = |&index: &usize| {
            let of_type = scope.params()[index].of_type.name.to_lowercase();
            let is_plural = scope.sort(&Term::Argument(index)) == Sort::Container
                || of_type.starts_with("itera");
            is_plural
                && !is_generic
                && !of_type.contains(&word.stem)
                && !word.inflects(values::GENERIC_CONTAINERS)
        };
        let least = if is_generic { 1 } else { 2 };
        let is_miscounted = parsed.tree.children(noun).any(|at| {
            let count = parsed.words[at].number();
            count.is_some_and(|count| count > 1 && count != indices.len() as i64)
        });
        if indices.len() < least || indices.iter().any(holds_such) || is_miscounted {
            return None;
        }
        self.take_phrase(noun);
        let items = indices
            .into_iter()
            .map(|index| Item::Value(Term::Argument(index)));
        Some(Subject {
            is_open: true,
            ..Subject::of(items.collect())
        })
    }
}
