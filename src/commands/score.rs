//! `score`: a JUnit suite to its coverage and its mutation score.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use base::error::{Context, Result};
use campaign::destination;
use campaign::score::{PAGE_FILE, Scoring};
use model::sequence::Policy;
use project::build::{OwnTests, Project};
use project::report;
use project::score::{self, Choice, Score, SuiteSources, Targets};
use tracing::info;

use crate::console;
use crate::flags::code::{self, CodeArgs};

#[derive(clap::Args)]
#[command(after_help = "The tests run as their build would run them, unconfined.
Settings can also stand in callmemaybe.toml, under the names of the flags.

Examples:
  callmemaybe score                                         in a Maven or Gradle project
  callmemaybe score --compare                               hand-written tests, generated tests, and both
  callmemaybe score --changed origin/main --min-mutants 80  a gate for a pull request
  callmemaybe score --classpath 'build/classes:lib/*' --tests test --class com.acme.Cart")]
pub struct Args {
    /// A Maven or Gradle project, a source folder, or a library as group:artifact:version
    /// [default: .]
    project: Option<PathBuf>,
    /// The sources of the tests: folders, files or jars [default: the project's]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    tests: Vec<PathBuf>,
    /// The classes to measure: a.B, a.B$C, a.* or a.** [default: the project's, else those of the
    /// sources, else those of the first class path entry]
    #[arg(long, value_name = "NAME", num_args = 1..)]
    class: Vec<String>,
    /// Classes not to measure, named as for --class
    #[arg(long, value_name = "NAME", num_args = 1..)]
    omit_class: Vec<String>,
    /// Measure only the classes that have changed since the checkout left this branch or commit
    #[arg(long, value_name = "GIT_REF")]
    changed: Option<String>,
    /// Set hand-written and generated tests side by side, those in the output folder included
    #[arg(long)]
    compare: bool,
    /// Compare with these tests, in place of those in the output folder
    #[arg(long, value_name = "PATH", num_args = 1..)]
    generated: Vec<PathBuf>,
    /// Measure coverage alone, which is much quicker
    #[arg(long)]
    no_mutants: bool,
    /// Exit with 1 if a smaller share of the lines is covered
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_lines: Option<f64>,
    /// Exit with 1 if a smaller share of the branches is covered
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_branches: Option<f64>,
    /// Exit with 1 if a smaller share of the mutants is killed
    #[arg(long, value_name = "PERCENT", value_parser = percent, conflicts_with = "no_mutants")]
    min_mutants: Option<f64>,
    /// Count a test as failing when it has run this long
    #[arg(long, value_name = "SECONDS", value_parser = code::seconds, default_value = "300")]
    test_timeout: Duration,
    /// The JVMs that try mutants [default: the cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// The output folder [default: callmemaybe in a Maven or Gradle build's own folder, else
    /// callmemaybe-out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    code: CodeArgs,
}

/// Returns whether a figure is below its threshold.
pub fn run(args: Args) -> Result<bool> {
    let policy = args.policy();
    let thresholds = args.thresholds();
    // Unlike `gen`, it cannot work on the JDK's classes, so a name never points away from the
    // current folder.
    let setup = args.code.setup(args.project, []);
    let out = destination::folder(args.out.as_deref(), &setup);
    let changes = code::changes(args.changed.as_deref(), &setup)?;
    let compares = args.compare || !args.generated.is_empty();
    let regression = compares.then(|| out.join(report::REGRESSION));
    let unpacked = tempfile::tempdir().or_failure(|| "cannot make a temporary folder".into())?;
    let sources = SuiteSources::find(
        &args.tests,
        &args.generated,
        regression.as_deref(),
        unpacked.path(),
    )?;

    let has_named_tests = !args.tests.is_empty();
    let own_tests = if has_named_tests {
        OwnTests::Welcome
    } else {
        OwnTests::Needed
    };
    let project = Project::open(&setup, own_tests)?;
    let choice = Choice {
        patterns: &args.class,
        policy: &policy,
        changes: changes.as_ref(),
    };
    let targets = Targets::choose(&project, choice)?;
    let scoring = Scoring {
        project: &project,
        setup: &setup,
        out: &out,
        has_named_tests,
        has_named_generated: !args.generated.is_empty(),
        compares,
        has_mutants: !args.no_mutants,
        test_timeout: args.test_timeout,
        jobs: code::jobs(args.jobs),
    };
    scoring.check_writable()?;
    if let Some(changes) = &changes
        && targets.iter().all(|targets| targets.classes.is_empty())
    {
        info!("No class has changed since {}.", changes.reference);
        scoring.publish(&scoring.nothing())?;
        return Ok(false);
    }

    let score = scoring.measure(&targets, &sources)?;
    scoring.publish(&score)?;
    console::print(&score::table(&score))?;
    let page = out.join(PAGE_FILE);
    info!("{}The report is {}", score::notes(&score), page.display());
    Ok(falls_short(&score, &thresholds))
}

impl Args {
    fn policy(&self) -> Policy {
        let mut policy = Policy::default();
        for class in &self.omit_class {
            policy.omit_class(class);
        }
        policy
    }

    /// The least percentage for a figure, under its key in `score.json`.
    fn thresholds(&self) -> BTreeMap<&'static str, f64> {
        let all = [
            ("lines", self.min_lines),
            ("branches", self.min_branches),
            ("mutants", self.min_mutants),
        ];
        all.into_iter()
            .filter_map(|(figure, least)| Some((figure, least?)))
            .collect()
    }
}

/// Names each figure that is below its threshold.
fn falls_short(score: &Score, thresholds: &BTreeMap<&str, f64>) -> bool {
    let mut falls_short = false;
    for (name, ratio) in score.figures.named() {
        let Some(least) = thresholds.get(name) else {
            continue;
        };
        // JaCoCo counts no line of a class that has no line numbers, so the total would pass over
        // it.
        let unmeasured = score
            .classes
            .iter()
            .find(|class| name == "lines" && class.lacks_line_numbers());
        if let Some(class) = unmeasured {
            info!(
                "--min-lines {least} is not met: {} has no line numbers; compile it with -g",
                class.class
            );
        } else if ratio.is_empty() {
            info!("--min-{name} {least} is not met: no {name} were measured (0 of 0)");
        } else if ratio.is_below(*least) {
            info!(
                "Below --min-{name} {least}: {} ({} of {})",
                ratio.percent(),
                ratio.covered,
                ratio.total
            );
        }
        falls_short |= unmeasured.is_some() || ratio.is_below(*least);
    }
    falls_short
}

fn percent(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or("expected a percentage from 0 to 100, such as 80")
}
