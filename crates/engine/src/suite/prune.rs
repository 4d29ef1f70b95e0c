//! Drops the tests that neither reach nor detect anything that the others do not.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use java::api::{Member, MemberKind, Name};
use model::exec::GoalKind;
use model::sequence::{Assertion, Expected, TestCase};

use super::cover::drop_redundant;
use super::score::Score;
use super::{Rejection, Suite};
use crate::search::Archive;

/// A reason to keep a test.
#[derive(PartialEq, Eq, Hash)]
enum Merit {
    Reaches(usize),
    Kills(usize),
    /// A member is called directly, and returns or throws this.
    Ends(usize, Option<Name>),
}

/// The `score` has to be complete.
pub fn prune(suite: &mut Suite, archive: &Archive, score: &Score) {
    let returning = suite
        .tests
        .iter()
        .filter(|(draft, _)| draft.throws.is_none());
    // Coverage tools give no credit for the code before an exception.
    let credited: BTreeSet<usize> = returning
        .flat_map(|(draft, _)| &draft.goals)
        .copied()
        .collect();
    let merits = |index: &usize| {
        let (draft, test) = &suite.tests[*index];
        let counts = |goal: &&usize| match archive.goal(**goal).map(|goal| goal.kind) {
            _ if draft.throws.is_some() && credited.contains(goal) => false,
            Some(GoalKind::Method) => !is_idle(test),
            kind => kind == Some(GoalKind::Branch),
        };
        let reached = draft
            .goals
            .iter()
            .filter(counts)
            .map(|goal| Merit::Reaches(*goal));
        let killed = score.kills[*index]
            .iter()
            .map(|mutant| Merit::Kills(*mutant));
        let called =
            act_of(test).filter(|member| member.kind != MemberKind::Field && !is_weak(test));
        let ends = called.map(|member| Merit::Ends(member.key(), draft.throws));
        reached.chain(killed).chain(ends).collect()
    };
    let mut kept: Vec<usize> = (0..suite.tests.len()).collect();
    kept.sort_by_key(|index| {
        let test = &suite.tests[*index].1;
        Reverse((is_weak(test), test.sequence.through(test.act).complexity()))
    });
    drop_redundant(&mut kept, [], merits);
    for (index, (draft, test)) in std::mem::take(&mut suite.tests).into_iter().enumerate() {
        if kept.contains(&index) {
            suite.tests.push((draft, test));
        } else if is_idle(&test) {
            suite
                .rejected
                .push((draft.sequence, Rejection::NothingToCheck));
        }
    }
}

fn act_of(test: &TestCase) -> Option<&'static Member> {
    test.sequence[test.act].op.member()
}

/// It only shows that its last call returns, or returns something.
fn is_weak(test: &TestCase) -> bool {
    test.assertions.iter().all(|assertion| {
        matches!(assertion, Assertion::Is(var, expected) if *var < test.act || *expected == Expected::NotNull)
    })
}

/// It checks nothing, and calls an empty method or only makes an object.
fn is_idle(test: &TestCase) -> bool {
    let does_nothing = |member: &Member| {
        let is_empty = member.calls.is_empty()
            && member.reads.is_empty()
            && member.writes.is_empty()
            && member.constants.is_empty()
            && member.sites.is_empty();
        member.parameters.is_empty() && (is_empty || member.kind == MemberKind::Constructor)
    };
    test.assertions.is_empty() && act_of(test).is_some_and(does_nothing)
}
