//! Names for tests, after the behaviour that they show.

use java::api::{Type, Visibility, simple_name};
use model::sequence::{Action, Arg, Expected, Literal, Op, Reply, TestCase};

use super::conditions::{Condition, conditions_of};
use super::traits::{cause, traits_of};
use super::words::{capitalised, decapitalised, property, words_of};
use super::{outcome, prose};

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

/// The name of a regression test, unless another needs it too. `others` are the conditions of each
/// other test in which the same member returns.
pub fn plain_name(test: &TestCase, subject: &str, others: &[&[Condition]]) -> String {
    let (effect, situation) = (effect(test), situation(test, others));
    // A comment may have said so already.
    stem(test, subject) + effect.trim_end_matches(&situation) + &situation
}

/// The name of a test that makes several calls like this one.
pub fn name_of_table(test: &TestCase, subject: &str) -> String {
    if test.thrown().is_some() {
        return plain_name(test, subject, &[]);
    }
    let given = Some(compared(test)).filter(|words| !words.is_empty());
    stem(test, subject) + &outcome::returning_any(test) + &given.unwrap_or_else(|| input(test))
}

/// Names for a regression test, from the shortest to the most specific.
pub fn regression_names(test: &TestCase, subject: &str) -> Vec<String> {
    let plain = plain_name(test, subject, &[]);
    let longer = traits_of(test).into_iter().map(|one| one.after(&plain));
    std::iter::once(plain.clone()).chain(longer).collect()
}

/// What a test's name says of the outcome, after the stem.
pub fn effect(test: &TestCase) -> String {
    match test.thrown() {
        Some(_) if test.passes_on_failure() => "PassesOnFailure".into(),
        Some(exception) => throwing(test, exception),
        None => outcome::returning(test),
    }
}

/// The exception goes unnamed if the rest of the name says why it is thrown.
fn throwing(test: &TestCase, exception: Type) -> String {
    let name = exception.simple_name();
    let short = name
        .strip_suffix("Exception")
        .filter(|it| words_of(it).len() > 1);
    let is_usual = exception
        .class_name()
        .is_some_and(|class| class.starts_with("java.lang."));
    if !cause(test).is_empty() || (is_usual && !situation(test, &[]).is_empty()) {
        return "Throws".into();
    }
    format!("Throws{}", short.unwrap_or(&name))
}

/// When the outcome comes about, in the most telling words that there are.
fn situation(test: &TestCase, others: &[&[Condition]]) -> String {
    let conditions = conditions_of(test);
    let when = |condition: &Condition| format!("When{}", condition.words);
    let choices = if test.passes_on_failure() {
        vec![failing_part(test)]
    } else if test.thrown().is_some() {
        let documented = test.purpose.as_deref().and_then(prose::of_reason);
        let guard = conditions.last().map(when).unwrap_or_default();
        let null = Some(input(test)).filter(|words| words.starts_with("ForNull"));
        let null = null.filter(|_| {
            test.thrown()
                .is_some_and(|it| it.is("java.lang.NullPointerException"))
        });
        vec![
            null.unwrap_or_default(),
            cause(test),
            documented.map_or(String::new(), |words| format!("When{words}")),
            guard,
            input(test),
            history(test),
        ]
    } else {
        let near = conditions.iter().filter(|one| one.is_near);
        let near = decisive(near, others).map(when).unwrap_or_default();
        // What has happened to an object says more than the fields that it has left behind.
        if test.sequence[test.act].arguments().is_empty() {
            vec![history(test), near]
        } else {
            vec![
                compared(test),
                strange_input(test),
                near,
                words_of_input(test),
                input(test),
                history(test),
            ]
        }
    };
    let mut said = choices.into_iter().filter(|words| !words.is_empty());
    said.next().unwrap_or_default()
}

/// The last of the conditions that fewest of the `others` share, unless all do.
fn decisive<'c>(
    conditions: impl DoubleEndedIterator<Item = &'c Condition>,
    others: &[&[Condition]],
) -> Option<&'c Condition> {
    let sharers =
        |condition: &&Condition| others.iter().filter(|its| its.contains(condition)).count();
    let rarest = conditions.rev().min_by_key(sharers);
    rarest.filter(|condition| sharers(condition) < others.len())
}

fn failing_part(test: &TestCase) -> String {
    let mut ops = test.sequence.iter().map(|statement| &statement.op);
    let mocked = ops.find_map(|op| match &op.action {
        Action::Answer(call, Reply::Throws) => Some(call.member.name),
        _ => None,
    });
    format!(
        "Of{}",
        capitalised(mocked.as_ref().map_or("callback", |name| name.as_str()))
    )
}

/// What an object is compared with by `equals`, unless the fields tell.
fn compared(test: &TestCase) -> String {
    let act = &test.sequence[test.act];
    let ("equals", [Arg::Var(object), other]) = (act.op.name(), &act.args[..]) else {
        return String::new();
    };
    let is_equal = test.expected_of(test.act) == Some(&Expected::Literal(Literal::Boolean(true)));
    let ty = |var: usize| test.sequence[var].op.output;
    match other {
        Arg::Var(other) if ty(*other) == ty(*object) && other != object && is_equal => {
            "ForEqualObject"
        }
        Arg::Var(other) if ty(*other).erased() != ty(*object).erased() && !is_equal => {
            "ForOtherType"
        }
        Arg::Literal(value) if *value != Literal::Null => "ForOtherType",
        _ => "",
    }
    .into()
}

/// The first words of a document that the call reads, as in `ForOldMode`.
fn words_of_input(test: &TestCase) -> String {
    let mut inputs: Vec<&Arg> = test.sequence[test.act].arguments().iter().collect();
    let mut texts = Vec::new();
    while let Some(input) = inputs.pop() {
        match input {
            Arg::Literal(value) => texts.extend(value.as_text()),
            Arg::Var(var)
                if test.sequence[*var]
                    .op
                    .member()
                    .is_none_or(|it| it.owner.starts_with("java.")) =>
            {
                inputs.extend(&test.sequence[*var].args)
            }
            Arg::Var(_) => {}
        }
    }
    let [text] = texts[..] else {
        return String::new();
    };
    prose::of_document(&String::from_utf16_lossy(text))
        .map_or(String::new(), |words| format!("For{words}"))
}

/// A zero or a negative number may well be an ordinary input.
fn strange_input(test: &TestCase) -> String {
    let is_number =
        |words: &String| words.starts_with("ForZero") || words.starts_with("ForNegative");
    Some(input(test))
        .filter(|words| !is_number(words))
        .unwrap_or_default()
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
                if matches!(made.op.action, Action::SerialCopy) {
                    return Some((0, "ForDeserializedCopy".to_owned()));
                }
                let is_varargs = statement.op.member()?.is_varargs && made.op.is_array();
                if is_varargs || !test.sequence.is_left_empty(*var, test.act) {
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
            ["Empty", "Negative", "Zero"]
                .iter()
                .position(|it| *it == adjective)
                .map_or(0, |at| at + 1),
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
        .filter(|call| !call.op.name().is_empty() && !is_injection(&call.op))
        .filter(|call| !call.op.member().is_some_and(|member| member.is_accessor));
    match calls.rev().find(|statement| {
        statement.receiver().is_some_and(|other| {
            other == receiver || test.sequence[receiver].receiver() == Some(other)
        }) && !statement.op.only_reads()
            && statement.op.id != test.sequence[receiver].op.id
    }) {
        Some(earlier) if earlier.op.id == test.sequence[test.act].op.id => "WhenCalledAgain".into(),
        Some(earlier) => format!("After{}", capitalised(earlier.op.name())),
        None if test.act == receiver + 1
            && test.sequence[receiver].op.is_constructor()
            && test.sequence[receiver].args.is_empty()
            && test.sequence[test.act].arguments().is_empty() =>
        {
            let is_getter = test.sequence[test.act]
                .op
                .member()
                .is_some_and(|it| it.is_accessor);
            if is_getter { "ByDefault" } else { "WhenNew" }.into()
        }
        None => String::new(),
    }
}
