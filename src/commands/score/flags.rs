//! The flags of `score`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use base::error::Result;
use model::sequence::Policy;

use super::Request;
use crate::cli::code;
use crate::cli::code::CodeArgs;
use crate::commands::score;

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
    let mut policy = Policy::default();
    args.omit_class
        .iter()
        .for_each(|class| policy.omit_class(class));
    let thresholds = [
        ("lines", args.min_lines),
        ("branches", args.min_branches),
        ("mutants", args.min_mutants),
    ];
    score::run(&Request {
        // Unlike `gen`, it cannot work on the JDK's classes, so a name never points away from the
        // current folder.
        setup: args.code.setup(args.project, []),
        compares: args.compare || !args.generated.is_empty(),
        tests: args.tests,
        generated: args.generated,
        classes: args.class,
        policy,
        changed: args.changed,
        has_mutants: !args.no_mutants,
        thresholds: thresholds
            .into_iter()
            .filter_map(|(figure, least)| Some((figure, least?)))
            .collect(),
        test_timeout: args.test_timeout,
        jobs: code::jobs(args.jobs),
        out: args.out,
    })
}

fn percent(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or("expected a percentage from 0 to 100, such as 80")
}
