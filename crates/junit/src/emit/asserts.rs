//! Spells assertions with JUnit's methods.

use java::api::{OBJECT, Primitive, STRING, Type};
use model::sequence::{Arg, Assertion, Expected, Expr, Fixture, Literal, Sequence, parser_of};
use rules::spec::Comparison;

use super::calls::{Context, Speller};
use super::infix::infix;
use super::{Style, fluent};

/// The variable for an exception whose message is asserted.
pub const THROWN: &str = "thrown";

const CAUGHT: &str = "// This is the behaviour under test.";

pub fn assertion(speller: &mut Speller, assertion: &Assertion, style: Style) -> String {
    match assertion {
        Assertion::Is(
            var,
            expected @ (Expected::Literal(_) | Expected::EnumConstant(..) | Expected::Lines(_)),
        ) if is_after_wait(speller.sequence, *var) => {
            let expected = spelled(speller, expected, Type::object());
            let actual = speller.arg(&Arg::Var(*var), Context::Free);
            speller.awaited(&expected, &actual)
        }
        Assertion::Is(var, expected) => is(speller, &Arg::Var(*var), expected),
        Assertion::Holds(expr) => holds(speller, expr),
        Assertion::Says(_, message) => {
            let message = speller.literal(&Literal::text(message));
            format!("assertEquals({message}, {THROWN}.getMessage());")
        }
        Assertion::Throws(index, exception) => {
            let exception = speller.imports.ty(exception.erased());
            let call = speller.expression(*index, Context::Typed);
            if style.has_assert_throws {
                return fluent::throws(speller, &call, &exception)
                    .unwrap_or_else(|| format!("assertThrows({exception}.class, () -> {call});"));
            }
            format!(
                "try {{\n    {call};\n    fail(\"expected {exception}\");\n\
                 }} catch ({exception} expected) {{\n    {CAUGHT}\n}}"
            )
        }
    }
}

/// Adds the check of a message to a `catch`, or to AssertJ's check of the exception.
pub fn with_message(speller: &mut Speller, throws: &str, message: &str, style: Style) -> String {
    let message = speller.literal(&Literal::text(message));
    if style.has_assert_throws {
        return format!("{}.hasMessage({message});", throws.trim_end_matches(';'));
    }
    let start = throws.trim_end_matches("\n}").trim_end_matches(CAUGHT);
    format!("{start}assertEquals({message}, expected.getMessage());\n}}")
}

/// Takes two expressions of one type.
pub fn equals(speller: &mut Speller, expected: &str, actual: &str) -> String {
    fluent::equals(speller, expected, actual)
        .unwrap_or_else(|| format!("assertEquals({expected}, {actual});"))
}

fn is_after_wait(sequence: &Sequence, var: usize) -> bool {
    sequence[..var]
        .iter()
        .any(|statement| statement.op.fixture() == Some(Fixture::AwaitThreads))
}

pub fn claim(speller: &mut Speller, assertion: &Assertion) -> String {
    match assertion {
        Assertion::Throws(_, exception) => format!("throws {}", exception.simple_name()),
        Assertion::Says(_, message) => format!("throws with the message {message:?}"),
        Assertion::Holds(expr) if expr.is_known() => infix(speller, expr),
        Assertion::Holds(_) => "something that cannot be read".into(),
        Assertion::Is(_, Expected::NotNull) => "not null".into(),
        Assertion::Is(_, Expected::Length(length)) => format!("of length {length}"),
        Assertion::Is(_, Expected::SameAs(twin)) => {
            format!(
                "the same as {}",
                speller.arg(&Arg::Var(*twin), Context::Free)
            )
        }
        Assertion::Is(var, expected) => {
            spelled(speller, expected, speller.sequence[*var].op.output)
        }
    }
}

fn is(speller: &mut Speller, actual: &Arg, expected: &Expected) -> String {
    let ty = speller.type_of(actual).unwrap_or(Type::object());
    if let Expected::Literal(Literal::Int(count)) = expected
        && let Some(verification) = speller.verification(actual, (*count).into())
    {
        return verification;
    }
    if let Some((value, object)) = as_parsed(speller, actual, expected) {
        return equals(speller, &value, &object);
    }
    // Which of two equal values a call gives is an accident, as of the JDK's caches.
    if let Expected::SameAs(twin) = expected
        && parser_of(ty).is_some()
    {
        let value = speller.arg(&Arg::Var(*twin), Context::Free);
        let actual = speller.arg(actual, Context::Free);
        return equals(speller, &value, &actual);
    }
    if let Some(fluent) = fluent::is(speller, actual, expected) {
        return fluent;
    }
    if let Expected::Length(length) = expected {
        return format!(
            "assertEquals({length}, {}.length{});",
            speller.target(actual),
            if ty.is(STRING) { "()" } else { "" }
        );
    }
    let mut actual = speller.arg(actual, Context::Free);
    match expected {
        Expected::Literal(Literal::Null) => format!("assertNull({actual});"),
        Expected::NotNull => format!("assertNotNull({actual});"),
        Expected::SameAs(twin) => format!(
            "assertSame({}, {actual});",
            speller.arg(&Arg::Var(*twin), Context::Free)
        ),
        Expected::Literal(Literal::Boolean(truth)) if ty.unboxed().is_some() => {
            format!("assert{}({actual});", if *truth { "True" } else { "False" })
        }
        Expected::Literal(literal @ (Literal::Double(_) | Literal::Float(_)))
            if ty.unboxed().is_some() =>
        {
            format!(
                "assertEquals({}, {actual}, {});",
                speller.literal(literal),
                tolerance(expected)
            )
        }
        Expected::Literal(literal)
            if ty.is_reference() && !ty.is(OBJECT) && literal.primitive().is_some() =>
        {
            format!(
                "assertEquals({}, {actual});",
                speller.target(&Arg::Literal(literal.clone()))
            )
        }
        Expected::Elements(_) if ty.component().is_some() => {
            if ty.component().is_some_and(is_decimal) {
                actual += &format!(", {}", tolerance(expected));
            }
            format!(
                "assertArrayEquals(new {} {}, {actual});",
                speller.imports.ty(ty.erased()),
                spelled(speller, expected, ty)
            )
        }
        _ => format!(
            "assertEquals({}, {actual});",
            spelled(speller, expected, ty)
        ),
    }
}

/// For the `toString` of a value that can be parsed: the expression that parses it, and the value.
fn as_parsed(speller: &mut Speller, actual: &Arg, expected: &Expected) -> Option<(String, String)> {
    let var = actual.var()?;
    let call = &speller.sequence[var];
    let Expected::Literal(text @ Literal::Text(_)) = expected else {
        return None;
    };
    if speller.variables[var].is_some() || call.op.name() != "toString" {
        return None;
    }
    let ty = call.op.receiver_type()?;
    let parser = parser_of(ty)?;
    let (class, text) = (speller.imports.ty(ty), speller.literal(text));
    let value = match parser {
        "<init>" => format!("new {class}({text})"),
        _ => format!("{class}.{parser}({text})"),
    };
    Some((value, speller.arg(&call.args[0], Context::Free)))
}

pub fn spelled(speller: &mut Speller, expected: &Expected, ty: Type) -> String {
    match expected {
        Expected::Literal(small @ (Literal::Byte(_) | Literal::Short(_)))
            if ty.primitive().is_some() =>
        {
            small.as_integer().unwrap_or(0).to_string()
        }
        Expected::Literal(literal) => speller.literal(literal),
        Expected::Lines(units) => {
            let pattern = units.iter().flat_map(|unit| match u8::try_from(*unit) {
                Ok(b'\n') => vec![b'%'.into(), b'n'.into()],
                Ok(b'%') => vec![*unit, *unit],
                _ => vec![*unit],
            });
            let pattern = speller.literal(&Literal::Text(pattern.collect()));
            format!("{}.format({pattern})", speller.imports.class(STRING))
        }
        Expected::EnumConstant(ty, name) => format!("{}.{name}", speller.imports.ty(*ty)),
        Expected::Class(ty) => format!("{}.class", speller.imports.ty(*ty)),
        Expected::Elements(elements) => {
            let component = ty.component().unwrap_or(Type::object());
            let list = elements
                .iter()
                .map(|element| spelled(speller, element, component))
                .collect::<Vec<_>>()
                .join(", ");
            match elements.len() {
                _ if ty.component().is_some() => format!("{{{list}}}"),
                0 => format!(
                    "{}.emptyList()",
                    speller.imports.class("java.util.Collections")
                ),
                1 => format!(
                    "{}.singletonList({list})",
                    speller.imports.class("java.util.Collections")
                ),
                _ => format!(
                    "{}.asList({list})",
                    speller.imports.class("java.util.Arrays")
                ),
            }
        }
        Expected::Length(_) | Expected::SameAs(_) | Expected::NotNull => {
            unreachable!("these have assertions of their own")
        }
    }
}

pub fn tolerance(expected: &Expected) -> String {
    if *expected == Expected::Elements(Vec::new()) {
        return "0".into();
    }
    let (exponent, is_float) = expected.tolerance_exponent();
    format!("1e{exponent}{}", if is_float { "f" } else { "" })
}

fn holds(speller: &mut Speller, expr: &Expr) -> String {
    let is_null = |expr: &Expr| *expr == Expr::Value(Arg::NULL);
    if let Some(comparison) = as_comparison(speller, expr) {
        return comparison;
    }
    match expr {
        Expr::Not(inner) => match &**inner {
            Expr::Compare(left, Comparison::Equal, right) if is_null(right) => {
                format!("assertNotNull({});", infix(speller, left))
            }
            _ => format!("assertFalse({});", infix(speller, inner)),
        },
        Expr::Compare(left, Comparison::Equal, right) => match (&**left, &**right) {
            (Expr::Value(actual), Expr::Value(Arg::Literal(expected)))
                if actual.var().is_some()
                    && (is_null(right) || speller.type_of(actual) == expected.static_type()) =>
            {
                is(speller, actual, &Expected::Literal(expected.clone()))
            }
            (Expr::Value(first), Expr::Value(second))
                if speller.type_of(first).and_then(Type::primitive) != Some(Primitive::Int)
                    || speller.type_of(second) != speller.type_of(first) =>
            {
                format!("assertTrue({});", infix(speller, expr))
            }
            _ => format!(
                "assertEquals({}, {});",
                infix(speller, right),
                infix(speller, left)
            ),
        },
        _ => format!("assertTrue({});", infix(speller, expr)),
    }
}

fn is_decimal(ty: Type) -> bool {
    matches!(ty.primitive(), Some(Primitive::Double | Primitive::Float))
}

/// The expected and the actual value, if the expression says that two are equal.
fn equal_pair(speller: &Speller, expr: &Expr) -> Option<(Arg, Arg)> {
    if let Expr::Compare(left, Comparison::Equal, right) = expr {
        let (actual, expected) = (left.as_var()?, right.as_var()?);
        let ty = speller.sequence[actual].op.output;
        let is_alike = ty.is_plain() && ty == speller.sequence[expected].op.output;
        return is_alike.then_some((Arg::Var(expected), Arg::Var(actual)));
    }
    let answer = expr.as_var()?;
    let call = &speller.sequence[answer];
    let member = call.op.member()?;
    let is_equals = member.owner == "java.util.Objects"
        && matches!(member.name.as_str(), "equals" | "deepEquals");
    match &call.args[..] {
        [expected, actual] if is_equals && speller.variables[answer].is_none() => {
            Some((expected.clone(), actual.clone()))
        }
        _ => None,
    }
}

/// Says that two values are equal with an assertion that shows both when it fails.
fn as_comparison(speller: &mut Speller, expr: &Expr) -> Option<String> {
    let (expected, actual) = equal_pair(speller, expr)?;
    let (ty, other) = (speller.type_of(&actual)?, speller.type_of(&expected)?);
    let (expected, actual) = (
        speller.arg(&expected, Context::Free),
        speller.arg(&actual, Context::Free),
    );
    Some(match ty.component().zip(other.component()) {
        Some((own, other)) if own != other && !(own.is_reference() && other.is_reference()) => {
            return None;
        }
        Some((own, _)) if is_decimal(own) => format!("assertArrayEquals({expected}, {actual}, 0);"),
        Some(_) => format!("assertArrayEquals({expected}, {actual});"),
        None if is_decimal(ty) && is_decimal(other) => {
            format!("assertEquals({expected}, {actual}, 0);")
        }
        None if ty.is_plain() && ty == other => equals(speller, &expected, &actual),
        None if ty.is_reference() && other.is_reference() => {
            format!("assertEquals({expected}, {actual});")
        }
        None => return None,
    })
}
