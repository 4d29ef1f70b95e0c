//! The part of a finding's [wording](super::wording) that shows the values behind it.

use base::text::shortened;
use java::api::{MemberKind, simple_name};
use junit::emit::literal_text;
use model::exec::{Content, Value};
use model::sequence::{Arg, Statement, TestCase};

use super::fault::Reading;
use super::promises::Sides;
use super::wording::label;

/// A longer value would bury the sentence, and the test shows all of it.
const LONGEST_SHOWN: usize = 40;

/// "getTotal() is 3, not 2".
pub fn contrast(
    Sides {
        getter,
        promised,
        actual,
    }: &Sides,
) -> String {
    let subject = getter.map_or("it".to_owned(), label);
    format!(
        "{subject} is {}, not {}",
        spelled(actual),
        spelled(promised)
    )
}

fn spelled(value: &Value) -> String {
    let object = match value {
        Value::Literal(literal) => return junit::emit::literal_text(literal),
        Value::Object(object) => object,
    };
    match (&object.content, object.length) {
        (Content::EnumConstant(name) | Content::Class(name), _) => name.to_string(),
        (Content::Elements(elements), _) => {
            format!(
                "[{}]",
                elements.iter().map(spelled).collect::<Vec<_>>().join(", ")
            )
        }
        (_, Some(length)) => format!("of length {length}"),
        _ => format!("a {}", simple_name(&object.class)),
    }
}

/// "a.equals(b) is true and b.equals(a) is false, where a = new Tag(2) and b = new Tag(1)". `None`
/// if no reading can be put into words.
pub fn recital(test: &TestCase, readings: &[Reading]) -> Option<String> {
    let readings: Vec<&Reading> = readings.iter().filter(|it| tells(&it.value)).collect();
    if readings.is_empty() {
        return None;
    }
    let mut names = Names {
        test,
        readings: &readings,
        objects: Vec::new(),
        is_bare: false,
    };
    let mut clauses = names.clauses();
    // One object that is only ever the receiver needs no name.
    if let [only] = names.objects[..]
        && !test.sequence.passed_vars().any(|var| var == only)
    {
        names.is_bare = true;
        clauses = names.clauses();
    }
    let origins = names.origins();
    if origins.is_empty() {
        return Some(listed(&clauses));
    }
    Some(format!("{}, where {}", listed(&clauses), listed(&origins)))
}

/// That a call has given some object says nothing.
fn tells(value: &Value) -> bool {
    match value {
        Value::Literal(_) => true,
        Value::Object(object) => object.length.is_some() || object.content != Content::Opaque,
    }
}

fn listed(parts: &[String]) -> String {
    match parts {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => parts.concat(),
    }
}

/// Spells the calls of a test, with a letter for each object.
struct Names<'t> {
    test: &'t TestCase,
    readings: &'t [&'t Reading],
    /// The variables that have a letter, in the order of the alphabet.
    objects: Vec<usize>,
    /// Receivers are left out.
    is_bare: bool,
}

impl Names<'_> {
    fn clauses(&mut self) -> Vec<String> {
        let mut clauses = Vec::new();
        for Reading { statement, value } in self.readings.iter().copied() {
            let verb = if *statement < self.test.act {
                "was"
            } else {
                "is"
            };
            let (call, value) = (
                self.call(*statement),
                shortened(&spelled(value), LONGEST_SHOWN),
            );
            clauses.push(format!("{call} {verb} {value}"));
        }
        clauses
    }

    /// "a = new Tag(2)", for each object of which one call on plain values tells all.
    fn origins(&mut self) -> Vec<String> {
        let mut origins = Vec::new();
        if self.is_bare {
            return origins;
        }
        for object in self.objects.clone() {
            let maker = &self.test.sequence[object];
            let is_plain =
                maker.op.member().is_some() && maker.vars().all(|var| self.objects.contains(&var));
            if is_plain && !self.may_have_changed(object) {
                origins.push(format!("{} = {}", self.letter(object), self.call(object)));
            }
        }
        origins
    }

    fn may_have_changed(&self, object: usize) -> bool {
        let mut calls = self.test.sequence[..=self.test.act].iter().enumerate();
        calls.any(|(index, call)| {
            let is_shown = self.readings.iter().any(|it| it.statement == index);
            !is_shown && !call.op.only_reads() && call.vars().any(|var| var == object)
        })
    }

    fn letter(&mut self, object: usize) -> String {
        let known = self.objects.iter().position(|other| *other == object);
        let place = known.unwrap_or(self.objects.len());
        if known.is_none() {
            self.objects.push(object);
        }
        ('a'..='z')
            .nth(place)
            .map_or(format!("x{place}"), String::from)
    }

    /// An observer on the way to a reading is spelled out: `entrySet().toArray()`.
    fn is_observer(&self, var: usize) -> bool {
        let statement = &self.test.sequence[var];
        var != self.test.act && statement.may_throw && statement.op.has_receiver()
    }

    fn input(&mut self, arg: &Arg) -> String {
        match arg {
            Arg::Literal(literal) => shortened(&literal_text(literal), LONGEST_SHOWN),
            Arg::Var(var) if self.is_observer(*var) => self.call(*var),
            Arg::Var(var) => self.letter(*var),
        }
    }

    fn call(&mut self, index: usize) -> String {
        let statement: &Statement = &self.test.sequence[index];
        let Some(member) = statement.op.member() else {
            return self.letter(index);
        };
        let (class, name) = (simple_name(&member.owner), member.name);
        let callee = match statement.receiver() {
            _ if statement.op.is_constructor() => format!("new {class}"),
            _ if !statement.op.has_receiver() => format!("{class}.{name}"),
            Some(var) if self.is_bare && !self.is_observer(var) => name.to_string(),
            _ => format!("{}.{name}", self.input(&statement.args[0])),
        };
        if member.kind == MemberKind::Field {
            return callee;
        }
        let arguments = statement.arguments().iter();
        let arguments: Vec<String> = arguments.map(|arg| self.input(arg)).collect();
        format!("{callee}({})", arguments.join(", "))
    }
}
