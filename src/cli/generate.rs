//! The flags of `gen`.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use crate::emit::Junit;
use crate::error::Result;
use crate::generate::{Strategy, Technique};
use crate::pipeline::generate::{self, Request};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  callmemaybe gen src
  callmemaybe gen --classpath 'build/classes:lib/*' --source src --time-limit 60
  callmemaybe gen --classpath acme.jar --class 'com.acme.**' --junit 4
  callmemaybe gen --class java.util.BitSet --seed 1 --sequences 20000")]
pub struct Args {
    /// A source folder, which is compiled first [default: ., unless --classpath, --class or --method is given]
    project: Option<PathBuf>,
    /// The classes to test and their dependencies, as for `java -cp`
    #[arg(long, value_name = "CP")]
    classpath: Option<OsString>,
    /// Where their Javadoc is: a folder, a file or a sources jar
    #[arg(long, value_name = "PATH", num_args = 1..)]
    source: Vec<PathBuf>,
    /// The classes to test: a.B, a.B$C, a.* or a.** [default: those of the sources, else of the first class path entry]
    #[arg(long, value_name = "NAME", num_args = 1..)]
    class: Vec<String>,
    /// Test only these members; the others serve for set-up
    #[arg(long, value_name = "CLASS#MEMBER", num_args = 1..)]
    method: Vec<String>,
    /// Seconds of search, shared among the classes [default: each class until it stops gaining]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Stop each class after this many sequences; with the same seed, the output is then the same
    #[arg(long, value_name = "N")]
    sequences: Option<NonZero<u64>>,
    /// Where the random choices start
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    seed: i64,
    /// Worker JVMs [default: the cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// The JUnit to write tests for [default: the one on the class path, else 5]
    #[arg(long)]
    junit: Option<Junit>,
    /// More rules: the JSON of `specs`, of CallMeMaybe or of Randoop
    #[arg(long, value_name = "FILE", num_args = 1..)]
    specs: Vec<PathBuf>,
    /// Read no comments
    #[arg(long)]
    no_javadoc: bool,
    /// How to search
    #[arg(long, default_value = "guided")]
    strategy: Strategy,
    /// A technique to leave out of the search; for the benchmark of what each adds
    #[arg(long, hide = true)]
    without: Vec<Technique>,
    /// Java statements to judge before the search; for tests and benchmarks of the verdicts
    #[arg(long, hide = true)]
    judge: Vec<String>,
    /// A folder for a sample of the search's sequences, as Java; for the benchmark of speed
    #[arg(long, hide = true)]
    sample: Option<PathBuf>,
    /// The JDK to run the classes on [default: JAVA_HOME, else the one on the PATH]
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,
    /// The output folder [default: callmemaybe-out, or callmemaybe in a Maven or Gradle build's own folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let positive = text.parse().ok().filter(|seconds: &f64| *seconds > 0.0 && *seconds < 1e9);
    positive.map(Duration::from_secs_f64).ok_or("expected a number of seconds above zero, such as 30")
}

/// Returns whether there is a bug.
pub fn run(args: Args) -> Result<bool> {
    let names_classes = args.classpath.is_some() || !args.class.is_empty() || !args.method.is_empty();
    generate::run(&Request {
        project: args.project.or_else(|| (!names_classes).then(|| ".".into())),
        class_path: args.classpath,
        sources: args.source,
        classes: args.class,
        methods: args.method,
        rule_files: args.specs,
        reads_javadoc: !args.no_javadoc,
        time_limit: args.time_limit,
        sequences: args.sequences.map(NonZero::get),
        given_sequences: args.judge,
        sample_folder: args.sample,
        seed: args.seed as u64,
        techniques: args.strategy.techniques(&args.without),
        jobs: args.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get),
        junit: args.junit,
        java_home: args.java_home,
        out: args.out,
    })
}
