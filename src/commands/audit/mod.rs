//! `audit`: shows the findings of an output folder and records decisions on them, or judges the
//! failing tests of others.

mod review;
mod text;

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::PathBuf;

use base::error::Result;
use campaign::audit::{self, Audit, Failing, Ruling};
use campaign::destination::{self, Destination};
use campaign::generate::Campaign;
use campaign::settings::{Settings, omit_as_configured};
use clap::ArgGroup;
use junit::emit::Junit;
use jvm::process;
use project::build::{OwnTests, Project};
use project::decisions::Status;
use project::own_tests;
use tracing::info;

use crate::console::print;
use crate::flags::code::{CodeArgs, jobs};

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

/// Returns whether tests that were judged show a bug that no reviewer has dismissed or accepted as
/// known.
pub fn run(args: Args) -> Result<bool> {
    if !args.failing.is_empty() {
        return judge(args);
    }
    let mut audit = Audit::open(args.out.as_deref(), args.project.as_deref())?;
    let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    if let Some((ids, ruling)) = args.ruling() {
        audit.decide(ids, &ruling)?;
    } else if !args.undo.is_empty() {
        audit.undo(&args.undo)?;
    } else if let Some(id) = &args.show {
        print(&text::finding(
            &audit.report,
            audit.finding(id)?,
            &audit.out,
        ))?;
    } else if args.interactive || (is_terminal && !args.list) {
        review::run(&mut audit, args.all, io::stdin().lock())?;
    } else {
        print(&text::list(&audit.report, args.all))?;
        info!("{}", text::tally(&audit.report));
    }
    Ok(false)
}

fn judge(args: Args) -> Result<bool> {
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
    let files = own_tests::java_files(&args.failing)?;

    let project = Project::open(&setup, OwnTests::Unused)?;
    let sources = audit::read_tests(&files, &project)?;
    let failing = Failing::assign(&sources, &project, &settings.policy)?;
    let destination = Destination::open(args.out.as_deref(), &setup, &project)?;
    let campaign = Campaign::prepare(&project, &settings, &setup.config_files())?;

    let (run, fates) = failing.judge(campaign)?;
    let published = destination.publish(run, &[])?;
    process::check_interrupt()?;
    print(&text::causes(&published.findings(), &fates))?;
    info!(
        "The report is {}",
        destination.folder.join("report.html").display()
    );
    destination::check_whole(&project, &published)?;
    Ok(published.has_bug())
}

impl Args {
    /// The decision that the flags state, with the ids that it is on.
    fn ruling(&self) -> Option<(&[String], Ruling)> {
        let all = [
            (Status::Bug, &self.bug),
            (Status::Known, &self.known),
            (Status::NotABug, &self.not_a_bug),
            (Status::WrongRule, &self.wrong_rule),
        ];
        let (status, ids) = all.into_iter().find(|(_, ids)| !ids.is_empty())?;
        let ruling = Ruling {
            status,
            reason: self.reason.clone().unwrap_or_default(),
            ticket: self.ticket.clone(),
        };
        Some((ids, ruling))
    }
}
