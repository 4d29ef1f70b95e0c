//! Words in a test's name for the value that it expects.

use java::api::{Constant, Type};
use model::sequence::{Action, Expected, Literal, TestCase};

use super::peculiarity::Peculiarity;
use super::prose;
use super::words::{camel_case, capitalised, last_word, number_in_words, property, words_of};

const LARGEST_TOLD_NUMBER: i64 = 9_999;
/// As an object of "returns", these say nothing.
const VAGUE: &[&str] = &["Instance", "Object", "Result", "Value"];

pub fn noun(ty: Type) -> String {
    let name = ty.simple_name();
    match name.strip_suffix("[]") {
        Some(element) => format!("{}Array", capitalised(&element.replace("[]", ""))),
        None => {
            let mut words = words_of(&name);
            words.retain(|word| !["Abstract", "Impl"].contains(word));
            // A lone capital belongs to the next word, as in `IPv6Address`.
            let start = words.len().saturating_sub(2);
            let has_initial = start > 0 && words[start - 1].len() == 1;
            words[start - usize::from(has_initial)..].concat()
        }
    }
}

pub fn value(test: &TestCase, expected: &Expected, ty: Type) -> String {
    let act = &test.sequence[test.act];
    if let Expected::SameAs(twin) = expected
        && act.receiver() == Some(*twin)
    {
        return "Itself".into();
    }
    if let Expected::Literal(literal) = expected
        && (Peculiarity::of(literal).is_some_and(|it| it != Peculiarity::Negative)
            || matches!(literal, Literal::Boolean(_) | Literal::Int(-1)))
    {
        return plain_value(literal);
    }
    // A small number is too often the same by chance.
    let is_count =
        matches!(expected, Expected::Literal(Literal::Int(_))) && !act.op.name().starts_with("get");
    if !is_count && let Some((index, position)) = test.sequence.giver_of(test.act, expected) {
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

pub fn documented_result(test: &TestCase) -> Option<String> {
    let (verb, object) = prose::of_comment(test.purpose.as_deref()?)?;
    // As in "a new (larger) range", or "the name as a string", which only repeats the signature.
    let last = last_word(&object);
    let is_vague =
        VAGUE.contains(&object.trim_start_matches("New")) || last == "New" || last == "String";
    (["Gets", "Returns"].contains(&verb.as_str()) && !is_vague).then_some(object)
}

pub fn plain_value(literal: &Literal) -> String {
    let odd = Peculiarity::of(literal).map_or(String::new(), |odd| odd.to_string());
    match literal {
        Literal::Boolean(truth) => capitalised(&truth.to_string()),
        Literal::Int(-1) => "MinusOne".into(),
        Literal::Text(_) => odd + "Text",
        _ => odd,
    }
}

/// The value itself, if a name can hold it.
pub fn short_value(expected: &Expected) -> Option<String> {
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
pub fn text_value(test: &TestCase, expected: &Expected) -> Option<String> {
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
