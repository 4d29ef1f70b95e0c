//! `update`: replays the installed tests, lists what has changed under them, and adds tests for new
//! code.

use std::path::PathBuf;

use base::error::Result;
use base::text::count;
use campaign::generate::Generation;
use campaign::update::{self, Installed, Wanted};
use project::build::{OwnTests, Project};
use project::install::installer::Installation;
use tracing::info;

use crate::console;
use crate::flags::code::CodeArgs;
use crate::flags::search::SearchArgs;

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
    let setup = args.code.setup(args.project.or(Some(".".into())), []);
    let settings = args.search.settings()?;
    let wanted = Wanted(&args.class);
    let project = Project::open(&setup, OwnTests::Unused)?;
    let installed = Installed::open(&project, &setup, wanted)?;

    let review = installed.review(&settings, args.accept)?;
    console::print(&review.listing)?;
    info!("{}", review.summary());
    let has_changes = review.failing > review.foreign;
    if has_changes && !args.accept {
        info!(
            "Nothing was written. If these changes are meant, run `callmemaybe update --accept`."
        );
        return Ok(true);
    }
    let is_written = !has_changes || installed.accept(review.changes, args.formatter.as_deref())?;
    if review.foreign > 0 {
        let tests = count(review.foreign, "failing test");
        info!("Left {tests} for a person to mend; run `update` again after that.");
    }
    if review.foreign > 0 || review.unreadable > 0 || !is_written {
        return Ok(true);
    }
    installed.forget_deleted()?;
    if update::due(&project, &settings, wanted, &review.bugs)?
        .iter()
        .all(Vec::is_empty)
    {
        info!("No class has changed since its tests were made.");
        return Ok(false);
    }

    // Only now can the project's tests be compiled.
    let project = Project::open(&setup, OwnTests::Needed)?;
    let subjects = update::due(&project, &settings, wanted, &review.bugs)?;
    let classes = subjects.iter().map(Vec::len).sum();
    info!(
        "Making tests for {}",
        count(classes, "new or changed class")
    );
    let generation = Generation {
        project: &project,
        setup: &setup,
        settings: &settings,
        out: args.out.as_deref(),
        installation: Some(Installation {
            formatter: args.formatter,
            keeps_all: false,
            is_checked: true,
        }),
        asked: &[],
        shard: None,
        changes: None,
        recording: None,
    };
    generation.run(&subjects, review.bugs)?;
    Ok(false)
}
