//! Names for variables, after their types and roles, and for tests, after the behaviour that they
//! show.

use java::api::{Constant, MemberKind, Type, Visibility, simple_name};
use model::sequence::{
    Action, Arg, Assertion, Expected, Literal, Op, Sequence, Statement, TestCase,
};

/// Keywords, and the first parts of package names, which a variable would hide.
const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue default do double else enum \
    extends false final finally float for goto if implements import instanceof int interface long native new null package \
    private protected public return short static strictfp super switch synchronized this throw throws transient true try \
    var void volatile while yield record java javax org com net io";

const LONGEST_VARIABLE: usize = 16;
const LONGEST_TOLD_TEXT: usize = 24;

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// `URLParser` gives `urlParser`.
fn decapitalised(word: &str) -> String {
    let capitals = word
        .chars()
        .take_while(|letter| !letter.is_lowercase())
        .count();
    let lowered = if capitals > 1 && capitals < word.chars().count() {
        capitals - 1
    } else {
        capitals
    };
    word.chars()
        .enumerate()
        .flat_map(|(at, letter)| {
            if at < lowered {
                letter.to_lowercase().collect()
            } else {
                vec![letter]
            }
        })
        .filter(|letter| *letter != '_' && *letter != '$')
        .collect()
}

/// `getFirstKey` gives `FirstKey`.
fn property(method: &str) -> &str {
    let bare = ["get", "is", "to", "as"].iter().find_map(|prefix| {
        method
            .strip_prefix(prefix)
            .filter(|rest| rest.starts_with(char::is_uppercase))
    });
    bare.unwrap_or(method)
}

fn after_type(ty: Type) -> String {
    match ty.component() {
        Some(component) if component.component().is_some() => "rows".into(),
        Some(component) => {
            format!("{}s", decapitalised(&component.simple_name())).replace("sss", "sses")
        }
        None => {
            let name = ty.simple_name();
            let last_word = name
                .rfind(char::is_uppercase)
                .filter(|at| name.len() > LONGEST_VARIABLE && name.len() - at > 2);
            decapitalised(&name[last_word.unwrap_or(0)..])
        }
    }
}

pub struct Variables {
    taken: Vec<String>,
}

impl Variables {
    /// `package` is the test's, whose first part a qualified name may need.
    pub fn new(package: &str) -> Self {
        Self {
            taken: RESERVED
                .split(' ')
                .chain(package.split('.').take(1))
                .map(str::to_owned)
                .collect(),
        }
    }

    pub fn fresh(&mut self, wish: &str) -> String {
        let wish = match wish {
            "class" => "type",
            wish if RESERVED.split(' ').any(|word| word == wish)
                || !wish.starts_with(char::is_alphabetic) =>
            {
                "value"
            }
            wish => wish,
        };
        let numbered =
            std::iter::once(wish.to_owned()).chain((2..).map(|number| format!("{wish}{number}")));
        let name = numbered
            .into_iter()
            .find(|name| !self.taken.contains(name))
            .expect("there are more numbers than names");
        self.taken.push(name.clone());
        name
    }

    pub fn name(&mut self, test: &TestCase, var: usize) -> String {
        let (sequence, statement) = (&test.sequence, &test.sequence[var]);
        if let Some(given) = statement.author.as_ref().and_then(|author| author.variable) {
            return self.fresh(&given);
        }
        let ty = statement.op.output;
        let by_type = after_type(ty);
        let is_call = statement
            .op
            .member()
            .is_some_and(|member| member.kind != MemberKind::Constructor);
        let is_getter = statement.op.name().starts_with("get")
            && property(statement.op.name()) != statement.op.name();
        let is_container = [
            "java.util.List",
            "java.util.Set",
            "java.util.Map",
            "java.util.Collection",
        ]
        .iter()
        .any(|class| ty.is(class));
        let wish = match role(sequence, var) {
            _ if is_getter && is_container => decapitalised(property(statement.op.name())),
            _ if is_call && (ty.is_plain() || ty.is(java::api::OBJECT)) && var != test.act => {
                decapitalised(property(statement.op.name()))
            }
            _ if var == test.act
                && is_call
                && (ty.is_plain()
                    || ty.component().is_some()
                    || self.taken.contains(&by_type)
                    || ty.is(java::api::OBJECT)) =>
            {
                "result".into()
            }
            Some(role)
                if ty.component().is_some()
                    || self.taken.contains(&by_type)
                    || matches!(statement.op.action, Action::Stub(_)) =>
            {
                role
            }
            _ if matches!(statement.op.action, Action::SerialCopy) => "copy".into(),
            _ if self.taken.contains(&by_type)
                && !self.taken.iter().any(|name| name == "other")
                && sequence[..var]
                    .iter()
                    .any(|earlier| earlier.op.output == ty) =>
            {
                "other".into()
            }
            _ => by_type,
        };
        self.fresh(&wish)
    }
}

/// The name of the first parameter that the variable is passed for, if that says anything.
fn role(sequence: &Sequence, var: usize) -> Option<String> {
    let of = |statement: &Statement| {
        let position = statement
            .arguments()
            .iter()
            .position(|arg| *arg == Arg::Var(var))?;
        statement
            .op
            .member()?
            .parameter_names
            .get(position)
            .map(|name| name.to_string())
    };
    sequence
        .iter()
        .find_map(of)
        .filter(|name| name.len() > 3 && name.chars().all(char::is_alphanumeric))
}

/// The member that a test is about, as the start of its name. A nested class's name comes first.
pub fn stem(test: &TestCase, subject: &str) -> String {
    let op = &test.sequence[test.act].op;
    let member = match &op.action {
        _ if op.is_constructor() => "constructor".into(),
        Action::WriteField(field) => format!("set{}", capitalised(&field.name)),
        _ => op.name().to_owned(),
    };
    let receiver = op
        .inputs
        .first()
        .filter(|_| op.has_receiver())
        .and_then(|ty| ty.class_name());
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

/// Names for a regression test, from the shortest to the most specific.
pub fn regression_names(test: &TestCase, subject: &str) -> Vec<String> {
    let stem = stem(test, subject) + &effect(test);
    let (input, history) = (input(test), history(test));
    let op = &test.sequence[test.act].op;
    let overload: String = op
        .parameters()
        .iter()
        .take(3)
        .map(|ty| capitalised(&ty.simple_name()).replace("[]", "Array"))
        .collect();
    let mut names = vec![
        format!("{stem}{}", if input.is_empty() { &history } else { &input }),
        format!("{stem}{input}{history}"),
    ];
    names.extend((!overload.is_empty()).then(|| format!("{stem}{input}{history}With{overload}")));
    names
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
    if let Some(Assertion::Throws(_, exception)) = test
        .assertions
        .iter()
        .find(|assertion| matches!(assertion, Assertion::Throws(..)))
    {
        let name = exception.simple_name();
        let is_usual = [
            "IllegalArgument",
            "IllegalState",
            "NullPointer",
            "NoSuchElement",
            "IndexOutOfBounds",
        ]
        .iter()
        .any(|usual| name.starts_with(usual));
        let is_explained = !input(test).is_empty() || !history(test).is_empty();
        return if is_usual && is_explained {
            "Throws".into()
        } else {
            format!("Throws{}", name.strip_suffix("Exception").unwrap_or(&name))
        };
    }
    if op.name() == "hashCode" {
        return "AgreesForObjectsMadeAlike".into();
    }
    let observer = (test.act + 1..test.sequence.len())
        .find(|index| expectation(*index).is_some())
        .map(|index| &test.sequence[index]);
    let changed = observer
        .filter(|observer| observer.vars().all(|var| var != test.act) || op.is_constructor());
    match (expectation(test.act), changed) {
        (None | Some(Expected::SameAs(_) | Expected::Literal(Literal::Null)), Some(observer)) => {
            let verb = if op.is_constructor() {
                "Sets"
            } else if test.has_effect {
                "Updates"
            } else {
                "Keeps"
            };
            match property(observer.op.name()) {
                _ if observer.op.mocked_member().is_some() => {
                    format!(
                        "Calls{}",
                        capitalised(
                            observer
                                .op
                                .mocked_member()
                                .map_or("", |member| member.name.as_str())
                        )
                    )
                }
                "" | "String" | "Array" | "get" | "contains" => format!("{verb}Contents"),
                name if test.has_effect && op.name().ends_with(name) => "TakesEffect".into(),
                name => format!("{verb}{}", capitalised(name)),
            }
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
        _ => capitalised(&after_type(ty)),
    }
}

fn peculiarity(literal: &Literal) -> Option<&'static str> {
    Some(
        match (
            literal,
            literal
                .as_number()
                .filter(|_| !matches!(literal, Literal::Char(_))),
        ) {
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
        },
    )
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
            Arg::Var(var) => Some("Empty").filter(|_| {
                test.sequence[*var].op.is_array() && test.sequence[*var].args.is_empty()
            })?,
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
    let is_injection = |op: &Op| matches!(op.action, Action::WriteField(field) if field.visibility < Visibility::Public);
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
