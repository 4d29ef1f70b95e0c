//! Tells how far a run has got, in events for a console that draws a bar.

use tracing::trace;

/// The target of these events. They have no message: each field says what has happened.
pub const TARGET: &str = "callmemaybe::progress";

/// The run is over when this is dropped.
#[must_use]
pub struct Running(());

pub fn start(subjects: usize) -> Running {
    trace!(target: TARGET, subjects);
    Running(())
}

pub fn searching(class: &str, more_sequences: u64) {
    trace!(target: TARGET, more_sequences, class);
}

pub fn subject_done() {
    trace!(target: TARGET, more_subjects_done = 1_u64);
}

pub fn verifying(tests_to_verify: usize) {
    trace!(target: TARGET, tests_to_verify);
}

impl Drop for Running {
    fn drop(&mut self) {
        trace!(target: TARGET, is_over = true);
    }
}
