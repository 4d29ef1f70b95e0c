//! Writes JUnit tests for Java code, and reads the Javadoc to tell a bug from misuse.
//!
//! The command line is the only interface. `docs/architecture.md` maps the modules.

mod cli;
mod config;
mod error;
mod javadoc;
mod nlp;
mod pipeline;
mod spec;
mod translate;

pub use cli::run;
