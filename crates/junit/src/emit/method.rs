//! Lays out one test: separates arrange, act and assert.

use java::api::{MemberKind, Type};
use model::sequence::{Action, Assertion, Catalog, Expected, Statement, TestCase};

use super::calls::{Context, Speller};
use super::fields::Lent;
use super::file::{Line, TestMethod};
use super::imports::Imports;
use super::placement::{Placement, has_tear_down, is_message, is_to_throw, placement};
use super::variables::Variables;
use super::{Junit, Library, Style, asserts};

const TIMEOUT_SECONDS: u32 = 1;

pub fn method<'a>(
    catalog: &'a Catalog<'a>,
    imports: &mut Imports<'a>,
    test: &TestCase,
    style: Style,
    lent: &Lent,
) -> TestMethod {
    let mut speller = Speller::new(catalog, imports, &test.sequence);
    let mut lines = body(&mut speller, test, style, lent);
    let throws = thrown_type(catalog, test, style).map(|class| speller.imports.class(class));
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
        uses_fields: !lent.variables.is_empty(),
        ..TestMethod::default()
    }
}

/// The test's arrangement, and then the lines that `ending` makes in the place of its act.
pub fn with_other_act<'a>(
    catalog: &'a Catalog<'a>,
    imports: &mut Imports<'a>,
    test: &TestCase,
    style: Style,
    lent: &Lent,
    ending: impl FnOnce(&mut Speller) -> Option<Vec<Line>>,
) -> Option<TestMethod> {
    let mut speller = Speller::new(catalog, imports, &test.sequence);
    let mut lines = body(&mut speller, test, style, lent);
    lines.pop();
    lines.pop_if(|line| line.text.is_empty());
    lines.extend(ending(&mut speller)?);
    let throws = thrown_type(catalog, test, style).map(|class| speller.imports.class(class));
    Some(TestMethod {
        annotations: vec![format!("@{}", test_marker(speller.imports, style.junit))],
        throws,
        lines,
        ..TestMethod::default()
    })
}

/// The statements, each followed by the assertions that it is the last input of.
fn body(speller: &mut Speller, test: &TestCase, style: Style, lent: &Lent) -> Vec<Line> {
    let mut variables = Variables::new(&speller.catalog.scope.package, &lent.taken);
    for (var, name) in &lent.variables {
        speller.variables[*var] = Some(name.clone());
    }
    let mut lines = Vec::new();
    let mut is_separated = false;
    let merged = merged_counts(speller.catalog, test);
    for (index, statement) in test.sequence.iter().enumerate() {
        if lent.statements.contains(&index) || merged.iter().any(|one| one.count == index) {
            continue;
        }
        if index == test.act && lines.len() >= 2 {
            lines.push(Line::default());
            is_separated = true;
        }
        let placement = placement(speller, test, index);
        let kind = statement.op.member().map(|member| member.kind);
        // Java takes no other expression as a statement.
        let can_stand_alone = matches!(kind, Some(MemberKind::Method | MemberKind::Constructor))
            || statement.op.output.is_void()
            || statement.op.fixture().is_some();
        match placement {
            Placement::InPlace => {}
            Placement::Alone if can_stand_alone => {
                let text = call(speller, index);
                lines.push(with_tear_down(speller, test, index, text));
            }
            Placement::Alone | Placement::Declared => {
                let name = variables.name(test, index);
                let text = match statement.op.action {
                    Action::Argument(_, position) if speller.catalog.has_mockito() => {
                        let counted = merged.iter().find(|one| one.argument == index);
                        speller.capture(
                            index,
                            position,
                            &name,
                            counted.map(|one| (one.count, one.times)),
                        )
                    }
                    _ => declaration(speller, index, name),
                };
                lines.push(with_tear_down(speller, test, index, text));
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
        // If the value turns out to vary, the call still has to be made.
        let keeps_call = placement == Placement::InPlace
            && index <= test.act
            && kind == Some(MemberKind::Method);
        add_assertions(&mut lines, speller, test, index, style, keeps_call);
    }
    lines
}

/// Adds those of which this statement is the last input.
fn add_assertions(
    lines: &mut Vec<Line>,
    speller: &mut Speller,
    test: &TestCase,
    index: usize,
    style: Style,
    keeps_call: bool,
) {
    let due: Vec<&Assertion> = test
        .assertions
        .iter()
        .filter(|assertion| assertion.vars().iter().max() == Some(&index))
        .collect();
    let has_message = due.iter().copied().any(is_message);
    let is_chained = style.library == Library::AssertJ || !style.has_assert_throws;
    for assertion in due {
        if let (Assertion::Says(_, message), Some(throws)) = (assertion, lines.last_mut())
            && is_chained
        {
            throws.text = asserts::with_message(speller, &throws.text, message, style);
            continue;
        }
        let mut text = asserts::assertion(speller, assertion, style);
        if let Assertion::Throws(_, exception) = assertion
            && has_message
            && !is_chained
        {
            let ty = speller.imports.ty(exception.erased());
            text = format!("{ty} {} = {text}", asserts::THROWN);
        }
        lines.push(Line {
            is_assertion: true,
            // The test is named after its result.
            is_optional: matches!(assertion, Assertion::Is(..) | Assertion::Says(..))
                && (index != test.act || is_message(assertion)),
            fallback: (keeps_call && !is_message(assertion)).then(|| call(speller, index)),
            text,
        });
    }
}

/// One `verify` both counts some calls and captures an argument of them.
struct MergedCount {
    count: usize,
    times: i64,
    argument: usize,
}

fn merged_counts(catalog: &Catalog, test: &TestCase) -> Vec<MergedCount> {
    let sequence = &test.sequence;
    let merged = |assertion: &Assertion| {
        let Assertion::Is(count, Expected::Literal(times)) = assertion else {
            return None;
        };
        let Action::Calls(counted) = &sequence[*count].op.action else {
            return None;
        };
        let captures = |statement: &Statement| {
            let Action::Argument(call, position) = &statement.op.action else {
                return false;
            };
            call.member.key() == counted.member.key()
                && counted.input_for(*position).is_none()
                && statement.args[0] == sequence[*count].args[0]
        };
        let argument = (test.act..sequence.len()).find(|index| captures(&sequence[*index]))?;
        // Any key that has a name has to have it by then.
        let has_keys = sequence[*count]
            .vars()
            .all(|var| var < argument || sequence[var].args.is_empty());
        (catalog.has_mockito() && has_keys).then_some(MergedCount {
            count: *count,
            times: times.as_integer()?,
            argument,
        })
    };
    test.assertions.iter().filter_map(merged).collect()
}

fn with_tear_down(speller: &mut Speller, test: &TestCase, index: usize, text: String) -> Line {
    if has_tear_down(test, index)
        && let Some(step) = speller.tear_down(index)
    {
        return Line::code(format!("{text}\n{step}"));
    }
    Line::code(text)
}

fn call(speller: &mut Speller, index: usize) -> String {
    format!("{};", speller.expression(index, Context::Typed))
}

/// From here on, the speller knows the statement's value by this name.
fn declaration(speller: &mut Speller, index: usize, name: String) -> String {
    let op = &speller.sequence[index].op;
    let ty = op.output;
    // A lambda in the value must not give this name to a parameter.
    speller.variables[index] = Some(name.clone());
    let value = if op.is_array() && ty == ty.erased() {
        speller.initialiser(index)
    } else {
        speller.expression(index, Context::Typed)
    };
    format!("{} {name} = {value};", speller.imports.ty(ty))
}

fn test_marker(imports: &mut Imports, junit: Junit) -> String {
    imports.class(match junit {
        Junit::Four => "org.junit.Test",
        Junit::Five => "org.junit.jupiter.api.Test",
    })
}

fn annotation(imports: &mut Imports, test: &TestCase, junit: Junit) -> String {
    let marker = test_marker(imports, junit);
    match junit {
        Junit::Four if test.has_timeout => {
            format!("@{marker}(timeout = {})", 1000 * TIMEOUT_SECONDS)
        }
        // JUnit 4 has no `assertDoesNotThrow`. This is its default, spelt out so that a linter does
        // not take the test for one that has forgotten to assert.
        Junit::Four if test.assertions.is_empty() => {
            format!("@{marker}(expected = {marker}.None.class) // Passes if nothing is thrown.")
        }
        _ => format!("@{marker}"),
    }
}

/// The statements of an anonymous class or a lambda are indented, and do not count.
fn has_several_statements(text: &str) -> bool {
    let ends = text
        .lines()
        .filter(|line| !line.starts_with(' ') && line.ends_with(';'));
    ends.count() > 1
}

/// Makes the last line a lambda, as the last argument of the call that `start` opens.
fn wrap_last(lines: &mut [Line], start: &str) {
    if let Some(last) = lines.last_mut() {
        last.text = if last.is_declaration() || has_several_statements(&last.text) {
            format!(
                "{start}() -> {{\n    {}\n}});",
                last.text.replace('\n', "\n    ")
            )
        } else {
            format!("{start}() -> {});", last.text.trim_end_matches(';'))
        };
    }
}

/// What the test method has to declare for the checked exceptions of its calls.
fn thrown_type(catalog: &Catalog, test: &TestCase, style: Style) -> Option<&'static str> {
    // A `catch` takes only the expected one of them.
    let is_caught = |index: &usize| style.has_assert_throws && is_to_throw(test, *index);
    let mut checked: Vec<Type> = Vec::new();
    for statement in (0..test.sequence.len())
        .filter(|index| !is_caught(index))
        .map(|index| &test.sequence[index])
    {
        match &statement.op.action {
            Action::SerialCopy => checked.push(Type::named("java.lang.Exception")),
            Action::Fixture(fixture) if fixture.throws_checked() => {
                checked.push(Type::named("java.lang.Exception"))
            }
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
    let caught = test.thrown().filter(|_| !style.has_assert_throws);
    let is_only_of_act = |ty: &Type| {
        let mut others = test.sequence[..test.act]
            .iter()
            .map(|statement| &statement.op);
        others.all(|op| op.member().is_some_and(|member| member.throws.is_empty()))
            && Some(*ty) == caught
    };
    checked.retain(|ty| !is_only_of_act(ty));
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

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str) -> String {
        let mut lines = [Line::code(text.into())];
        wrap_last(&mut lines, "run(");
        lines[0].text.clone()
    }

    #[test]
    fn a_call_with_its_tear_down_becomes_a_block() {
        assert_eq!(
            wrapped("Pool.start();\nafterTest(Pool::stop);"),
            "run(() -> {\n    Pool.start();\n    afterTest(Pool::stop);\n});"
        );
        assert_eq!(
            wrapped("each(x -> {\n    throw e;\n});"),
            "run(() -> each(x -> {\n    throw e;\n}));"
        );
    }
}
