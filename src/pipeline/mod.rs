//! One short function a command.

pub mod amplify;
pub mod audit;
mod baseline;
mod drift;
pub mod generate;
pub mod gentests;
pub mod launcher;
pub mod merge;
mod own_tests;
pub mod record;
mod recording;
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

/// One thread for each input.
fn in_parallel<I: Send, O: Send>(
    inputs: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<O> + Sync,
) -> Result<Vec<O>> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = inputs.into_iter().map(|input| scope.spawn(move || work(input))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
