//! The English that the translation knows. Each list is a string of words, parted by blanks.

use std::cell::RefCell;
use std::collections::HashMap;

use rust_stemmers::{Algorithm, Stemmer};

/// Verbs whose object is a method.
pub const CALL_VERBS: &str = "call invoke use execute run perform make do issue access reuse apply";
/// Verbs whose subject is a method that has been called.
pub const RETURN_VERBS: &str = "return complete finish succeed run execute occur happen end come";
/// Nouns for a method or a call of it.
pub const CALL_NOUNS: &str =
    "method call invocation operation function constructor routine attempt query";
/// Nouns for the receiver, whatever its class.
pub const RECEIVER_NOUNS: &str = "object instance receiver class implementation";
/// Verbs that finish with an object or with a phase of its life.
pub const FINISHERS: &str = "close release dispose destroy free shutdown shut stop end finish unlock terminate \
    disconnect cleanup recycle dec decrement abort cancel commit rollback complete";
/// Adjectives that point at an argument.
pub const GIVEN: &str = "specified given supplied provided passed input requested";
pub const ARTICLES: &str = "the a an";
pub const FINITE_VERBS: &str =
    "is are was were has have had does do did can could must should may will would";

/// Verbs that are their own participle.
pub const UNCHANGING: &str = "set read shut put run reset split cut hit quit unset";
const IRREGULAR: &str = "written:write wrote:write lit:light begun:begin began:begin ran:run made:make done:do \
    sent:send built:build bound:bind held:hold thrown:throw frozen:freeze taken:take given:give left:leave \
    spent:spend drawn:draw hidden:hide broken:break chosen:choose shown:show added:add adding:add does:do \
    has:have had:have is:be are:be was:be were:be been:be";

/// The words of a list. Lists are short and searched often, and bytes are the quickest way through
/// them.
pub fn entries(list: &str) -> impl Iterator<Item = &[u8]> {
    list.as_bytes().split(|&byte| byte == b' ')
}

pub fn is_in(word: &str, list: &str) -> bool {
    entries(list).any(|entry| entry.first() == word.as_bytes().first() && entry == word.as_bytes())
}

/// The stem of a word in lower case.
pub fn stem(word: &str) -> String {
    thread_local!(static SEEN: RefCell<HashMap<String, String>> = RefCell::default());
    SEEN.with_borrow_mut(|seen| {
        seen.get(word).cloned().unwrap_or_else(|| {
            let irregular = IRREGULAR
                .split(' ')
                .find_map(|pair| pair.strip_prefix(word)?.strip_prefix(':'));
            let american = irregular.unwrap_or(word).replace("alis", "aliz");
            let stem = Stemmer::create(Algorithm::English)
                .stem(&american)
                .into_owned();
            seen.insert(word.to_owned(), stem.clone());
            stem
        })
    })
}

pub fn is_participle(word: &str) -> bool {
    word.ends_with("ed")
        || is_in(word, UNCHANGING)
        || IRREGULAR
            .split([' ', ':'])
            .step_by(2)
            .any(|form| form == word)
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
    !(is_inflected || words.len() > 1 && is_in(verb, "get can to should"))
}

/// Whether a method's name says that it finishes with something: `close`, `endArray`.
pub fn finishes(method: &str) -> bool {
    split_name(method)
        .first()
        .is_some_and(|verb| is_in(verb, FINISHERS))
}

/// Whether a method's name says that it makes its object ready: `init`, `openFile`.
pub fn sets_up(method: &str) -> bool {
    let verbs = "init initialize initialise prepare setup open connect start begin load allocate";
    method == "setUp"
        || split_name(method)
            .first()
            .is_some_and(|verb| is_in(verb, verbs))
}

/// The method that by convention begins what `finisher` ends: `beginArray` for `endArray`.
pub fn opener(finisher: &str) -> Option<String> {
    let pairs = [
        ("close", "open"),
        ("disconnect", "connect"),
        ("stop", "start"),
        ("end", "begin"),
        ("unlock", "lock"),
        ("release", "acquire"),
    ];
    pairs
        .iter()
        .find_map(|(end, start)| Some(format!("{start}{}", finisher.strip_prefix(end)?)))
}

/// Whether `text` has one of the words of `list`. This is the cheap test that keeps sentences from
/// the parser.
pub fn mentions(text: &str, list: &str) -> bool {
    // A bit for each length and first letter rules out most entries without a comparison.
    let words = || text.as_bytes().split(|byte| !byte.is_ascii_alphabetic());
    let place = |word: &[u8]| (word.len() % 16, 1_u32 << (word.first().unwrap_or(&0) & 31));
    let mut present = [0; 16];
    words()
        .map(place)
        .for_each(|(length, letter)| present[length] |= letter);
    entries(list).any(|entry| {
        present[place(entry).0] & place(entry).1 != 0
            && words().any(|word| word.eq_ignore_ascii_case(entry))
    })
}
