//! `report.sarif`: the bugs and the unclear findings as SARIF 2.1.0, for code scanning.

use model::verdict::Verdict;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::locate::{Location, Locator};
use super::{Finding, Origin, Report};
use crate::decisions::{Decision, Status};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// What SARIF calls a rule.
struct Check {
    id: &'static str,
    level: &'static str,
    title: &'static str,
    meaning: &'static str,
    advice: &'static str,
}

const BROKEN_PROMISE: Check = Check {
    id: "broken-promise",
    level: "error",
    title: "Code contradicts its Javadoc",
    meaning: "A call does not do what its documentation promises.",
    advice: "Mend the code or the sentence. If the sentence was misread, use \
              `callmemaybe audit --wrong-rule`.",
};
const UNEXPECTED_EXCEPTION: Check = Check {
    id: "unexpected-exception",
    level: "error",
    title: "Unexpected exception",
    meaning: "A call throws an exception that nothing documents, and that no broken rule \
              accounts for.",
    advice: "Handle the case, refuse it with a check, or document what callers must do to \
              avoid it.",
};
const BROKEN_CONTRACT: Check = Check {
    id: "broken-contract",
    level: "error",
    title: "Broken contract",
    meaning: "A call breaks one of Java's own contracts, such as that of equals and \
              hashCode, or does not end.",
    advice: "Run the failing test, and mend the code until it passes.",
};
const UNCLEAR: Check = Check {
    id: "unclear",
    level: "note",
    title: "Failure that needs a person's judgement",
    meaning: "A call fails, but the evidence shows neither a bug nor misuse.",
    advice: "Read the calls, and record a decision with `callmemaybe audit`.",
};

pub fn render(report: &Report, origin: &Origin) -> Value {
    let locator = Locator::new(origin);
    // GitHub would open an alert for a suppressed result too, so what is dismissed is left out.
    let is_alert = |finding: &&Finding| match report.decision(finding) {
        None => matches!(finding.verdict, Verdict::Bug | Verdict::Unclear),
        decision => is_confirmed(decision),
    };
    let alerts = report.findings.iter().filter(is_alert);
    let results: Value = alerts
        .map(|finding| result(finding, report.decision(finding), &locator))
        .collect();
    let checks = [
        BROKEN_PROMISE,
        UNEXPECTED_EXCEPTION,
        BROKEN_CONTRACT,
        UNCLEAR,
    ];
    let is_whole =
        !report.stats.interrupted && report.classes.iter().all(|class| class.failure().is_none());
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "callmemaybe",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": checks.map(descriptor),
            } },
            "invocations": [{ "executionSuccessful": is_whole }],
            "results": results,
        }],
    })
}

fn is_confirmed(decision: Option<&Decision>) -> bool {
    decision.is_some_and(|decision| !decision.status.dismisses())
}

fn descriptor(check: Check) -> Value {
    json!({
        "id": check.id,
        "shortDescription": { "text": check.title },
        "fullDescription": { "text": check.meaning },
        "help": { "text": check.advice },
        "defaultConfiguration": { "level": check.level },
        "properties": { "tags": ["correctness"] },
    })
}

fn result(finding: &Finding, decision: Option<&Decision>, locator: &Locator) -> Value {
    let check = match finding.verdict {
        Verdict::Unclear => UNCLEAR,
        Verdict::Bug if finding.rule.is_some() => BROKEN_PROMISE,
        _ if finding.exception.is_some() => UNEXPECTED_EXCEPTION,
        _ => BROKEN_CONTRACT,
    };
    let sentence = finding.rule.as_ref().and_then(|rule| {
        let location = locator.in_sources(&rule.file, rule.line)?;
        Some(json!({
            "id": 1,
            "physicalLocation": physical(&location),
            "message": message(&rule.sentence),
        }))
    });
    json!({
        "ruleId": check.id,
        "level": if is_confirmed(decision) { "error" } else { check.level },
        "rank": finding.confidence,
        "message": message(&description(finding)),
        "locations": [{
            "physicalLocation": physical(&locator.finding(finding)),
            "logicalLocations": [{
                "name": finding.member,
                "fullyQualifiedName": format!("{}.{}", finding.class, finding.member),
                "kind": "member",
            }],
        }],
        "relatedLocations": Vec::from_iter(sentence),
        "fingerprints": { "callmemaybeId/v1": finding.id },
        // The one key by which GitHub follows an alert from commit to commit.
        "partialFingerprints": { "primaryLocationLineHash": format!("{}:1", finding.id) },
        "suppressions": Vec::from_iter(decision.and_then(suppression)),
        "properties": {
            "verdict": finding.verdict,
            "decision": decision.map(|decision| decision.status),
        },
    })
}

fn suppression(decision: &Decision) -> Option<Value> {
    if decision.status == Status::Bug {
        return None;
    }
    let ticket = match &decision.ticket {
        Some(ticket) => format!(" ({ticket})"),
        None => String::new(),
    };
    let justification = format!("{}{ticket}: {}", decision.status.name(), decision.reason);
    Some(json!({ "kind": "external", "status": "accepted", "justification": justification }))
}

fn description(finding: &Finding) -> String {
    let mut parts = vec![format!("{}.", finding.title())];
    if let Some(sentence) = &finding.sentence {
        parts.push(format!("Javadoc: \"{sentence}\""));
    }
    parts.push(finding.code.clone());
    parts.push(format!(
        "Review it with: callmemaybe audit --show {}",
        finding.id
    ));
    parts.join("\n\n")
}

/// SARIF reads `{0}` as a placeholder and `[text](target)` as a link, and the subject's text is
/// neither.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

fn physical(location: &Location) -> Value {
    let uri = utf8_percent_encode(&location.path, ESCAPED_IN_PATHS).to_string();
    json!({
        "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": location.line },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_subjects_text_makes_no_placeholder_and_no_link() {
        assert_eq!(
            message("new int[] {0}; [see](1)")["text"],
            "new int[] {{0}}; [see] (1)"
        );
    }

    #[test]
    fn a_path_becomes_a_uri() {
        let location = Location {
            path: "my src/Café#1.java".into(),
            line: 3,
        };
        assert_eq!(
            physical(&location)["artifactLocation"]["uri"],
            "my%20src/Caf%C3%A9%231.java"
        );
    }
}
