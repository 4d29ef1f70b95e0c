//! Runs one failing test, and judges its failure as the search would.

use engine::oracle::{self, Cause, Method, Standing, assess};
use engine::search::Search;
use java::api::simple_name;
use junit::reader::{Check, Reading};
use model::exec::{Ending, Mode, Outcome};
use model::sequence::{MOST_STATEMENTS, Sequence, TestCase};

const FAILS_OUTSIDE: &str = "fails outside the code under test";

/// What has become of one test. The words are only for the listing.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// With the finding's id, and what to say if it has not lasted.
    Finding(String, String),
    NoFinding(String),
}

pub fn judge(search: &mut Search, mut reading: Reading) -> Fate {
    let catalog = search.builder.catalog;
    // A failure in the part that a worker takes is the test's first failure too.
    let is_cut = reading.sequence.len() > MOST_STATEMENTS;
    reading.truncate(MOST_STATEMENTS);
    let outcome = search
        .executor
        .run_with_nulls(&mut reading.sequence, Mode::DETAILED);
    let sequence = &reading.sequence;
    let ends_at = (0..sequence.len()).find(|index| match outcome.ending(*index) {
        Ending::Threw(_) => !sequence[*index].may_throw,
        ending => matches!(ending, Ending::Stopped(..)),
    });
    let place = |check: &Check| {
        let last_var = check.assertion.vars().into_iter().max();
        last_var.unwrap_or(sequence.last_index())
    };
    let holds = |check: &Check| outcome.meets(catalog, &check.assertion, check.tolerance);
    let failed = reading
        .checks
        .iter()
        .find(|check| holds(check) == Some(false) && ends_at.is_none_or(|end| place(check) < end));
    let Some(last) = failed.map(place).or(ends_at) else {
        return Fate::NoFinding(if is_cut {
            format!("makes more than {MOST_STATEMENTS} calls, and does not fail in that many")
        } else if reading.checks.iter().any(|check| holds(check).is_none()) {
            "does not fail, as far as its assertions can be read".into()
        } else {
            "does not fail".into()
        });
    };
    // A contract may have been broken by any of the calls that an assertion looks at, or by one
    // before.
    let first = if failed.is_some() { 0 } else { last };
    for end in (first..=last).rev() {
        if let Some(prefix) = reading.as_run_to(end, &outcome)
            && let Some(cause) = search.judge.judge(search.executor, search.builder, prefix)
        {
            return Fate::Finding(cause.id(), "fails".into());
        }
    }
    if let Some(check) = failed {
        let test = TestCase {
            assertions: vec![check.assertion.clone()],
            ..TestCase::of(sequence.through(last))
        };
        let cause = search.judge.note_unbacked(test, &outcome);
        return Fate::Finding(cause.id(), "fails an assertion of its own".into());
    }
    match reading.as_run_to(last, &outcome) {
        Some(prefix) => excused(search, prefix, &outcome, last),
        None => Fate::NoFinding(FAILS_OUTSIDE.into()),
    }
}

/// Why an exception that the judge has let pass is no finding, or is an expected one.
fn excused(search: &mut Search, sequence: Sequence, outcome: &Outcome, last: usize) -> Fate {
    let assessment = assess(search.rules, search.executor, &sequence);
    let thrown = match outcome.ending(last) {
        Ending::Threw(thrown) => thrown.class,
        Ending::Stopped(hazard, _) => {
            return Fate::NoFinding(format!("was stopped, as it {}", hazard.describe()));
        }
        _ => return Fate::NoFinding(FAILS_OUTSIDE.into()),
    };
    let member = sequence[sequence.last_index()].op.name();
    let class = search
        .rules
        .class_at(&sequence, &assessment.outcome, sequence.last_index());
    let what = format!("{} throws {}", oracle::label(member), simple_name(&thrown));
    match (assessment.standing, class) {
        (
            Standing::Expected {
                is_intended: true, ..
            },
            Some(class),
        ) => {
            search.pinned.push(sequence);
            Fate::Finding(
                Cause::Expected {
                    class: thrown,
                    by: Method {
                        class,
                        name: member.into(),
                    },
                }
                .id(),
                format!("expected: {what} on purpose"),
            )
        }
        (Standing::Expected { .. }, _) if sequence.has_null() => Fate::NoFinding(
            "passes a null that no comment allows, and gets a NullPointerException".into(),
        ),
        _ => Fate::NoFinding(format!(
            "is itself at fault for its {}",
            simple_name(&thrown)
        )),
    }
}
