//! `audit`: shows the findings of an output folder and records decisions on them, or judges the
//! failing tests of others.

mod review;
mod serve;
mod text;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::PathBuf;

use base::error::{Context, Error, Result};
use campaign::audit::{self, Audit, Batch, Failing, Filter, Ruling};
use campaign::destination::{self, Destination};
use campaign::generate::Campaign;
use campaign::settings::{Settings, omit_as_configured};
use clap::ArgGroup;
use junit::emit::Junit;
use jvm::process;
use model::verdict::Verdict;
use project::build::{OwnTests, Project};
use project::decisions::Status;
use project::own_tests;
use project::report::Finding;
use tracing::info;

use crate::console::print;
use crate::flags::code::{CodeArgs, jobs};

#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("action").args(["list", "interactive", "open", "show", "run", "import", "bug", "known", "not_a_bug", "wrong_rule", "undo"]),
    group = ArgGroup::new("decision").args(["bug", "known", "not_a_bug", "wrong_rule"]).requires("reason"),
    after_help = "With no action, a terminal gets --interactive and a pipe gets --list.
The first four digits of an ID will do, if no other starts with them.

Examples:
  callmemaybe audit
  callmemaybe audit --open
  callmemaybe audit --show 3f2a
  callmemaybe audit ErrorTest0.java --classpath shop.jar --source shop-sources.jar
  callmemaybe audit --not-a-bug 3f2a --reason 'no caller passes an empty list'
  callmemaybe audit --known 3f2a --ticket SHOP-112 --reason 'waits for the new tax rules'
  callmemaybe audit --not-a-bug --where 'class=shop.internal.**' --reason 'no caller reaches it'"
)]
pub struct Args {
    /// Failing JUnit tests to run and judge, such as Randoop's: files or folders
    #[arg(value_name = "TESTS", conflicts_with_all = ["action", "all"])]
    failing: Vec<PathBuf>,
    /// Review in the browser, and save each decision at once
    #[arg(long)]
    open: bool,
    /// The port of --open, on the loopback address [default: a free one]
    #[arg(long, value_name = "N", requires = "open")]
    port: Option<u16>,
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
    /// Run a bug's test on the code as it is now. Exits with 1 while it fails
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// Take only the findings with this verdict, cause, class, member, exception or text, in the
    /// place of IDs. All that are given have to hold
    #[arg(long = "where", value_name = "KEY=VALUE", conflicts_with_all = ["failing", "open", "show", "run", "import"])]
    filters: Vec<Filter>,
    /// Record the drafts that report.html has exported
    #[arg(long, value_name = "FILE", help_heading = "Decisions")]
    import: Option<PathBuf>,
    /// It is a bug
    #[arg(long, value_name = "ID", num_args = 0.., help_heading = "Decisions")]
    bug: Option<Vec<String>>,
    /// It is a bug that has a ticket: it stays in view, but no longer fails the run
    #[arg(long, value_name = "ID", num_args = 0.., requires = "ticket", help_heading = "Decisions")]
    known: Option<Vec<String>>,
    /// It is not a bug, and no longer fails the run
    #[arg(long, value_name = "ID", num_args = 0.., help_heading = "Decisions")]
    not_a_bug: Option<Vec<String>>,
    /// The rule that it quotes is wrong: dismiss it, and switch that rule off
    #[arg(long, value_name = "ID", num_args = 0.., help_heading = "Decisions")]
    wrong_rule: Option<Vec<String>>,
    /// Take a decision back
    #[arg(long, value_name = "ID", num_args = 0.., help_heading = "Decisions")]
    undo: Option<Vec<String>>,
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

/// Returns whether tests that were run show a bug that counts.
pub fn run(args: Args) -> Result<bool> {
    if !args.failing.is_empty() {
        return judge(args);
    }
    let mut audit = Audit::open(args.out.as_deref(), args.project.as_deref())?;
    let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    if let Some(id) = args.run.clone() {
        return run_test(&mut audit, &id, args);
    }
    if let Some((typed, ruling)) = args.ruling() {
        let ids = args.chosen(typed, &audit, false)?;
        audit.decide(&ids, &ruling)?;
    } else if let Some(typed) = &args.undo {
        let ids = args.chosen(typed, &audit, true)?;
        audit.undo(&ids)?;
    } else if let Some(file) = &args.import {
        let name = file.display().to_string();
        let file = File::open(file).or_input(|| format!("cannot read {name}"))?;
        audit.apply(&Batch::read(file, &name)?)?;
    } else if args.open {
        serve::run(&mut audit, args.port.unwrap_or(0))?;
    } else if let Some(id) = &args.show {
        print(&text::finding(
            &audit.report,
            audit.finding(id)?,
            &audit.out,
        ))?;
    } else if args.interactive || (is_terminal && !args.list) {
        let findings = args.listed(&audit).cloned().collect();
        review::run(&mut audit, findings, io::stdin().lock())?;
    } else {
        print(&text::list(&audit.report, args.listed(&audit)))?;
        if args.filters.is_empty() {
            print(&text::orphans(&audit.report))?;
        }
        info!("{}", text::tally(&audit.report));
    }
    Ok(false)
}

/// Returns whether it fails.
fn run_test(audit: &mut Audit, id: &str, args: Args) -> Result<bool> {
    let output = audit.reload()?;
    let finding = audit.finding(id)?;
    let Some(file) = output.error_test(finding) else {
        return Err(Error::Input(format!(
            "only a bug has a failing test; `audit --show {}` has this finding's calls",
            finding.id
        )));
    };
    let is_named = args.project.is_some();
    let mut setup = args.code.setup(args.project, []);
    if !is_named && setup.class_path.is_none() {
        output.origin().name_code_in(&mut setup);
    }
    drop(output);
    let project = Project::open(&setup, OwnTests::Welcome)?;
    let failure = audit::rerun(&project, finding, &file)?;
    print(&text::rerun(finding, failure.as_deref()))?;
    Ok(failure.is_some())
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
    /// Expected exceptions count only if they are asked for, or have a decision.
    fn listed<'a>(&'a self, audit: &'a Audit) -> impl Iterator<Item = &'a Finding> {
        let is_for_expected =
            |filter: &Filter| matches!(filter, Filter::Verdict(Verdict::Expected));
        let takes_all = self.all || self.filters.iter().any(is_for_expected);
        audit.matching(&self.filters).filter(move |finding| {
            takes_all
                || finding.verdict != Verdict::Expected
                || audit.report.status(finding).is_some()
        })
    }

    /// The ids that were typed, or else those that `--where` finds among the decided or the
    /// undecided findings. So a filter never overrules a decision.
    fn chosen(&self, typed: &[String], audit: &Audit, is_decided: bool) -> Result<Vec<String>> {
        if typed.is_empty() == self.filters.is_empty() {
            return Err(Error::Input(
                "name the findings either by their IDs, or with --where".into(),
            ));
        }
        if !typed.is_empty() {
            return Ok(typed.to_vec());
        }
        let ids: Vec<String> = self
            .listed(audit)
            .filter(|finding| audit.report.status(finding).is_some() == is_decided)
            .map(|finding| finding.id.clone())
            .collect();
        if ids.is_empty() {
            let kind = if is_decided { "decided" } else { "undecided" };
            return Err(Error::Input(format!("no {kind} finding matches --where")));
        }
        Ok(ids)
    }

    /// The decision that the flags state, with the ids that it is on.
    fn ruling(&self) -> Option<(&[String], Ruling)> {
        let all = [
            (Status::Bug, &self.bug),
            (Status::Known, &self.known),
            (Status::NotABug, &self.not_a_bug),
            (Status::WrongRule, &self.wrong_rule),
        ];
        let (status, ids) = all
            .into_iter()
            .find_map(|(status, ids)| Some((status, ids.as_deref()?)))?;
        let ruling = Ruling {
            status,
            reason: self.reason.clone().unwrap_or_default(),
            ticket: self.ticket.clone(),
        };
        Some((ids, ruling))
    }
}
