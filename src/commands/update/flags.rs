//! The flags of `update`.

use std::path::PathBuf;

use base::error::Result;

use super::Request;
use crate::cli::code::CodeArgs;
use crate::cli::search::SearchArgs;
use crate::commands::update;

#[derive(clap::Args)]
#[command(
    after_help = "The flags of the search are for the classes that are new or have changed.

Examples:
  callmemaybe update             list what behaves differently, and exit with 1 if anything does
  callmemaybe update --accept    rewrite those tests, and remove those of deleted members"
)]
pub struct Args {
    /// A Maven or Gradle project, or a folder with src/main/java [default: .]
    project: Option<PathBuf>,
    /// Take the changed behaviours as meant, and rewrite their tests
    #[arg(long)]
    accept: bool,
    /// Only the tests of these classes: a.B, a.* or a.**
    #[arg(long, value_name = "NAME", num_args = 1..)]
    class: Vec<String>,
    /// A command that formats the changed files, which follow as its arguments, or `none`
    /// [default: the build's]
    #[arg(long, value_name = "COMMAND")]
    formatter: Option<String>,
    /// The output folder [default: as for `gen`]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    code: CodeArgs,
    #[command(flatten)]
    search: SearchArgs,
}

/// Returns whether a behaviour has changed and is not accepted.
pub fn run(args: Args) -> Result<bool> {
    update::run(Request {
        setup: args.code.setup(args.project.or(Some(".".into())), []),
        classes: args.class,
        accepts: args.accept,
        formatter: args.formatter,
        out: args.out,
        settings: args.search.settings()?,
    })
}
