//! What the search reaches and finds on scripted subjects.

use model::exec::{Ending, Hazard};
use model::sequence::TestCase;

use super::Strategy::{Guided, Random};
use super::Targets;
use crate::testing::{Call, Subject, code, int, nothing};

const SAFE: &str = "class Safe { Safe(); void turn(int); void open(); }";

/// It opens after one number that no generator would draw, and `open` then fails.
fn safe(call: &mut Call) -> Ending {
    match call.name() {
        "turn" if call.compares(0, call.int(1), 48_271) => call.set("unlocked", 1),
        "open" if call.compares(2, call.get("unlocked"), 1) => call.fails("ArithmeticException"),
        _ => nothing(),
    }
}

#[test]
fn comparisons_guide_it_to_a_branch_that_chance_misses() {
    let subject = Subject::new(&[SAFE], safe).with_branches(4);
    let reached = |strategy| {
        subject.searched(strategy, 12, |search| {
            (0..4)
                .filter(|goal| search.archive.reaching(*goal).is_some())
                .count()
        })
    };
    assert_eq!((reached(Guided), reached(Random)), (4, 2));
}

#[test]
fn the_bug_behind_that_branch_is_found_and_shrunk() {
    let found = Subject::new(&[SAFE], safe)
        .with_branches(4)
        .searched(Guided, 12, |search| {
            let findings = search.judge.take_findings();
            findings
                .iter()
                .map(|finding| code(search.rules.catalog, &finding.fault.test))
                .collect::<Vec<_>>()
        });
    assert_eq!(
        found,
        ["Safe safe = new Safe(); safe.turn(48271); safe.open();"]
    );
}

#[test]
fn the_seed_decides_all_and_no_sequence_is_run_twice() {
    let run = || {
        Subject::new(&[SAFE], safe)
            .with_branches(4)
            .searched(Guided, 1, |search| {
                let batch = [search.step(u64::MAX), search.step(u64::MAX)].concat();
                batch
                    .into_iter()
                    .map(|(sequence, _)| code(search.rules.catalog, &TestCase::of(sequence)))
                    .collect::<Vec<_>>()
            })
    };
    let mut sequences = run();
    assert!(sequences.len() > 50 && sequences == run());
    let count = sequences.len();
    sequences.sort();
    sequences.dedup();
    assert_eq!(sequences.len(), count);
}

#[test]
fn a_call_that_is_always_stopped_is_reported_once_and_given_up() {
    let subject = Subject::new(&[SAFE], |call| match call.name() {
        "open" => Ending::Stopped(Hazard::Write, "File.delete".into()),
        _ => int(0),
    });
    subject.searched(Guided, 4, |search| {
        let later = search.step(u64::MAX);
        assert!(!later.is_empty());
        assert!(later.iter().all(|(sequence, _)| {
            sequence
                .iter()
                .all(|statement| statement.op.name() != "open")
        }));
        let incidents = search.take_incidents();
        let noted: Vec<_> = incidents
            .iter()
            .map(|incident| (incident.member.name.as_str(), incident.hazard))
            .collect();
        assert_eq!(noted, [("open", Hazard::Write)]);
    });
}

#[test]
fn an_overload_of_an_enums_value_of_is_a_target() {
    Subject::new(&[SAFE], safe).with_parts(|parts| {
        let api = parts.rules.catalog.api;
        let class = api.class("java.sql.JDBCType".into()).unwrap();
        let targets = Targets::new(parts.builder, class, &[], &[]);
        let members = targets.all.iter().map(|target| target.member);
        let of_values: Vec<&str> = members
            .filter(|member| member.name.starts_with("value"))
            .map(|member| member.descriptor.as_str())
            .collect();
        assert_eq!(of_values, ["(I)Ljava/sql/JDBCType;"]);
    });
}
