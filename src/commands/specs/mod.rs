//! `specs`: sources to rules, printed.

mod names;
mod randoop;
mod views;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use base::error::{Context, Result};
use jvm::jdk::Jdk;
use project::build::ConfigFiles;
use project::config::Config;
use rules::spec::json::Record;
use rules::spec::{Claim, Rule};
use rules::translate::{Depth, Reader};
use tracing::debug;

use crate::console;
use crate::flags::code::{encoding, jobs};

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
    #[arg(long, value_name = "NAME", value_parser = encoding)]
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

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// One object a rule; `gen --specs` reads it
    Json,
    /// A table, with file and line
    Text,
    /// Each class's call order, for Graphviz
    Dot,
    /// For Randoop's --specifications; implies --all
    Randoop,
}

pub fn run(args: &Args) -> Result<()> {
    let config = Config::load(&ConfigFiles::find(Path::new("."), &args.paths, None).all())?;
    let depth = if args.all || args.format == Format::Randoop {
        Depth::All
    } else {
        Depth::CallOrder
    };
    let jdk_sources = Jdk::find(None).ok().and_then(|jdk| jdk.sources());
    let fallback: Vec<PathBuf> = args.sources.iter().cloned().chain(jdk_sources).collect();
    let reader = Reader::open(&args.paths, &fallback)?
        .with_depth(depth)
        .with_encoding(args.encoding.as_deref());
    let classes = names::select(&reader, &args.classes, &args.paths)?;
    if args.explain {
        return console::print(&in_parallel(&classes, |class| reader.explain(class)).concat());
    }
    names::warn_of_unknown_members(&config, &reader);
    let by_class = in_parallel(&classes, |class| {
        config.apply(class, reader.rules_of(class))
    });
    let mut rules: Vec<Rule> = by_class.into_iter().flatten().collect();
    rules.retain(|rule| depth == Depth::All || matches!(rule.claim, Claim::Order(_)));
    let mut out = Vec::new();
    let written = match args.format {
        Format::Json => write_json(&mut out, rules.iter().map(Record::from)),
        Format::Text => views::table(&mut out, &rules),
        Format::Dot => views::graph(&mut out, &rules),
        Format::Randoop => write_json(
            &mut out,
            randoop::specifications(reader.sources(), rules).iter(),
        ),
    };
    written.or_failure(|| "cannot write the rules".into())?;
    console::print(&String::from_utf8_lossy(&out))
}

/// Plain threads, because a rayon worker that waits for the parser would start on the next class
/// meanwhile.
fn in_parallel<T: Send + Sync>(classes: &[String], read: impl Fn(&str) -> T + Sync) -> Vec<T> {
    let results: Vec<OnceLock<T>> = classes.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(class) = classes.get(index) else {
                break;
            };
            debug!("reading the comments of {class}");
            results[index].get_or_init(|| read(class));
        }
    };
    thread::scope(|scope| {
        for _ in 0..jobs(None).min(classes.len()) {
            scope.spawn(work);
        }
    });
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}

fn write_json(
    out: &mut dyn Write,
    items: impl Iterator<Item = impl serde::Serialize>,
) -> io::Result<()> {
    serde::Serializer::collect_seq(&mut serde_json::Serializer::pretty(&mut *out), items)?;
    writeln!(out)
}
