//! The sentences of a comment as the promise model reads them.

use java::javadoc::{Class, Comment, Member, Sample, Section, Sentence, simple_name};

use crate::nlp::classifier::{self, Input};
use crate::spec::Origin;
use crate::translate::english::split_name;
use crate::translate::lexer::{self, Token};

// Each has an embedding of its own.
const CODE: u16 = 1;
const PARAMETER: u16 = 2;
const OWN_METHOD: u16 = 4;
const OTHER_METHOD: u16 = 8;
const OWN_CLASS: u16 = 16;

const MOST_WORDS_OF_NAME: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Class,
    Description,
    Param(usize),
    Return,
    Deprecated,
}

#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub sentence: &'a Sentence,
    pub place: Place,
    /// The block of code that follows the sentence.
    pub sample: Option<&'a Sample>,
}

impl Place {
    pub fn origin(self) -> Origin {
        match self {
            Place::Class => Origin::Class,
            Place::Description | Place::Deprecated => Origin::Description,
            Place::Param(_) => Origin::Param,
            Place::Return => Origin::Return,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Place::Class => "class",
            Place::Description => "description",
            Place::Param(_) => "parameter",
            Place::Return => "return",
            Place::Deprecated => "deprecated",
        }
    }
}

/// `None` stands for the class's own comment.
pub fn passages<'a>(member: Option<&Member>, comment: &'a Comment) -> Vec<Passage<'a>> {
    let Some(member) = member else {
        return of_section(&comment.description, Place::Class).collect();
    };
    let mut passages: Vec<Passage> = of_section(&comment.description, Place::Description).collect();
    for (name, tag) in &comment.params {
        if let Some(index) = member.params.iter().position(|param| param.name == *name) {
            passages.extend(of_section(tag, Place::Param(index)));
        }
    }
    passages.extend(of_section(&comment.result, Place::Return));
    passages.extend(of_section(&comment.deprecation, Place::Deprecated));
    passages
}

fn of_section(section: &Section, place: Place) -> impl Iterator<Item = Passage<'_>> {
    (1..).zip(&section.sentences).map(move |(next, sentence)| {
        let mut samples = section.code.iter();
        Passage {
            sentence,
            place,
            sample: samples.find(|sample| sample.position == next),
        }
    })
}

impl Passage<'_> {
    pub fn input(&self, class: &Class, member: Option<&Member>) -> Input {
        let mut input = Input::default();
        input.begin_part();
        input.push(self.place.name(), 0);
        for (word, marks) in heading(class, member, self.place) {
            input.push(&word, marks);
        }
        input.begin_part();
        for (word, marks) in self.words(class, member) {
            input.push(&word, marks);
        }
        input
    }

    /// What the filter sees. A name counts only by its role.
    pub fn features(&self, class: &Class, member: Option<&Member>) -> Vec<u16> {
        let words = self.words(class, member);
        let mut roles: Vec<&str> = vec![self.place.name()];
        roles.extend(words.iter().map(|(word, marks)| match *marks {
            marks if marks & (OWN_METHOD | OTHER_METHOD) != 0 => "<method>",
            marks if marks & CODE != 0 => "<code>",
            _ => word,
        }));
        roles.dedup();
        classifier::features(roles.into_iter())
    }

    fn words(&self, class: &Class, member: Option<&Member>) -> Vec<(String, u16)> {
        let mut words = Vec::new();
        for token in lexer::tokens(self.sentence) {
            let (parts, marks) = summary(&token, class, member);
            words.extend(parts.into_iter().map(|word| (word, marks)));
        }
        words.extend(self.sample.map(|_| ("block".to_owned(), CODE)));
        words
    }
}

/// Whose comment it is.
fn heading(class: &Class, member: Option<&Member>, place: Place) -> Vec<(String, u16)> {
    let marked = |name: &str, marks| short(name).into_iter().map(move |word| (word, marks));
    let Some(member) = member else {
        return marked(class.simple_name(), OWN_CLASS).collect();
    };
    let mut words: Vec<(String, u16)> = Vec::new();
    if let Place::Param(index) = place {
        words.extend(marked(&member.params[index].name, PARAMETER));
    }
    if member.is_constructor() {
        words.push(("new".to_owned(), OWN_METHOD));
        return words;
    }
    words.extend(member.is_static.then(|| ("static".to_owned(), 0)));
    let result = match simple_name(&member.result.name) {
        name if name.ends_with(']') => ("array".to_owned(), CODE),
        name if name == class.simple_name() => ("self".to_owned(), OWN_CLASS),
        name => (split_name(name).pop().unwrap_or_default(), CODE),
    };
    words.push(result);
    words.extend(marked(&member.name, OWN_METHOD));
    words
}

/// A few words for a token, however long its code is.
fn summary(token: &Token, class: &Class, member: Option<&Member>) -> (Vec<String>, u16) {
    let text = token.text.as_str();
    let code = if token.is_code { CODE } else { 0 };
    let mut params = member.iter().flat_map(|member| &member.params);
    if params.any(|param| param.name == text) && (token.is_code || text != "a") {
        return (short(text), PARAMETER | code);
    }
    if text.starts_with('"') {
        return (vec!["\"".to_owned()], CODE);
    }
    // The call of `((Long) a).compareTo(b)` follows the cast.
    let call = text
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(")."))
        .map_or(text, |(_, call)| call);
    let (path, rest) = call.split_once('(').unwrap_or((call, ""));
    let name = path.rsplit(['#', '.', ' ', '!']).next().unwrap_or_default();
    let is_camel_case = name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
    let is_own = call == text && member.is_some_and(|member| member.name == name);
    let is_call = !rest.is_empty() && rest != "s)" && !name.is_empty();
    if is_call || path.contains('#') || is_camel_case || is_own && token.is_code {
        let count = rest.matches(',').count() + usize::from(!rest.starts_with(')'));
        let fits = rest.is_empty() || member.is_some_and(|member| member.params.len() == count);
        let mut words = short(name);
        words.extend(sign_of(rest).map(str::to_owned));
        let marks = if is_own && fits {
            OWN_METHOD
        } else {
            OTHER_METHOD
        };
        return (words, marks);
    }
    if name == class.simple_name() {
        return (short(name), OWN_CLASS);
    }
    if token.is_code && text.contains(char::is_alphabetic) {
        return (short(text), CODE);
    }
    (vec![text.to_owned()], code)
}

/// Tells a claim about a call, and a call with values, from a mere name.
fn sign_of(after_name: &str) -> Option<&'static str> {
    if after_name.contains('=') {
        return Some("=");
    }
    let has_value = after_name.contains(|c: char| c == '"' || c.is_ascii_digit());
    has_value.then_some("0")
}

fn short(name: &str) -> Vec<String> {
    let mut words = split_name(name);
    words.truncate(MOST_WORDS_OF_NAME);
    words
}
