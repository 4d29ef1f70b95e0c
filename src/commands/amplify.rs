//! `amplify`: hand-written tests to new ones that kill the mutants that they leave alive.

use std::path::PathBuf;

use base::error::Result;
use base::text::count;
use campaign::amplify::{self, Amplification};
use campaign::destination::{self, Destination};
use jvm::process;
use project::build::{OwnTests, Project, Selection};
use project::install::installer::Installation;
use project::rule_sources::RuleFiles;
use project::{own_tests, report};
use tracing::info;

use crate::flags::code::{self, CodeArgs, InstallArgs};
use crate::flags::search::SearchArgs;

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
    let setup = args.code.setup(args.project, []);
    let settings = args.search.settings()?;
    // Each of these tests is known to add a kill.
    let installation = args.install.installation(true);
    let files = own_tests::java_files(&args.tests)?;
    let changes = code::changes(args.changed.as_deref(), &setup)?;

    let mut project = Project::open(&setup, OwnTests::Needed)?;
    let candidates = project.subjects(Selection {
        classes: &args.class,
        changes: changes.as_ref(),
        ..settings.selection()
    })?;
    let sources = amplify::load_sources(&mut project, &files)?;
    let mut destination = Destination::open(args.out.as_deref(), &setup, &project)?;
    destination.take_inventory(&project, &candidates, &args.class);
    let rule_files = RuleFiles::read(&settings.rule_files, &setup.config_files())?;
    let installer = match &installation {
        Some(installation) => Some(installation.prepare(&project, &candidates, settings.junit)?),
        None => None,
    };

    let may_be_none = changes.is_some();
    let amplification = Amplification::read(
        &project,
        &settings,
        &sources,
        &candidates,
        &files,
        may_be_none,
    )?;
    let run = amplification.run(&rule_files)?;
    let offers = Installation::offers(&run.results);
    let tests = run.results.iter().map(|result| result.class.tests).sum();
    let published = destination.publish(run, &amplification.parts())?;
    process::check_interrupt()?;
    let folder = destination.folder.join(report::REGRESSION);
    info!("{} in {}", count(tests, "new test"), folder.display());
    if let Some(installer) = installer {
        let summary = installer.run(&project, offers, &destination.folder)?;
        info!("{summary}");
    }
    destination::check_whole(&project, &published)
}
