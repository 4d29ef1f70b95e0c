//! Reads the order of calls with the relation model, which takes a passage and two methods.
//!
//! `passage` cuts a comment up, `text` makes the model's input, `candidates` proposes the pairs
//! where no question names them, and `stated` turns the scores into rules.

mod candidates;
pub mod examples;
mod passage;
mod profiles;
mod stated;
mod terms;
mod text;

use java::javadoc::Param;
pub use passage::{Form, Passage, Place};
use profiles::{Profile, Profiles};
pub use text::{Party, Text};

use super::family::Family;
use crate::nlp::classifier::Classifier;

/// What a passage can say of one party, the subject, and another. `models/order/labels.py` has the
/// same order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    /// The subject needs an earlier call of the other.
    After,
    /// The subject may not be called once the other has been.
    Before,
    /// After the subject, the other is due.
    Then,
    /// The subject works without the other.
    Without,
    /// The subject works even after the other.
    Despite,
    /// The subject comes first, for any of the first three reasons.
    Precedes,
}

pub const LABELS: usize = 21;
/// Where the scores start that take no second party.
const ONCE: usize = 12;

/// The model's scores for one passage and two parties.
#[derive(Clone, Copy)]
pub struct Scores {
    /// Each [`Label`] in both directions, and then those that take no second party.
    values: [f32; LABELS],
    is_reversed: bool,
}

impl Scores {
    pub fn of(self, label: Label) -> f32 {
        self.values[2 * label as usize + usize::from(self.is_reversed)]
    }

    /// The same, with the other party as the subject.
    pub fn reversed(self) -> Scores {
        Scores {
            is_reversed: !self.is_reversed,
            ..self
        }
    }

    /// For a method and [`Party::Any`]: the method may not be repeated.
    pub fn once(self) -> f32 {
        self.values[ONCE]
    }

    /// For a method and [`Party::Any`]: the method may be repeated.
    pub fn repeatable(self) -> f32 {
        self.values[ONCE + 1]
    }

    /// The passage demands some order, of whichever methods.
    fn any_order(self) -> f32 {
        self.values[ONCE + 2]
    }

    /// For a method and [`Party::Any`]: it stands in `After`, `Before` or `Then` to some call,
    /// whichever that is. This is easier to see than which call is meant.
    pub fn of_some_call(self, label: Label) -> f32 {
        self.values[ONCE + 3 + 2 * label as usize + usize::from(self.is_reversed)]
    }
}

/// Reads passages that speak of one class.
pub struct Relations<'a> {
    classifier: &'a Classifier<LABELS>,
    profiles: Profiles<'a>,
}

impl<'a> Relations<'a> {
    pub fn new(classifier: &'a Classifier<LABELS>, family: &'a Family) -> Self {
        Relations {
            classifier,
            profiles: Profiles::new(family),
        }
    }

    pub fn text<'b>(&'b self, passage: &'b Passage) -> Text<'b> {
        Text::new(self.profiles.family, passage)
    }

    /// `name` is that of a method, `<init>` or `*`.
    pub fn party(&self, name: &str) -> Party {
        match name {
            "*" => Party::Any,
            _ => Party::Method(self.profiles.of(name)),
        }
    }

    pub fn scores(&self, text: &Text, subject: &Party, other: &Party) -> Scores {
        let is_reversed = text.rank(other) < text.rank(subject);
        let pair = if is_reversed {
            [other, subject]
        } else {
            [subject, other]
        };
        Scores {
            values: self.classifier.scores(&text.input(pair)),
            is_reversed,
        }
    }
}

impl Party {
    /// A method of the object that is passed as `param`, which is of the class `of`. The source
    /// of either may be missing.
    pub fn of_argument(param: Option<&Param>, of: Option<&Family>, method: &str) -> Party {
        let profile = match of {
            Some(family) => Profiles::new(family).of(method),
            None => Profile::bare(method).into(),
        };
        Party::OfArgument(
            profile,
            terms::of_name(param.map_or("", |param| &param.name)),
        )
    }
}
