//! The flags of `amplify`.

use std::path::PathBuf;

use base::error::Result;

use super::Request;
use crate::cli::code::{CodeArgs, InstallArgs};
use crate::cli::search::SearchArgs;
use crate::commands::amplify;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  callmemaybe amplify --install --time-limit 300
  callmemaybe amplify --tests src/test/java/shop/CartTest.java
  callmemaybe amplify --classpath shop.jar --tests CartTest.java --class shop.Cart")]
pub struct Args {
    /// A Maven or Gradle project, or a source folder [default: .]
    project: Option<PathBuf>,
    /// The JUnit sources to amplify: files or folders [default: the project's]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    tests: Vec<PathBuf>,
    /// The classes whose mutants are to be killed [default: for each test class, the one that it
    /// is about]
    #[arg(long, value_name = "NAME", num_args = 1..)]
    class: Vec<String>,
    /// Only the classes that have changed since the checkout left this branch or commit
    #[arg(long, value_name = "GIT_REF")]
    changed: Option<String>,
    #[command(flatten)]
    install: InstallArgs,
    /// The output folder [default: as for `gen`]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    code: CodeArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> Result<()> {
    amplify::run(&Request {
        setup: args.code.setup(args.project, []),
        tests: args.tests,
        classes: args.class,
        changed: args.changed,
        // Each of these tests is known to add a kill.
        installation: args.install.installation(true),
        out: args.out,
        settings: args.search.settings()?,
    })
}
