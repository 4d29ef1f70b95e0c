//! Findings as plain text: a list with one on each line, one in full, and the causes of
//! failing tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base::text::{count, printable};
use campaign::audit::Fate;
use java::api::local_name;
use model::verdict::Verdict;
use project::decisions::{Decision, Status};
use project::report::{Finding, Place, Report, RuleNote};

const MOST_NAMED: usize = 4;

/// As `report.json` spells a verdict or a relation.
fn word(value: impl serde::Serialize) -> String {
    serde_json::json!(value)
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

/// Bugs that need work come first, and dismissed findings last.
pub fn list<'r>(report: &Report, findings: impl Iterator<Item = &'r Finding>) -> String {
    let mut findings: Vec<&Finding> = findings.collect();
    findings.sort_by_key(|finding| match report.status(finding) {
        Some(Status::Bug) => 0,
        None if finding.verdict == Verdict::Bug => 0,
        Some(Status::Known) => 1,
        None => 2,
        Some(Status::NotABug | Status::WrongRule) => 3,
    });
    let ids = report.findings.iter().map(|finding| &finding.id);
    let titles: BTreeMap<&String, String> = ids.zip(report.titles()).collect();
    let row_of = |it: &Finding| {
        row(
            &it.id,
            &word(it.verdict),
            report.decision(it),
            &titles[&it.id],
        )
    };
    findings.into_iter().map(row_of).collect()
}

/// The decisions that have lost their finding.
pub fn orphans(report: &Report) -> String {
    let found: BTreeSet<&String> = report.findings.iter().map(|finding| &finding.id).collect();
    let row_of = |decision: &Decision| {
        let title = decision.finding.as_ref().unwrap_or(&decision.reason);
        row(&decision.id, "not-found", Some(decision), title)
    };
    let decisions = report.decisions.iter();
    decisions
        .filter(|it| !found.contains(&it.id))
        .map(row_of)
        .collect()
}

fn row(id: &str, verdict: &str, decision: Option<&Decision>, title: &str) -> String {
    let status = decision.map_or("undecided", |decision| decision.status.name());
    let ticket = decision.and_then(|decision| decision.ticket.as_ref());
    let ticket = ticket.map_or(String::new(), |ticket| format!(" ({ticket})"));
    printable(&format!("{id}  {verdict:11}  {status:10}  {title}{ticket}")) + "\n"
}

pub fn rerun(finding: &Finding, failure: Option<&str>) -> String {
    let test = finding.test.as_deref().unwrap_or_default();
    let line = match failure {
        Some(exception) => format!("{test} still fails: {exception}"),
        None => format!("{test} passes now. The next `gen` makes it a regression test."),
    };
    printable(&line) + "\n"
}

pub fn tally(report: &Report) -> String {
    let number = |is_counted: &dyn Fn(&Finding) -> bool| {
        report.findings.iter().filter(|one| is_counted(one)).count()
    };
    format!(
        "{} undecided, {} known, {} dismissed. {} would fail the run.\n",
        number(&|finding| report.status(finding).is_none() && finding.verdict != Verdict::Expected),
        number(&|finding| report.status(finding) == Some(Status::Known)),
        number(&|finding| report.status(finding).is_some_and(Status::dismisses)),
        count(number(&|finding| report.fails_on(finding)), "bug"),
    )
}

pub fn finding(report: &Report, finding: &Finding, out: &Path) -> String {
    let lines = |code: &String| code.lines().map(str::to_owned).collect::<Vec<_>>();
    let file = finding
        .file
        .as_ref()
        .map(|file| out.join(file).display().to_string());
    let sections = [
        ("Calls", Some(lines(&finding.code))),
        ("Repaired", finding.repaired.as_ref().map(lines)),
        (
            "Throws",
            finding
                .exception
                .as_ref()
                .map(|exception| thrown(exception, finding)),
        ),
        (
            "Stack",
            Some(finding.stack.clone()).filter(|stack| !stack.is_empty()),
        ),
        ("Javadoc", finding.rule.as_ref().map(rule)),
        (
            "Test",
            finding
                .test
                .clone()
                .map(|test| [test].into_iter().chain(file).collect()),
        ),
        (
            "Decision",
            report
                .decisions
                .get(&finding.id)
                .map(|any| decision(any, report.decision(finding).is_some())),
        ),
    ];
    let mut text = vec![
        format!(
            "{}  {}, confidence {}",
            finding.id,
            word(finding.verdict),
            finding.confidence
        ),
        format!("{}: {}", finding.class, finding.reason),
    ];
    for (heading, lines) in sections
        .into_iter()
        .filter_map(|(heading, lines)| Some((heading, lines?)))
    {
        text.push(String::new());
        let headings = std::iter::once(heading).chain(std::iter::repeat(""));
        text.extend(
            headings
                .zip(lines)
                .map(|(heading, line)| format!("  {heading:10}{line}")),
        );
    }
    text.iter()
        .map(|line| printable(line).trim_end().to_owned() + "\n")
        .collect()
}

fn thrown(exception: &str, finding: &Finding) -> Vec<String> {
    let mut lines = vec![
        finding
            .message
            .as_ref()
            .map_or(exception.into(), |text| format!("{exception}: {text}")),
    ];
    if let Some(Place {
        class,
        method,
        line,
        file,
        source,
    }) = &finding.place
    {
        let position = file
            .as_ref()
            .zip(*line)
            .map_or(String::new(), |(file, line)| format!(" ({file}:{line})"));
        lines.push(format!("at {class}.{method}{position}"));
        lines.extend(
            source
                .iter()
                .filter(|text| !text.trim().is_empty())
                .map(|text| format!("    {}", text.trim())),
        );
    }
    lines
}

fn rule(rule: &RuleNote) -> Vec<String> {
    let line = if rule.line == 0 {
        String::new()
    } else {
        format!(":{}", rule.line)
    };
    vec![
        format!("\"{}\" ({}{line})", rule.sentence, rule.file),
        format!(
            "read as: {} {} {}",
            rule.signature(),
            word(rule.relation),
            rule.other.join(" or ")
        ),
    ]
}

fn decision(decision: &Decision, holds: bool) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", decision.status.name(), decision.reason)];
    lines.extend(
        decision
            .ticket
            .iter()
            .map(|ticket| format!("ticket {ticket}")),
    );
    if !holds {
        lines.push("The finding has changed since, so this no longer counts.".into());
    }
    lines
}

/// One entry for each cause, with its tests.
pub fn causes(findings: &[&Finding], fates: &BTreeMap<Fate, Vec<String>>) -> String {
    let mut text = String::new();
    for finding in findings {
        let verdict = match finding.verdict {
            Verdict::Bug => "bug",
            Verdict::FalseAlarm => "false alarm",
            Verdict::Unclear => "unclear",
            Verdict::Expected => "expected",
        };
        let class = local_name(&finding.class);
        let heading = format!("{} {verdict}: {class}: {}", finding.id, finding.headline());
        text += &cause(&heading, finding.sentence.as_deref(), &finding.judged);
    }
    for (fate, tests) in fates {
        text += &match fate {
            Fate::Finding(id, _) if findings.iter().any(|finding| finding.id == *id) => continue,
            Fate::Finding(_, what) => cause(what, None, tests),
            Fate::NoFinding(why) => cause(&format!("no finding: the test {why}"), None, tests),
        };
    }
    text
}

fn cause(heading: &str, sentence: Option<&str>, tests: &[String]) -> String {
    let mut text = format!("{}\n", printable(heading));
    if let Some(sentence) = sentence {
        text += &format!("    \"{}\"\n", printable(sentence));
    }
    let mut names = tests[..tests.len().min(MOST_NAMED)].join(", ");
    if tests.len() > MOST_NAMED {
        names += &format!(" and {} more", tests.len() - MOST_NAMED);
    }
    text + &format!(
        "    {}: {}\n",
        count(tests.len(), "test"),
        printable(&names)
    )
}
