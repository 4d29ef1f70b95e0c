//! `gentests`: `gen` for scripts that were written for Randoop.

mod files;
mod flags;
mod lists;
mod remarks;
mod spelling;
mod subjects;

use base::error::Result;
use campaign::generate::Campaign;
use campaign::settings::omit_as_configured;
use java::api::Visibility;
use project::build::{OwnTests, Project};
use project::decisions::Decisions;
use project::report::{self, Report};
use tracing::info;

pub use self::flags::Args;
pub use self::spelling::normalised;
use crate::console::print;

/// Randoop's exit statuses.
pub const FAILED: u8 = 1;
pub const BAD_FLAG: u8 = 255;

pub fn run(args: &Args) -> Result<()> {
    args.check()?;
    let mut settings = args.settings()?;
    let setup = args.setup();
    let names = args.names();
    let files = args.files()?;
    files.check()?;
    let config_files = setup.config_files();
    omit_as_configured(&mut settings.policy, &config_files)?;

    let mut project = Project::open(&setup, OwnTests::Unused)?;
    if setup.release.is_none() {
        names.match_release(&mut project.modules[0])?;
    }
    let subjects = names.subjects(&project.modules[0], &files.package, &settings.policy)?;
    let members = subjects.iter().flat_map(|subject| &subject.class.members);
    let public = members.filter(|member| member.visibility == Visibility::Public);
    print(&format!("PUBLIC MEMBERS={}\n", public.count()))?;
    settings.sequences = args.sequences_for_each_of(subjects.len());

    let run = Campaign::prepare(&project, &settings, &config_files)?.run(vec![subjects])?;
    let mut report = Report::fold(
        run.results.iter(),
        run.stats,
        Decisions::load(&config_files)?,
    );
    names.keep_required(&mut report.findings)?;
    let written = files.write(&run.results, &report)?;
    info!("{}", remarks::of(&report));
    let invalid: usize = report.classes.iter().map(|class| class.dropped.tests).sum();
    print(&format!("{written}Invalid tests generated: {invalid}\n"))?;
    report::check_no_failure(&report.classes)?;
    project.check_none_left_out()
}
