//! The calls and the methods that a sentence names, in code font or not.

use java::javadoc::{Sentence, Span};

use super::snippet::{chain_length, name_length, operand_length};
use crate::lexicon::ranges;
use crate::translate::scope::Scope;

pub struct Mention {
    /// As written, and then as linked if that differs.
    pub spellings: Vec<String>,
    /// The position of the span that it ends in.
    pub span: usize,
    /// The rest of the sentence.
    pub tail: String,
}

/// One span's place in the sentence's text.
struct Stretch<'a> {
    start: usize,
    end: usize,
    is_code: bool,
    target: Option<&'a str>,
}

pub fn of(scope: &Scope, sentence: &Sentence) -> Vec<Mention> {
    let (text, stretches) = spelled(sentence);
    let code_at = |at: usize| stretches.iter().find(|it| it.is_code && it.start == at);
    let mut mentions = Vec::new();
    let mut start = 0;
    while let Some(letter) = text[start..].chars().next() {
        let rest = &text[start..];
        let mut end = match code_at(start) {
            Some(code) => code.end,
            None if is_plain_call(scope, rest) => start + operand_length(rest),
            None => {
                start += name_length(rest).max(letter.len_utf8());
                continue;
            }
        };
        loop {
            let further = code_at(end).map_or(end + continuation(&text[end..]), |code| code.end);
            if further == end {
                break;
            }
            end = further;
        }
        let target = code_at(start).and_then(|code| code.target);
        let mut spellings = vec![text[start..end].to_owned()];
        spellings.extend(target.map(str::to_owned));
        spellings.dedup();
        mentions.push(Mention {
            spellings,
            span: stretches.iter().position(|it| it.end >= end).unwrap_or(0),
            tail: text[end..].to_owned(),
        });
        start = end;
    }
    mentions
}

/// The sentence's text, in which a link shows its label only if that is a call.
fn spelled(sentence: &Sentence) -> (String, Vec<Stretch<'_>>) {
    let mut text = String::new();
    let mut stretches = Vec::new();
    for span in &sentence.spans {
        let (shown, target) = match span {
            Span::Text(shown) | Span::Code(shown) => (shown, None),
            Span::Link { target, label } if label.contains('(') => (label, Some(target.as_str())),
            Span::Link { target, .. } => (target, None),
        };
        stretches.push(Stretch {
            start: text.len(),
            end: text.len() + shown.len(),
            is_code: !matches!(span, Span::Text(_)) && !shown.is_empty(),
            target,
        });
        text.push_str(shown);
    }
    (text, stretches)
}

fn is_plain_call(scope: &Scope, text: &str) -> bool {
    let operand = &text[..operand_length(text)];
    let starts_like_code = text.starts_with(|letter: char| letter.is_alphabetic() || letter == '!');
    let is_method = operand.contains(char::is_uppercase) && scope.family.method(operand).is_some();
    starts_like_code && (is_method || operand.contains('(') && !operand.ends_with("(s)"))
}

/// The length of what goes on with the code before it: more of a chain, or an operator and its
/// operand.
fn continuation(text: &str) -> usize {
    let mut parts = text.splitn(3, ' ');
    if let (Some(""), Some(operator), Some(rest)) = (parts.next(), parts.next(), parts.next())
        && ranges::OPERATORS.has(operator)
        && operator != "-"
        && operand_length(rest) > 0
    {
        return text.len() - rest.len() + operand_length(rest);
    }
    chain_length(text)
}
