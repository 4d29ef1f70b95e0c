//! How a test can spell a value that it has seen, and how much that is worth.

use java::api::Type;
use model::exec::{Content, Value};
use model::sequence::{Action, Catalog, Expected, Literal, Op};

/// From this [`interest`] on, an observation is worth a line beside others.
pub const TELLING: i32 = 4;

/// How likely the observation is to catch a fault, from 0 to 8. A default value is what faulty code
/// gives too.
pub fn interest(op: &Op, expected: &Expected) -> Option<i32> {
    Some(match expected {
        Expected::Literal(Literal::Text(text))
            if text.iter().any(|unit| matches!(unit, 0..9 | 0xFFFD))
                && (op.fixture().is_some() || op.name() == "toString") =>
        {
            return None;
        }
        Expected::Elements(elements)
            if matches!(op.action, Action::Look) || !elements.is_empty() =>
        {
            8
        }
        Expected::Length(_) if op.output.is(java::api::STRING) => return None,
        Expected::Literal(Literal::Null | Literal::Boolean(false))
        | Expected::Elements(_)
        | Expected::Length(0) => 0,
        Expected::Length(_) => 3,
        Expected::Literal(Literal::Text(text)) if text.is_empty() => 1,
        Expected::Literal(literal)
            if literal
                .as_number()
                .is_some_and(|number| number == 0.0 || number.is_nan()) =>
        {
            1
        }
        Expected::Literal(Literal::Boolean(true)) => 3,
        _ if matches!(op.name(), "getClass" | "toString") || op.inputs.len() > 1 => 4,
        _ => 5,
    })
}

/// Whether faulty code would be unlikely to give the same.
pub fn is_telling(op: &Op, expected: &Expected) -> bool {
    interest(op, expected).is_some_and(|interest| interest > 1)
}

/// How source can spell the value, for a variable of this type.
pub fn expectation(catalog: &Catalog, value: &Value, ty: Type) -> Option<Expected> {
    let nameable = |name: &str| Some(Type::named(name)).filter(|ty| catalog.can_name(*ty));
    let object = match value {
        Value::Literal(literal) => return Some(Expected::Literal(literal.clone())),
        Value::Object(object) => object,
    };
    let has_length = ty.component().is_some() || ty.is(java::api::STRING);
    let spelled = match &object.content {
        Content::EnumConstant(constant) => {
            nameable(&object.class).map(|ty| Expected::EnumConstant(ty, *constant))
        }
        Content::Class(name) => nameable(name).map(Expected::Class),
        Content::Elements(elements)
            if ty.component().is_some() || catalog.is_any(ty, &["java.util.List"]) =>
        {
            let component = ty.component().unwrap_or(Type::object());
            let element = |value| {
                expectation(catalog, value, component)
                    .filter(|expected| !matches!(expected, Expected::Length(_)))
            };
            elements
                .iter()
                .map(element)
                .collect::<Option<_>>()
                .map(Expected::Elements)
        }
        _ => None,
    };
    if spelled.is_none() && has_length {
        return object.length.map(Expected::Length);
    }
    spelled
}
