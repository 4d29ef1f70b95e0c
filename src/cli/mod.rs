//! The command line: parses arguments, runs one command, and chooses the exit status.

mod audit;
mod generate;
mod specs;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::{Context, Error, Result};
use crate::jvm;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write JUnit tests, and report the bugs that they find
    Gen(Box<generate::Args>),
    /// Review the findings, and record decisions on them
    Audit(Box<audit::Args>),
    /// Print the rules that the Javadoc states
    Specs(specs::Args),
    /// What the tool runs as each of its own worker processes
    #[command(hide = true)]
    Worker(jvm::HostArgs),
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let command = Cli::parse().command;
    // A panic has printed its own message by the time that it is caught.
    let panicked = |_| Err(Error::Failure("callmemaybe has met a fault of its own; please report it".into()));
    let result = std::panic::catch_unwind(|| dispatch(command)).unwrap_or_else(panicked);
    result.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(match error {
            Error::Input(_) => 2,
            Error::Failure(_) => 3,
        })
    })
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Gen(args) => generate::run(*args).map(|has_bug| ExitCode::from(u8::from(has_bug))),
        Command::Audit(args) => audit::run(*args).map(|()| ExitCode::SUCCESS),
        Command::Specs(args) => specs::run(args).map(|()| ExitCode::SUCCESS),
        Command::Worker(args) => jvm::serve(args).or_failure(|| "the worker failed".into()).map(|()| ExitCode::SUCCESS),
    }
}
