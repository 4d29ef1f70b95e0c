//! Tells how far a command has got, in events for a console that draws a bar.

use tracing::trace;

/// The target of these events. They have no message: each field says what has happened.
pub const TARGET: &str = "callmemaybe::progress";

/// Of a run's time. The rest is for verifying what could not be verified beside the search.
pub const SHARE_OF_SEARCH: f64 = 0.92;
/// Of the command's time.
const SHARE_OF_INSTALLING: f64 = 0.3;

/// The bar goes when the last of these is dropped.
#[must_use]
pub struct Running(());

/// Keeps the bar past the end of the run.
pub fn ends_in_installing() -> Running {
    trace!(target: TARGET, share_of_run = 1.0 - SHARE_OF_INSTALLING);
    Running(())
}

pub fn start(subjects: usize) -> Running {
    trace!(target: TARGET, subjects);
    Running(())
}

pub fn searching(class: &str, more_sequences: u64) {
    trace!(target: TARGET, more_sequences, class);
}

/// Takes a share of the run's time.
pub fn advance(more_done: f64) {
    trace!(target: TARGET, more_done);
}

pub fn subject_done() {
    trace!(target: TARGET, more_subjects_done = 1_u64);
}

pub fn verifying(tests_to_verify: usize) {
    trace!(target: TARGET, tests_to_verify);
}

pub fn installing() {
    trace!(target: TARGET, stage = "installing");
}

impl Drop for Running {
    fn drop(&mut self) {
        trace!(target: TARGET, is_over = true);
    }
}
