//! Cuts a sentence's spans into words, names, numbers, strings and symbols.

use java::javadoc::{Sentence, Span};

const SYMBOLS: [&str; 9] = ["...", "..", "<=", ">=", "==", "!=", "&&", "||", "--"];

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    /// Whether it was set in code font, or is a link.
    pub is_code: bool,
    /// The target of the link that this word is a part of the label of.
    pub link: Option<String>,
}

pub fn tokens(sentence: &Sentence) -> Vec<Token> {
    let mut tokens = Vec::new();
    for span in &sentence.spans {
        let code = |text: &str| Token {
            text: text.to_owned(),
            is_code: true,
            link: None,
        };
        match span {
            Span::Text(text) => split(text, false, &mut tokens),
            Span::Code(text)
                if text.starts_with(['<', '>', '=', '!', '[', '≤', '≥'])
                    || text.contains("..") && !text.contains("...") =>
            {
                split(text, true, &mut tokens);
            }
            Span::Code(text) => tokens.push(code(text)),
            Span::Link { target, label } if label.is_empty() => tokens.push(code(target)),
            Span::Link { target, label } => {
                let path = target.split('(').next().unwrap_or_default();
                let name = path.rsplit(['#', '.']).next().unwrap_or_default();
                if label
                    .split('(')
                    .next()
                    .unwrap_or_default()
                    .rsplit(['#', '.'])
                    .next()
                    == Some(name)
                {
                    // A label without parameters means the method as such, whichever overload the
                    // link leads to.
                    tokens.push(code(if label.contains('(') && !label.contains("()") {
                        target
                    } else {
                        path
                    }));
                } else {
                    let first = tokens.len();
                    split(label, false, &mut tokens);
                    tokens[first..]
                        .iter_mut()
                        .for_each(|token| token.link = Some(path.to_owned()));
                }
            }
        }
    }
    tokens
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
        let parts = match (lower.as_str(), lower.strip_suffix("n't")) {
            ("cannot" | "can't", _) => vec!["can", "not"],
            ("won't", _) => vec!["will", "not"],
            (_, Some(verb)) => vec![verb, "not"],
            ("it's", _) => vec!["it", "is"],
            ("you'll", _) => vec!["you", "will"],
            ("iff", _) => vec!["if", "and", "only", "if"],
            _ => word
                .strip_suffix("'s")
                .filter(|owner| !owner.is_empty())
                .map_or(vec![word], |owner| vec![owner, "'s"]),
        };
        for part in parts {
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

fn token_length(text: &str, before: Option<char>) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut characters = text.chars();
    let (first, second) = (
        characters.next().unwrap_or(' '),
        characters.next().unwrap_or(' '),
    );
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
