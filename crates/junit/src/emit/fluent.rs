//! Spells assertions with `assertThat`, for projects that use AssertJ, Truth or Hamcrest.

use java::api::{STRING, Type};
use model::sequence::{Arg, Expected, Literal};

use super::Library;
use super::asserts::{spelled, tolerance};
use super::calls::{Context, Speller};

const MATCHERS: &str = "org.hamcrest.CoreMatchers";
/// Each has an overload of `assertThat`, so javac cannot choose for a type that is two of them.
const FAMILIES: &[&str] = &[
    "java.lang.CharSequence",
    "java.lang.Comparable",
    "java.lang.Iterable",
    "java.lang.Throwable",
    "java.util.Iterator",
    "java.util.Map",
    "java.util.concurrent.CompletionStage",
    "java.util.concurrent.Future",
    "java.util.function.Predicate",
];

/// `None` where the library has no good way to say it.
pub fn is(speller: &mut Speller, actual: &Arg, expected: &Expected) -> Option<String> {
    let library = speller.imports.library;
    let ty = speller.type_of(actual)?;
    let is_of = |family: &&&'static str| speller.catalog.is_any(ty, &[family]);
    if library == Library::Junit || (!ty.is_plain() && FAMILIES.iter().filter(is_of).count() > 1) {
        return None;
    }
    let (subject, claim) = match expected {
        Expected::Length(length) if library != Library::AssertJ => {
            let call = if ty.is(STRING) { "()" } else { "" };
            let subject = format!("{}.length{call}", speller.target(actual));
            (subject, equal_to(speller, length.to_string()))
        }
        _ => (
            speller.arg(actual, Context::Free),
            claim(speller, ty, expected)?,
        ),
    };
    Some(that(speller, &subject, &claim))
}

fn that(speller: &mut Speller, subject: &str, claim: &str) -> String {
    let library = speller.imports.library;
    let start = speller.imports.member(library.class(), "assertThat");
    match library {
        Library::Hamcrest => format!("{start}({subject}, {claim});"),
        _ => format!("{start}({subject}).{claim};"),
    }
}

/// `None` for the libraries that leave this to JUnit.
pub fn throws(speller: &mut Speller, call: &str, exception: &str) -> Option<String> {
    let library = speller.imports.library;
    (library == Library::AssertJ).then(|| {
        let start = speller
            .imports
            .member(library.class(), "assertThatThrownBy");
        format!("{start}(() -> {call}).isInstanceOf({exception}.class);")
    })
}

/// `None` for JUnit's own assertions.
pub fn equals(speller: &mut Speller, expected: &str, actual: &str) -> Option<String> {
    (speller.imports.library != Library::Junit).then(|| {
        let claim = equal_to(speller, expected.into());
        that(speller, actual, &claim)
    })
}

/// The link that follows `assertThat`, or Hamcrest's matcher.
fn claim(speller: &mut Speller, ty: Type, expected: &Expected) -> Option<String> {
    let library = speller.imports.library;
    let is_matcher = library == Library::Hamcrest;
    let is_fraction = |one: &Expected| {
        matches!(
            one,
            Expected::Literal(Literal::Double(_) | Literal::Float(_))
        )
    };
    Some(match expected {
        Expected::Literal(Literal::Null) if is_matcher => matcher(speller, "nullValue", ""),
        Expected::Literal(Literal::Null) => "isNull()".into(),
        Expected::NotNull if is_matcher => matcher(speller, "notNullValue", ""),
        Expected::NotNull => "isNotNull()".into(),
        Expected::Length(length) => format!("hasSize({length})"),
        Expected::SameAs(twin) => {
            let is_alike = speller.sequence[*twin].op.output == ty;
            let twin = speller.arg(&Arg::Var(*twin), Context::Free);
            match library {
                // Its matcher has to fit the value's type.
                Library::Hamcrest if !is_alike => return None,
                Library::Hamcrest => matcher(speller, "sameInstance", &twin),
                Library::Truth => format!("isSameInstanceAs({twin})"),
                _ => format!("isSameAs({twin})"),
            }
        }
        Expected::Literal(Literal::Boolean(truth)) if ty.unboxed().is_some() && !is_matcher => {
            if *truth { "isTrue()" } else { "isFalse()" }.into()
        }
        Expected::Literal(number) if is_fraction(expected) && ty.unboxed().is_some() => {
            if is_matcher || !number.as_number()?.is_finite() {
                return None;
            }
            let (number, tolerance) = (speller.literal(number), tolerance(expected));
            if library == Library::Truth {
                return Some(format!("isWithin({tolerance}).of({number})"));
            }
            let within = speller.imports.member(library.class(), "within");
            format!("isCloseTo({number}, {within}({tolerance}))")
        }
        Expected::Elements(all) if all.iter().any(is_fraction) => return None,
        Expected::Elements(all) if all.is_empty() && !is_matcher => "isEmpty()".into(),
        Expected::Elements(_) if ty.component().is_some() => {
            let class = speller.imports.ty(ty.erased());
            let array = format!("new {class} {}", spelled(speller, expected, ty));
            equal_to(speller, array)
        }
        Expected::Elements(all) if library == Library::AssertJ && lists_plain_values(ty, all) => {
            let values = all.iter().map(|one| spelled(speller, one, Type::object()));
            format!("containsExactly({})", values.collect::<Vec<_>>().join(", "))
        }
        // Neither fits a `Matcher` of a type with wildcards.
        Expected::Elements(_) | Expected::Class(_) if is_matcher => return None,
        _ => {
            let value = spelled(speller, expected, Type::object());
            equal_to(speller, value)
        }
    })
}

fn lists_plain_values(list: Type, all: &[Expected]) -> bool {
    matches!(list.arguments(), [element] if element.is_plain())
        && !all.contains(&Expected::Literal(Literal::Null))
}

fn equal_to(speller: &mut Speller, value: String) -> String {
    match speller.imports.library {
        Library::Hamcrest => matcher(speller, "is", &value),
        _ => format!("isEqualTo({value})"),
    }
}

fn matcher(speller: &mut Speller, name: &str, argument: &str) -> String {
    format!("{}({argument})", speller.imports.member(MATCHERS, name))
}
