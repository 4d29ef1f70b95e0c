//! The condition under which a sentence makes its promise.

use super::labels::{Reading, Stance};
use super::passage::{Passage, Place};
use crate::lexicon::{boundaries, hedges};
use crate::spec::{Claim, Condition, Promise};
use crate::translate::scope::Scope;
use crate::translate::words::{Word, WordSlice};
use crate::translate::{Finding, conditions, tagger};

pub struct Guard {
    pub condition: Condition,
    /// The words that state it, and the others.
    pub clause: Vec<Word>,
    pub rest: Vec<Word>,
}

impl Guard {
    pub fn keeps(&self, promise: Promise) -> Finding {
        let guard = self.condition.clone();
        Claim::Keeps { guard, promise }.into()
    }
}

/// `None` if no test can tell when the promise holds.
pub fn of(scope: &Scope, passage: &Passage, reading: &Reading) -> Option<Guard> {
    if reading.stance == Stance::Loose || conditions::is_listed_under_case(scope, passage.sentence)
    {
        return None;
    }
    let words = tagger::words(scope, passage.sentence);
    // Its condition stands in the sentence before.
    if words.is_at(0, hedges::OTHERWISE) {
        return None;
    }
    if reading.stance == Stance::Firm {
        return Some(Guard {
            condition: Condition::Always,
            clause: Vec::new(),
            rest: words,
        });
    }
    if passage.place == Place::Class {
        return None;
    }
    let (marker, clause, rest) = split(scope, words)?;
    let condition = conditions::in_guard(scope, &clause).negated_if(marker.is("unless"));
    condition.is_fully_known().then_some(Guard {
        condition,
        clause,
        rest,
    })
}

/// The word that opens the sentence's one condition, the clause after it, and the other words.
fn split(scope: &Scope, words: Vec<Word>) -> Option<(Word, Vec<Word>, Vec<Word>)> {
    let mut markers = (0..words.len()).filter(|&at| words.is_at(at, hedges::CASE_MARKERS));
    let (marker, None) = (markers.next()?, markers.next()) else {
        return None;
    };
    // A condition that ends the sentence needs no tree.
    let mut end = words.len();
    if marker == 0 || words[marker..].has_word(boundaries::PAUSES) {
        let parsed = scope.parse(words.clone())?;
        end = end.min(parsed.tree.subtree(parsed.tree.head(marker)?).max()? + 1);
    }
    let mut clause = words.get(marker + 1..end)?.to_vec();
    clause.pop_if(|last| last.is(boundaries::PAUSES));
    let rest = [&words[..marker], &words[end..]].concat();
    Some((words[marker].clone(), clause, rest))
}
