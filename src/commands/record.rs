//! `record`: a real run of a program to a trace, and a trace to verified tests.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use base::error::Result;
use campaign::destination::{self, Destination};
use campaign::record::{self, Bounds, Recorder, Replay};
use clap::value_parser;
use junit::emit::Junit;
use jvm::process;
use project::build::{self, OwnTests, Project, Setup};
use project::recording::Recording;
use project::report;
use tracing::{error, info};

const TRACE_FILE: &str = "trace.jsonl";

#[derive(clap::Args)]
#[command(
    after_help = "The trace and the tests hold the program's real data. Read them before you share them.

Examples:
  callmemaybe record --class 'com.acme.**' -- java -jar app.jar
  callmemaybe record --class 'com.acme.**' --redact iban email -- mvn exec:java
  callmemaybe record --trace callmemaybe-out/trace.jsonl       tests from a saved trace
  callmemaybe gen --trace callmemaybe-out/trace.jsonl          search onwards from it"
)]
pub struct Args {
    /// The classes whose calls are recorded: a.B, a.* or a.**. With a saved trace, the classes to
    /// test [default: all]
    #[arg(long, value_name = "NAME", num_args = 1.., value_parser = class_pattern)]
    class: Vec<String>,
    /// Where the trace is written, or without a command, the trace to read [default: trace.jsonl
    /// in the output folder]
    #[arg(long, value_name = "FILE", required_unless_present = "command")]
    trace: Option<PathBuf>,
    /// The output folder [default: callmemaybe in a Maven or Gradle build's own folder, else
    /// callmemaybe-out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only record; the tests can be made from the trace later
    #[arg(long, requires = "command")]
    no_tests: bool,
    /// More fields, parameters and keys to leave out, beside those named like secrets: iban, or
    /// a.Account#iban
    #[arg(long, value_name = "NAME", num_args = 1.., requires = "command", help_heading = "The trace")]
    redact: Vec<String>,
    /// Calls kept for each method, beside as many that run new code
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..1_000_000), help_heading = "The trace")]
    max_calls: u32,
    /// Levels of objects within objects
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(1..=30), help_heading = "The trace")]
    max_depth: u32,
    /// Fields and elements in one argument or result
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..1_000_000), help_heading = "The trace")]
    max_values: u32,
    /// Characters in one string, or bytes in one file or stream
    #[arg(long, value_name = "N", default_value_t = 65_536, value_parser = value_parser!(u32).range(1..=1_000_000), help_heading = "The trace")]
    max_text: u32,
    /// The classes and their dependencies, as for `java -cp` [default: the recorded JVM's]
    #[arg(long, value_name = "CP", help_heading = "The tests")]
    classpath: Option<OsString>,
    /// The JDK to run the tests on [default: the recorded one, else JAVA_HOME, else the one on the
    /// PATH]
    #[arg(long, value_name = "DIR", help_heading = "The tests")]
    java_home: Option<PathBuf>,
    /// An option for the JVMs that run the tests, such as -Dshop.mode=test
    #[arg(
        long,
        value_name = "OPTION",
        allow_hyphen_values = true,
        help_heading = "The tests"
    )]
    jvm_option: Vec<String>,
    /// The JUnit to write tests for; 5 serves for 6 too [default: the one on the class path, else
    /// 5]
    #[arg(long, help_heading = "The tests")]
    junit: Option<Junit>,
    /// The program to run, as it is and unconfined
    #[arg(last = true, requires = "class")]
    command: Vec<OsString>,
}

fn class_pattern(text: &str) -> std::result::Result<String, &'static str> {
    let name = text
        .strip_suffix(".**")
        .or_else(|| text.strip_suffix(".*"))
        .unwrap_or(text);
    let is_part = |part: &str| {
        !part.is_empty()
            && part
                .chars()
                .all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
    };
    if !name.split('.').all(is_part) {
        return Err("expected a class or a package, such as com.acme.Cart or 'com.acme.**'");
    }
    if name == "java" || name.starts_with("java.") {
        return Err("the JDK's own classes cannot be recorded");
    }
    Ok(text.to_owned())
}

/// Once the program has run, its exit status is returned, whatever becomes of the tests.
pub fn run(args: &Args) -> Result<u8> {
    let out = args
        .out
        .clone()
        .unwrap_or_else(|| build::default_out(Some(Path::new("."))));
    let trace = args.trace.clone().unwrap_or_else(|| out.join(TRACE_FILE));
    if args.command.is_empty() {
        write_tests(args, &trace, &args.class, &out)?;
        return Ok(0);
    }
    if !args.no_tests {
        report::check_writable(&out)?;
    }
    let (status, has_trace) = args.recorder().record(&args.command, &trace)?;
    if !has_trace {
        let classes = args.class.join(", ");
        error!("nothing was recorded: no JVM of the command loaded a class of {classes}");
        return Ok(status);
    }
    let path = trace.display();
    info!("The trace is {path}. It holds the program's real data, and so will the tests.");
    if !args.no_tests
        && let Err(error) = write_tests(args, &trace, &[], &out)
    {
        error!("{error}\nTo try again without a new run: callmemaybe record --trace {path}");
    }
    Ok(status)
}

fn write_tests(args: &Args, trace: &Path, only: &[String], out: &Path) -> Result<()> {
    process::check_interrupt()?;
    let recording = Recording::open(trace)?;
    let project = Project::open(&recording.completed(args.setup())?, OwnTests::Unused)?;
    let replay = Replay::of(&recording, &project, only)?;
    let mut destination = Destination::without_sources(out)?;
    destination.take_inventory(&project, &[replay.subjects()], &args.class);
    let published = destination.publish(replay.run(args.junit)?, &[])?;
    let calls = recording.trace.calls.len();
    info!("{}", record::summary(calls, &published.classes(), out));
    destination::check_whole(&project, &published)
}

impl Args {
    fn recorder(&self) -> Recorder<'_> {
        Recorder {
            classes: &self.class,
            redacted: &self.redact,
            bounds: Bounds {
                calls: self.max_calls,
                depth: self.max_depth,
                values: self.max_values,
                text: self.max_text,
            },
        }
    }

    /// What it leaves open comes from the trace.
    fn setup(&self) -> Setup {
        Setup {
            class_path: self.classpath.clone(),
            java_home: self.java_home.clone(),
            jvm_options: self.jvm_option.clone(),
            ..Setup::default()
        }
    }
}
