//! The flags of `merge`.

use std::path::PathBuf;

use base::error::Result;

use super::Request;
use crate::commands::merge;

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

/// Returns whether there is a bug.
pub fn run(args: Args) -> Result<bool> {
    merge::run(&Request {
        folders: args.folders,
        out: args.out,
        allows_missing: args.allow_missing,
    })
}
