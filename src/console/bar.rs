//! The line of progress on a terminal, drawn from the events of [`campaign::progress`].

use std::fmt;
use std::time::Duration;

use base::text::printable;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use java::api::local_name;
use tracing::field::{Field, Visit};

const TEMPLATE: &str = "{spinner} {elapsed:>3} {bar:20} {pos}/{len} classes, {wide_msg}";
const TICK: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Bar {
    /// `None` outside a run.
    drawn: Option<ProgressBar>,
    sequences: u64,
}

impl Bar {
    /// Takes the bar away while `write` runs, and draws it again below.
    pub fn above(&self, write: impl FnOnce()) {
        match &self.drawn {
            Some(drawn) => drawn.suspend(write),
            None => write(),
        }
    }

    fn start(&mut self, subjects: u64) {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        let drawn = ProgressBar::new(subjects).with_style(style);
        drawn.enable_steady_tick(TICK);
        self.drawn = Some(drawn);
        self.sequences = 0;
    }
}

impl Visit for Bar {
    fn record_u64(&mut self, field: &Field, number: u64) {
        match (field.name(), &self.drawn) {
            ("subjects", _) => self.start(number),
            ("more_sequences", _) => self.sequences += number,
            ("more_subjects_done", Some(drawn)) => drawn.inc(number),
            ("tests_to_verify", Some(drawn)) => {
                let tests = HumanCount(number);
                drawn.set_message(format!("compiling and running {tests} tests"));
            }
            _ => {}
        }
    }

    fn record_str(&mut self, field: &Field, class: &str) {
        if let ("class", Some(drawn)) = (field.name(), &self.drawn) {
            let class = printable(local_name(class));
            drawn.set_message(format!("{} sequences: {class}", HumanCount(self.sequences)));
        }
    }

    fn record_bool(&mut self, field: &Field, _is_over: bool) {
        if field.name() == "is_over"
            && let Some(drawn) = self.drawn.take()
        {
            drawn.finish_and_clear();
        }
    }

    fn record_debug(&mut self, _field: &Field, _value: &dyn fmt::Debug) {}
}

#[cfg(test)]
mod tests {
    use campaign::progress;
    use tracing_subscriber::layer::SubscriberExt;

    use super::super::{Console, Verbosity};

    type Silent = Console<fn(&str)>;

    /// The position, the length and the message of the current console's bar.
    fn drawn() -> Option<String> {
        tracing::dispatcher::get_default(|current| {
            let bar = current.downcast_ref::<Silent>()?.bar();
            let drawn = bar.drawn.as_ref()?;
            let (done, all) = (drawn.position(), drawn.length()?);
            Some(format!("{done}/{all} {}", drawn.message()))
        })
    }

    #[test]
    fn follows_the_events_of_a_run() {
        let console = Silent::new(Verbosity::Normal, true, |_| {});
        let _default =
            tracing::subscriber::set_default(tracing_subscriber::registry().with(console));
        let run = progress::start(3);
        progress::searching("shop.Cart", 900);
        progress::subject_done();
        progress::searching("shop.Till", 300);
        assert_eq!(drawn().unwrap(), "1/3 1,200 sequences: Till");
        progress::verifying(40);
        assert_eq!(drawn().unwrap(), "1/3 compiling and running 40 tests");
        drop(run);
        assert_eq!(drawn(), None);
    }
}
