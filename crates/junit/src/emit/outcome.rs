//! The part of a test's name that tells what its call does.

use java::api::{Constant, Type};
use model::sequence::{Action, Assertion, Expected, Fixture, Literal, Statement, TestCase};

use super::names::peculiarity;
use super::prose;
use super::words::{camel_case, capitalised, last_word, number_in_words, property, words_of};

const LARGEST_TOLD_NUMBER: i64 = 9_999;
/// As an object of "returns", these say nothing.
const VAGUE: &[&str] = &["Instance", "Object", "Result", "Value"];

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

fn noun(ty: Type) -> String {
    let name = ty.simple_name();
    match name.strip_suffix("[]") {
        Some(element) => format!("{}Array", capitalised(&element.replace("[]", ""))),
        None => {
            let mut words = words_of(&name);
            words.retain(|word| !["Abstract", "Impl"].contains(word));
            words[words.len().saturating_sub(2)..].concat()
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
            _ => format!("{}{element}s", number_in_words(count)),
        };
    }
    match (first.observer.op.name(), first.expected, &echoes[..]) {
        ("toString", Expected::Literal(Literal::Text(text)), _)
            if is_direct(first) && text[..] == [48] =>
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

fn value(test: &TestCase, expected: &Expected, ty: Type) -> String {
    let act = &test.sequence[test.act];
    if let Expected::SameAs(twin) = expected
        && act.receiver() == Some(*twin)
    {
        return "Itself".into();
    }
    if let Expected::Literal(literal) = expected
        && (peculiarity(literal).is_some_and(|it| it != "Negative")
            || matches!(literal, Literal::Boolean(_) | Literal::Int(-1)))
    {
        return plain_value(literal);
    }
    // A small number is too often the same by chance.
    let is_count =
        matches!(expected, Expected::Literal(Literal::Int(_))) && !act.op.name().starts_with("get");
    if let Some((index, position)) = test
        .sequence
        .giver_of(test.act, expected)
        .filter(|_| !is_count)
    {
        let role = test.sequence[index]
            .role(position)
            .filter(|role| role.len() > 2);
        let role = role.map(|role| camel_case(&role));
        return match role {
            _ if index == test.act && act.arguments().len() == 1 => "ItsArgument".into(),
            Some(role) if index == test.act => role,
            Some(role) if !act.op.name().ends_with(&role) => format!("Stored{role}"),
            _ => "StoredValue".into(),
        };
    }
    let fallback = || match expected {
        Expected::Elements(all) if all.is_empty() => "Empty".into(),
        Expected::Elements(_) => "ExpectedElements".into(),
        Expected::SameAs(twin) if test.sequence[*twin].op.id == act.op.id => {
            "SameInstanceAgain".into()
        }
        Expected::SameAs(twin) => match test.sequence[*twin].op.action {
            Action::Call { member, .. }
                if member.is_static && test.sequence[*twin].args.is_empty() =>
            {
                camel_case(&member.name)
            }
            _ => "SameInstance".into(),
        },
        Expected::Literal(Literal::Text(_)) | Expected::Lines(_) => "ExpectedText".into(),
        Expected::Literal(_) => "ExpectedValue".into(),
        _ => noun(ty),
    };
    let is_constant = matches!(expected, Expected::EnumConstant(..) | Expected::Class(_));
    let is_special =
        matches!(expected, Expected::SameAs(_)) || *expected == Expected::Elements(Vec::new());
    own_words(test, expected)
        .or_else(|| short_value(expected).filter(|_| is_constant))
        .or_else(|| {
            documented_result(test).filter(|said| !is_special && said != property(act.op.name()))
        })
        .or_else(|| text_value(test, expected))
        .or_else(|| short_value(expected))
        .unwrap_or_else(fallback)
}

fn documented_result(test: &TestCase) -> Option<String> {
    let (verb, object) = prose::of_comment(test.purpose.as_deref()?)?;
    // As in "the name as a string", where the last word only repeats the signature.
    let object = object.strip_suffix("String").unwrap_or(&object);
    let says_something = !object.is_empty() && !VAGUE.contains(&object.trim_start_matches("New"));
    (["Gets", "Returns"].contains(&verb.as_str()) && says_something).then(|| object.into())
}

fn plain_value(literal: &Literal) -> String {
    match literal {
        Literal::Boolean(truth) => capitalised(&truth.to_string()),
        Literal::Int(-1) => "MinusOne".into(),
        Literal::Text(_) => format!("{}Text", peculiarity(literal).unwrap_or_default()),
        _ => peculiarity(literal).unwrap_or_default().into(),
    }
}

/// The value itself, if a name can hold it.
fn short_value(expected: &Expected) -> Option<String> {
    match expected {
        Expected::EnumConstant(_, name) => Some(camel_case(name)),
        Expected::Class(ty) => Some(format!("{}Class", noun(*ty))),
        Expected::Literal(Literal::Text(units)) => prose::of_text(&String::from_utf16_lossy(units)),
        Expected::Literal(Literal::Boolean(truth)) => Some(capitalised(&truth.to_string())),
        Expected::Literal(Literal::Char(_)) => None,
        Expected::Literal(number) => {
            let whole = number.as_number().filter(|number| number.fract() == 0.0)? as i64;
            (whole.unsigned_abs() <= LARGEST_TOLD_NUMBER as u64).then(|| number_in_words(whole))
        }
        _ => None,
    }
}

/// `TextWithTitle` for a text that has the test's title in it.
fn text_value(test: &TestCase, expected: &Expected) -> Option<String> {
    let text = match expected {
        Expected::Literal(literal) => literal.as_text()?,
        Expected::Lines(units) => units,
        _ => return None,
    };
    let text = String::from_utf16_lossy(text);
    let mut roles: Vec<String> = Vec::new();
    for (index, position, given) in test.sequence.through(test.act).literals() {
        let given = given
            .as_text()
            .map(String::from_utf16_lossy)
            .unwrap_or_default();
        let role = test.sequence[index]
            .role(position)
            .map(|role| camel_case(&role));
        if given.len() > 2 && text.contains(&given) {
            roles.extend(role.filter(|role| role.len() > 2 && !roles.contains(role)));
        }
    }
    match &roles[..] {
        [] => piece_of_input(test, &text).or_else(|| prose::of_text(text.trim())),
        [only] if only != "Text" => Some(format!("TextWith{only}")),
        [_] => None,
        [one, other] => Some(format!("TextWith{one}And{other}")),
        _ => Some("TextWithAllValues".into()),
    }
}

/// Where in a text that the call was given this one is, if it is cut from one.
fn piece_of_input(test: &TestCase, piece: &str) -> Option<String> {
    let given = test.sequence[test.act].arguments().iter();
    let mut texts = given.filter_map(|arg| arg.literal()?.as_text().map(String::from_utf16_lossy));
    let whole = texts.find(|whole| !piece.is_empty() && whole != piece && whole.contains(piece))?;
    let place = match (whole.starts_with(piece), whole.ends_with(piece)) {
        (true, _) => "Start",
        (_, true) => "End",
        _ => "Part",
    };
    Some(format!("{place}OfInput"))
}

/// `NotFound` for a method that returns its own constant `"books/not-found"`.
fn own_words(test: &TestCase, expected: &Expected) -> Option<String> {
    let Expected::Literal(Literal::Text(units)) = expected else {
        return None;
    };
    let text = String::from_utf16_lossy(units);
    let mut constants = test.sequence[test.act].op.member()?.constants.iter();
    constants.find(|constant| matches!(constant, Constant::Text(own) if *own == text))?;
    prose::of_text(text.rsplit('/').find(|part| !part.is_empty())?)
}
