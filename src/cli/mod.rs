//! The command line: parses arguments, runs one command, and chooses the exit status.

mod audit;
mod code;
mod generate;
mod merge;
mod search;
mod settings;
mod specs;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Context, Error, Result};
use crate::jvm;

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Examples:
  callmemaybe gen --install    write tests into a Maven or Gradle project
  callmemaybe audit            go through the bugs that were found
  callmemaybe gen --help       the flags of one command, with more examples"
)]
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
    /// Join the outputs of shards
    Merge(merge::Args),
    /// Print a script that completes commands and flags in a shell
    #[command(
        after_help = "Example:\n  callmemaybe completions bash > ~/.local/share/bash-completion/completions/callmemaybe"
    )]
    Completions { shell: clap_complete::Shell },
    /// What the tool runs as each of its own worker processes
    #[command(hide = true)]
    Worker(jvm::HostArgs),
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    // A panic has printed its own message by the time that it is caught.
    let panicked = |_| Err(Error::Failure("callmemaybe has met a fault of its own; please report it".into()));
    let result = std::panic::catch_unwind(|| parse().and_then(dispatch)).unwrap_or_else(panicked);
    result.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(match error {
            Error::Input(_) => 2,
            Error::Failure(_) => 3,
        })
    })
}

/// The command line, with the project's settings filled in.
fn parse() -> Result<Command> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let cli = Cli::command();
    let typed = cli.clone().get_matches_from(&arguments);
    if let Some((command, typed)) =
        typed.subcommand().and_then(|(name, typed)| Some((cli.find_subcommand(name)?, typed)))
    {
        arguments.splice(2..2, settings::flags(command, typed)?);
    }
    Ok(Cli::parse_from(arguments).command)
}

fn dispatch(command: Command) -> Result<ExitCode> {
    let status = |has_fault: bool| ExitCode::from(u8::from(has_fault));
    match command {
        Command::Gen(args) => generate::run(*args).map(status),
        Command::Merge(args) => merge::run(args).map(status),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
            crate::pipeline::print(&String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
        }
        Command::Audit(args) => audit::run(*args).map(|()| ExitCode::SUCCESS),
        Command::Specs(args) => specs::run(args).map(|()| ExitCode::SUCCESS),
        Command::Worker(args) => jvm::serve(args).or_failure(|| "the worker failed".into()).map(|()| ExitCode::SUCCESS),
    }
}
