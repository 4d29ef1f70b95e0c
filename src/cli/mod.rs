//! The command line: parses arguments, runs one command, and chooses the exit status.

mod settings;

use std::ffi::OsString;
use std::process::ExitCode;

use base::error::{Context, Error, Result};
use campaign::llm::Key;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use jvm::{process, workers};
use tracing::{error, info};

use crate::commands::{
    amplify, audit, generate, gentests, launcher, merge, record, score, specs, update,
};
use crate::console::{self, Verbosity};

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
    #[command(flatten)]
    console: ConsoleArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Messages")]
struct ConsoleArgs {
    /// Show only errors, warnings, and what the command prints to standard output
    #[arg(long, global = true)]
    quiet: bool,
    /// Also show each stage, class and child program, with the elapsed time; wins over --quiet
    #[arg(long, global = true)]
    verbose: bool,
}

impl ConsoleArgs {
    fn verbosity(&self) -> Verbosity {
        if self.verbose {
            Verbosity::Verbose
        } else if self.quiet {
            Verbosity::Quiet
        } else {
            Verbosity::Normal
        }
    }
}

#[derive(Subcommand)]
enum Command {
    /// Write JUnit tests, and report the bugs that they find
    Gen(Box<generate::Args>),
    /// Replay the installed tests after the code has changed, and list what behaves differently
    Update(Box<update::Args>),
    /// Review the findings and record decisions on them, or judge another tool's failing tests
    Audit(Box<audit::Args>),
    /// Measure the coverage and the mutation score of any JUnit suite
    Score(Box<score::Args>),
    /// Grow new tests from hand-written ones, to kill the mutants that those leave alive
    Amplify(Box<amplify::Args>),
    /// Turn a real run of a Java program into tests
    Record(Box<record::Args>),
    /// Print the rules that the Javadoc states
    Specs(specs::Args),
    /// Join the outputs of shards
    Merge(merge::Args),
    /// Write JUnit 4 tests under Randoop's flags, file names and exit statuses
    Gentests(Box<gentests::Args>),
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
    let name = arguments.get(position_of_command(&arguments));
    let is_randoop = name.is_some_and(|name| name == "gentests");
    let outcome = process::catching_panics(|| {
        if is_randoop {
            run_as_randoop(arguments)
        } else {
            dispatch(parse(arguments)?)
        }
    });
    // After a failure so early that the flags have not been read.
    console::start(Verbosity::default());
    if let Some(status) = process::interrupted_status() {
        // An error now is only the way in which the command has noticed.
        info!("Interrupted.");
        return ExitCode::from(status);
    }
    outcome.unwrap_or_else(|error| {
        error!("{error}");
        ExitCode::from(match error {
            _ if is_randoop => gentests::FAILED,
            Error::Input(_) => 2,
            Error::Failure(_) => 3,
        })
    })
}

/// Only flags without a value can stand between the program's name and the command's.
fn position_of_command(arguments: &[OsString]) -> usize {
    let is_flag = |word: &&OsString| word.as_encoded_bytes().starts_with(b"-");
    1 + arguments.iter().skip(1).take_while(is_flag).count()
}

/// The command line, with the project's settings filled in. It starts the console, since the
/// settings may call for a warning.
fn parse(mut arguments: Vec<OsString>) -> Result<Command> {
    let cli = Cli::command();
    let typed = cli.clone().get_matches_from(&arguments);
    let flags = ConsoleArgs::from_arg_matches(&typed).unwrap_or_else(|error| error.exit());
    console::start(flags.verbosity());
    if let Some((name, typed)) = typed.subcommand()
        && let Some(command) = cli.find_subcommand(name)
    {
        let after_name = position_of_command(&arguments) + 1;
        arguments.splice(after_name..after_name, settings::flags(command, typed)?);
    }
    Ok(Cli::parse_from(arguments).command)
}

fn run_as_randoop(arguments: Vec<OsString>) -> Result<ExitCode> {
    let (cli, idle) = match parse_as_randoop(arguments) {
        Ok(parsed) => parsed,
        Err(complaint) => {
            console::start(Verbosity::default());
            error!("{complaint}");
            return Ok(ExitCode::from(gentests::BAD_FLAG));
        }
    };
    console::start(cli.console.verbosity());
    if !idle.is_empty() {
        let idle = idle.join(", ");
        info!("note: these flags have no meaning here, and change nothing: {idle}");
    }
    dispatch(cli.command)
}

/// Also returns the flags that were passed over.
fn parse_as_randoop(arguments: Vec<OsString>) -> std::result::Result<(Cli, Vec<String>), String> {
    let (flags, idle) = gentests::normalised(arguments)?;
    match Cli::try_parse_from(flags) {
        Ok(cli) => Ok((cli, idle)),
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => Err(error.to_string().trim_start_matches("error: ").into()),
    }
}

fn dispatch(command: Command) -> Result<ExitCode> {
    // SAFETY: no command has started a thread yet.
    let key = unsafe { Key::take() };
    if let (Command::Gen(_), Some(key)) = (&command, &key) {
        // SAFETY: as above.
        unsafe { key.forget_copies() };
    }
    let _temporary_files = match command {
        Command::Worker(_) => None,
        _ => {
            Some(process::listen_for_interrupt().or_failure(|| "cannot listen for Ctrl-C".into())?)
        }
    };
    let status = |has_fault: bool| ExitCode::from(u8::from(has_fault));
    let success = |()| ExitCode::SUCCESS;
    match command {
        Command::Gen(args) => generate::run(*args, key).map(status),
        Command::Update(args) => update::run(*args).map(status),
        Command::Audit(args) => audit::run(*args).map(status),
        Command::Score(args) => score::run(*args).map(status),
        Command::Amplify(args) => amplify::run(*args).map(success),
        Command::Record(args) => record::run(&args).map(ExitCode::from),
        Command::Specs(args) => specs::run(&args).map(success),
        Command::Merge(args) => merge::run(&args).map(status),
        Command::Gentests(args) => gentests::run(&args).map(success),
        Command::Launcher { jar, force } => launcher::run(&jar, force).map(success),
        Command::Completions { shell } => print_completions(shell).map(success),
        Command::Worker(args) => workers::serve(args)
            .or_failure(|| "the worker failed".into())
            .map(success),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    let program = env!("CARGO_PKG_NAME");
    clap_complete::generate(shell, &mut Cli::command(), program, &mut script);
    console::print(&String::from_utf8_lossy(&script))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn the_flags_of_the_console_stand_before_or_after_the_command() {
        for (line, verbosity) in [
            ("cmm gen", Verbosity::Normal),
            ("cmm --quiet gen", Verbosity::Quiet),
            ("cmm specs src --verbose", Verbosity::Verbose),
            ("cmm --verbose score --quiet", Verbosity::Verbose),
            ("cmm gen --literal --quiet", Verbosity::Normal),
            (
                "cmm record --class a.B -- java --verbose",
                Verbosity::Normal,
            ),
        ] {
            let cli = Cli::try_parse_from(words(line)).unwrap();
            assert_eq!(cli.console.verbosity(), verbosity, "{line}");
        }
    }

    #[test]
    fn gentests_takes_them_among_the_flags_of_randoop() {
        for line in [
            "cmm --quiet gentests --log x --time_limit=1",
            "cmm gentests --log x --quiet --time_limit=1",
        ] {
            let arguments = words(line);
            assert_eq!(arguments[position_of_command(&arguments)], "gentests");
            let (cli, idle) = parse_as_randoop(arguments).unwrap();
            assert_eq!(cli.console.verbosity(), Verbosity::Quiet);
            assert_eq!(idle, ["--log"]);
        }
    }
}
