//! The command line: parses arguments, runs one command, and chooses the exit status.

pub mod code;
pub mod hints;
pub mod search;
mod settings;

use std::ffi::OsString;
use std::process::ExitCode;

use base::error::{Context, Error, Result};
use campaign::llm::Key;
use clap::{CommandFactory, Parser, Subcommand};
use jvm::{process, workers};
use tracing::{error, info};

use crate::commands::{amplify, audit, generate, gentests, merge, record, score, specs, update};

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
    Gen(Box<generate::flags::Args>),
    /// Replay the installed tests after the code has changed, and list what behaves differently
    Update(Box<update::flags::Args>),
    /// Review the findings and record decisions on them, or judge another tool's failing tests
    Audit(Box<audit::flags::Args>),
    /// Measure the coverage and the mutation score of any JUnit suite
    Score(Box<score::flags::Args>),
    /// Grow new tests from hand-written ones, to kill the mutants that those leave alive
    Amplify(Box<amplify::flags::Args>),
    /// Turn a real run of a Java program into tests
    Record(Box<record::flags::Args>),
    /// Print the rules that the Javadoc states
    Specs(specs::flags::Args),
    /// Join the outputs of shards
    Merge(merge::flags::Args),
    /// Write JUnit 4 tests under Randoop's flags, file names and exit statuses
    Gentests(Box<gentests::flags::Args>),
    /// Write a jar that scripts can start in the place of randoop-all.jar
    #[command(after_help = "Example:
  callmemaybe launcher randoop-all.jar
  java -cp classes:randoop-all.jar randoop.main.Main gentests --testclass=shop.Cart")]
    Launcher {
        jar: std::path::PathBuf,
        /// Replace a file that is not a launcher
        #[arg(long)]
        force: bool,
    },
    /// Print a script that completes commands and flags in a shell
    #[command(
        after_help = "Example:\n  callmemaybe completions bash > ~/.local/share/bash-completion/completions/callmemaybe"
    )]
    Completions { shell: clap_complete::Shell },
    /// What the tool runs as each of its own worker processes
    #[command(hide = true)]
    Worker(workers::HostArgs),
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let is_randoop = arguments
        .get(1)
        .is_some_and(|command| command == "gentests");
    let run = || {
        if is_randoop {
            run_as_randoop(arguments)
        } else {
            parse(arguments).and_then(dispatch)
        }
    };
    let outcome = process::catching_panics(run);
    if let Some(status) = process::interrupted_status() {
        // An error now is only the way in which the command has noticed.
        info!("Interrupted.");
        return ExitCode::from(status);
    }
    outcome.unwrap_or_else(|error| {
        error!("{error}");
        ExitCode::from(match error {
            _ if is_randoop => gentests::flags::FAILED,
            Error::Input(_) => 2,
            Error::Failure(_) => 3,
        })
    })
}

/// The command line, with the project's settings filled in.
fn parse(mut arguments: Vec<OsString>) -> Result<Command> {
    let cli = Cli::command();
    let typed = cli.clone().get_matches_from(&arguments);
    if let Some((command, typed)) = typed
        .subcommand()
        .and_then(|(name, typed)| Some((cli.find_subcommand(name)?, typed)))
    {
        arguments.splice(2..2, settings::flags(command, typed)?);
    }
    Ok(Cli::parse_from(arguments).command)
}

fn run_as_randoop(arguments: Vec<OsString>) -> Result<ExitCode> {
    let complaint = match gentests::flags::normalised(arguments)
        .map(|(flags, idle)| (Cli::try_parse_from(flags), idle))
    {
        Ok((Ok(cli), idle)) => {
            if !idle.is_empty() {
                info!(
                    "note: these flags have no meaning here, and change nothing: {}",
                    idle.join(", ")
                );
            }
            return dispatch(cli.command);
        }
        Ok((Err(help), _)) if !help.use_stderr() => help.exit(),
        Ok((Err(error), _)) => error.to_string(),
        Err(refusal) => format!("error: {refusal}\n"),
    };
    crate::console::show(&format!("{complaint}"));
    Ok(ExitCode::from(gentests::flags::BAD_FLAG))
}

fn dispatch(command: Command) -> Result<ExitCode> {
    let status = |has_fault: bool| ExitCode::from(u8::from(has_fault));
    // SAFETY: no command has started a thread yet.
    let key = unsafe { Key::take() };
    if let (Command::Gen(_), Some(key)) = (&command, &key) {
        // SAFETY: as above.
        unsafe { key.forget_copies() };
    }
    let _temporary_files = match command {
        Command::Worker(_) => None,
        _ => process::listen_for_interrupt().or_failure(|| "cannot listen for Ctrl-C".into())?,
    };
    match command {
        Command::Gen(args) => generate::flags::run(*args, key).map(status),
        Command::Update(args) => update::flags::run(*args).map(status),
        Command::Merge(args) => merge::flags::run(args).map(status),
        Command::Gentests(args) => gentests::flags::run(*args).map(|()| ExitCode::SUCCESS),
        Command::Launcher { jar, force } => {
            crate::commands::launcher::run(&jar, force).map(|()| ExitCode::SUCCESS)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut Cli::command(),
                env!("CARGO_PKG_NAME"),
                &mut script,
            );
            crate::console::print(&String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
        }
        Command::Audit(args) => audit::flags::run(*args).map(status),
        Command::Score(args) => score::flags::run(*args).map(status),
        Command::Amplify(args) => amplify::flags::run(*args).map(|()| ExitCode::SUCCESS),
        Command::Specs(args) => specs::flags::run(args).map(|()| ExitCode::SUCCESS),
        Command::Record(args) => record::flags::run(*args).map(ExitCode::from),
        Command::Worker(args) => workers::serve(args)
            .or_failure(|| "the worker failed".into())
            .map(|()| ExitCode::SUCCESS),
    }
}
