//! The part of a test's name that tells what its call does.

use base::text::plural;
use model::sequence::{Assertion, Expected, Fixture, Literal, Statement, TestCase};

use super::prose;
use super::results::{documented_result, noun, plain_value, short_value, text_value, value};
use super::words::{camel_case, capitalised, last_word, number_in_words, property};

/// An observer that the test asserts on.
struct Seen<'t> {
    index: usize,
    observer: &'t Statement,
    expected: &'t Expected,
}

/// What the name says after the stem, for a call that returns.
pub fn returning(test: &TestCase) -> String {
    let act = &test.sequence[test.act];
    if act.op.name() == "hashCode" {
        return "AgreesForObjectsMadeAlike".into();
    }
    let seen = observers(test);
    let is_of_result =
        |one: &&Seen| test.sequence.observed_object(test.act, one.index) == Some(test.act);
    let of_result: Vec<&Seen> = seen.iter().filter(is_of_result).collect();
    let gives_little = match test.expected_of(test.act) {
        Some(Expected::SameAs(twin)) => act.vars().any(|var| var == *twin),
        Some(Expected::Literal(Literal::Null)) => test.has_effect,
        Some(Expected::NotNull) | None => true,
        Some(_) => false,
    };
    match (test.expected_of(test.act), seen.first()) {
        _ if test.assertions.iter().any(is_sign_check) && seen.is_empty() => "IsNotNegative".into(),
        (Some(Expected::SameAs(twin)), _) if act.receiver() == Some(*twin) && !test.has_effect => {
            "ReturnsItself".into()
        }
        _ if act.op.is_constructor() && !of_result.is_empty() => creation(test, &of_result),
        _ if gives_little && !of_result.is_empty() => {
            format!("Returns{}", object(test, &of_result))
        }
        (_, Some(first)) if gives_little => change(test, first),
        (Some(expected), _) => format!("Returns{}", value(test, expected, act.op.output)),
        (None, _) => "DoesNotThrow".into(),
    }
}

fn is_sign_check(assertion: &Assertion) -> bool {
    matches!(assertion, Assertion::Holds(claim) if claim.as_not_negative().is_some())
}

/// What several calls that differ only in values have in common.
pub fn returning_any(test: &TestCase) -> String {
    let kind = match test.expected_of(test.act) {
        Some(Expected::Literal(literal @ (Literal::Null | Literal::Boolean(_)))) => {
            return format!("Returns{}", plain_value(literal));
        }
        Some(Expected::Literal(Literal::Text(_)) | Expected::Lines(_)) => "ExpectedText",
        _ => "ExpectedValue",
    };
    format!("Returns{}", documented_result(test).unwrap_or(kind.into()))
}

/// The one that matters most comes first.
fn observers(test: &TestCase) -> Vec<Seen<'_>> {
    let mut seen = Vec::new();
    for assertion in &test.assertions {
        if let Assertion::Is(index, expected) = assertion
            && *index > test.act
        {
            seen.push(Seen {
                index: *index,
                observer: &test.sequence[*index],
                expected,
            });
        }
    }
    seen
}

impl Seen<'_> {
    /// For the elements of a list, it is that of the getter which gives the list.
    fn property(&self, test: &TestCase) -> String {
        let source = self.observer.vars().next().filter(|var| *var > test.act);
        let is_of_whole = matches!(self.observer.op.name(), "" | "toString" | "size" | "get");
        let getter = source
            .filter(|_| is_of_whole)
            .map(|var| &test.sequence[var]);
        match camel_case(property(getter.unwrap_or(self.observer).op.name())).as_str() {
            "" | "String" | "Array" | "Get" | "Contains" | "ByteArray" => "Contents".into(),
            name => name.into(),
        }
    }

    fn is_echo(&self, test: &TestCase) -> bool {
        let Some((index, position)) = test.sequence.giver_of(test.act, self.expected) else {
            return false;
        };
        let role = test.sequence[index]
            .role(position)
            .unwrap_or_default()
            .to_lowercase();
        // A number may be the same by chance.
        let is_number =
            matches!(self.expected, Expected::Literal(value) if value.as_number().is_some());
        let property = self.property(test).to_lowercase();
        !is_number || (role.len() > 2 && (property.contains(&role) || role.contains(&property)))
    }

    /// `Empty` or `NotEmpty`, for `isEmpty()`.
    fn adjective(&self) -> Option<String> {
        let name = self.observer.op.name();
        let quality = name
            .strip_prefix("is")
            .filter(|it| it.starts_with(char::is_uppercase));
        match (self.expected, quality) {
            (Expected::Literal(Literal::Boolean(true)), Some(quality)) => Some(quality.into()),
            (Expected::Literal(Literal::Boolean(false)), Some("Present")) => Some("Empty".into()),
            (Expected::Literal(Literal::Boolean(false)), Some(quality)) => {
                Some(format!("Non{quality}"))
            }
            _ => (self.count() == Some(0)).then(|| "Empty".into()),
        }
    }

    fn count(&self) -> Option<i64> {
        match self.expected {
            Expected::Elements(all) => Some(all.len() as i64),
            Expected::Literal(size) if self.observer.op.name() == "size" => size.as_integer(),
            _ => None,
        }
    }

    /// `StatusOpen`, or `Status` alone for a value that a name cannot hold.
    fn state(&self, test: &TestCase) -> String {
        let property = self.property(test);
        match self.expected {
            Expected::Literal(Literal::Null) => format!("No{property}"),
            _ if self.count() == Some(0) => format!("No{property}"),
            _ if self.count().is_some() => property,
            Expected::Literal(Literal::Boolean(truth)) if property.starts_with("Has") => {
                format!("{}{}", if *truth { "" } else { "No" }, &property[3..])
            }
            expected => property + &short_value(expected).unwrap_or_default(),
        }
    }
}

fn creation(test: &TestCase, seen: &[&Seen]) -> String {
    let echoes: Vec<&&Seen> = seen.iter().filter(|one| one.is_echo(test)).collect();
    let made = noun(test.sequence[test.act].op.output);
    match (&echoes[..], seen[0].adjective()) {
        ([only], _) => format!("Stores{}", only.property(test)),
        ([first, second], _) => {
            format!("Stores{}And{}", first.property(test), second.property(test))
        }
        ([_, ..], _) => "StoresItsArguments".into(),
        _ if seen
            .iter()
            .any(|one| test.sequence.giver_of(test.act, one.expected).is_some()) =>
        {
            "StoresItsArguments".into()
        }
        (_, Some(adjective)) => format!("Creates{adjective}{}", last_word(&made)),
        _ => format!("StartsWith{}", seen[0].state(test)),
    }
}

/// A result that only its getters tell of.
fn object(test: &TestCase, seen: &[&Seen]) -> String {
    let ty = test.sequence[test.act].op.output;
    // That there is a part says less than what is in it.
    let telling = seen.iter().find(|one| one.count().is_none());
    let (noun, first) = (noun(ty), *telling.unwrap_or(&seen[0]));
    let is_direct = |one: &Seen| one.observer.vars().next() == Some(test.act);
    let status = seen.iter().find_map(|one| match one.expected {
        Expected::EnumConstant(_, name) if one.property(test).contains("Status") => Some(name),
        _ => None,
    });
    let echoes: Vec<&&Seen> = seen.iter().filter(|one| one.is_echo(test)).collect();
    if let Some(status) = status {
        return camel_case(status);
    }
    if let Some(count) = seen
        .iter()
        .filter(|one| is_direct(one) && matches!(one.observer.op.name(), "" | "size"))
        .find_map(|one| one.count())
    {
        let element = ty.component().or(ty.arguments().first().copied());
        let element = element.filter(|it| !it.is_plain() && it.class_name().is_some());
        let element = element.map_or("Element".into(), self::noun);
        return match count {
            0 => format!("Empty{}", last_word(&noun)),
            1 => format!("One{element}"),
            _ => number_in_words(count) + &plural(&element),
        };
    }
    match (first.observer.op.name(), first.expected, &echoes[..]) {
        ("toString", Expected::Literal(Literal::Text(text)), _)
            if is_direct(first) && text[..] == [u16::from(b'0')] =>
        {
            "Zero".into()
        }
        ("getClass", Expected::Class(made), _) => made.simple_name(),
        ("get" | "toString", expected, _)
            if is_direct(first) && short_value(expected).is_some() =>
        {
            value(test, expected, ty)
        }
        (.., [only]) if only.property(test) == "Contents" => format!("{noun}ThatRoundTrips"),
        (.., [only]) => format!("{noun}With{}", only.property(test)),
        (.., [one, other]) => format!(
            "{noun}With{}And{}",
            one.property(test),
            other.property(test)
        ),
        (.., [_, ..]) => format!("{noun}WithAllValues"),
        _ => match (
            first.adjective().filter(|_| is_direct(first)),
            documented_result(test),
        ) {
            (Some(adjective), _) => format!("{adjective}{}", last_word(&noun)),
            (_, Some(documented)) if documented != noun => documented,
            _ if first.property(test) == "Contents" => noun,
            _ => format!("{noun}With{}", first.state(test)),
        },
    }
}

/// What the act does to the state that a later statement observes.
fn change(test: &TestCase, seen: &Seen) -> String {
    let (sequence, act) = (&test.sequence, &test.sequence[test.act]);
    let source = seen.observer.receiver().filter(|var| *var > test.act);
    let source = source.map_or(seen.observer, |var| &sequence[var]);
    if let Some(member) = source.op.mocked_member() {
        return format!("Calls{}", capitalised(&member.name));
    }
    let object = sequence.observed_object(test.act, seen.index);
    let object = object.map(|var| &sequence[var].op);
    let property = seen.property(test);
    let is_output = property == "Contents"
        && object.is_some_and(|made| {
            let name = made.output.simple_name();
            ["Writer", "OutputStream", "StringBuilder", "StringBuffer"]
                .iter()
                .any(|sink| name.ends_with(sink))
        });
    if !test.has_effect {
        return match seen.adjective() {
            _ if seen.observer.op.fixture() == Some(Fixture::NamesIn) => "AddsNoFile".into(),
            _ if seen.observer.op.fixture().is_some() => "LeavesFileUnchanged".into(),
            _ if is_output => "WritesNothing".into(),
            Some(adjective) => format!("LeavesIt{}", adjective.replace("Non", "Not")),
            None => format!("Leaves{property}Unchanged"),
        };
    }
    let documented = (test.purpose.as_deref().and_then(prose::of_comment))
        .filter(|(verb, _)| verb != "Returns")
        .map(|(verb, object)| verb + &object);
    let is_printed = object.is_some_and(|made| made.fixture() == Some(Fixture::CaptureOutput));
    let is_setter = act
        .op
        .name()
        .to_lowercase()
        .ends_with(&property.to_lowercase());
    match (seen.expected, documented) {
        _ if is_setter && !is_output => "StoresValue".into(),
        (Expected::Literal(Literal::Null), _) => format!("Clears{property}"),
        _ if seen.is_echo(test) && !is_output && property != "Contents" => {
            format!("Sets{property}")
        }
        (_, Some(documented)) if seen.adjective().is_none() => documented,
        _ if seen.observer.op.fixture().is_some() => "ChangesFiles".into(),
        (expected, _) if is_output => {
            let verb = if is_printed { "Prints" } else { "Writes" };
            format!(
                "{verb}{}",
                text_value(test, expected).unwrap_or("ExpectedText".into())
            )
        }
        (Expected::EnumConstant(_, name), _) => format!("Sets{property}To{}", camel_case(name)),
        _ => match seen.adjective() {
            Some(adjective) => format!("MakesIt{}", adjective.replace("Non", "Not")),
            None => format!("Updates{property}"),
        },
    }
}
