//! Lays out one test: decides what gets a variable, and separates arrange, act and assert.

use java::api::{MemberKind, Type};
use model::sequence::{Action, Assertion, Catalog, Expected, Statement, TestCase};

use super::calls::{Context, Speller};
use super::file::{Line, TestMethod};
use super::imports::Imports;
use super::variables::Variables;
use super::{Junit, Style, asserts};

const LONGEST_INLINED: usize = 60;
const TIMEOUT_SECONDS: u32 = 1;

pub fn method<'a>(
    catalog: &'a Catalog<'a>,
    imports: &mut Imports<'a>,
    test: &TestCase,
    style: Style,
) -> TestMethod {
    let sequence = &test.sequence;
    let mut speller = Speller {
        catalog,
        imports,
        sequence,
        variables: vec![None; sequence.len()],
    };
    let mut lines = body(&mut speller, test, style);
    let throws = thrown_type(catalog, test).map(|class| speller.imports.class(class));
    let annotation = annotation(speller.imports, test, style.junit);
    if style.junit == Junit::Five && test.has_timeout {
        let duration = speller.imports.class("java.time.Duration");
        wrap_last(
            &mut lines,
            &format!("assertTimeoutPreemptively({duration}.ofSeconds({TIMEOUT_SECONDS}), "),
        );
    } else if style.junit == Junit::Five && test.assertions.is_empty() {
        wrap_last(&mut lines, "assertDoesNotThrow(");
    }
    TestMethod {
        annotations: vec![annotation],
        throws,
        lines,
        has_timeout: test.has_timeout,
        ..TestMethod::default()
    }
}

/// The statements, each followed by the assertions that it is the last input of.
fn body(speller: &mut Speller, test: &TestCase, style: Style) -> Vec<Line> {
    let mut variables = Variables::new(&speller.catalog.scope.package);
    let mut lines = Vec::new();
    let mut is_separated = false;
    for (index, statement) in test.sequence.iter().enumerate() {
        let due: Vec<&Assertion> = test
            .assertions
            .iter()
            .filter(|assertion| assertion.vars().iter().max() == Some(&index))
            .collect();
        if index == test.act && lines.len() >= 2 {
            lines.push(Line::default());
            is_separated = true;
        }
        let placement = placement(speller, test, index);
        let kind = statement.op.member().map(|member| member.kind);
        // Java takes no other expression as a statement.
        let can_stand_alone = matches!(kind, Some(MemberKind::Method | MemberKind::Constructor))
            || statement.op.output.is_void();
        match placement {
            Placement::InPlace => {}
            Placement::Alone if can_stand_alone => lines.push(Line::code(call(speller, index))),
            Placement::Alone | Placement::Declared => {
                let name = variables.name(test, index);
                lines.push(Line::code(declaration(speller, index, name)));
            }
        }
        let observes_next = index == test.act
            && placement != Placement::InPlace
            && test
                .assertions
                .iter()
                .any(|assertion| assertion.vars().iter().any(|var| *var >= index));
        if observes_next && is_separated {
            lines.push(Line::default());
        }
        for assertion in due {
            // If the value turns out to vary, the call still has to be made.
            let keeps_call = placement == Placement::InPlace
                && index <= test.act
                && kind == Some(MemberKind::Method);
            lines.push(Line {
                is_assertion: true,
                is_optional: matches!(assertion, Assertion::Is(..)),
                fallback: keeps_call.then(|| call(speller, index)),
                text: asserts::assertion(speller, assertion, style),
            });
        }
    }
    lines
}

fn call(speller: &mut Speller, index: usize) -> String {
    format!("{};", speller.expression(index, Context::Typed))
}

/// From here on, the speller knows the statement's value by this name.
fn declaration(speller: &mut Speller, index: usize, name: String) -> String {
    let op = &speller.sequence[index].op;
    let ty = op.output;
    let value = if op.is_array() && ty == ty.erased() {
        speller.initialiser(index)
    } else {
        speller.expression(index, Context::Typed)
    };
    let text = format!("{} {name} = {value};", speller.imports.ty(ty));
    speller.variables[index] = Some(name);
    text
}

fn annotation(imports: &mut Imports, test: &TestCase, junit: Junit) -> String {
    let marker = imports.class(match junit {
        Junit::Four => "org.junit.Test",
        Junit::Five => "org.junit.jupiter.api.Test",
    });
    match junit {
        Junit::Four if test.has_timeout => {
            format!("@{marker}(timeout = {})", 1000 * TIMEOUT_SECONDS)
        }
        Junit::Four if test.assertions.is_empty() => {
            format!("@{marker}(expected = {marker}.None.class)")
        }
        _ => format!("@{marker}"),
    }
}

fn wrap_last(lines: &mut [Line], start: &str) {
    if let Some(last) = lines.last_mut() {
        last.text = if last.is_declaration() {
            format!("{start}() -> {{\n    {}\n}});", last.text)
        } else {
            format!("{start}() -> {});", last.text.trim_end_matches(';'))
        };
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Placement {
    /// Inside the one statement or assertion that uses it.
    InPlace,
    /// As a statement whose value nothing uses.
    Alone,
    Declared,
}

fn placement(speller: &mut Speller, test: &TestCase, index: usize) -> Placement {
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
    for assertion in &test.assertions {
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
    match (&users[..], &mentions[..]) {
        _ if matches!(statement.op.action, Action::Look | Action::Calls(_)) => Placement::InPlace,
        ([], []) => Placement::Alone,
        ([_, ..], _) if is_named_by_author => Placement::Declared,
        // The elements of a result are all that is asserted.
        ([user], [])
            if index == test.act
                && *user == sequence.last_index()
                && *user == index + 1
                && matches!(sequence[*user].op.action, Action::Look)
                && !statement.op.is_constructor() =>
        {
            Placement::InPlace
        }
        ([], [Assertion::Throws(..)]) => Placement::InPlace,
        ([], [Assertion::Is(var, expected)])
            if *var == index
                && (statement.op.member().is_some()
                    || matches!(statement.op.action, Action::Element)) =>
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
        // Observers after the act can be evaluated in any order.
        ([], [assertion @ Assertion::Holds(_)])
            if index > test.act
                || assertion.vars().iter().all(|var| *var <= index)
                    && assertion.vars().iter().filter(|var| **var == index).count() == 1 =>
        {
            Placement::InPlace
        }
        ([user], [])
            if index > test.act
                && !matches!(statement.op.action, Action::SerialCopy)
                && *user > index =>
        {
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
    let is_thrown_from = test
        .assertions
        .iter()
        .any(|assertion| matches!(assertion, Assertion::Throws(at, _) if *at == user));
    // In a lambda, the call would be made later, and again and again.
    if matches!(user_statement.op.action, Action::Stub(_)) && statement.op.has_receiver() {
        return false;
    }
    let is_helper = match statement.op.action {
        Action::Array | Action::ClassLiteral(_) => true,
        // Mockito allows no new mock in the middle of a stubbing.
        Action::Mock => !is_receiver && user_statement.op.mocked_member().is_none(),
        Action::Call { .. } if is_receiver => {
            is_constant
                || (is_jdk(statement)
                    && is_jdk(user_statement)
                    && user < test.act
                    && statement.receiver().is_none()
                    && user_statement.op.output.is_reference())
        }
        Action::Call { .. } => {
            is_constant
                || ((is_jdk(statement) || !is_thrown_from)
                    && statement
                        .receiver()
                        .is_none_or(|receiver| speller.variables[receiver].is_none()))
        }
        _ => false,
    };
    let is_movable = statement.vars().all(|var| speller.variables[var].is_none())
        || user == index + 1
        || statement.op.is_array();
    let is_spread = statement.op.is_array()
        && (user_statement.op.is_array() || user_statement.op.name() == "asList");
    is_helper
        && is_movable
        && (is_spread || speller.expression(index, Context::Free).len() <= LONGEST_INLINED)
}

/// What the test method has to declare for the checked exceptions of its calls.
fn thrown_type(catalog: &Catalog, test: &TestCase) -> Option<&'static str> {
    let is_caught = |index: &usize| {
        test.assertions
            .iter()
            .any(|assertion| matches!(assertion, Assertion::Throws(at, _) if at == index))
    };
    let mut checked: Vec<Type> = Vec::new();
    for statement in (0..test.sequence.len())
        .filter(|index| !is_caught(index))
        .map(|index| &test.sequence[index])
    {
        match &statement.op.action {
            Action::SerialCopy => checked.push(Type::named("java.lang.Exception")),
            Action::Stub(stub) => checked.extend(
                stub.constructor
                    .into_iter()
                    .flat_map(|constructor| &constructor.throws),
            ),
            _ => checked.extend(
                statement
                    .op
                    .member()
                    .or(statement.op.mocked_member())
                    .into_iter()
                    .flat_map(|member| &member.throws),
            ),
        }
    }
    checked.retain(|ty| !catalog.is_any(*ty, &["java.lang.RuntimeException", "java.lang.Error"]));
    let is_exception =
        |ty: &Type| ty.class_name().is_none() || catalog.is_any(*ty, &["java.lang.Exception"]);
    (!checked.is_empty()).then(|| {
        if checked.iter().all(is_exception) {
            "java.lang.Exception"
        } else {
            "java.lang.Throwable"
        }
    })
}
