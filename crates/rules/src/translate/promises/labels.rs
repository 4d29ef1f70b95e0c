//! What the promise model says of a passage. `models/promises/LABELS.md` explains each label.

use crate::nlp::classifier::{Classifier, PROMISES};
use crate::translate::promises::passage::{Passage, Place};
use crate::translate::scope::Scope;

/// The kinds, and then the scores for a condition and for a hedge.
pub const LABELS: usize = Label::ALL.len() + 2;
/// Below this, the filter keeps a passage from the encoder.
const FILTER: f32 = 0.25;
/// Released code keeps nearly all its promises, so a few that are misread would outnumber the
/// broken ones.
const SURE: f32 = 0.7;
const LIKELY: f32 = 0.5;
const POSSIBLE: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    KeepsThis,
    KeepsArgument,
    Immutable,
    Copy,
    CopiesArgument,
    View,
    Unmodifiable,
    Ascending,
    Descending,
    Distinct,
    NotEmpty,
    Range,
    AtMost,
    SameLength,
    Equivalent,
    Undoes,
    UndoneBy,
    Idempotent,
    Symmetric,
    NoEffect,
    Empties,
    Example,
}

/// How far a sentence stands by its promises.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    Firm,
    Conditional,
    /// Hedged, approximate, denied or taken back.
    Loose,
}

#[derive(Clone, Debug)]
pub struct Reading {
    pub labels: Vec<Label>,
    pub stance: Stance,
}

impl Label {
    /// In the order of the model's scores.
    const ALL: [Label; 22] = {
        use Label::*;
        [
            KeepsThis,
            KeepsArgument,
            Immutable,
            Copy,
            CopiesArgument,
            View,
            Unmodifiable,
            Ascending,
            Descending,
            Distinct,
            NotEmpty,
            Range,
            AtMost,
            SameLength,
            Equivalent,
            Undoes,
            UndoneBy,
            Idempotent,
            Symmetric,
            NoEffect,
            Empties,
            Example,
        ]
    };

    fn fits(self, place: Place) -> bool {
        use Label::*;
        match place {
            Place::Class => matches!(self, Immutable | Example),
            Place::Param(_) => matches!(
                self,
                KeepsArgument | CopiesArgument | AtMost | SameLength | Undoes | NoEffect
            ),
            Place::Deprecated => self == Equivalent,
            Place::Description | Place::Return => self != Immutable,
        }
    }
}

impl Reading {
    /// `None` if the passage speaks of no promise.
    pub fn of(scope: &Scope, model: &Classifier<LABELS>, passage: &Passage) -> Option<Reading> {
        let class = scope.family.class();
        if PROMISES.worth(&passage.features(class, scope.member)) < FILTER {
            return None;
        }
        let scores = model.scores(&passage.input(class, scope.member));
        let [.., conditional, loose] = scores;
        let stance = if loose >= POSSIBLE {
            Stance::Loose
        } else if conditional >= POSSIBLE {
            Stance::Conditional
        } else {
            Stance::Firm
        };
        let mut labels = Label::ALL.to_vec();
        // A promise needs more certainty than what takes one back. The code of an equivalence
        // has to fit too.
        let least = |label| match (label, stance) {
            (Label::Equivalent, _) | (_, Stance::Loose) => LIKELY,
            _ => SURE,
        };
        labels
            .retain(|label| scores[*label as usize] >= least(*label) && label.fits(passage.place));
        // Any sentence may happen to stand before the examples.
        if labels == [Label::Example] && stance == Stance::Firm && passage.sample.is_some() {
            return Reading::of(
                scope,
                model,
                &Passage {
                    sample: None,
                    ..*passage
                },
            );
        }
        (!labels.is_empty()).then_some(Reading { labels, stance })
    }

    pub fn has(&self, label: Label) -> bool {
        self.labels.contains(&label)
    }
}
