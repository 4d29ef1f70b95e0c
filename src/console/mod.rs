//! The one place that writes to the terminal. All other parts send `tracing` events.
//!
//! Names and messages come from the code under test, so all is escaped here.

mod bar;

use std::fmt::{self, Write as _};
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use base::error::{Context as _, Result};
use base::text::inert;
use campaign::progress;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use self::bar::Bar;

/// The name of each of the tool's crates starts so, and with it the target of its events.
const OWN_TARGETS: &str = "callmemaybe";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verbosity {
    Quiet,
    #[default]
    Normal,
    Verbose,
}

/// Shows events from now on. Only the first call counts.
pub fn start(verbosity: Verbosity) {
    let has_bar = verbosity != Verbosity::Quiet && io::stderr().is_terminal();
    let console = Console::new(verbosity, has_bar, write_to_stderr);
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(console));
}

/// Writes a command's result to standard output. A reader that has seen enough, such as `head`, is
/// no failure.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(inert(text).as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.or_failure(|| "cannot write to standard output".into()),
    }
}

/// Writes a prompt to standard error as it is given, even under `--quiet`.
pub fn show(prompt: &str) {
    write_to_stderr(&inert(prompt));
}

/// A terminal that has gone is no reason to give up the run.
fn write_to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

struct Console<W> {
    verbosity: Verbosity,
    bar: Mutex<Bar>,
    start: Instant,
    write: W,
}

impl<W> Console<W> {
    fn new(verbosity: Verbosity, has_bar: bool, write: W) -> Self {
        Self {
            verbosity,
            bar: Mutex::new(Bar::new(has_bar)),
            start: Instant::now(),
            write,
        }
    }

    fn bar(&self) -> MutexGuard<'_, Bar> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: Subscriber, W: Fn(&str) + 'static> Layer<S> for Console<W> {
    fn enabled(&self, metadata: &Metadata, _context: Context<S>) -> bool {
        if metadata.target() == progress::TARGET {
            return self.verbosity != Verbosity::Quiet;
        }
        let finest = match self.verbosity {
            Verbosity::Quiet => Level::WARN,
            Verbosity::Normal => Level::INFO,
            Verbosity::Verbose => Level::DEBUG,
        };
        metadata.target().starts_with(OWN_TARGETS) && *metadata.level() <= finest
    }

    fn on_event(&self, event: &Event, _context: Context<S>) {
        if event.metadata().target() == progress::TARGET {
            let mut bar = self.bar();
            event.record(&mut *bar);
            if let Some(line) = bar.show(Instant::now()) {
                (self.write)(&lines(Level::INFO, &line, self.start.elapsed()));
            }
            return;
        }
        let mut message = Message::default();
        event.record(&mut message);
        let message = message.text + &message.fields;
        if !message.is_empty() {
            let lines = lines(*event.metadata().level(), &message, self.start.elapsed());
            self.bar().above(|| (self.write)(&lines));
        }
    }
}

/// A message may bring its last line break along, as summaries do.
fn lines(level: Level, message: &str, elapsed: Duration) -> String {
    let prefix = match level {
        Level::ERROR => "error: ".into(),
        Level::WARN => "warning: ".into(),
        Level::INFO => String::new(),
        _ => format!("[{:8.3}s] ", elapsed.as_secs_f64()),
    };
    let message = message.strip_suffix('\n').unwrap_or(message);
    format!("{prefix}{}\n", inert(message))
}

#[derive(Default)]
struct Message {
    text: String,
    /// The event's other fields, each as ` name=value`.
    fields: String,
}

impl Visit for Message {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        let _ = match field.name() {
            "message" => write!(self.text, "{value:?}"),
            name => write!(self.fields, " {name}={value:?}"),
        };
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tracing::{debug, error, info, trace, warn};

    use super::*;

    fn shown(verbosity: Verbosity, send: impl FnOnce()) -> String {
        let text = Arc::new(Mutex::new(String::new()));
        let sink = text.clone();
        let write = move |lines: &str| sink.lock().unwrap().push_str(lines);
        let console = Console::new(verbosity, false, write);
        tracing::subscriber::with_default(tracing_subscriber::registry().with(console), send);
        text.lock().unwrap().clone()
    }

    fn one_of_each_level() {
        error!("e");
        warn!("w");
        info!("i");
        debug!("d");
        trace!("t");
    }

    #[test]
    fn each_verbosity_adds_a_level() {
        let quiet = shown(Verbosity::Quiet, one_of_each_level);
        assert_eq!(quiet, "error: e\nwarning: w\n");
        let normal = shown(Verbosity::Normal, one_of_each_level);
        assert_eq!(normal, "error: e\nwarning: w\ni\n");
        let verbose = shown(Verbosity::Verbose, one_of_each_level);
        assert!(verbose.starts_with(&format!("{normal}[")), "{verbose}");
        assert!(verbose.ends_with("s] d\n"), "{verbose}");
    }

    #[test]
    fn a_debug_line_tells_the_elapsed_time() {
        let line = lines(Level::DEBUG, "searching", Duration::from_millis(61_250));
        assert_eq!(line, "[  61.250s] searching\n");
    }

    #[test]
    fn libraries_and_progress_leave_no_line() {
        let send = || {
            error!(target: "ureq::pool", "a header");
            let _progress = progress::start(2);
            progress::searching("shop.Cart", 10);
        };
        assert_eq!(shown(Verbosity::Verbose, send), "");
    }

    #[test]
    fn a_summary_ends_in_one_line_break_and_an_empty_one_is_left_out() {
        let send = || {
            info!("2 tests\n1 bug\n");
            info!("");
        };
        assert_eq!(shown(Verbosity::Normal, send), "2 tests\n1 bug\n");
    }

    #[test]
    fn fields_follow_the_message_and_all_is_escaped() {
        let send = || warn!(class = %"A\u{1b}[2J", "lost \u{7}");
        assert_eq!(
            shown(Verbosity::Quiet, send),
            "warning: lost \\u0007 class=A\\u001b[2J\n"
        );
    }
}
