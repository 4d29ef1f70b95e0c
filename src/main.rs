//! Writes JUnit tests for Java code, and reads the Javadoc to tell a bug from misuse.
//!
//! The command line is the only interface. `docs/architecture.md` maps the parts behind it.

// The console escapes what comes from the code under test, so nothing else may print.
#![deny(clippy::print_stderr, clippy::print_stdout)]

mod cli;
mod commands;
mod console;
mod flags;

// The search makes and drops millions of small sequences, on which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
