//! The one place that writes to the terminal. All other parts send `tracing` events.
//!
//! Names and messages come from the code under test, so all is escaped here.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use base::error::{Context as _, Result};
use base::text::inert;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

/// Shows all events from now on.
pub fn start() {
    let subscriber = tracing_subscriber::registry().with(Console);
    tracing::subscriber::set_global_default(subscriber).expect("there is one console");
}

/// Writes a command's result to standard output. A reader that has seen enough, such as `head`, is
/// no failure.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(inert(text).as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.or_failure(|| "cannot write to standard output".into()),
    }
}

/// Writes to standard error as it is given, such as a question. A terminal that has gone is no
/// reason to give up the run.
pub fn show(text: &str) {
    let _ = io::stderr().write_all(inert(text).as_bytes());
}

struct Console;

impl<S: Subscriber> Layer<S> for Console {
    fn on_event(&self, event: &Event, _context: Context<S>) {
        let mut line = Line(match *event.metadata().level() {
            Level::ERROR => "error: ".into(),
            Level::WARN => "warning: ".into(),
            Level::INFO => String::new(),
            _ => return,
        });
        event.record(&mut line);
        show(&(line.0 + "\n"));
    }
}

struct Line(String);

impl Visit for Line {
    fn record_debug(&mut self, _field: &Field, value: &dyn fmt::Debug) {
        let _ = write!(self.0, "{value:?}");
    }
}
