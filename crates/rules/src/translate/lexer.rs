//! Cuts a sentence's spans into words, names, numbers, strings and symbols.

use java::javadoc::{Sentence, Span};

use crate::lexicon::grammar;

const SYMBOLS: [&str; 9] = ["...", "..", "<=", ">=", "==", "!=", "&&", "||", "--"];

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    /// Whether it was set in code font, or is a link.
    pub is_code: bool,
    /// The target of the link that this word is a part of the label of.
    pub link: Option<String>,
}

impl Token {
    pub fn code(text: &str) -> Token {
        Token {
            text: text.to_owned(),
            is_code: true,
            link: None,
        }
    }
}

pub fn tokens(sentence: &Sentence) -> Vec<Token> {
    let mut tokens = Vec::new();
    for span in &sentence.spans {
        match span {
            Span::Text(text) => split(text, false, &mut tokens),
            Span::Code(text) if is_bound_or_range(text) => split(text, true, &mut tokens),
            Span::Code(text) => tokens.push(Token::code(text)),
            Span::Link { target, label } => link(target, label, &mut tokens),
        }
    }
    tokens
}

/// `>= 0`, `[0, 9]` and `0..9` are parts of the sentence, though in code font.
fn is_bound_or_range(code: &str) -> bool {
    code.starts_with(['<', '>', '=', '!', '[', '≤', '≥'])
        || code.starts_with('(') && code.contains(',') && code.matches('(').count() == 1
        || code.contains("..") && !code.contains("...")
}

fn link(target: &str, label: &str, tokens: &mut Vec<Token>) {
    let path = without_parameters(target);
    if label.is_empty() {
        tokens.push(Token::code(target));
    } else if last_name(without_parameters(label)) == last_name(path) {
        // A label without parameters means the method as such, whichever overload the link leads
        // to.
        let has_parameters = label.contains('(') && !label.contains("()");
        tokens.push(Token::code(if has_parameters { target } else { path }));
    } else {
        let first = tokens.len();
        split(label, false, tokens);
        for token in &mut tokens[first..] {
            token.link = Some(path.to_owned());
        }
    }
}

fn without_parameters(reference: &str) -> &str {
    reference.split('(').next().unwrap_or_default()
}

fn last_name(path: &str) -> &str {
    path.rsplit(['#', '.']).next().unwrap_or_default()
}

fn split(text: &str, is_code: bool, tokens: &mut Vec<Token>) {
    let text = text
        .replace('’', "'")
        .replace('≤', "<=")
        .replace('≥', ">=")
        .replace('−', "-")
        .replace(['–', '—'], " - ");
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let before = text[..text.len() - rest.len()].chars().next_back();
        let (word, after) = rest.split_at(token_length(rest, before));
        let lower = word.to_lowercase();
        for part in parts(word, &lower) {
            // Quotes around a name stand for code font.
            let name = part
                .strip_prefix('\'')
                .and_then(|rest| rest.strip_suffix('\''))
                .filter(|name| name.len() > 1);
            tokens.push(Token {
                text: name.unwrap_or(part).to_owned(),
                is_code: is_code || name.is_some(),
                link: None,
            });
        }
        rest = after.trim_start();
    }
}

/// The words of a contraction or a possessive, and else the word itself.
fn parts<'a>(word: &'a str, lower: &'a str) -> Vec<&'a str> {
    if let Some((_, whole)) = grammar::CONTRACTIONS
        .iter()
        .find(|(short, _)| *short == lower)
    {
        return whole.split(' ').collect();
    }
    // The second is a common slip: "does'nt".
    if let Some(verb) = lower.strip_suffix("n't").or(lower.strip_suffix("'nt")) {
        return vec![verb, "not"];
    }
    match word.strip_suffix("'s") {
        Some(owner) if !owner.is_empty() => vec![owner, "'s"],
        _ => vec![word],
    }
}

fn token_length(text: &str, before: Option<char>) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut characters = text.chars();
    let first = characters.next().unwrap_or(' ');
    let second = characters.next().unwrap_or(' ');
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        return symbol.len();
    }
    let follows_blank = before.is_none_or(|c| " ([<>=,.".contains(c));
    if first == '"' || first == '\'' && follows_blank && !text.starts_with("'s ") {
        let end = text[1..]
            .find(first)
            .filter(|&end| first == '"' || !text[1..=end].contains(' '));
        return end.map_or(1, |end| end + 2);
    }
    let is_signed = first == '-' && second.is_ascii_digit() && follows_blank;
    if !(is_letter(first) || is_signed || "#'".contains(first) && second.is_alphabetic()) {
        return first.len_utf8();
    }
    let is_number = first.is_ascii_digit() || is_signed;
    let mut end = first.len_utf8();
    while let Some(next) = text[end..].chars().next() {
        let rest = &text[end + next.len_utf8()..];
        let joins = match next {
            '.' | '#' => rest.starts_with(is_letter),
            '-' | '\'' => !is_number && rest.starts_with(char::is_alphabetic),
            ',' => {
                is_number
                    && rest.bytes().take_while(u8::is_ascii_digit).count() == 3
                    && !text.starts_with("0,")
            }
            '(' if !is_number => match rest.split_once(')') {
                Some((arguments, _)) if arguments.len() < 80 && !arguments.contains('(') => {
                    end += arguments.len() + 1;
                    true
                }
                _ => false,
            },
            _ => is_letter(next),
        };
        if !joins {
            break;
        }
        end += next.len_utf8();
    }
    end
}

/// Where the parenthesis that opens `tokens` closes.
pub fn closing(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().take(200).position(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth <= 0
    })
}
