//! `gen`: classes and their Javadoc to verified tests and a report.

use std::path::PathBuf;

use base::error::Result;
use campaign::generate::{self, Generation, History, from_trace};
use campaign::llm::Key;
use project::build::{Selection, Shard};
use project::recording::Recording;

use crate::flags::code::{self, CodeArgs, InstallArgs};
use crate::flags::hints::HintArgs;
use crate::flags::search::SearchArgs;

#[derive(clap::Args)]
#[command(
    after_help = "Settings can also stand in callmemaybe.toml, under the names of the flags.

Examples:
  callmemaybe gen --install                      in a Maven or Gradle project
  callmemaybe gen --changed origin/main          the classes of a pull request
  callmemaybe gen --shard 2/8 --sequences 50000  one of eight machines
  callmemaybe gen org.apache.commons:commons-text:1.12.0 --time-limit 60
  callmemaybe gen --classpath 'build/classes:lib/*' --source src --class 'com.acme.**'
  callmemaybe gen --class java.util.BitSet --seed 1 --sequences 20000"
)]
pub struct Args {
    /// A Maven or Gradle project, a source folder, or a library as group:artifact:version
    /// [default: .]
    project: Option<PathBuf>,
    /// The classes to test: a.B, a.B$C, a.* or a.** [default: the project's, else those of the
    /// sources, else those of the first class path entry]
    #[arg(long, value_name = "NAME", num_args = 1..)]
    class: Vec<String>,
    /// Test only these members; the others serve for set-up
    #[arg(long, value_name = "CLASS#MEMBER", num_args = 1..)]
    method: Vec<String>,
    /// Test only the classes that have changed since the checkout left this branch or commit
    #[arg(long, value_name = "GIT_REF")]
    changed: Option<String>,
    /// Do part I, from 1, of N; `merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Start from the calls in this trace of `record`
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    install: InstallArgs,
    /// Install also the tests that add no branch and no killed mutant to the project's own
    #[arg(long)]
    keep_all: bool,
    /// The output folder [default: callmemaybe in a Maven or Gradle build's own folder, else
    /// callmemaybe-out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    code: CodeArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    hints: HintArgs,
}

/// Returns whether this run's classes have a bug that no reviewer has dismissed or accepted as
/// known.
pub fn run(args: Args, key: Option<Key>) -> Result<bool> {
    let mut settings = args.search.settings()?;
    settings.hints = args.hints.client(key)?;
    let asked = [&args.class[..], &args.method[..]].concat();
    let installation = args.install.installation(args.keep_all);
    let recording = args.trace.as_deref().map(Recording::open).transpose()?;
    let setup = from_trace::setup(recording.as_ref(), &args.code.setup(args.project, &asked))?;
    let changes = code::changes(args.changed.as_deref(), &setup)?;

    let project = generate::open_project(&setup, &settings, installation.is_some())?;
    let classes = match &recording {
        Some(recording) if asked.is_empty() && changes.is_none() => {
            from_trace::classes(recording, &project)?
        }
        _ => args.class,
    };
    let subjects = project.subjects(Selection {
        classes: &classes,
        methods: &args.method,
        changes: changes.as_ref(),
        ..settings.selection()
    })?;
    let generation = Generation {
        project: &project,
        setup: &setup,
        settings: &settings,
        out: args.out.as_deref(),
        installation,
        asked: &asked,
        shard: args.shard,
        changes: changes.as_ref(),
        recording: recording.as_ref(),
    };
    Ok(generation.run(&subjects, History::new())?.has_bug())
}
