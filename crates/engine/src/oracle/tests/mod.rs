//! The table of verdicts and the contracts, on sequences that are given and not searched for.

mod contracts;
mod evidence;
mod verdicts;

use model::sequence::TestCase;
use model::verdict::Verdict;

use super::{Judge, Standing, assess};
use crate::testing::{Parts, Subject, code, sequence};

/// A finding as a report would show it.
#[derive(Debug)]
struct Shown {
    verdict: Verdict,
    confidence: u8,
    reason: String,
    key: String,
    code: String,
    repaired: Option<String>,
    sentence: Option<String>,
}

fn findings(subject: &Subject, sequences: &[&str]) -> Vec<Shown> {
    subject.with_parts(
        |Parts {
             rules,
             builder,
             executor,
         }| {
            let mut judge = Judge::new(rules, None);
            for statements in sequences {
                judge.judge(executor, builder, sequence(rules.catalog, statements));
            }
            let show = |finding: super::Finding| Shown {
                verdict: finding.verdict(),
                confidence: finding.fault.confidence,
                reason: finding.reason(),
                key: finding.fault.cause.key(),
                code: code(rules.catalog, &finding.fault.test),
                repaired: finding
                    .repaired
                    .map(|repaired| code(rules.catalog, &TestCase::of(repaired))),
                sentence: finding.fault.rule.map(|rule| rule.sentence.clone()),
            };
            judge.take_findings().into_iter().map(show).collect()
        },
    )
}

#[track_caller]
fn finding(subject: &Subject, statements: &str) -> Shown {
    let mut all = findings(subject, &[statements]);
    assert_eq!(all.len(), 1, "{all:#?}");
    all.remove(0)
}

/// How a sequence that gives no finding stands.
#[track_caller]
fn standing(subject: &Subject, statements: &str) -> &'static str {
    let found = findings(subject, &[statements]);
    assert!(found.is_empty(), "{found:#?}");
    subject.with_parts(
        |Parts {
             rules, executor, ..
         }| {
            match assess(rules, executor, &sequence(rules.catalog, statements)).standing {
                Standing::Unusable => "unusable",
                Standing::Returned => "returned",
                Standing::Expected {
                    explained_by: Some(_),
                    ..
                } => "documented",
                Standing::Expected {
                    is_intended: true, ..
                } => "intended",
                Standing::Expected { .. } => "accidental",
                Standing::Blameless => "blameless",
                Standing::Faulty(_) => "faulty",
            }
        },
    )
}
