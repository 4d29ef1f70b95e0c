//! The flags of `specs`.

use std::path::PathBuf;

use base::error::Result;

use super::{Format, Request};
use crate::commands::specs;

#[derive(clap::Args)]
pub struct Args {
    /// Folders, .java files, sources jars or a JDK's src.zip
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only these classes: a.B, a.B$C, a.B.C, com.acme.* or com.acme.**
    #[arg(long = "class", value_name = "NAME", num_args = 1..)]
    classes: Vec<String>,
    /// More sources, to inherit comments from [default: those of an installed JDK]
    #[arg(long = "source", value_name = "PATH", num_args = 1..)]
    sources: Vec<PathBuf>,
    /// The encoding of the sources in PATH that have no byte order mark [default: UTF-8]
    #[arg(long, value_name = "NAME", value_parser = crate::cli::code::encoding)]
    encoding: Option<String>,
    /// Also print the rules on arguments, results and exceptions
    #[arg(long)]
    all: bool,
    #[arg(long, value_enum, default_value_t = Format::Json)]
    format: Format,
    /// Show each sentence's tree, its candidates and the decision, in place of the rules
    #[arg(long, conflicts_with = "format")]
    explain: bool,
}

pub fn run(args: Args) -> Result<()> {
    let Args {
        paths,
        classes,
        sources,
        encoding,
        all,
        format,
        explain,
    } = args;
    specs::run(&Request {
        paths,
        classes,
        sources,
        encoding,
        all,
        format,
        explain,
    })
}
