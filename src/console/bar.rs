//! How far a command has got, from the events of [`campaign::progress`]: a bar on a terminal, and
//! now and then a line elsewhere.

use std::fmt;
use std::time::{Duration, Instant};

use base::text::printable;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use java::api::local_name;
use tracing::field::{Field, Visit};

const TEMPLATE: &str = "{spinner} {elapsed:>3} {bar:20} {wide_msg}";
const TICK: Duration = Duration::from_millis(150);
const STEPS: f64 = 1000.0;
const BETWEEN_LINES: Duration = Duration::from_secs(30);
/// With less done, an estimate would be a guess.
const LEAST_TO_ESTIMATE: f64 = 0.05;

pub struct Bar {
    is_on_terminal: bool,
    /// `None` outside a run, and off a terminal.
    drawn: Option<ProgressBar>,
    /// How many stages that show progress are going on, one inside the other.
    depth: usize,
    start: Instant,
    last_line: Instant,
    /// Of the command's time.
    share_of_run: f64,
    done: f64,
    /// Those that are done, and all.
    subjects: (u64, u64),
    sequences: u64,
    activity: String,
}

impl Bar {
    pub fn new(is_on_terminal: bool) -> Self {
        Self {
            is_on_terminal,
            drawn: None,
            depth: 0,
            start: Instant::now(),
            last_line: Instant::now(),
            share_of_run: 1.0,
            done: 0.0,
            subjects: (0, 0),
            sequences: 0,
            activity: String::new(),
        }
    }

    /// Takes the bar away while `write` runs, and draws it again below.
    pub fn above(&self, write: impl FnOnce()) {
        match &self.drawn {
            Some(drawn) => drawn.suspend(write),
            None => write(),
        }
    }

    /// Redraws the bar. Where there is none, returns a line if one is due.
    pub fn show(&mut self, now: Instant) -> Option<String> {
        // The build is still at work, and there is nothing to count.
        if self.subjects.1 == 0 {
            return None;
        }
        if let Some(drawn) = &self.drawn {
            drawn.set_position((self.done * STEPS) as u64);
            drawn.set_message(self.message(now));
            return None;
        }
        (self.depth > 0 && now - self.last_line >= BETWEEN_LINES).then(|| {
            self.last_line = now;
            self.message(now)
        })
    }

    fn message(&self, now: Instant) -> String {
        let (done, all) = self.subjects;
        let mut message = format!("{done}/{all} classes, ");
        if (LEAST_TO_ESTIMATE..0.99).contains(&self.done) {
            let left = (now - self.start).mul_f64((1.0 - self.done) / self.done);
            message += &format!("about {} left, ", HumanDuration(left));
        }
        message + &self.activity
    }

    fn enter(&mut self) {
        self.depth += 1;
        if self.is_on_terminal && self.drawn.is_none() {
            let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
            let drawn = ProgressBar::new(STEPS as u64).with_style(style);
            drawn.enable_steady_tick(TICK);
            self.drawn = Some(drawn);
        }
    }
}

impl Visit for Bar {
    fn record_u64(&mut self, field: &Field, number: u64) {
        match field.name() {
            "subjects" => {
                self.enter();
                (self.subjects, self.sequences, self.done) = ((0, number), 0, 0.0);
                (self.start, self.last_line) = (Instant::now(), Instant::now());
            }
            "more_sequences" => self.sequences += number,
            "more_subjects_done" => self.subjects.0 += number,
            "tests_to_verify" => {
                self.activity = format!("compiling and running {} tests", HumanCount(number));
            }
            _ => {}
        }
    }

    fn record_f64(&mut self, field: &Field, share: f64) {
        if field.name() == "share_of_run" {
            self.enter();
            self.share_of_run = share;
        } else {
            self.done += share * self.share_of_run;
        }
    }

    fn record_str(&mut self, field: &Field, text: &str) {
        self.activity = match field.name() {
            "class" => {
                let class = printable(local_name(text));
                format!("{} sequences: {class}", HumanCount(self.sequences))
            }
            _ => text.to_owned(),
        };
    }

    fn record_bool(&mut self, _field: &Field, _is_over: bool) {
        self.depth -= 1;
        if self.depth == 0 {
            if let Some(drawn) = &self.drawn {
                drawn.finish_and_clear();
            }
            *self = Self::new(self.is_on_terminal);
        }
    }

    fn record_debug(&mut self, _field: &Field, _value: &dyn fmt::Debug) {}
}

#[cfg(test)]
mod tests {
    use campaign::progress;
    use tracing_subscriber::layer::SubscriberExt;

    use super::super::{Console, Verbosity};
    use super::*;

    type Silent = Console<fn(&str)>;

    /// The line of the current console, if the run were so many seconds old.
    fn line_after(seconds: u64) -> Option<String> {
        tracing::dispatcher::get_default(|current| {
            let mut bar = current.downcast_ref::<Silent>()?.bar();
            let now = bar.start + Duration::from_secs(seconds);
            bar.last_line = bar.start;
            bar.show(now)
        })
    }

    #[test]
    fn the_estimate_counts_verifying_and_installing() {
        let console = Silent::new(Verbosity::Normal, false, |_| {});
        let _default =
            tracing::subscriber::set_default(tracing_subscriber::registry().with(console));
        let command = progress::ends_in_installing();
        assert_eq!(line_after(30), None);
        let run = progress::start(3);
        progress::searching("shop.Cart", 900);
        progress::subject_done();
        progress::searching("shop.Till", 300);
        assert_eq!(line_after(29), None);
        assert_eq!(
            line_after(30).unwrap(),
            "1/3 classes, 1,200 sequences: Till"
        );
        progress::advance(1.0);
        drop(run);
        progress::installing();
        assert_eq!(
            line_after(70).unwrap(),
            "1/3 classes, about 30 seconds left, installing"
        );
        drop(command);
        assert_eq!(line_after(70), None);
    }
}
