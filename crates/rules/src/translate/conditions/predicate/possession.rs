//! What a value has or holds: "has zero length", "contains a null element", "is in the graph".

use super::{Translator, adjective};
use crate::lexicon::{grammar, nulls, values};
use crate::spec::{Comparison, Condition, Term};
use crate::translate::conditions::members;
use crate::translate::scope::Sort;
use crate::translate::words::Meaning;

impl Translator<'_> {
    /// What the object of "has" or "contains" says about `owner`.
    pub(super) fn possession(&mut self, object: usize, owner: &Term) -> Option<Condition> {
        self.take(object);
        self.attempt(|this| this.null_elements(object, owner))
            .or_else(|| self.attempt(|this| this.absence(object, owner)))
            .or_else(|| self.attempt(|this| this.count(object, owner)))
            .or_else(|| self.attempt(|this| this.presence(object, owner)))
            .or_else(|| self.attempt(|this| this.measure(object, owner)))
            .or_else(|| {
                let element = self.value(object)?;
                members::membership(self.scope, owner, &element, &self.parsed.words[object].text)
            })
    }

    /// "Any null elements", "no nulls".
    fn null_elements(&mut self, object: usize, owner: &Term) -> Option<Condition> {
        let word = &self.parsed.words[object];
        let is_denied = self.take_children(object, "no") > 0;
        self.take_children(object, "any");
        let is_part = word.inflects(values::ELEMENTS_OR_VALUES) || word.text.ends_with('s');
        let is_null = word.is(nulls::NOUNS) || is_part && self.take_children(object, "null") > 0;
        if !is_null {
            return None;
        }
        Some(self.contains_null(owner)?.negated_if(is_denied))
    }

    /// "No elements", "no more tokens", "no parent".
    fn absence(&mut self, object: usize, owner: &Term) -> Option<Condition> {
        let Translator { parsed, scope, .. } = *self;
        let word = &parsed.words[object];
        if parsed.follows(object, "no") {
            self.take(object - 1);
            if word.is(values::CONTENTS) {
                return members::emptiness(scope, owner);
            }
            return members::state(scope, owner, &word.text).map(Condition::negated);
        }
        if !parsed.follows(object.checked_sub(1)?, "no") {
            return None;
        }
        self.take(object - 2);
        self.take(object - 1);
        let quality = &parsed.words[object - 1].text;
        let mut states = vec![format!("{quality}{}", word.text)];
        if word.inflects(values::ELEMENTS) {
            // An iterator that goes both ways has "no more elements" in the direction of its call.
            let goes_on = quality == "more" && scope.member?.name.starts_with("next");
            states.push(if goes_on { "next" } else { quality }.to_owned());
        }
        let has_one = states
            .iter()
            .find_map(|state| members::state(scope, owner, state))?;
        Some(has_one.negated())
    }

    /// "Any elements".
    fn presence(&mut self, object: usize, owner: &Term) -> Option<Condition> {
        self.take_children(object, "any");
        if !self.parsed.is_at(object, values::CONTENTS) {
            return None;
        }
        members::emptiness(self.scope, owner).map(Condition::negated)
    }

    /// "Three elements", "exactly `n` rows".
    fn count(&mut self, object: usize, owner: &Term) -> Option<Condition> {
        let Translator { parsed, scope, .. } = *self;
        let at = object.checked_sub(1)?;
        let count = self.number_at(at)?;
        if parsed.follows(at, "exactly") {
            self.take(at - 1);
        } else if count == Term::Integer(1) {
            // "Contains one element" may well mean "at least".
            return None;
        }
        let said = ["number".to_owned(), parsed.words[object].stem.clone()];
        self.compare(
            &members::property(scope, owner, &said)?,
            Comparison::Equal,
            &count,
        )
    }

    /// "Zero length", "a negative norm", "a size of 3", "length greater than `n`".
    pub(super) fn measure(&mut self, noun: usize, owner: &Term) -> Option<Condition> {
        let Translator { parsed, scope, .. } = *self;
        // The parser may take the number of "length 3" for the head.
        let is_late = parsed.words[noun].meaning != Meaning::Plain;
        let noun = if is_late { noun.checked_sub(1)? } else { noun };
        self.take(noun);
        let measure = members::property(scope, owner, &parsed.words[noun].stems())?;
        let before = noun.checked_sub(1)?;
        if let Some(number) = self.number_at(before) {
            return self.compare(&measure, Comparison::Equal, &number);
        }
        if parsed.is_at(before, values::SIGNS) {
            self.take(before);
            return adjective(scope, &parsed.words[before].text, &measure);
        }
        let mut after = noun + 1;
        if parsed.is_at(after, "of") {
            self.take(after);
            after += 1;
        }
        if parsed.words.get(after)?.meaning == Meaning::Plain {
            let number = self.number_at(after)?;
            return self.compare(&measure, Comparison::Equal, &number);
        }
        // The conjuncts of "a norm of zero or NaN" are left over.
        self.take(after);
        self.test(after, &measure)
    }

    fn number_at(&mut self, at: usize) -> Option<Term> {
        let word = &self.parsed.words[at];
        let number = match &word.meaning {
            Meaning::Value(term) if self.scope.sort(term) == Sort::Number => term.clone(),
            _ => Term::Integer(word.number()?),
        };
        self.take(at);
        Some(number)
    }

    /// "Is in the graph", "is found in `keys`", "belongs to this set".
    pub(super) fn membership(&mut self, head: usize, element: &Term) -> Option<Condition> {
        let parsed = self.parsed;
        let container = if parsed.words[head].inflects(values::MEMBERSHIP) {
            let is_linked =
                parsed.is_at(head + 1, grammar::PART_PREPOSITIONS) || parsed.is_at(head + 1, "to");
            if !is_linked {
                return None;
            }
            self.take(head + 1);
            self.noun_after(head + 1)?
        } else if self.take_children(head, "in") > 0 {
            head
        } else {
            return None;
        };
        let container = self.value(container)?;
        let noun = parsed
            .child(head, "nsubj")
            .map_or("", |at| &parsed.words[at].text);
        members::membership(self.scope, &container, element, noun)
    }
}
