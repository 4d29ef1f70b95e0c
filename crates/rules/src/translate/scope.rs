//! What a sentence can speak of: the class with its inherited methods, and the member that it
//! documents.

use std::cell::RefCell;

use java::javadoc::{Comment, Member, Param, Section, Sources, is_primitive, simple_name};

use super::conditions::members;
use super::english::{self, stems_of_name};
use super::family::{self, Family};
use super::parsed::Parsed;
use super::words::Word;
use crate::lexicon::{boundaries, code, values};
use crate::nlp::{MAX_WORDS, Parser};
use crate::spec::Term;
use crate::spec::expression::Names;
use crate::spec::signature::is_array;

pub struct Scope<'a> {
    pub sources: &'a Sources,
    pub parser: &'a Parser,
    pub family: &'a Family,
    /// `None` for the class's own comment.
    pub member: Option<&'a Member>,
    pub comment: &'a Comment,
    /// Collects the text of `--explain`, if that is wanted.
    pub trace: Option<&'a RefCell<String>>,
}

/// What can be asked about a value, going by its declared type.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Number,
    Boolean,
    Text,
    /// An array, a collection or a map.
    Container,
    Other,
}

impl Scope<'_> {
    pub fn note(&self, text: impl FnOnce() -> String) {
        let Some(trace) = self.trace else { return };
        for line in text().lines() {
            trace.borrow_mut().push_str(&format!("    {line}\n"));
        }
    }

    /// The dependency tree over `words`, unless there are none or too many.
    pub fn parse(&self, mut words: Vec<Word>) -> Option<Parsed> {
        while words
            .last()
            .is_some_and(|word| word.is(boundaries::DANGLING))
        {
            words.pop();
        }
        if words.is_empty() || words.len() >= MAX_WORDS {
            self.note(|| format!("not parsed: {} words", words.len()));
            return None;
        }
        words.push(Word::plain("."));
        let tree = self
            .parser
            .parse(&words.iter().map(|word| &word.form).collect::<Vec<_>>());
        let parsed = Parsed { words, tree };
        self.note(|| parsed.to_string());
        Some(parsed)
    }

    pub fn params(&self) -> &[Param] {
        self.member.map_or(&[], |member| &member.params)
    }

    /// The `@param` tags that name a parameter, each with the index of that.
    pub fn param_tags(&self) -> impl Iterator<Item = (usize, &Section)> {
        self.comment.params.iter().filter_map(|(name, tag)| {
            let index = self.params().iter().position(|param| param.name == *name)?;
            Some((index, tag))
        })
    }

    /// The text of a parameter's tag up to its first remark, which is mostly a noun phrase.
    pub fn opening_of_tag(&self, param: &str) -> Option<&str> {
        let (_, tag) = self.comment.params.iter().find(|(name, _)| name == param)?;
        tag.sentences.first()?.text.split([',', ';', '(']).next()
    }

    pub fn is_constructor(&self) -> bool {
        self.member.is_some_and(Member::is_constructor)
    }

    /// Whether the member is one like `close`.
    pub fn finishes(&self) -> bool {
        self.member
            .is_some_and(|member| english::finishes(&member.name))
    }

    /// Whether there is an object before the call.
    pub fn has_receiver(&self) -> bool {
        self.member.is_some_and(family::has_receiver)
    }

    /// The declared type of an argument or of the result.
    pub fn type_of(&self, term: &Term) -> Option<&str> {
        match term {
            Term::Argument(index) => Some(&self.params().get(*index)?.of_type.name),
            Term::Result => Some(&self.member?.result.name),
            Term::Observer { target, name, args } if **target == Term::Receiver => {
                Some(&self.family.taking(name, args.len())?.result.name)
            }
            _ => None,
        }
    }

    /// Like [`Scope::type_of`], but also for what an observer of an argument returns.
    pub fn type_name(&self, term: &Term) -> Option<String> {
        if let Term::Observer { target, name, args } = term
            && **target != Term::Receiver
        {
            let family = self.family_of(target)?;
            return Some(family.taking(name, args.len())?.result.name.clone());
        }
        self.type_of(term).map(str::to_owned)
    }

    /// The family of an argument's class, if its source is at hand.
    pub fn family_of(&self, term: &Term) -> Option<Family> {
        self.family_named(self.type_of(term)?)
    }

    /// The family of a class that the comment names, if its source is at hand.
    pub fn family_named(&self, written: &str) -> Option<Family> {
        let class = self.sources.resolve(self.family.class(), written)?;
        Some(Family::of(class, self.sources))
    }

    pub fn can_be_null(&self, term: &Term) -> bool {
        self.type_name(term)
            .is_some_and(|name| !is_primitive(&name))
    }

    pub fn sort(&self, term: &Term) -> Sort {
        match term {
            Term::Integer(_) | Term::Decimal(_) | Term::Length(_) => return Sort::Number,
            Term::Sum(left, right) | Term::Difference(left, right) | Term::Product(left, right) => {
                let is_numeric =
                    self.sort(left) == Sort::Number && self.sort(right) == Sort::Number;
                return if is_numeric {
                    Sort::Number
                } else {
                    Sort::Other
                };
            }
            Term::Observer { target, name, .. }
                if values::LENGTHS.has(name) && self.type_of(target).is_some() =>
            {
                return Sort::Number;
            }
            Term::Boolean(_) => return Sort::Boolean,
            Term::Text(_) => return Sort::Text,
            _ => {}
        }
        match simple_name(&self.type_name(term).unwrap_or_default()) {
            name if code::NUMBER_TYPES.has(name) => Sort::Number,
            "boolean" | "Boolean" => Sort::Boolean,
            name if code::TEXT_TYPES.has(name) => Sort::Text,
            name if is_array(name) => Sort::Container,
            name if code::CONTAINER_TYPES.has(name) => Sort::Container,
            _ => Sort::Other,
        }
    }

    /// The stems of the words that open the member's comment.
    pub fn summary_stems(&self) -> Vec<String> {
        self.comment
            .description
            .sentences
            .first()
            .map(|summary| stems_of_name(&summary.text))
            .unwrap_or_default()
    }
}

impl Names for Scope<'_> {
    fn variable(&self, name: &str) -> Option<Term> {
        self.params()
            .iter()
            .position(|param| param.name == name)
            .map(Term::Argument)
    }

    fn constant(&self, name: &str) -> Option<Term> {
        members::constant(self, name)
    }

    fn class(&self, written: &str) -> Option<String> {
        self.sources.qualify(self.family.class(), written)
    }

    fn allows_call(&self, target: &Term, name: &str, arguments: usize) -> bool {
        let declares = |family: &Family| {
            family
                .overloads(name)
                .iter()
                .any(|member| member.params.len() == arguments && members::only_asks(member))
        };
        let is_collection = !self.type_of(target).is_some_and(is_array);
        match (target, self.sort(target)) {
            (Term::Receiver, _) => self.has_receiver() && declares(self.family),
            (_, Sort::Text) => code::TEXT_OBSERVERS.has(name),
            (_, Sort::Container) => is_collection && code::CONTAINER_OBSERVERS.has(name),
            _ => self
                .family_of(target)
                .is_some_and(|family| declares(&family)),
        }
    }
}
