//! `merge`: the output folders of shards to one suite and one report.

use std::path::PathBuf;

use base::error::{Error, Result};
use campaign::shards::Shards;
use project::decisions::Decisions;
use project::report;
use tracing::{info, warn};

#[derive(clap::Args)]
#[command(after_help = "Example:
  callmemaybe gen --shard 1/2 --out shards/1
  callmemaybe gen --shard 2/2 --out shards/2
  callmemaybe merge shards/* --out callmemaybe-out")]
pub struct Args {
    /// The output folders of `gen --shard`
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The output folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Join the shards that are there, and only warn of those that are missing or interrupted
    #[arg(long)]
    allow_missing: bool,
}

/// Returns whether there is a bug that no reviewer has dismissed or accepted as known.
pub fn run(args: &Args) -> Result<bool> {
    let shards = Shards::read(&args.folders, &args.out, args.allow_missing)?;
    let interruptions = shards.interruptions();
    let joined = shards.join();
    let decisions = Decisions::load(&joined.origin.config_files())?;
    let published = report::publish(&args.out, joined, decisions)?;
    info!("{}", published.summary());
    if args.allow_missing {
        for interruption in interruptions {
            warn!("{interruption}");
        }
    } else if interruptions.is_empty() {
        report::check_no_failure(published.classes())?;
    } else {
        return Err(Error::Input(format!(
            "the merged results are not whole:\n  {}",
            interruptions.join("\n  ")
        )));
    }
    Ok(published.has_bug())
}
