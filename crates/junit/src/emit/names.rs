//! Names for tests, after the behaviour that they show.

use java::api::{Type, Visibility, simple_name};
use model::sequence::{Action, Arg, Expected, Literal, Op, Reply, TestCase};

use super::conditions::{Condition, conditions_of};
use super::peculiarity::Peculiarity;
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
    let class = receiver.or(op.member().map(|member| member.owner));
    match (class.filter(|class| *class != subject), maker) {
        (Some(class), _) if java::api::is_within(&class, subject) => {
            decapitalised(simple_name(&class)) + &capitalised(&member)
        }
        (Some(_), Some(maker)) => decapitalised(property(maker.name())) + &capitalised(&member),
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
    } else if let Some(thrown) = test.thrown() {
        let documented = test.purpose.as_deref().and_then(prose::of_reason);
        let guard = conditions.last().map(when).unwrap_or_default();
        let null = match odd_input(test) {
            Some((Peculiarity::Null, words)) if thrown.is("java.lang.NullPointerException") => {
                words
            }
            _ => String::new(),
        };
        vec![
            null,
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
    match odd_input(test) {
        None | Some((Peculiarity::Zero | Peculiarity::Negative, _)) => String::new(),
        Some((_, words)) => words,
    }
}

fn input(test: &TestCase) -> String {
    odd_input(test).map(|(_, words)| words).unwrap_or_default()
}

/// What stands out most among the last call's arguments, and its words, as `ForNullKey`.
fn odd_input(test: &TestCase) -> Option<(Peculiarity, String)> {
    let act = &test.sequence[test.act];
    let of = |(position, arg): (usize, &Arg)| {
        let odd = Peculiarity::of_argument(test, arg)?;
        if matches!(odd, Peculiarity::Itself | Peculiarity::DeserializedCopy) {
            return Some((odd, format!("For{odd}")));
        }
        let name = match act.op.member()?.parameter_names.get(position) {
            Some(name) if name.len() > 2 && act.arguments().len() > 1 => capitalised(name),
            _ => String::new(),
        };
        Some((odd, format!("For{odd}{name}")))
    };
    let all = act.arguments().iter().enumerate().filter_map(of);
    all.min_by_key(|(odd, _)| odd.commonness())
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
