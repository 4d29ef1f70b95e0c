//! One line of progress on a terminal, and nothing anywhere else.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

pub struct Progress {
    bar: ProgressBar,
    sequences: AtomicU64,
}

impl Progress {
    pub fn new(subjects: usize) -> Self {
        let style = ProgressStyle::with_template(
            "{spinner} {elapsed:>3} {bar:20} {pos}/{len} classes, {wide_msg}",
        );
        let bar = ProgressBar::new(subjects as u64)
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(150));
        }
        Self {
            bar,
            sequences: AtomicU64::new(0),
        }
    }

    pub fn searching(&self, class: &str, more_sequences: u64) {
        let total = self.sequences.fetch_add(more_sequences, Ordering::Relaxed) + more_sequences;
        if !self.bar.is_hidden() {
            self.bar.set_message(format!(
                "{} sequences: {}",
                HumanCount(total),
                base::text::printable(java::api::local_name(class))
            ));
        }
    }

    pub fn subject_done(&self) {
        self.bar.inc(1);
    }

    pub fn verifying(&self, tests: usize) {
        self.bar.set_message(format!(
            "compiling and running {} tests",
            HumanCount(tests as u64)
        ));
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
