//! The one place that writes to the terminal. Names and messages come from the code under test, so all is escaped here.

use std::io::{self, Write};

use crate::error::{Context, Result};
use crate::text::inert;

/// Like `eprintln!`.
#[macro_export]
macro_rules! say {
    () => { $crate::console::write_message("\n") };
    ($($format:tt)*) => { $crate::console::write_message(&(format!($($format)*) + "\n")) };
}

/// Like `eprint!`.
#[macro_export]
macro_rules! say_raw {
    ($($format:tt)*) => { $crate::console::write_message(&format!($($format)*)) };
}

/// A terminal that has gone is no reason to give up the run.
pub fn write_message(text: &str) {
    let _ = io::stderr().write_all(inert(text).as_bytes());
}

/// Writes a command's result to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(inert(text).as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.or_failure(|| "cannot write to standard output".into()),
    }
}
