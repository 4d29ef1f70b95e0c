//! Failures for want of what an application's surroundings provide, or because the test has ended that.

use model::exec::{Mode, Thrown, WishKind};
use rules::lexicon::names::STOPPERS;

use super::Excuse;
use super::experiments::{Experiment, Lab, is_past};
use crate::inputs::{Setting, has_setting};
use crate::oracle::case::Case;
use crate::oracle::fault::Fault;

/// A property's value is drawn, and may be of the wrong form.
const DRAWS: usize = 4;

/// The call asks for a login or a system property that the test has not set, and gets further with it.
pub struct MissingSetUp;

impl Experiment for MissingSetUp {
    fn excuses(&self, lab: &mut Lab, _fault: &Fault, thrown: &Thrown) -> bool {
        let sequence = lab.sequence;
        let wishes = lab.executor.run_one(sequence, Mode::LISTENING).wishes;
        wishes.into_iter().any(|wish| {
            let setting = match wish.kind {
                WishKind::Login => Setting::Login,
                WishKind::Property => Setting::Property(wish.wanted),
                _ => return false,
            };
            let mut gets_further = || {
                let mut set_up = sequence.clone();
                let added =
                    set_up.insert_at(wish.statement, |head| lab.builder.set(head, &setting));
                added.is_some() && is_past(&lab.ending_of(&set_up), thrown)
            };
            !has_setting(sequence, &setting) && (0..DRAWS).any(|_| gets_further())
        })
    }
}

/// The test has shut down the executor that now turns its work away.
pub struct AfterShutdown;

impl Excuse for AfterShutdown {
    fn covers(&self, case: &Case, thrown: &Thrown) -> bool {
        let earlier = &case.sequence[..case.sequence.last_index()];
        thrown.class == "java.util.concurrent.RejectedExecutionException"
            && earlier
                .iter()
                .any(|statement| STOPPERS.contains(&statement.op.name()))
    }
}
