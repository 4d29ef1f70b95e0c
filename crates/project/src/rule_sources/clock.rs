//! Keeps the reading of comments out of a search's time.

use std::cell::Cell;
use std::time::{Duration, Instant};

thread_local! {
    static READING: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Measures the time of this thread, less what it spends on reading comments, which a cold cache
/// makes long.
pub struct SearchClock {
    start: Instant,
    reading_before: Duration,
}

impl SearchClock {
    pub fn start() -> Self {
        Self {
            start: Instant::now(),
            reading_before: READING.get(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        let reading = READING.get() - self.reading_before;
        self.start.elapsed().saturating_sub(reading)
    }
}

pub(super) fn off_the_clock<T>(read: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = read();
    READING.set(READING.get() + start.elapsed());
    result
}
