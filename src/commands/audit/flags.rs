//! The flags of `audit`.

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::PathBuf;

use base::error::Result;
use campaign::settings::{Settings, omit_as_configured};
use clap::ArgGroup;
use junit::emit::Junit;
use project::decisions::Status;

use super::{Action, Request, Ruling};
use crate::cli::code::{CodeArgs, jobs};
use crate::commands::audit;

#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("action").args(["list", "interactive", "show", "bug", "known", "not_a_bug", "wrong_rule", "undo"]),
    group = ArgGroup::new("decision").args(["bug", "known", "not_a_bug", "wrong_rule"]).requires("reason"),
    after_help = "With no action, a terminal gets --interactive and a pipe gets --list.
The first four digits of an ID will do, if no other starts with them.

Examples:
  callmemaybe audit
  callmemaybe audit --show 3f2a
  callmemaybe audit ErrorTest0.java --classpath shop.jar --source shop-sources.jar
  callmemaybe audit --not-a-bug 3f2a --reason 'no caller passes an empty list'
  callmemaybe audit --known 3f2a --ticket SHOP-112 --reason 'waits for the new tax rules'"
)]
pub struct Args {
    /// Failing JUnit tests to run and judge, such as Randoop's: files or folders
    #[arg(value_name = "TESTS", conflicts_with_all = ["action", "all"])]
    failing: Vec<PathBuf>,
    /// List the findings, bugs first
    #[arg(long)]
    list: bool,
    /// Go through the undecided findings one by one
    #[arg(long, short)]
    interactive: bool,
    /// List or go through the expected exceptions too
    #[arg(long, conflicts_with_all = ["show", "decision", "undo"])]
    all: bool,
    /// Show all that is known about a finding
    #[arg(long, value_name = "ID")]
    show: Option<String>,
    /// It is a bug
    #[arg(long, value_name = "ID", num_args = 1.., help_heading = "Decisions")]
    bug: Vec<String>,
    /// It is a bug that has a ticket: it stays in view, but no longer fails the run
    #[arg(long, value_name = "ID", num_args = 1.., requires = "ticket", help_heading = "Decisions")]
    known: Vec<String>,
    /// It is not a bug, and no longer fails the run
    #[arg(long, value_name = "ID", num_args = 1.., help_heading = "Decisions")]
    not_a_bug: Vec<String>,
    /// The rule that it quotes is wrong: dismiss it, and switch that rule off
    #[arg(long, value_name = "ID", num_args = 1.., help_heading = "Decisions")]
    wrong_rule: Vec<String>,
    /// Take a decision back
    #[arg(long, value_name = "ID", num_args = 1.., help_heading = "Decisions")]
    undo: Vec<String>,
    /// Why, for whoever reads the decision later
    #[arg(
        long,
        value_name = "TEXT",
        requires = "decision",
        help_heading = "Decisions"
    )]
    reason: Option<String>,
    /// The ticket's key or address
    #[arg(
        long,
        value_name = "TEXT",
        requires = "decision",
        help_heading = "Decisions"
    )]
    ticket: Option<String>,
    /// The output folder of `gen` [default: where `gen` puts it]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The project, which has callmemaybe.toml [default: the one that `gen` read]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    #[command(flatten)]
    code: CodeArgs,
    /// More rules: the JSON of `specs`, of CallMeMaybe or of Randoop
    #[arg(long, value_name = "FILE", num_args = 1..)]
    specs: Vec<PathBuf>,
    /// Read no comments
    #[arg(long)]
    no_javadoc: bool,
    /// The JUnit to write the findings' tests for [default: the project's, else 5]
    #[arg(long)]
    junit: Option<Junit>,
    /// Worker JVMs [default: the cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

/// Returns whether tests that were judged show a bug.
pub fn run(args: Args) -> Result<bool> {
    if !args.failing.is_empty() {
        let setup = args.code.setup(args.project, []);
        let mut settings = Settings {
            rule_files: args.specs,
            reads_javadoc: !args.no_javadoc,
            sequences: Some(0),
            tests_all_members: true,
            jobs: jobs(args.jobs),
            junit: args.junit,
            ..Settings::default()
        };
        omit_as_configured(&mut settings.policy, &setup.config_files())?;
        return audit::failing::run(&args.failing, &setup, &settings, args.out.as_deref());
    }
    let decided = [
        (Status::Bug, args.bug),
        (Status::Known, args.known),
        (Status::NotABug, args.not_a_bug),
        (Status::WrongRule, args.wrong_rule),
    ];
    let action = if let Some((status, ids)) = decided.into_iter().find(|(_, ids)| !ids.is_empty()) {
        Action::Decide(
            ids,
            Ruling {
                status,
                reason: args.reason.unwrap_or_default(),
                ticket: args.ticket,
            },
        )
    } else if !args.undo.is_empty() {
        Action::Undo(args.undo)
    } else if let Some(id) = args.show {
        Action::Show(id)
    } else if args.interactive
        || (!args.list && io::stdin().is_terminal() && io::stdout().is_terminal())
    {
        Action::Review { all: args.all }
    } else {
        Action::List { all: args.all }
    };
    audit::run(&Request {
        action,
        out: args.out,
        project: args.project,
    })
    .map(|()| false)
}
