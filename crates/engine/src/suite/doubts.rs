//! The tests that a reviewer would question. They stay only for what no other test reaches or
//! detects.

use std::collections::BTreeSet;

use java::api::{Member, Name, simple_name};
use model::exec::{Frame, Thrown};
use model::sequence::{Action, Arg, Assertion, Catalog, Expected, Sequence, TestCase};

use super::{Draft, Rejection, Suite};
use crate::search::is_enum_plumbing;

/// The methods with which code refuses a call are in such classes, or start with such words.
const GUARD_CLASSES: &[&str] = &["Assert", "Objects", "Preconditions", "Validate", "Verify"];
const GUARD_VERBS: &[&str] = &["check", "orElseThrow", "require", "validate"];

/// One for each test. That a call leaves something alone is a check only if it can change something,
/// as another test of its member shows.
pub fn doubts(suite: &Suite) -> Vec<Option<Rejection>> {
    let member_of = |test: &TestCase| test.sequence[test.act].op.member().map(Member::key);
    let with_effect = suite.tests.iter().filter(|(_, test)| test.has_effect);
    let can_change: BTreeSet<_> = with_effect.map(|(_, test)| member_of(test)).collect();
    let of_test = |(draft, test): &(Draft, TestCase)| {
        let is_idle = finds_no_change(test) && !can_change.contains(&member_of(test));
        doubt(draft, test).or(is_idle.then_some(Rejection::NothingToCheck))
    };
    suite.tests.iter().map(of_test).collect()
}

/// All that it asserts is of objects that were there before the call, and are as they were.
fn finds_no_change(test: &TestCase) -> bool {
    let is_of_input = |assertion: &Assertion| match assertion {
        Assertion::Is(var, _) if *var > test.act => {
            let object = test.sequence.observed_object(test.act, *var);
            object.is_some_and(|object| object < test.act)
        }
        _ => false,
    };
    !test.has_effect && !test.assertions.is_empty() && test.assertions.iter().all(is_of_input)
}

fn doubt(draft: &Draft, test: &TestCase) -> Option<Rejection> {
    if draft.throws.is_none() {
        // Only its varying keeps a number or a text from being spelled out.
        let rejection = if test.sequence[test.act].op.output.is_plain() {
            Rejection::NothingSteady
        } else {
            Rejection::NothingToCheck
        };
        return checks_nothing(test).then_some(rejection);
    }
    let is_unexplained_null = draft.throws == Some("java.lang.NullPointerException".into())
        && test.message.is_none()
        && !test.sequence[test.act].args.contains(&Arg::NULL);
    let is_incidental = draft.fails_elsewhere || is_unexplained_null;
    let is_doubtful = test.passes_on_failure() || (is_incidental && draft.explained_by.is_none());
    is_doubtful.then_some(Rejection::Incidental)
}

/// It only shows that its last call returns, or returns something, or returns its receiver.
fn checks_nothing(test: &TestCase) -> bool {
    let receiver = test.sequence[test.act].receiver();
    test.assertions.iter().all(|assertion| match assertion {
        Assertion::Is(_, Expected::NotNull) => true,
        Assertion::Is(var, Expected::SameAs(twin)) if *var == test.act => {
            Some(*twin) == receiver && !test.sequence[*var].op.only_reads()
        }
        Assertion::Is(var, _) => *var < test.act,
        Assertion::Holds(claim) => claim.as_not_negative().is_some(),
        _ => false,
    })
}

/// Whether the exception comes from code of the JDK's or of a dependency, which the `subject`'s has
/// called for another end than to check something.
pub fn fails_elsewhere(catalog: &Catalog, subject: Name, thrown: &Thrown) -> bool {
    let is_foreign =
        |frame: &&Frame| frame.is_jdk || catalog.api.is_dependency(frame.class, subject);
    let is_guard = |frame: &Frame| {
        GUARD_CLASSES.contains(&simple_name(&frame.class))
            || GUARD_VERBS
                .iter()
                .any(|verb| frame.method.starts_with(verb))
    };
    let called = thrown.frames.iter().take_while(is_foreign).last();
    !catalog.api.is_jdk(subject) && called.is_some_and(|frame| !is_guard(frame))
}

/// Whether the last call goes to a method that the compiler has written, or the test itself.
pub fn cannot_fail(catalog: &Catalog, sequence: &Sequence) -> bool {
    let act = &sequence[sequence.last_index()];
    if act
        .op
        .member()
        .is_some_and(|member| is_enum_plumbing(catalog.api, member))
    {
        return true;
    }
    let (Some(receiver), Some(called)) = (act.receiver(), act.op.member()) else {
        return false;
    };
    let Action::Stub(stub) = &sequence[receiver].op.action else {
        return false;
    };
    let mut declarations = stub.methods.iter().flat_map(|method| &method.declarations);
    declarations.any(|own| own.key() == called.key())
}
