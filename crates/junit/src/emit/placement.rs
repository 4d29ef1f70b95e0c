//! Decides which values of a test get a variable, and which stand where they are used.

use java::api::MemberKind;
use model::sequence::{
    Action, Assertion, Expected, Fixture, Literal, PATH, Statement, TestCase, parser_of,
};

use super::calls::{Context, Speller};

const LONGEST_INLINED: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// Inside the one statement or assertion that uses it.
    InPlace,
    /// As a statement whose value nothing uses.
    Alone,
    Declared,
}

pub fn placement(speller: &mut Speller, test: &TestCase, index: usize) -> Placement {
    let sequence = &test.sequence;
    let statement = &sequence[index];
    // Each is there as often as it has the variable.
    let mut users = Vec::new();
    for user in index + 1..sequence.len() {
        for var in sequence[user].vars() {
            if var == index {
                users.push(user);
            }
        }
    }
    let mut mentions = Vec::new();
    for assertion in test.assertions.iter().filter(|one| !is_message(one)) {
        for var in assertion.vars() {
            if var == index {
                mentions.push(assertion);
            }
        }
    }
    let is_named_by_author = statement
        .author
        .as_ref()
        .is_some_and(|author| author.variable.is_some());
    let is_constant = (statement.op.member()).is_some_and(|member| {
        member.kind == MemberKind::Field && member.is_static && member.is_final
    });
    match (&users[..], &mentions[..]) {
        _ if matches!(statement.op.action, Action::Look | Action::Calls(_)) => Placement::InPlace,
        _ if statement.op.fixture() == Some(Fixture::AwaitThreads) => Placement::InPlace,
        // A captor needs a name, and so does a value for which javac would pick the wrong assertion.
        _ if matches!(statement.op.action, Action::Argument(..)) => {
            let is_safe = ["java.lang.String", "java.lang.Integer", "java.lang.Long"]
                .iter()
                .any(|class| statement.op.output.is(class));
            if is_safe && users.is_empty() && mentions.len() == 1 && !speller.catalog.has_mockito()
            {
                Placement::InPlace
            } else {
                Placement::Declared
            }
        }
        _ if has_tear_down(test, index) && !statement.op.output.is_void() => Placement::Declared,
        ([], []) => Placement::Alone,
        _ if is_constant && !is_named_by_author && index != test.act => Placement::InPlace,
        ([_, ..], _) if is_named_by_author => Placement::Declared,
        // The elements of a result, or its value, are all that is asserted.
        ([user], [])
            if (index == test.act || *user == test.act)
                && *user == sequence.last_index()
                && *user == index + 1
                && (matches!(sequence[*user].op.action, Action::Look)
                    || parser_of(statement.op.output).is_some())
                && !statement.op.is_constructor() =>
        {
            Placement::InPlace
        }
        ([], [Assertion::Throws(..)]) => Placement::InPlace,
        ([], [Assertion::Is(var, expected)])
            if *var == index
                && (statement.op.member().is_some()
                    || matches!(statement.op.action, Action::Element | Action::Fixture(_))) =>
        {
            // A call that changes something is the act, and deserves its own line if more follows.
            let is_followed = index == test.act
                && index < sequence.last_index()
                && !matches!(expected, Expected::Literal(_) | Expected::SameAs(_));
            if is_followed {
                Placement::Declared
            } else {
                Placement::InPlace
            }
        }
        _ if index > test.act && users != [index + 1] && is_overtaken(test, index) => {
            Placement::Declared
        }
        // Observers after the act can be evaluated in any order.
        ([], [assertion @ Assertion::Holds(_)])
            if index > test.act
                || assertion.vars().iter().all(|var| *var <= index)
                    && assertion.vars().iter().filter(|var| **var == index).count() == 1 =>
        {
            Placement::InPlace
        }
        ([_], []) if index > test.act && !matches!(statement.op.action, Action::SerialCopy) => {
            Placement::InPlace
        }
        ([user], []) if can_inline(speller, test, index, *user) => Placement::InPlace,
        _ => Placement::Declared,
    }
}

/// Small values that only serve as an argument read better in place. Moving them must not change
/// what they are.
fn can_inline(speller: &mut Speller, test: &TestCase, index: usize, user: usize) -> bool {
    let statement = &test.sequence[index];
    let user_statement = &test.sequence[user];
    let is_jdk = |statement: &Statement| {
        statement
            .op
            .member()
            .is_some_and(|member| member.owner.starts_with("java."))
    };
    let is_constant = statement
        .op
        .member()
        .is_some_and(|member| member.kind == MemberKind::Field && member.is_static);
    let is_receiver = user_statement.receiver() == Some(index);
    let is_thrown_from = is_to_throw(test, user);
    // In a lambda, the call would be made later, and again and again.
    if matches!(user_statement.op.action, Action::Stub(_)) && statement.op.has_receiver() {
        return false;
    }
    let is_helper = match statement.op.action {
        Action::Array | Action::ClassLiteral(_) | Action::Sample(_) => true,
        // A file has to be there for the statements in between too.
        Action::Fixture(fixture) => {
            !is_thrown_from && !fixture.is_global() && (!fixture.writes_file() || user == index + 1)
        }
        // Mockito allows no new mock in the middle of a stubbing.
        Action::Mock => !is_receiver && user_statement.op.mocked_member().is_none(),
        Action::Call { member, .. } if is_receiver => {
            // As in `Cart.builder().build()`.
            let is_link = user == index + 1 && user < test.act;
            if is_link && statement.op.receiver_type() == Some(statement.op.output) {
                return true;
            }
            let starts_chain = !member.has_receiver() && statement.args.is_empty();
            is_constant
                || (is_link && starts_chain && user_statement.op.output.is_reference())
                || (is_jdk(statement)
                    && is_jdk(user_statement)
                    && user < test.act
                    && statement.receiver().is_none()
                    && user_statement.op.output.is_reference())
        }
        Action::Call { member, .. } => {
            is_constant
                || member.owner == PATH
                || ((is_jdk(statement) || !is_thrown_from)
                    && statement
                        .receiver()
                        .is_none_or(|receiver| speller.variables[receiver].is_none()))
        }
        _ => false,
    };
    let is_movable = statement.vars().all(|var| speller.variables[var].is_none())
        || user == index + 1
        || statement.op.is_array()
        || statement.op.receiver_type().is_some_and(|ty| ty.is(PATH));
    let is_spread = statement.op.is_array()
        && (user_statement.op.is_array() || user_statement.op.name() == "asList");
    is_helper
        && is_movable
        && (is_spread || speller.expression(index, Context::Free).len() <= LONGEST_INLINED)
}

pub fn is_message(assertion: &Assertion) -> bool {
    matches!(assertion, Assertion::Says(..))
}

pub fn is_to_throw(test: &TestCase, index: usize) -> bool {
    let mut assertions = test.assertions.iter();
    assertions.any(|assertion| matches!(assertion, Assertion::Throws(at, _) if *at == index))
}

/// A call that throws or gives null leaves nothing to undo.
pub fn has_tear_down(test: &TestCase, index: usize) -> bool {
    let is_null = |assertion: &Assertion| matches!(assertion, Assertion::Is(at, Expected::Literal(Literal::Null)) if *at == index);
    test.sequence[index].op.tear_down.is_some()
        && !is_to_throw(test, index)
        && !test.assertions.iter().any(is_null)
}

/// Whether a call that changes something stands between an observer and the last assertion that its
/// value goes into.
fn is_overtaken(test: &TestCase, index: usize) -> bool {
    let sequence = &test.sequence;
    let mut uses = vec![index];
    for (user, statement) in sequence.iter().enumerate().skip(index + 1) {
        if statement.vars().any(|var| uses.contains(&var)) {
            uses.push(user);
        }
    }
    let asserted = test.assertions.iter().map(Assertion::vars);
    let asserted = asserted.filter(|vars| vars.iter().any(|var| uses.contains(var)));
    let end = asserted.flatten().max().unwrap_or(index);
    let changes = |other: usize| !sequence[other].may_throw && !sequence[other].op.only_reads();
    (index + 1..end).any(|other| changes(other) && !uses.contains(&other))
}
