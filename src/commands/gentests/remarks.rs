//! `gentests` writes no report, so what one would say goes to the console.

use base::text::printable;
use model::verdict::Verdict;
use project::report::{Finding, Report};

const MOST_LISTED: usize = 10;

pub fn of(report: &Report) -> String {
    let titles = |verdict| {
        let findings = report.findings.iter().filter(|one| one.verdict == verdict);
        findings.map(Finding::title).collect()
    };
    let unfinished = report.classes.iter().filter_map(|class| {
        Some(format!(
            "{}: {}",
            class.class,
            class.unfinished.as_ref()?.reason
        ))
    });
    let mut untested: Vec<_> = report
        .classes
        .iter()
        .flat_map(|class| &class.untested)
        .collect();
    // Randoop's users look for the members that it would have called flaky.
    untested.sort_by_key(|member| !member.is_flaky);
    let untested = untested
        .iter()
        .map(|one| format!("{}: {}", one.member, one.reason));
    [
        list("Bugs", titles(Verdict::Bug)),
        list(
            "False alarms, which get no test",
            titles(Verdict::FalseAlarm),
        ),
        list("Not finished", unfinished.collect()),
        list("Left untested", untested.collect()),
    ]
    .concat()
}

fn list(heading: &str, lines: Vec<String>) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut text = format!("{heading}:\n");
    for line in lines.iter().take(MOST_LISTED) {
        text += &format!("  {}\n", printable(line));
    }
    if lines.len() > MOST_LISTED {
        text += &format!("  and {} more\n", lines.len() - MOST_LISTED);
    }
    text
}
