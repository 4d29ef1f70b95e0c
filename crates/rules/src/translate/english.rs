//! The forms of English words: stems, participles, and the words in a Java name.

use std::cell::RefCell;
use std::collections::HashMap;

use rust_stemmers::{Algorithm, Stemmer};

use crate::lexicon::{Vocabulary, Words, code, grammar, ranges, states};

/// The stem of a word in lower case.
pub fn stem(word: &str) -> String {
    thread_local!(static SEEN: RefCell<HashMap<String, String>> = RefCell::default());
    SEEN.with_borrow_mut(|seen| {
        if let Some(stem) = seen.get(word) {
            return stem.clone();
        }
        let american = irregular_verb(word).unwrap_or(word).replace("alis", "aliz");
        let stem = Stemmer::create(Algorithm::English)
            .stem(&american)
            .into_owned();
        seen.insert(word.to_owned(), stem.clone());
        stem
    })
}

/// "Write" for "written".
fn irregular_verb(word: &str) -> Option<&'static str> {
    let (_, verb) = grammar::IRREGULAR_FORMS
        .iter()
        .find(|(form, _)| *form == word)?;
    Some(verb)
}

pub fn is_participle(word: &str) -> bool {
    word.ends_with("ed") || grammar::UNCHANGING_VERBS.has(word) || irregular_verb(word).is_some()
}

/// The value of a small number that is written as a word.
pub fn number(word: &str) -> Option<usize> {
    ranges::NUMBERS.iter().position(|name| name == word)
}

/// Whether one stem is the start of the other, and too long for that to be chance.
pub fn start_alike(first: &str, second: &str) -> bool {
    first.len().min(second.len()) >= 4 && (first.starts_with(second) || second.starts_with(first))
}

/// Whether this is the stem of a verb like "close".
pub fn is_finisher_stem(word: &str) -> bool {
    states::FINISHERS.iter().any(|verb| stem(verb) == word)
}

/// The words of a Java name, in lower case: `get`, `url` and `path` for `getURLPath`.
pub fn split_name(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (at, letter) in letters.iter().enumerate() {
        let follows_lower = at > 0 && !letters[at - 1].is_uppercase();
        let precedes_lower = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphanumeric() || letter.is_uppercase() && (follows_lower || precedes_lower) {
            words.push(String::new());
        }
        words
            .last_mut()
            .expect("there is a word")
            .extend(letter.to_lowercase().filter(|c| c.is_alphanumeric()));
    }
    words.retain(|word| !word.is_empty());
    words
}

pub fn stems_of_name(name: &str) -> Vec<String> {
    split_name(name).iter().map(|word| stem(word)).collect()
}

/// Whether a method's name says that it does something. `isOpen`, `exists` and `sorted` only ask or
/// derive.
pub fn acts(method: &str) -> bool {
    let words = split_name(method);
    let Some(verb) = words.first() else {
        return false;
    };
    let is_inflected =
        verb.ends_with("ed") && verb != "feed" || verb.ends_with('s') && !verb.ends_with("ss");
    !(is_inflected || words.len() > 1 && code::ASKING_VERBS.has(verb))
}

/// Whether a method's name says that it finishes with something: `close`, `endArray`.
pub fn finishes(method: &str) -> bool {
    starts_with_verb(method, states::FINISHERS)
}

/// Whether the first word of a method's name is one of `verbs`.
pub fn starts_with_verb(method: &str, verbs: Words) -> bool {
    split_name(method)
        .first()
        .is_some_and(|verb| verbs.has(verb))
}

/// Whether a method's name says that it makes its object ready: `init`, `openFile`.
pub fn sets_up(method: &str) -> bool {
    method == "setUp" || starts_with_verb(method, states::PREPARING)
}

/// The method that by convention begins what `finisher` ends: `beginArray` for `endArray`.
pub fn opener(finisher: &str) -> Option<String> {
    code::OPENERS
        .iter()
        .find_map(|(end, start)| Some(format!("{start}{}", finisher.strip_prefix(end)?)))
}

/// Whether `text` has one of the words of `list`. This is the cheap test that keeps sentences from
/// the parser.
pub fn mentions(text: &str, list: impl Vocabulary) -> bool {
    // A bit for each length and first letter rules out most entries without a comparison.
    let words = || text.as_bytes().split(|byte| !byte.is_ascii_alphabetic());
    let place = |word: &[u8]| (word.len() % 16, 1_u32 << (word.first().unwrap_or(&0) & 31));
    let mut present = [0; 16];
    for (length, letter) in words().map(place) {
        present[length] |= letter;
    }
    list.any(|entry| {
        let (length, letter) = place(entry);
        present[length] & letter != 0 && words().any(|word| word.eq_ignore_ascii_case(entry))
    })
}

/// Whether one of `phrases` stands in `text`, letter for letter.
pub fn has_phrase(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::time;

    #[test]
    fn irregular_forms_share_the_stem_of_their_verb() {
        assert_eq!(stem("written"), stem("write"));
        assert_eq!(stem("initialised"), stem("initialize"));
        assert!(is_participle("written") && is_participle("shut") && !is_participle("write"));
    }

    #[test]
    fn a_method_is_judged_by_the_first_word_of_its_name() {
        assert_eq!(split_name("getURLPath"), ["get", "url", "path"]);
        assert!(finishes("endArray") && !finishes("endorse") && !finishes("isEnd"));
        assert_eq!(opener("endArray").as_deref(), Some("beginArray"));
    }

    #[test]
    fn a_mention_is_a_whole_word_in_any_case() {
        assert!(mentions(
            "Call it BEFORE, not later.",
            time::BEFORE_OR_AFTER
        ));
        assert!(!mentions("Call it beforehand.", time::BEFORE_OR_AFTER));
    }
}
