//! Worked examples: a call and its value, in a row of a table, a line of code or a sentence.

use base::text::single_spaced;
use java::javadoc::{Member, Param, Sample, Sentence};

use super::Stated;
use super::mentions;
use super::passage::Passage;
use super::resolve::{Context, resolved};
use super::snippet::{
    enclosed_length, items, name_length, operand_length, outside_literals, without_markup,
};
use crate::lexicon::promises;
use crate::spec::{Claim, Code, Condition, Origin, Promise};
use crate::translate::Finding;
use crate::translate::family::naming;
use crate::translate::scope::Scope;

/// A longer block is a program, and no table.
const MOST_LINES: usize = 200;
/// So many words may stand between a call and its value in a sentence.
const MOST_LINKING_WORDS: usize = 4;

pub fn in_samples(scope: &Scope) -> Vec<Stated> {
    let comment = scope.comment;
    let samples = comment.description.code.iter().chain(&comment.result.code);
    samples
        .flat_map(|sample| in_sample(scope, sample))
        .collect()
}

fn in_sample(scope: &Scope, sample: &Sample) -> Vec<Stated> {
    let mut stated = Vec::new();
    let mut set_up = String::new();
    // After a line that cannot be read, nobody knows what the variables hold.
    let mut is_lost = false;
    for (line, text) in (sample.line..).zip(without_markup(&sample.text).lines().take(MOST_LINES)) {
        let (code, remark) = split_comment(text);
        if let Some((call, value)) = row(code, remark) {
            let mut finding = example(scope, "", call, value);
            if finding.is_none() && !is_lost {
                finding = example(scope, &set_up, call, value);
            }
            stated.push(Stated {
                sentence: Sentence {
                    text: single_spaced(text),
                    line,
                    spans: Vec::new(),
                },
                origin: if scope.member.is_some() {
                    Origin::Description
                } else {
                    Origin::Class
                },
                findings: Vec::from_iter(finding),
            });
            if !code.starts_with(call) && code.ends_with(';') && !code.starts_with("assert") {
                set_up += code;
            } else if !set_up.is_empty() {
                set_up += &format!("{call};");
            }
        } else if code.ends_with(';') && Code::parse(code).is_ok() {
            set_up += code;
        } else {
            is_lost |= !code.is_empty();
        }
    }
    stated
}

/// The code of a line, and what follows its `//`.
fn split_comment(line: &str) -> (&str, &str) {
    let mut slashes = outside_literals(line).filter(|(at, ..)| line[*at..].starts_with("//"));
    match slashes.next() {
        Some((at, ..)) => (line[..at].trim(), line[at + 2..].trim()),
        None => (line.trim(), ""),
    }
}

/// The call and the value of `f(1) = 2`, `f(1); // returns 2` or `assertEquals(2, f(1));`.
fn row<'a>(code: &'a str, remark: &'a str) -> Option<(&'a str, &'a str)> {
    if let Some(list) = code.strip_prefix("assertEquals(") {
        let [value, call] = items(list.trim_end_matches(';').strip_suffix(')')?)[..] else {
            return None;
        };
        return Some((call, value));
    }
    let code = code.strip_prefix("assert ").unwrap_or(code);
    let declaration = code
        .split_once(" = ")
        .filter(|(left, _)| !left.contains('('));
    let code = declaration.map_or(code, |(_, value)| value.trim_start());
    let (call, rest) = code.split_at(operand_length(code));
    let rest = rest.trim_start_matches([' ', '\t', ';']);
    let (value, after) = match rest {
        "" => value_in(remark)?,
        _ => value_in(rest).filter(|(value, _)| !rest.starts_with(value))?,
    };
    let is_all = after
        .trim_start_matches([' ', '.', ';', ','])
        .chars()
        .next()
        .is_none_or(|it| it == '(');
    (call.contains('(') && is_all).then_some((call, value))
}

/// The value after the signs or words that announce one, and the text that follows it.
fn value_in(mut text: &str) -> Option<(&str, &str)> {
    for _ in 0..=MOST_LINKING_WORDS {
        text = text.trim_start();
        let is_sign = |letter| "=-><→⇒:".contains(letter);
        let signs = text.find(|letter| !is_sign(letter)).unwrap_or(text.len());
        let link = &text[..signs.max(name_length(text))];
        if !promises::BEFORE_VALUE.has(&link.to_lowercase()) {
            let length = operand_length(text);
            return (length > 0).then(|| text.split_at(length));
        }
        text = &text[link.len()..];
    }
    None
}

/// The model has said that the sentence gives examples, so any few words may link a call to its
/// value.
pub fn in_sentence(scope: &Scope, passage: &Passage) -> Stated {
    let mut findings = Vec::new();
    for mention in mentions::of(scope, passage.sentence) {
        let written = &mention.spellings[0];
        if let Some((call, value)) = row(split_comment(written).0, "") {
            findings.extend(example(scope, "", call, value));
            continue;
        }
        let mut tail = mention.tail.trim_start();
        for _ in 0..=MOST_LINKING_WORDS {
            let (word, rest) = tail.split_at(operand_length(tail));
            if word.is_empty()
                || promises::BEFORE_OTHER_CLAUSE.has(word)
                || word.contains('(') && !word.starts_with('"')
            {
                break;
            }
            if let Some(finding) = example(scope, "", written, word) {
                findings.push(finding);
                break;
            }
            tail = rest.trim_start();
        }
    }
    Stated {
        sentence: passage.sentence.clone(),
        origin: passage.place.origin(),
        findings,
    }
}

fn example(scope: &Scope, set_up: &str, call: &str, value: &str) -> Option<Finding> {
    let value = resolved(scope, &as_java(value, "Object[]"), Context::Closed)?;
    let call = with_arrays(scope, call);
    let text = if set_up.is_empty() {
        call.clone()
    } else {
        format!("{set_up} return {call};")
    };
    let code = resolved(scope, &text, Context::Closed)?;
    let member = shown(scope, &Code::parse(&call).ok()?)?;
    let is_documented = scope.member.is_some_and(|own| std::ptr::eq(own, member));
    let claim = Claim::Keeps {
        guard: Condition::Always,
        promise: Promise::Example { code, value },
    };
    Some(Finding {
        members: (!is_documented).then(|| vec![naming(member)]),
        ..claim.into()
    })
}

/// `[1, 2]` as an array of this type.
fn as_java(written: &str, array_type: &str) -> String {
    match written.strip_prefix(['[', '{']) {
        Some(rest) if enclosed_length(written) == Some(written.len()) => {
            format!("new {array_type} {{{}}}", &rest[..rest.len() - 1])
        }
        _ => written.to_owned(),
    }
}

/// Tables write the arrays that the documented member takes as lists.
fn with_arrays(scope: &Scope, call: &str) -> String {
    let parts = call
        .split_once('(')
        .and_then(|(name, rest)| Some((name, items(rest.strip_suffix(')')?))));
    let Some((name, arguments)) = parts.filter(|(name, it)| {
        it.len() == scope.params().len()
            && enclosed_length(&call[name.len()..]) == Some(call.len() - name.len())
    }) else {
        return call.to_owned();
    };
    let typed = |(written, param): (&&str, &Param)| {
        let type_name = param.of_type.name.replace("...", "[]");
        match type_name.strip_suffix("[]") {
            Some(element) if element.len() == 1 => as_java(written, "Object[]"),
            // The table of another overload has been copied, and its 1 stands for '1'.
            Some("char")
                if written.starts_with('[')
                    && written.contains(char::is_numeric)
                    && !written.contains('\'') =>
            {
                (*written).to_owned()
            }
            // A bare null would leave the overload open.
            Some(_) if *written == "null" => format!("({type_name}) null"),
            Some(_) => as_java(written, &type_name),
            None => (*written).to_owned(),
        }
    };
    let arguments: Vec<String> = arguments.iter().zip(scope.params()).map(typed).collect();
    format!("{name}({})", arguments.join(", "))
}

/// The documented member if the code calls it, and else the class's method that it calls last.
fn shown<'a>(scope: &'a Scope, call: &Code) -> Option<&'a Member> {
    let syntax = call.syntax()?;
    let mut called = Vec::new();
    for node in syntax.nodes() {
        let name = match node.kind() {
            "method_invocation" => syntax.text(node.child_by_field_name("name")?),
            "object_creation_expression" => "<init>",
            _ => continue,
        };
        called.push((
            name,
            node.child_by_field_name("arguments")?.named_child_count(),
        ));
    }
    let takes = |member: &Member, count: usize| {
        let is_varargs = member
            .params
            .last()
            .is_some_and(|it| it.of_type.name.ends_with("..."));
        member.params.len() == count || is_varargs && member.params.len() <= count + 1
    };
    let is_called = |own: &&Member| {
        called
            .iter()
            .any(|(name, count)| own.name == *name && takes(own, *count))
    };
    scope.member.filter(is_called).or_else(|| {
        let (name, count) = *called.first()?;
        let mut overloads = scope.family.overloads(name);
        overloads.retain(|member| takes(member, count));
        match overloads[..] {
            [only] => Some(only),
            _ => None,
        }
    })
}
