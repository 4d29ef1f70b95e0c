//! Gives each token its meaning in the code, and a plain word for the parser to read in its place.
//!
//! The parser has seen web text and no Java. A method becomes "John" and a value "Mary", which it
//! never takes for verbs, and which lets sentences that differ only in their names share one parse.

use java::javadoc::Sentence;

use super::lexer::{self, Token, closing};
use super::scope::Scope;
use super::words::{Meaning, Reference, Word};
use super::{formula, idioms};
use crate::lexicon::{Words, boundaries, calls, grammar, ranges, values};
use crate::spec::Term;
use crate::spec::expression::Names;
use crate::spec::signature::param_types;

const MAX_ASIDE_DEPTH: usize = 3;

/// The words of a sentence. What stands in parentheses is set aside, since it leads the parser
/// astray.
pub fn words(scope: &Scope, sentence: &Sentence) -> Vec<Word> {
    let mut tokens = lexer::tokens(sentence);
    // A whole sentence in parentheses is no aside.
    if tokens.first().is_some_and(|first| first.text == "(")
        && let Some(end) = closing(&tokens)
        && end + 2 >= tokens.len()
    {
        tokens.remove(end);
        tokens.remove(0);
    }
    mark_open_intervals(&mut tokens);
    let mut words = words_of(scope, &tokens, 0);
    let opening = words
        .iter()
        .take_while(|word| word.is(boundaries::LEADING_MARKS))
        .count();
    words.drain(..opening);
    words
}

/// Rewrites "in (0, 1)" as "in ]0, 1[", so that it is not set aside.
fn mark_open_intervals(tokens: &mut [Token]) {
    for at in 1..tokens.len() {
        let [before, open, _, comma, _, close, ..] = &mut tokens[at - 1..] else {
            break;
        };
        let is_announced = ranges::BEFORE_INTERVAL.has(&before.text);
        let is_closed = close.text == "]" || close.text == ")" && is_announced;
        if open.text == "(" && comma.text == "," && is_closed {
            open.text = "]".to_owned();
            close.text = close.text.replace(')', "[");
        }
    }
}

fn words_of(scope: &Scope, tokens: &[Token], depth: usize) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let rest = &tokens[at..];
        let length = formula::length(scope, rest).max(1);
        if length > 1 || is_whole_formula(scope, &rest[0]) {
            let parts: Vec<&str> = rest[..length]
                .iter()
                .map(|token| if token.text == "=" { "==" } else { &token.text })
                .collect();
            words.extend(formula::words(scope, &parts.join(" ")));
            at += length;
        } else if rest[0].text == "("
            && depth < MAX_ASIDE_DEPTH
            && let Some(end) = closing(rest)
            && let Some(last) = words.last_mut()
        {
            last.aside.extend(words_of(scope, &rest[1..end], depth + 1));
            at += end + 1;
        } else {
            words.push(word(scope, tokens, at));
            at += 1;
        }
    }
    idioms::fold(scope, without_apposition(words))
}

fn is_whole_formula(scope: &Scope, token: &Token) -> bool {
    token.is_code
        && token.text.contains([' ', '<', '>', '=', '+', '-'])
        && reference(scope, token).is_none()
        && !ranges::OPERATORS.has(&token.text)
}

fn word(scope: &Scope, tokens: &[Token], at: usize) -> Word {
    let token = &tokens[at];
    let text = token.text.trim_end_matches("(s)");
    let is_english = text
        .chars()
        .skip(1)
        .all(|c| c.is_lowercase() || "-'".contains(c))
        || text.chars().all(char::is_uppercase) && !token.is_code;
    let is_symbol = !text.contains(char::is_alphanumeric) && !text.starts_with('"');
    let is_article = text == "a"
        && !token.is_code
        && tokens
            .get(at + 1)
            .is_some_and(|next| !grammar::AFTER_VARIABLE_A.has(&next.text));
    if is_symbol || is_article || grammar::NEVER_NAMES.has(&text.to_lowercase()) {
        return Word::plain(text);
    }
    if (token.is_code || !is_english || text.len() == 1)
        && let Some(term) = scope.variable(text)
    {
        return Word::standing_for(text, "Mary", Meaning::Value(term));
    }
    if text == token.text
        && let Some(method) =
            reference(scope, token).or_else(|| called_by_plain_name(scope, tokens, at))
    {
        return Word::standing_for(text, "John", Meaning::Method(method));
    }
    let simple = text.rsplit('.').next().unwrap_or_default();
    if simple == "NaN" || text.ends_with("#NaN") {
        return Word::plain("NaN");
    }
    let is_class = simple.starts_with(char::is_uppercase)
        && simple.contains(char::is_lowercase)
        && !text.contains(['#', '(']);
    if is_class && (token.is_code || !is_english) {
        let is_exception = simple.ends_with("Exception") || simple.ends_with("Error");
        let form = if is_exception { "exception" } else { "object" };
        return Word::standing_for(simple, form, Meaning::Type(simple.to_owned()));
    }
    if text.starts_with(|c: char| c.is_ascii_digit() || c == '"' || c == '-')
        || text.contains(['.', '#', '(', '_'])
        || !is_english
    {
        return formula::term_word(scope, text);
    }
    if text == "this" && token.is_code {
        return Word::value(Term::Receiver);
    }
    plain_word(scope, tokens, at, text)
}

/// The token at `at` as the English word `text`, with the method that it links to.
fn plain_word(scope: &Scope, tokens: &[Token], at: usize, text: &str) -> Word {
    let target = tokens[at].link.as_deref();
    let link = target.and_then(|target| reference(scope, &Token::code(target)));
    // In "after this call returns", the parser is apt to see two nouns.
    let is_intransitive = text == "returns"
        && at > 0
        && calls::RETURNING_SUBJECTS.has(&tokens[at - 1].text)
        && tokens
            .get(at + 1)
            .is_none_or(|next| boundaries::AFTER_INTRANSITIVE.has(&next.text));
    let form = if is_intransitive { "succeeds" } else { text };
    Word {
        link,
        ..Word::standing_for(text, form, Meaning::Plain)
    }
}

/// The method that a token names by its form: `#close`, `close()`, `Reader.close`, `setName`.
fn reference(scope: &Scope, token: &Token) -> Option<Reference> {
    let (path, params) = match token.text.split_once('(') {
        Some((path, rest)) => {
            let list = rest.strip_suffix(')').filter(|list| !list.contains(')'))?;
            (path.trim(), Some(param_types(list)))
        }
        None => (&*token.text, None),
    };
    if !path
        .chars()
        .all(|c| c.is_alphanumeric() || "_$.#".contains(c))
    {
        return None;
    }
    let (owner, name) = path.rsplit_once(['#', '.']).unwrap_or(("", path));
    let family = scope.family;
    let is_known = || family.method(name).is_some();
    let is_linked = || path.contains('#') && (is_known() || !owner.is_empty() || family.is_partial);
    let is_own = || {
        let is_code = token.is_code || name.contains(char::is_uppercase);
        is_code && (owner.is_empty() || family.is_named(owner)) && is_known()
    };
    let is_method =
        name.starts_with(char::is_lowercase) && (params.is_some() || is_linked() || is_own());
    let is_constructor = name == family.class().simple_name() && params.is_some();
    if !is_method && !is_constructor {
        return None;
    }
    let has_owner = !matches!(owner, "" | "this" | "super");
    Some(Reference {
        owner: has_owner.then(|| owner.to_owned()),
        name: if is_constructor { "<init>" } else { name }.to_owned(),
        params,
    })
}

/// A method that only its neighbours tell from an English word: "after close has been called".
fn called_by_plain_name(scope: &Scope, tokens: &[Token], at: usize) -> Option<Reference> {
    let name = &scope.family.method(&tokens[at].text.to_lowercase())?.name;
    let near = |offset: isize, list: Words| {
        at.checked_add_signed(offset)
            .and_then(|at| tokens.get(at))
            .is_some_and(|t| list.has(&t.text.to_lowercase()))
    };
    let auxiliaries = tokens[at + 1..]
        .iter()
        .take_while(|token| grammar::VERB_GROUP.has(&token.text))
        .count();
    let is_named = near(1, calls::METHOD_NOUNS) && near(-1, calls::BEFORE_PLAIN_NAME)
        || near(-1, calls::INVOKING_FORMS) && !near(1, calls::METHOD_NOUNS)
        || near(-1, Words::one("to")) && near(-2, calls::CALL_TO)
        || auxiliaries > 0
            && near(auxiliaries as isize + 1, calls::INVOKED)
            && !near(-1, grammar::NOUN_MARKERS);
    is_named.then(|| Reference {
        owner: None,
        name: name.clone(),
        params: None,
    })
}

/// Drops the words that only say what a name is: "the `close` method", "the specified `size`
/// argument".
fn without_apposition(words: Vec<Word>) -> Vec<Word> {
    let mut kept: Vec<Word> = Vec::new();
    for word in words {
        let last = kept.last().map(|last| &last.meaning);
        let is_method_noun = matches!(last, Some(Meaning::Method(_)))
            && word.inflects(calls::NOUNS)
            && !word.is(calls::NOUNS_OR_VERBS);
        let is_param_noun = matches!(last, Some(Meaning::Value(Term::Argument(_))))
            && word.inflects(values::ARGUMENT_NOUNS);
        if is_method_noun || is_param_noun {
            kept.last_mut()
                .expect("a name came before")
                .aside
                .extend(word.aside);
            continue;
        }
        if word.is_method() {
            while kept
                .pop_if(|last| last.is("the") || last.is(calls::NAME_INTRODUCERS))
                .is_some()
            {}
        } else if matches!(word.meaning, Meaning::Value(Term::Argument(_))) {
            let introduces = |last: &mut Word| {
                last.is("the") || last.is(values::GIVEN) || last.is(values::ARGUMENT_NOUNS)
            };
            while kept.pop_if(introduces).is_some() {}
        }
        kept.push(word);
    }
    kept
}
