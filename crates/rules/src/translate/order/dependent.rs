//! The event that a link leads to, and the relation that its marker, tense and polarity give.

use super::clause::{Clause, Link, Marker};
use super::event::Event;
use super::stance::Stance;
use crate::lexicon::{Words, boundaries, grammar, time};
use crate::spec::Relation;
use crate::translate::parsed::Parsed;

/// The far end of a link.
pub struct Dependent {
    pub event: Event,
    /// `None` for a noun phrase.
    pub clause: Option<Clause>,
    pub link: Link,
}

impl Dependent {
    /// Whether the clause reports an earlier call, and does not describe the present one.
    pub fn is_past(&self, parsed: &Parsed) -> bool {
        let Some(clause) = &self.clause else {
            return false;
        };
        let verb = clause.verb();
        let is_earlier = clause.has_adverb(parsed, time::IN_THE_PAST)
            || parsed.is_at(verb + 1, "before") && parsed.is_at(verb + 2, boundaries::AFTER_ADVERB);
        let is_bare = parsed.child(verb, "obl advcl").is_none() || self.event != Event::This;
        is_earlier
            || parsed.is_at(verb, grammar::WAS_OR_BEEN)
            || parsed.has_child_word(clause.chain[0], grammar::PERFECT_AUXILIARIES)
            || is_bare && parsed.has_child_word(verb, grammar::PAST_BE)
    }

    /// How the main event stands to this one.
    pub fn relation(&self, parsed: &Parsed, stance: Stance) -> Option<Relation> {
        use Marker::*;
        use Stance::*;
        let has = |list: Words| {
            self.clause
                .as_ref()
                .is_some_and(|clause| parsed.has_child_word(clause.verb(), list))
        };
        let is_under_way = parsed.is_at(self.link.word, "while") || has(Words::one("being"));
        let is_state = self.is_past(parsed) || has(grammar::BE);
        let is_negated = self.clause.as_ref().is_some_and(|clause| clause.is_negated);
        let is_passive = self.clause.as_ref().is_some_and(|clause| clause.is_passive);
        match (stance, self.link.marker, is_negated) {
            (_, If, _) if is_under_way && (self.event.is_named() || self.event == Event::This) => {
                None
            }
            // "If the action closes it" happens during the call, and not before it.
            (Forbidden, If, _) if !is_state && !is_passive => None,
            // "Must be open when this method is called".
            (Required, If, false)
                if self.event == Event::This
                    && has(Words::one("is"))
                    && parsed.is_at(self.link.word, "when") =>
            {
                Some(Relation::Before)
            }
            (Required, If, false) if !has(Words::one("been")) => None,
            (_, Until, _)
                if parsed.is_at(self.link.word, "unless")
                    && !is_state
                    && !self.event.is_named() =>
            {
                None
            }
            (Required | Confined, Before, false)
            | (Confined, Until, false)
            | (Confined, If, true) => Some(Relation::Before),
            (Required | Confined, After | If, false) | (Enabled, After, false) => {
                Some(Relation::After)
            }
            (Forbidden, After | If, false) | (Futile, After, false) | (Forbidden, Until, true) => {
                Some(Relation::Before)
            }
            (Forbidden | Futile, Before | Until, false) | (Forbidden, If, true) => {
                Some(Relation::After)
            }
            _ => None,
        }
    }
}
