//! `gentests`: `gen` for scripts that were written for Randoop.

mod files;
pub mod flags;
pub mod lists;
mod subjects;

use std::fmt::Write;
use std::time::Duration;

use base::error::Result;
use base::text::printable;
use campaign::generate::Campaign;
use campaign::settings::Settings;
pub use files::Files;
use java::api::Visibility;
pub use lists::Level;
use model::verdict::Verdict;
use project::build::{Module, OwnTests, Project, Setup};
use project::decisions::Decisions;
use project::report;
use project::report::{ClassReport, Report};
pub use subjects::Names;

use crate::console::print;

/// Randoop's Maven plugin ends a run that takes 3 s more than its limit, so the search leaves time
/// for verifying.
const SHARE_OF_SEARCH: f64 = 0.6;
const SECONDS_OF_JVMS: f64 = 3.0;
const MOST_LISTED: usize = 10;

pub struct Request {
    pub setup: Setup,
    pub names: Names,
    pub files: Files,
    pub seconds: Option<u64>,
    /// For all classes together.
    pub sequences: Option<u64>,
    pub settings: Settings,
}

pub fn run(request: Request) -> Result<()> {
    let Request {
        mut setup,
        names,
        files,
        seconds,
        sequences,
        mut settings,
    } = request;
    files.check()?;
    if setup.class_path.is_none() && !names.jars.is_empty() {
        setup.class_path = std::env::join_paths(&names.jars).ok();
    }
    let config_files = setup.config_files();
    campaign::settings::omit_as_configured(&mut settings.policy, &config_files)?;
    let mut project = Project::open(&setup, OwnTests::Unused)?;
    let module = &mut project.modules[0];
    if let Some(release) = names
        .release(module)?
        .filter(|release| setup.release.is_none() && *release < module.jdk.release)
    {
        let layout = project::build::Layout {
            release: Some(release),
            ..module.layout.clone()
        };
        *module = Module::open(String::new(), layout, module.jdk.clone())?;
    }
    let subjects = names.subjects(module, &files.package, &settings.policy)?;
    let members = subjects.iter().flat_map(|subject| &subject.class.members);
    print(&format!(
        "PUBLIC MEMBERS={}\n",
        members
            .filter(|member| member.visibility == Visibility::Public)
            .count()
    ))?;

    settings.sequences = sequences.map(|total| (total / subjects.len() as u64).max(1));
    settings.time_limit = seconds.map(|seconds| {
        Duration::from_secs_f64(
            (seconds.min(1 << 30) as f64 * SHARE_OF_SEARCH - SECONDS_OF_JVMS)
                .max(seconds.min(9) as f64 / 8.0),
        )
    });
    let (results, stats) =
        Campaign::prepare(&project, &settings, &config_files)?.run(vec![subjects])?;
    let mut report = Report::fold(results.iter(), stats, Decisions::load(&config_files)?);
    let required = names.required_classes()?;
    let is_required = |class: &str| {
        required
            .as_ref()
            .is_none_or(|all| all.iter().any(|one| java::api::is_within(class, one)))
    };
    report.findings.retain(|finding| {
        is_required(&finding.subject)
            || finding
                .place
                .as_ref()
                .is_some_and(|place| is_required(&place.class))
    });
    let written = files.write(&results, &report)?;
    crate::console::show(&remarks(&report));
    let invalid: usize = report.classes.iter().map(|class| class.dropped.tests).sum();
    print(&format!("{written}Invalid tests generated: {invalid}\n"))?;
    report::check_no_failure(&report.classes)?;
    project.check_none_left_out()
}

/// There is no report, so what it would say comes here.
fn remarks(report: &Report) -> String {
    let mut text = String::new();
    let mut list = |heading: &str, lines: Vec<String>| {
        let shown = lines
            .iter()
            .take(MOST_LISTED)
            .map(|line| format!("  {}\n", printable(line)))
            .collect::<String>();
        let more = lines
            .len()
            .checked_sub(MOST_LISTED + 1)
            .map_or(String::new(), |more| format!("  and {} more\n", more + 1));
        if !lines.is_empty() {
            write!(text, "{heading}:\n{shown}{more}").expect("a string takes any write");
        }
    };
    let titles = |verdict| {
        report
            .findings
            .iter()
            .filter(|finding| finding.verdict == verdict)
            .map(|finding| finding.title())
            .collect()
    };
    list("Bugs", titles(Verdict::Bug));
    list(
        "False alarms, which get no test",
        titles(Verdict::FalseAlarm),
    );
    let unfinished = |class: &ClassReport| {
        Some(format!(
            "{}: {}",
            class.class,
            class.unfinished.as_ref()?.reason
        ))
    };
    list(
        "Not finished",
        report.classes.iter().filter_map(unfinished).collect(),
    );
    let mut untested: Vec<_> = report
        .classes
        .iter()
        .flat_map(|class| &class.untested)
        .collect();
    untested.sort_by_key(|member| !member.reason.contains("depends on"));
    list(
        "Left untested",
        untested
            .iter()
            .map(|member| format!("{}: {}", member.member, member.reason))
            .collect(),
    );
    text
}
