//! The few lines that end a run: bugs first, then false alarms, then the tests and where they are.

use std::fmt::Write;
use std::path::Path;

use base::text::{count, printable};
use model::verdict::Verdict;

use super::state::REPORT_HTML;
use super::{ClassReport, ERRORS, Finding, REGRESSION, Report};
use crate::decisions::Status;

const MOST_LISTED: usize = 8;
const LONGEST_QUOTE: usize = 160;

fn quoted(sentence: &str) -> String {
    let text: String = sentence.chars().take(LONGEST_QUOTE).collect();
    format!(
        "\"{text}{}\"",
        if sentence.chars().count() > LONGEST_QUOTE {
            "..."
        } else {
            ""
        }
    )
}

/// Takes the findings and the classes of this run.
pub fn summary(
    report: &Report,
    findings: &[&Finding],
    classes: &[&ClassReport],
    out: &Path,
) -> String {
    let mut text = String::new();
    let mut line =
        |line: String| writeln!(text, "{}", printable(&line)).expect("a string takes any write");
    let with = |verdict| {
        findings
            .iter()
            .copied()
            .filter(move |finding| finding.verdict == verdict)
            .collect::<Vec<_>>()
    };
    let (false_alarms, expected) = (with(Verdict::FalseAlarm), with(Verdict::Expected));
    let (bugs, settled): (Vec<_>, Vec<_>) = with(Verdict::Bug)
        .into_iter()
        .partition(|bug| report.fails_on(bug));
    let (old, decided): (Vec<_>, Vec<_>) = settled.iter().copied().partition(|bug| {
        bug.is_old
            && report
                .status(bug)
                .is_none_or(|status| status == Status::Bug)
    });
    let (known, dismissed): (Vec<_>, Vec<_>) = decided
        .iter()
        .copied()
        .partition(|bug| report.status(bug) == Some(Status::Known));
    let explained: Vec<&Finding> = expected
        .iter()
        .copied()
        .filter(|finding| finding.sentence.is_some())
        .collect();
    let is_unfinished = |finding: &&Finding| {
        classes
            .iter()
            .any(|class| class.unfinished.is_some() && class.class == finding.subject)
    };
    let unverified: Vec<&Finding> = with(Verdict::Unclear)
        .into_iter()
        .filter(is_unfinished)
        .collect();
    let sections = [
        (
            &bugs,
            MOST_LISTED,
            format!(
                "{}, with failing tests in {}",
                count(bugs.len(), "bug"),
                out.join(ERRORS).display()
            ),
        ),
        (
            &unverified,
            MOST_LISTED,
            format!(
                "{} in unfinished classes",
                count(unverified.len(), "unclear finding")
            ),
        ),
        (
            &old,
            MOST_LISTED / 2,
            format!("{} that the merge base has too", count(old.len(), "bug")),
        ),
        (&known, MOST_LISTED, count(known.len(), "known bug")),
        (
            &dismissed,
            0,
            format!("{} dismissed in review", count(dismissed.len(), "bug")),
        ),
        (
            &false_alarms,
            MOST_LISTED / 2,
            format!(
                "{}: failures that come from breaking a documented rule",
                count(false_alarms.len(), "false alarm")
            ),
        ),
        (
            &explained,
            if explained.len() <= 3 { 3 } else { 0 },
            format!(
                "{} that the Javadoc explains",
                count(explained.len(), "expected exception")
            ),
        ),
    ];
    if bugs.is_empty() && !report.stats.interrupted {
        line(
            if settled.is_empty() {
                "No bugs found."
            } else {
                "No new bugs found."
            }
            .into(),
        );
    }
    for (findings, most, heading) in sections
        .into_iter()
        .filter(|(findings, ..)| !findings.is_empty())
    {
        line(heading);
        for finding in findings.iter().take(most) {
            let ticket = report
                .decision(finding)
                .and_then(|decision| decision.ticket.as_ref());
            line(format!(
                "  {}{}",
                finding
                    .title()
                    .split(" in a sequence")
                    .next()
                    .unwrap_or_default(),
                ticket.map_or(String::new(), |ticket| format!(" ({ticket})"))
            ));
            finding
                .sentence
                .iter()
                .for_each(|sentence| line(format!("      {}", quoted(sentence))));
        }
        if most > 0 && findings.len() > most {
            line(format!("  and {} more", findings.len() - most));
        }
    }
    let fixed: Vec<String> = super::newly_fixed(classes)
        .map(|fixed| fixed.title.clone())
        .collect();
    let idle = idle_decisions(report, classes);
    let headings = [
        format!(
            "{}, now guarded by regression tests",
            count(fixed.len(), "fixed bug")
        ),
        format!(
            "{} without a finding; `audit --undo ID` removes one",
            count(idle.len(), "decision")
        ),
    ];
    for (heading, items) in headings
        .into_iter()
        .zip([fixed, idle])
        .filter(|(_, items)| !items.is_empty())
    {
        line(heading);
        items.iter().for_each(|item| line(format!("  {item}")));
    }
    let unfinished = unfinished(classes);
    if !unfinished.is_empty() {
        line(format!(
            "{} not finished; any earlier tests are kept",
            count(unfinished.len(), "class")
        ));
        unfinished
            .iter()
            .take(MOST_LISTED)
            .for_each(|item| line(format!("  {item}")));
        if unfinished.len() > MOST_LISTED {
            line(format!("  and {} more", unfinished.len() - MOST_LISTED));
        }
    }
    let sum = |of: fn(&ClassReport) -> usize| classes.iter().map(|class| of(class)).sum::<usize>();
    let coverage =
        (100 * sum(|class| class.branches.covered)).checked_div(sum(|class| class.branches.total));
    line(format!(
        "{} for {} of {}{}, in {}",
        count(sum(|class| class.tests), "regression test"),
        sum(|class| usize::from(class.tests > 0)),
        count(classes.len(), "class"),
        coverage.map_or(String::new(), |percent| format!(
            ", reaching {percent}% of their branches"
        )),
        out.join(REGRESSION).display()
    ));
    super::hints::summary(classes)
        .into_iter()
        .for_each(&mut line);
    let rest = [
        (with(Verdict::Unclear).len(), "unclear finding"),
        (sum(|class| class.hazards.len()), "stopped call"),
        (sum(|class| class.untested.len()), "untested member"),
    ];
    let rest: Vec<String> = rest
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(number, noun))
        .collect();
    let also = if rest.is_empty() {
        String::new()
    } else {
        format!(", with {}", rest.join(", "))
    };
    line(format!(
        "The report is {}{also}",
        out.join(REPORT_HTML).display()
    ));
    text
}

fn unfinished(classes: &[&ClassReport]) -> Vec<String> {
    let line = |class: &&ClassReport| {
        Some(format!(
            "{}: {}",
            class.class,
            class.unfinished.as_ref()?.reason
        ))
    };
    classes.iter().filter_map(line).collect()
}

/// The decisions on this run's classes that no finding answers to any more.
fn idle_decisions(report: &Report, classes: &[&ClassReport]) -> Vec<String> {
    let is_about = |title: &str, class: &&ClassReport| {
        class.unfinished.is_none()
            && title.split([':', '$']).next()
                == java::api::local_name(&class.class).split('$').next()
    };
    let idle = report.decisions.iter().filter(|decision| {
        report
            .findings
            .iter()
            .all(|finding| finding.id != decision.id)
            && decision
                .finding
                .as_ref()
                .is_none_or(|title| classes.iter().any(|class| is_about(title, class)))
    });
    idle.map(|decision| {
        format!(
            "{} {}",
            decision.id,
            decision.finding.as_ref().unwrap_or(&decision.reason)
        )
    })
    .collect()
}
