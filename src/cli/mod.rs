//! The command line: parses arguments, runs one command, and chooses the exit status.

mod specs;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Error;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the rules that the Javadoc states
    Specs(specs::Args),
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Specs(args) => specs::run(args).map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(match error {
            Error::Input(_) => 2,
            Error::Failure(_) => 3,
        })
    })
}
