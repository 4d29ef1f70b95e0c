//! One short function a command.

pub mod amplify;
pub mod audit;
pub mod generate;
pub mod gentests;
pub mod launcher;
pub mod merge;
pub mod record;
mod rule_views;
pub mod score;
pub mod specs;
pub mod update;

use std::io::{self, Write};

use crate::error::{Context, Result};

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.or_failure(|| "cannot write to standard output".into()),
    }
}
