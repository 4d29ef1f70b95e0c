//! Clauses that compare their subjects with each other: "`a` and `b` differ", "the arrays have the
//! same length".

use super::{Subject, Translator};
use crate::lexicon::{ranges, values};
use crate::spec::{Comparison, Condition, Term};
use crate::translate::conditions::members;
use crate::translate::scope::Sort;
use crate::translate::words::Word;

/// Whether the word says that things agree, or that they do not.
pub fn agrees(word: &Word) -> Option<bool> {
    if word.is(ranges::AGREEING) {
        Some(true)
    } else if word.is(ranges::DISAGREEING) {
        Some(false)
    } else {
        None
    }
}

impl Translator<'_> {
    pub(super) fn agreement(&mut self, head: usize, subject: &Subject) -> Option<Condition> {
        let parsed = self.parsed;
        let mut terms = subject.terms()?;
        let (word, noun) = self.agreeing_word(head)?;
        self.take(word);
        let mut last = word;
        let mut said = Vec::new();
        if let Some(noun) = noun {
            (said, last) = self.property_name(noun);
            said.retain(|stem| *stem != parsed.words[word].stem);
        }
        if let Some(other) = self.other_side(last) {
            if terms.len() > 1 {
                return None;
            }
            terms.push(self.value(other)?);
        } else if terms.len() < 2 || !subject.is_joint || subject.is_denied {
            return None;
        }
        if noun.is_some() {
            let property = |owner: &Term| members::property(self.scope, owner, &said);
            terms = terms.iter().map(property).collect::<Option<_>>()?;
        }
        // "The same object" is more than `equals` asks.
        let is_identity = noun.is_none() && !parsed.words[word].inflects("equal");
        if is_identity
            && terms
                .iter()
                .any(|term| self.scope.sort(term) != Sort::Number)
        {
            return None;
        }
        let pairs = terms
            .windows(2)
            .map(|pair| self.compare(&pair[0], Comparison::Equal, &pair[1]));
        let are_equal = Condition::all(pairs.collect::<Option<Vec<_>>>()?);
        Some(are_equal.negated_if(!agrees(&parsed.words[word])?))
    }

    /// The word that says "same" or "different", and the noun for the respect in which, if any.
    fn agreeing_word(&mut self, head: usize) -> Option<(usize, Option<usize>)> {
        let parsed = self.parsed;
        if agrees(&parsed.words[head]).is_some() {
            // "Differ in length".
            if !parsed.is_at(head + 1, "in") {
                return Some((head, None));
            }
            self.take(head + 1);
            return Some((head, Some(self.noun_after(head + 1)?)));
        }
        // "Have the same length", "are of the same length", "are the same length".
        let noun = if parsed.words[head].inflects(values::CONTAINING) {
            parsed.child(head, "obj")?
        } else {
            self.take_children(head, "of");
            head
        };
        let word = parsed
            .tree
            .children(noun)
            .find(|&at| at < noun && agrees(&parsed.words[at]).is_some())?;
        Some((word, Some(noun)))
    }

    /// The noun in "the same as `b`" or "matches `b`", which follows the word at `at`.
    fn other_side(&mut self, at: usize) -> Option<usize> {
        if self.parsed.is_at(at + 1, ranges::COMPARING_PREPOSITIONS) {
            self.take(at + 1);
            return self.noun_after(at + 1);
        }
        self.parsed.child(at, "obj")
    }
}
