//! Writes JUnit tests for Java code, and reads the Javadoc to tell a bug from misuse.
//!
//! The command line is the only interface. `docs/architecture.md` maps the modules.

// The console escapes what comes from the code under test, so nothing else may print.
#![deny(clippy::print_stderr, clippy::print_stdout)]

#[macro_use]
mod console;

mod amplify;
mod api;
mod audit;
mod build;
mod cli;
mod config;
mod emit;
mod error;
mod exec;
#[cfg(test)]
mod fuzz;
mod generate;
mod hints;
mod install;
mod jars;
mod javadoc;
mod jdk;
mod jvm;
mod nlp;
mod oracle;
mod pipeline;
mod process;
mod project;
mod reader;
mod report;
mod score;
mod sequence;
mod shrink;
mod spec;
mod steps;
mod suite;
mod text;
mod trace;
mod translate;
mod user_file;
mod verify;

pub use cli::run;
