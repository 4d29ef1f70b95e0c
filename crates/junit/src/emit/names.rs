//! Names for tests, after the behaviour that they show.

use java::api::{Constant, Type, Visibility, simple_name};
use model::sequence::{Action, Arg, Assertion, Expected, Literal, Op, Statement, TestCase};

use super::traits::{cause, traits_of};
use super::variables::after_type;
use super::words::{capitalised, decapitalised, property};

const LONGEST_TOLD_TEXT: usize = 24;

/// The member that a test is about, as the start of its name. A nested class's name comes first.
pub fn stem(test: &TestCase, subject: &str) -> String {
    let op = &test.sequence[test.act].op;
    let member = match &op.action {
        _ if op.is_constructor() => "constructor".into(),
        Action::WriteField(field) => format!("set{}", capitalised(&field.name)),
        _ => op.name().to_owned(),
    };
    let receiver = op.receiver_type().and_then(|ty| ty.class_name());
    let maker = test.sequence[test.act]
        .receiver()
        .map(|receiver| &test.sequence[receiver].op)
        .filter(|maker| maker.has_receiver());
    match receiver
        .or(op.member().map(|member| member.owner))
        .filter(|class| *class != subject)
    {
        Some(class) if java::api::is_within(&class, subject) => {
            decapitalised(simple_name(&class)) + &capitalised(&member)
        }
        Some(_) if maker.is_some() => {
            decapitalised(property(maker.map_or("", |maker| maker.name()))) + &capitalised(&member)
        }
        _ => decapitalised(&member),
    }
}

/// The name of a regression test, unless another needs it too.
pub fn plain_name(test: &TestCase, subject: &str) -> String {
    let condition = [input(test), cause(test), history(test)]
        .into_iter()
        .find(|words| !words.is_empty());
    stem(test, subject) + &effect(test) + &condition.unwrap_or_default()
}

/// Names for a regression test, from the shortest to the most specific.
pub fn regression_names(test: &TestCase, subject: &str) -> Vec<String> {
    let plain = plain_name(test, subject);
    let longer = traits_of(test).into_iter().map(|one| one.after(&plain));
    std::iter::once(plain.clone()).chain(longer).collect()
}

/// What a test's name says of the outcome, after the stem.
pub fn effect(test: &TestCase) -> String {
    let op = &test.sequence[test.act].op;
    let expectation = |wanted: usize| {
        test.assertions.iter().find_map(|assertion| {
            if let Assertion::Is(var, expected) = assertion
                && *var == wanted
            {
                Some(expected)
            } else {
                None
            }
        })
    };
    if let Some(exception) = test.thrown() {
        return throwing(test, exception);
    }
    if op.name() == "hashCode" {
        return "AgreesForObjectsMadeAlike".into();
    }
    let observed = (test.act + 1..test.sequence.len()).find(|index| expectation(*index).is_some());
    let observer = observed.map(|index| &test.sequence[index]);
    let changed = observer
        .filter(|observer| observer.vars().all(|var| var != test.act) || op.is_constructor());
    match (expectation(test.act), changed) {
        (None | Some(Expected::SameAs(_) | Expected::Literal(Literal::Null)), Some(observer)) => {
            observed_effect(test, observer, observed.and_then(expectation))
        }
        (Some(expected), _) => format!(
            "Returns{}",
            own_words(expected, op).unwrap_or(describe(expected, op.output))
        ),
        (None, None) if observer.is_some() => {
            format!("Returns{}", describe(&Expected::NotNull, op.output))
        }
        (None, None) => "DoesNotThrow".into(),
    }
}

const USUAL_EXCEPTIONS: &[&str] = &[
    "IllegalArgument",
    "IllegalState",
    "NullPointer",
    "NoSuchElement",
    "IndexOutOfBounds",
];

/// A usual exception goes unnamed if the rest of the name says why it is thrown.
fn throwing(test: &TestCase, exception: Type) -> String {
    let name = exception.simple_name();
    let is_usual = USUAL_EXCEPTIONS.iter().any(|usual| name.starts_with(usual));
    let is_explained = !input(test).is_empty() || !history(test).is_empty();
    if (is_usual && is_explained) || (input(test).is_empty() && !cause(test).is_empty()) {
        return "Throws".into();
    }
    format!("Throws{}", name.strip_suffix("Exception").unwrap_or(&name))
}

/// What the act does to the state that a later statement observes.
fn observed_effect(test: &TestCase, observer: &Statement, seen: Option<&Expected>) -> String {
    let source = observer
        .receiver()
        .filter(|var| *var > test.act)
        .map_or(observer, |var| &test.sequence[var]);
    if let Some(member) = source.op.mocked_member() {
        return format!("Calls{}", capitalised(&member.name));
    }
    if observer.op.fixture().is_some() {
        return if test.has_effect {
            "ChangesFiles"
        } else {
            "KeepsFiles"
        }
        .into();
    }
    let op = &test.sequence[test.act].op;
    let verb = if op.is_constructor() {
        "Sets"
    } else if test.has_effect {
        "Updates"
    } else {
        "Keeps"
    };
    match property(observer.op.name()) {
        "" | "String" | "Array" | "get" | "contains" => format!("{verb}Contents"),
        name if test.has_effect && op.name().ends_with(name) => "TakesEffect".into(),
        name => match seen {
            Some(lack @ Expected::Literal(Literal::Boolean(false) | Literal::Null))
                if !test.has_effect =>
            {
                format!("Leaves{}{}", capitalised(name), describe(lack, op.output))
            }
            _ => format!("{verb}{}", capitalised(name)),
        },
    }
}

/// `NotFound` for a method that returns its own constant `"books/not-found"`.
fn own_words(expected: &Expected, op: &Op) -> Option<String> {
    let Expected::Literal(Literal::Text(units)) = expected else {
        return None;
    };
    let text = String::from_utf16_lossy(units);
    op.member()?
        .constants
        .iter()
        .find(|constant| matches!(constant, Constant::Text(own) if *own == text))?;
    let last_part = text.rsplit('/').find(|part| !part.is_empty())?;
    let words: String = last_part.split([' ', '-', '_']).map(capitalised).collect();
    let is_name = (3..=LONGEST_TOLD_TEXT).contains(&words.len())
        && words.chars().all(|letter| letter.is_ascii_alphabetic());
    is_name.then_some(words)
}

fn describe(expected: &Expected, ty: Type) -> String {
    match expected {
        Expected::Literal(Literal::Null) => "Null".into(),
        Expected::Literal(Literal::Boolean(truth)) => capitalised(&truth.to_string()),
        Expected::Literal(Literal::Int(small @ 1..=3)) => {
            ["One", "Two", "Three"][*small as usize - 1].into()
        }
        Expected::Literal(literal) => peculiarity(literal)
            .unwrap_or(if literal.as_text().is_some() {
                "Text"
            } else {
                "Value"
            })
            .into(),
        Expected::Lines(_) => "Lines".into(),
        Expected::EnumConstant(_, name) => name
            .split('_')
            .map(|word| capitalised(&word.to_lowercase()))
            .collect(),
        Expected::Elements(elements) => if elements.is_empty() {
            "Empty"
        } else {
            "Elements"
        }
        .into(),
        Expected::SameAs(_) => "SameInstance".into(),
        Expected::Class(_) => "Class".into(),
        _ => capitalised(&after_type(ty)),
    }
}

pub fn peculiarity(literal: &Literal) -> Option<&'static str> {
    if matches!(literal, Literal::Char(_)) {
        return None;
    }
    Some(match (literal, literal.as_number()) {
        (Literal::Null, _) => "Null",
        (Literal::Text(text), _) if text.is_empty() => "Empty",
        (Literal::Text(text), _) if text.iter().all(|unit| [9, 10, 13, 32].contains(unit)) => {
            "Blank"
        }
        (_, Some(number)) if number.is_nan() => "NaN",
        (_, Some(number)) if number.is_infinite() => "Infinite",
        (_, Some(0.0)) => "Zero",
        (_, Some(number)) if number < 0.0 => "Negative",
        _ => return None,
    })
}

/// What stands out among the last call's arguments, as in `ForNullKey`.
fn input(test: &TestCase) -> String {
    let statement = &test.sequence[test.act];
    let of = |(position, arg): (usize, &Arg)| {
        let adjective = match arg {
            Arg::Literal(literal) => {
                peculiarity(literal).or(literal.is_huge().then_some("Huge"))?
            }
            Arg::Var(var) if statement.receiver() == Some(*var) => {
                return Some((0, "ForItself".to_owned()));
            }
            Arg::Var(var) => {
                let made = &test.sequence[*var];
                if !made.op.is_array() || !made.args.is_empty() {
                    return None;
                }
                "Empty"
            }
        };
        let name = statement
            .op
            .member()?
            .parameter_names
            .get(position)
            .filter(|name| name.len() > 2 && statement.arguments().len() > 1);
        Some((
            u8::from(adjective == "Zero"),
            format!(
                "For{adjective}{}",
                capitalised(name.map_or("", |name| name.as_str()))
            ),
        ))
    };
    statement
        .arguments()
        .iter()
        .enumerate()
        .filter_map(of)
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, words)| words)
        .unwrap_or_default()
}

/// What has happened to the receiver, as in `AfterClear`.
fn history(test: &TestCase) -> String {
    let Some(receiver) = test.sequence[test.act].receiver() else {
        return String::new();
    };
    let is_injection = |op: &Op| match op.action {
        Action::WriteField(field) => field.visibility < Visibility::Public,
        _ => false,
    };
    let calls = test.sequence[..test.act]
        .iter()
        .filter(|call| !call.op.name().is_empty() && !is_injection(&call.op));
    match calls.rev().find(|statement| {
        statement.receiver().is_some_and(|other| {
            other == receiver || test.sequence[receiver].receiver() == Some(other)
        }) && !statement.op.only_reads()
            && statement.op.id != test.sequence[receiver].op.id
    }) {
        Some(earlier) => format!("After{}", capitalised(earlier.op.name())),
        None if test.act == receiver + 1
            && test.sequence[receiver].op.is_constructor()
            && test.sequence[receiver].args.is_empty()
            && test.sequence[test.act].arguments().is_empty() =>
        {
            "WhenNew".into()
        }
        None => String::new(),
    }
}
