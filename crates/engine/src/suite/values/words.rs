//! Puts words that fit their role in the place of texts that do not matter.

use std::collections::BTreeSet;

use java::api::{OBJECT, STRING};
use model::sequence::{Action, Arg, Catalog, Fixture, Literal, Sequence};

use super::Editor;

/// By the last word of a role. Any other role stands for itself.
const EXAMPLES: &[(&str, &str)] = &[
    ("address", "1 Main Street"),
    ("city", "Paris"),
    ("country", "France"),
    ("email", "ada@example.com"),
    ("filename", "file.txt"),
    ("firstname", "Ada"),
    ("host", "example.com"),
    ("lastname", "Lovelace"),
    ("mail", "ada@example.com"),
    ("phone", "5550100"),
    ("street", "Main Street"),
    ("telephone", "5550100"),
    ("url", "https://example.com"),
    ("username", "ada"),
    ("zone", "UTC"),
];
/// These say no more than the type does.
const VAGUE: &[&str] = &[
    "arg",
    "args",
    "array",
    "coll",
    "collection",
    "list",
    "obj",
    "object",
    "other",
    "val",
    "var",
];
/// These say only that it is a text.
const OF_TEXTS: &[&str] = &["input", "src", "str", "string"];
const LONGEST_WORD: usize = 24;
const MOST_TRIES: usize = 6;

/// A literal, and the word for it.
#[derive(Clone)]
struct Slot {
    index: usize,
    position: usize,
    old: Literal,
    word: String,
}

pub fn choose(catalog: &Catalog, editor: &mut Editor) {
    editor.adopt(with_texts_for_objects(catalog, &editor.sequence));
    let all = slots(&editor.sequence);
    if !editor.adopt(worded(&editor.sequence, &all)) {
        word_in_parts(editor, &all);
    }
    editor.adopt(in_alphabet(&editor.sequence));
}

/// Some text has to stay as it is, or has to be the same in two roles.
fn word_in_parts(editor: &mut Editor, all: &[Slot]) {
    let with_first_word = |slot: &Slot| {
        let first = all.iter().find(|other| other.old == slot.old);
        Slot {
            word: first.unwrap_or(slot).word.clone(),
            ..slot.clone()
        }
    };
    let alike: Vec<Slot> = all.iter().map(with_first_word).collect();
    let words: BTreeSet<&String> = all.iter().map(|slot| &slot.word).collect();
    if words.len() < 2 {
        return;
    }
    for word in words.into_iter().take(MOST_TRIES) {
        let of_role: Vec<Slot> = (all.iter().filter(|slot| slot.word == *word).cloned()).collect();
        editor.adopt(worded(&editor.sequence, &of_role));
    }
    let is_left =
        |slot: &&Slot| editor.sequence[slot.index].args[slot.position].literal() == Some(&slot.old);
    let left: Vec<Slot> = alike.iter().filter(is_left).cloned().collect();
    editor.adopt(worded(&editor.sequence, &left));
}

/// What the shrinker leaves of a text that does not matter.
pub fn is_filler(literal: &Literal) -> bool {
    literal.as_text().is_some_and(|units| {
        let is_letters = units
            .iter()
            .all(|unit| u8::try_from(*unit).is_ok_and(|byte| byte.is_ascii_lowercase()));
        !units.is_empty()
            && is_letters
            && (units.len() <= 2 || units.iter().all(|unit| *unit == units[0]))
    })
}

/// A `false` or a `2L` where any object would do looks as if it meant something.
fn with_texts_for_objects(catalog: &Catalog, sequence: &Sequence) -> Option<Sequence> {
    let (mut edited, mut has_changed) = (sequence.clone(), false);
    for (index, position, literal) in sequence.literals() {
        let wanted = sequence[index].op.input(position);
        let is_odd = literal.primitive().is_some() && !matches!(literal, Literal::Int(_));
        let is_of_texts = sequence[index].op.inputs[0]
            .arguments()
            .iter()
            .any(|ty| ty.is(STRING));
        let text = Arg::Literal(Literal::text("z"));
        if (is_odd || (is_of_texts && literal.primitive().is_some()))
            && wanted.is(OBJECT)
            && catalog.accepts(wanted, &text, sequence)
        {
            (edited[index].args[position], has_changed) = (text, true);
        }
    }
    has_changed.then_some(edited)
}

fn slots(sequence: &Sequence) -> Vec<Slot> {
    let slot = |(index, position, old): (usize, usize, &Literal)| {
        let role = role(sequence, index, position)?;
        let example = example(&role);
        let is_any = is_filler(old) || (example.is_some() && old.as_text()?.len() > 2);
        let word = example.map_or(role, str::to_owned);
        (is_any && *old != Literal::text(&word)).then(|| Slot {
            index,
            position,
            old: old.clone(),
            word,
        })
    };
    sequence.literals().filter_map(slot).collect()
}

/// Equal texts for one word stay equal, and different ones stay different.
fn worded(sequence: &Sequence, slots: &[Slot]) -> Option<Sequence> {
    let mut edited = sequence.clone();
    for slot in slots {
        let mut of_word: Vec<&Literal> = Vec::new();
        for other in slots.iter().filter(|other| other.word == slot.word) {
            if !of_word.contains(&&other.old) {
                of_word.push(&other.old);
            }
        }
        let text = match of_word.iter().position(|old| **old == slot.old)? {
            0 => slot.word.clone(),
            earlier => numbered(&slot.word, earlier + 1),
        };
        edited[slot.index].args[slot.position] = Arg::Literal(Literal::text(&text));
    }
    (!slots.is_empty()).then_some(edited)
}

/// `ada2@example.com`, `file2.txt`, `title2`.
fn numbered(word: &str, number: usize) -> String {
    let (start, rest) = word.split_at(word.find(['@', '.']).unwrap_or(word.len()));
    format!("{start}{number}{rest}")
}

/// The fillers that are left become `a`, `b`, `c`, in the order that they have.
fn in_alphabet(sequence: &Sequence) -> Option<Sequence> {
    let fillers = || sequence.literals().filter(|(.., one)| is_filler(one));
    let sorted: BTreeSet<&[u16]> = fillers().filter_map(|(.., one)| one.as_text()).collect();
    let (mut edited, mut has_changed) = (sequence.clone(), false);
    for (index, position, old) in fillers() {
        let rank = sorted
            .iter()
            .position(|text| Some(*text) == old.as_text())?;
        let new = Literal::text(&('a'..='z').nth(rank)?.to_string());
        has_changed |= new != *old;
        edited[index].args[position] = Arg::Literal(new);
    }
    has_changed.then_some(edited)
}

fn role(sequence: &Sequence, index: usize, position: usize) -> Option<String> {
    let statement = &sequence[index];
    let op = &statement.op;
    let is_exception = op.is_constructor() && op.output.simple_name().ends_with("Exception");
    let name = match &op.action {
        Action::Fixture(Fixture::SetTimeZone) => "zone".into(),
        Action::Fixture(Fixture::SetProperty) if position == 1 => "value".into(),
        Action::Fixture(Fixture::WriteFile) if position == 2 => "content".into(),
        Action::Fixture(Fixture::ZipOf) => "filename".into(),
        Action::Fixture(fixture) if fixture.writes_file() => "filename".into(),
        Action::Call { member, .. } if member.owner == model::sequence::PATH => "file".into(),
        _ if is_exception && index < sequence.last_index() && op.inputs.len() == 1 => {
            "failure".into()
        }
        _ if op.is_array() => singular(&role_of_object(sequence, index)?),
        _ => statement.role(position)?,
    };
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if OF_TEXTS.contains(&name) {
        return Some("text".into());
    }
    let is_word = (3..=LONGEST_WORD).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_word && !VAGUE.contains(&name)).then(|| name.to_owned())
}

/// What an array or a list is passed as, through whatever of the JDK's wraps it.
fn role_of_object(sequence: &Sequence, var: usize) -> Option<String> {
    let (user, position) = sequence.iter().enumerate().find_map(|(user, statement)| {
        let position = statement
            .args
            .iter()
            .position(|arg| arg.var() == Some(var))?;
        Some((user, position))
    })?;
    let wraps = sequence[user]
        .op
        .member()
        .is_none_or(|member| member.owner.starts_with("java."));
    if wraps {
        role_of_object(sequence, user)
    } else {
        sequence[user]
            .role(position)
            .filter(|role| !VAGUE.contains(&role.as_str()))
    }
}

fn singular(noun: &str) -> String {
    match noun.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if noun.ends_with("ss") => noun.into(),
        None => noun.strip_suffix('s').unwrap_or(noun).into(),
    }
}

fn example(role: &str) -> Option<&'static str> {
    let whole = role.to_lowercase();
    let last = last_word(role);
    let known = EXAMPLES
        .iter()
        .find(|(name, _)| *name == whole || *name == last);
    known.map(|(_, example)| *example)
}

/// `port` for `serverPort`.
pub fn last_word(role: &str) -> String {
    role[role.rfind(char::is_uppercase).unwrap_or(0)..].to_lowercase()
}
