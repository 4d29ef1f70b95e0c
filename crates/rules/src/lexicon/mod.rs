//! The words by which comments and the names of members are read.
//!
//! [`names`] serves the search. The other files serve the reading of comments, one topic each.

pub(crate) mod boundaries;
pub(crate) mod calls;
pub(crate) mod code;
pub mod emptiness;
pub(crate) mod grammar;
pub(crate) mod hedges;
pub(crate) mod modality;
pub mod names;
pub(crate) mod nulls;
pub(crate) mod promises;
pub(crate) mod publication;
pub(crate) mod ranges;
pub(crate) mod states;
pub(crate) mod time;
pub(crate) mod values;

/// Words that are parted by single blanks. Only the lexicon can make such a list.
#[derive(Clone, Copy)]
pub(crate) struct Words(&'static str);

impl Words {
    /// A single word, where it has to stand beside lists.
    pub fn one(word: &'static str) -> Words {
        debug_assert!(!word.contains(' '), "`{word}` belongs in the lexicon");
        Words(word)
    }

    pub fn has(self, word: &str) -> bool {
        self.includes(word)
    }

    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split(' ')
    }
}

/// What a word can be looked up in: a list of the lexicon, or a single word.
pub(crate) trait Vocabulary: Copy {
    /// Lists are short and searched often, and bytes are the quickest way through them.
    fn any(self, test: impl FnMut(&[u8]) -> bool) -> bool;

    fn includes(self, word: &str) -> bool {
        let word = word.as_bytes();
        self.any(|entry| entry.first() == word.first() && entry == word)
    }
}

impl Vocabulary for Words {
    fn any(self, test: impl FnMut(&[u8]) -> bool) -> bool {
        self.0.as_bytes().split(|&byte| byte == b' ').any(test)
    }
}

impl Vocabulary for &str {
    fn any(self, mut test: impl FnMut(&[u8]) -> bool) -> bool {
        debug_assert!(!self.contains(' '), "`{self}` belongs in the lexicon");
        test(self.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::fs;

    use super::*;

    /// The name and the text of each list, read from the sources so that none can be left out.
    fn lists() -> Vec<(String, String)> {
        let mut lists = Vec::new();
        for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/lexicon")).unwrap() {
            let path = file.unwrap().path();
            let topic = path.file_stem().unwrap().display();
            let source = fs::read_to_string(&path).unwrap();
            for item in source.split("\npub const ").skip(1) {
                let Some((name, value)) = item.split_once(": Words =") else {
                    continue;
                };
                let literal = value.split('"').nth(1).unwrap();
                let mut lines = literal.split("\\\n");
                let mut text = lines.next().unwrap().to_owned();
                text.extend(lines.map(str::trim_start));
                lists.push((format!("{topic}::{name}"), text));
            }
        }
        assert!(lists.iter().any(|(name, _)| name == "grammar::ARTICLES"));
        lists
    }

    #[test]
    fn no_list_has_an_empty_or_a_repeated_word() {
        for (name, text) in lists() {
            let mut seen = BTreeSet::new();
            for word in text.split(' ') {
                assert!(!word.is_empty(), "{name} has a stray blank");
                assert!(seen.insert(word), "{name} has `{word}` twice");
            }
        }
    }

    #[test]
    fn english_is_in_lower_case_as_the_words_of_a_sentence_are() {
        for (name, text) in lists() {
            let is_java = name.starts_with("code::");
            assert!(is_java || text == text.to_lowercase(), "{name}");
        }
    }

    #[test]
    fn no_two_lists_are_the_same() {
        let mut names = BTreeMap::new();
        for (name, text) in lists() {
            let words: BTreeSet<String> = text.split(' ').map(str::to_owned).collect();
            if let Some(twin) = names.insert(words, name.clone()) {
                panic!("{name} repeats {twin}");
            }
        }
    }

    #[test]
    fn only_whole_words_are_found() {
        assert!(grammar::ARTICLES.has("an") && "an".includes("an"));
        for other in ["", "th", "and", "a an"] {
            assert!(
                !grammar::ARTICLES.has(other) && !"an".includes(other),
                "{other}"
            );
        }
    }
}
