//! Drops the tests that neither reach nor detect anything that the others do not.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use java::api::{Member, MemberKind, Name, Visibility};
use model::exec::{Goal, GoalKind};
use model::sequence::{Assertion, Expected, TestCase};

use super::cover::drop_redundant;
use super::doubts::doubts;
use super::score::Score;
use super::{Draft, Rejection, Suite};
use crate::search::Archive;

/// As the harness describes that mutant.
const NULL_RESULT: &str = "a result that is always null";

/// A reason to keep a test.
#[derive(PartialEq, Eq, Hash)]
enum Merit {
    Reaches(usize),
    Kills(usize),
    /// It checks what a public member returns, or that it throws this as documented.
    Ends(usize, Option<Name>),
    /// It checks this exception with this message.
    Refuses(Option<Name>, Option<String>),
    /// Nobody knows what the test with this number kills.
    Untried(usize),
}

/// Without a `score` for all mutants, only doubtful tests go. The drafts number their goals as the
/// `archive` does, and the score its mutants as `with_mutants` does.
pub fn prune(suite: &mut Suite, archive: &Archive, with_mutants: &[Goal], score: Option<&Score>) {
    let returning = suite
        .tests
        .iter()
        .filter(|(draft, _)| draft.throws.is_none());
    // Coverage tools give no credit for the code before an exception.
    let credited: BTreeSet<usize> = returning
        .flat_map(|(draft, _)| &draft.goals)
        .copied()
        .collect();
    let doubts = doubts(suite);
    let merits = |index: &usize| {
        let (draft, test) = &suite.tests[*index];
        let doubt = doubts[*index];
        let mut merits = goals_reached(draft, test, doubt, archive, &credited);
        if let Some(kills) = score.and_then(|score| score.kills.get(*index)) {
            merits.extend(worthy_kills(test, doubt, kills, with_mutants));
        }
        if doubt.is_none() {
            merits.extend(endings(draft, test));
            if !score.is_some_and(|score| score.is_complete) {
                merits.push(Merit::Untried(*index));
            }
        }
        merits
    };
    let mut kept: Vec<usize> = (0..suite.tests.len()).collect();
    kept.sort_by_cached_key(|index| {
        let (_, test) = &suite.tests[*index];
        let burden = test.sequence.through(test.act).complexity();
        Reverse((doubts[*index].is_some(), burden))
    });
    drop_redundant(&mut kept, [], merits);
    let kept: BTreeSet<usize> = kept.into_iter().collect();
    let tested: BTreeSet<usize> = (kept.iter())
        .filter_map(|index| Some(act_of(&suite.tests[*index].1)?.key()))
        .collect();
    for (index, (draft, test)) in std::mem::take(&mut suite.tests).into_iter().enumerate() {
        let has_other_test = act_of(&test).is_some_and(|member| tested.contains(&member.key()));
        if kept.contains(&index) {
            suite.tests.push((draft, test));
        } else if !has_other_test && let Some(rejection) = doubts[index] {
            suite.rejected.push((draft.sequence, rejection));
        }
    }
}

fn act_of(test: &TestCase) -> Option<&'static Member> {
    test.sequence[test.act].op.member()
}

/// `credited` are the goals of the tests that return.
fn goals_reached(
    draft: &Draft,
    test: &TestCase,
    doubt: Option<Rejection>,
    archive: &Archive,
    credited: &BTreeSet<usize>,
) -> Vec<Merit> {
    // What it sets may be hidden, but it is there to be called.
    let is_command = doubt == Some(Rejection::NothingToCheck)
        && act_of(test).is_some_and(|it| {
            it.kind == MemberKind::Method
                && it.is_static
                && it.result.is_void()
                && !it.writes.is_empty()
        });
    let counts = |goal: &&usize| match archive.goal(**goal).map(|goal| goal.kind) {
        _ if draft.throws.is_some() && credited.contains(goal) => false,
        Some(GoalKind::Method) => doubt.is_none() || is_command,
        kind => kind == Some(GoalKind::Branch),
    };
    let reached = draft.goals.iter().filter(counts);
    reached.map(|goal| Merit::Reaches(*goal)).collect()
}

fn worthy_kills(
    test: &TestCase,
    doubt: Option<Rejection>,
    kills: &BTreeSet<usize>,
    with_mutants: &[Goal],
) -> Vec<Merit> {
    // A check of what varies kills a mutant only by chance.
    if doubt == Some(Rejection::NothingSteady) {
        return Vec::new();
    }
    // Nor is a test worth having that can only tell a result from null.
    let is_not_null = |one: &Assertion| matches!(one, Assertion::Is(_, Expected::NotNull));
    let is_bare = doubt.is_some() && test.assertions.iter().all(is_not_null);
    let is_worthy = |mutant: &&usize| !is_bare || with_mutants[**mutant].words != NULL_RESULT;
    let worthy = kills.iter().filter(is_worthy);
    worthy.map(|mutant| Merit::Kills(*mutant)).collect()
}

/// A getter that other tests assert on needs none of its own.
fn endings(draft: &Draft, test: &TestCase) -> Vec<Merit> {
    // A guard that several members share is tested once, unless each one's comment promises it.
    if draft.throws.is_some() && draft.explained_by.is_none() {
        return vec![Merit::Refuses(draft.throws, test.message.clone())];
    }
    let asserted = test.assertions.iter().flat_map(Assertion::vars);
    let checked: BTreeSet<usize> = asserted.chain([test.act]).collect();
    let members = checked
        .into_iter()
        .filter(|index| *index >= test.act)
        .filter_map(|index| test.sequence[index].op.member());
    let keys: BTreeSet<usize> = members
        .filter(|member| member.kind != MemberKind::Field && !member.is_deprecated)
        .filter(|member| member.visibility == Visibility::Public)
        .filter(|member| !member.owner.starts_with("java.") || draft.class == member.owner)
        .map(Member::key)
        .collect();
    keys.into_iter()
        .map(|key| Merit::Ends(key, draft.throws))
        .collect()
}
