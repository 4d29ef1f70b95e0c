//! A word of a comment, with what it means in the code.

use super::english;
use crate::lexicon::{Vocabulary, Words, values};
use crate::spec::{Comparison, Condition, Term};

#[derive(Clone, Debug)]
pub struct Word {
    /// What the parser reads.
    pub form: String,
    /// What the comment says, in lower case.
    pub text: String,
    pub stem: String,
    pub meaning: Meaning,
    /// The method that this word links to: `{@link #connect connected}`.
    pub link: Option<Reference>,
    /// What stood in parentheses after this word.
    pub aside: Vec<Word>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Plain,
    Method(Reference),
    /// A class, by the name that was written.
    Type(String),
    /// A parameter in code font, a literal, or arithmetic on those.
    Value(Term),
    /// A comparison in symbols, read as "Mary is valid".
    Test(Condition),
    /// "greater than or equal to" and its kin, read as "greater than".
    Bound(Comparison),
    /// "between 1 and 12" and its kin, read as "valid": the value's bounds.
    Range(Vec<(Comparison, Term)>),
    /// Any other code.
    Code,
}

/// A method as a comment names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub owner: Option<String>,
    pub name: String,
    pub params: Option<Vec<String>>,
}

impl Word {
    pub fn plain(text: &str) -> Word {
        Word::standing_for(text, text, Meaning::Plain)
    }

    pub fn standing_for(text: &str, form: &str, meaning: Meaning) -> Word {
        let text = text.to_lowercase();
        Word {
            form: form.to_owned(),
            stem: english::stem(&text),
            text,
            meaning,
            link: None,
            aside: Vec::new(),
        }
    }

    pub fn value(term: Term) -> Word {
        Word::standing_for(&term.to_string(), "Mary", Meaning::Value(term))
    }

    /// Whether this is one of the words of `list`, and no name from the code.
    pub fn is(&self, list: impl Vocabulary) -> bool {
        self.meaning == Meaning::Plain && list.includes(&self.text)
    }

    /// Like [`Word::is`], for any inflected form.
    pub fn inflects(&self, list: impl Vocabulary) -> bool {
        let (text, stem) = (self.text.as_bytes(), self.stem.as_bytes());
        let is_form = |entry: &[u8]| match entry {
            _ if entry == text || entry == stem || text.strip_suffix(b"s") == Some(entry) => true,
            [start @ .., b'e'] => start == stem,
            [start @ .., b'y'] => stem.strip_suffix(b"i") == Some(start),
            _ => false,
        };
        self.meaning == Meaning::Plain && list.any(is_form)
    }

    /// The value of a small number that is written as a word.
    pub fn number(&self) -> Option<i64> {
        if self.meaning != Meaning::Plain {
            return None;
        }
        english::number(&self.text).map(|value| value as i64)
    }

    /// Whether this is a test with "non": "non-null", "nonnegative".
    pub fn is_negated_test(&self) -> bool {
        self.is(values::TESTS) && self.text.starts_with("non")
    }

    pub fn is_method(&self) -> bool {
        matches!(self.meaning, Meaning::Method(_))
    }

    /// Whether this is the name of an exception's class, or the word "exception".
    pub fn is_exception(&self) -> bool {
        self.form == "exception"
    }

    /// The stems of the word's parts: "input" and "stream" for `InputStream`.
    pub fn stems(&self) -> Vec<String> {
        match &self.meaning {
            Meaning::Type(name) => english::stems_of_name(name),
            _ => english::stems_of_name(&self.text),
        }
    }
}

/// Questions about a run of words. Each looks for plain words, as [`Word::is`] does.
pub trait WordSlice {
    fn is_at(&self, at: usize, list: impl Vocabulary) -> bool;
    fn has_word(&self, list: impl Vocabulary) -> bool;
    /// What is left without the words of `list` at the start.
    fn skip(&self, list: impl Vocabulary) -> &[Word];
    /// The words up to the first of `list`, or else all.
    fn before(&self, list: impl Vocabulary) -> &[Word];
    /// Whether the words start with one word from each of `lists`.
    fn starts_like(&self, lists: &[Words]) -> bool;
    /// Whether one of the words in parentheses is in `list`.
    fn has_aside_word(&self, list: impl Vocabulary) -> bool;
    /// The comparison, if the words are no more than one in symbols.
    fn as_test(&self) -> Option<&Condition>;
}

impl WordSlice for [Word] {
    fn is_at(&self, at: usize, list: impl Vocabulary) -> bool {
        matches!(self.get(at), Some(word) if word.is(list))
    }

    fn has_word(&self, list: impl Vocabulary) -> bool {
        self.iter().any(|own| own.is(list))
    }

    fn skip(&self, list: impl Vocabulary) -> &[Word] {
        &self[self.iter().take_while(|word| word.is(list)).count()..]
    }

    fn before(&self, list: impl Vocabulary) -> &[Word] {
        &self[..self.iter().take_while(|word| !word.is(list)).count()]
    }

    fn starts_like(&self, lists: &[Words]) -> bool {
        self.len() >= lists.len() && self.iter().zip(lists).all(|(word, &list)| word.is(list))
    }

    fn has_aside_word(&self, list: impl Vocabulary) -> bool {
        self.iter().any(|word| word.aside.has_word(list))
    }

    fn as_test(&self) -> Option<&Condition> {
        let [_subject, _is, predicate] = self else {
            return None;
        };
        match &predicate.meaning {
            Meaning::Test(test) => Some(test),
            _ => None,
        }
    }
}

pub fn phrase(text: &str) -> Vec<Word> {
    text.split(' ').map(Word::plain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::grammar;

    #[test]
    fn a_name_from_the_code_is_in_no_list() {
        let mut words = phrase("the a key");
        assert_eq!(words.skip(grammar::ARTICLES).len(), 1);
        words[1] = Word::standing_for("a", "Mary", Meaning::Value(Term::Argument(0)));
        assert_eq!(words.skip(grammar::ARTICLES).len(), 2);
        assert!(words.has_word("key") && !words.has_word("a") && !words.is_at(3, "key"));
    }
}
