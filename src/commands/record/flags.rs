//! The flags of `record`.

use std::ffi::OsString;
use std::path::PathBuf;

use base::error::Result;
use clap::value_parser;
use junit::emit::Junit;
use project::build::Setup;

use super::{Bounds, Request};
use crate::commands::record;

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
    match () {
        _ if !name.split('.').all(is_part) => {
            Err("expected a class or a package, such as com.acme.Cart or 'com.acme.**'")
        }
        _ if name == "java" || name.starts_with("java.") => {
            Err("the JDK's own classes cannot be recorded")
        }
        _ => Ok(text.to_owned()),
    }
}

/// Returns the program's exit status.
pub fn run(args: Args) -> Result<u8> {
    record::run(&Request {
        command: args.command,
        classes: args.class,
        redacted: args.redact,
        bounds: Bounds {
            calls: args.max_calls,
            depth: args.max_depth,
            values: args.max_values,
            text: args.max_text,
        },
        trace: args.trace,
        out: args.out,
        writes_tests: !args.no_tests,
        junit: args.junit,
        setup: Setup {
            class_path: args.classpath,
            java_home: args.java_home,
            jvm_options: args.jvm_option,
            ..Setup::default()
        },
    })
}
