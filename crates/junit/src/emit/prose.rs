//! Takes a few words for a test's name from a sentence: an exception's message, or a comment.

use super::words::camel_case;

const ARTICLES: &[&str] = &["a", "an", "the"];
/// A phrase that is too long ends before one of these, and none ends with one.
const JOINERS: &[&str] = &[
    "and", "as", "at", "but", "by", "due", "for", "from", "in", "into", "of", "on", "or", "than",
    "to", "using", "while", "with",
];
/// A message with one of these is a clause.
const VERBS: &[&str] = &[
    "are", "be", "can", "cannot", "could", "does", "has", "is", "may", "must", "should", "was",
];
/// From one of these on, a comment tells when, and no longer what.
const CLAUSES: &[&str] = &[
    "if",
    "never",
    "or",
    "otherwise",
    "that",
    "unless",
    "when",
    "where",
    "whether",
    "which",
    "whose",
];
const MOST_OF_MESSAGE: usize = 8;
const MOST_OF_COMMENT: usize = 5;

fn is_among(list: &[&str], word: &str) -> bool {
    list.contains(&word.to_lowercase().as_str())
}

fn is_word(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// `None` if they cannot be cut to so many and still make sense.
fn shortened(mut words: Vec<&str>, most: usize) -> Option<Vec<&str>> {
    words.retain(|word| !is_among(ARTICLES, word));
    if words.len() > most {
        // Without what follows it, "greater than" or "equal to" says nothing.
        let ends_phrase = |word: &&str| is_among(JOINERS, word) && !is_among(&["than", "or"], word);
        words.truncate(words[..=most].iter().rposition(ends_phrase)?);
    }
    while (words.pop_if(|word| is_among(JOINERS, word) || is_among(VERBS, word))).is_some() {}
    Some(words)
}

/// The first clause of a message, without the values in it, and whether it has a verb.
pub fn of_message(message: &str, is_input: impl Fn(&str) -> bool) -> Option<(String, bool)> {
    let unquoted = if message.contains("n't") {
        message.replace("an't", "annot").replace("n't", " not")
    } else {
        message.split(['"', '\'']).step_by(2).collect()
    };
    let spelled = unquoted
        .replace(">=", " at least ")
        .replace("<=", " at most ")
        .replace('>', " above ")
        .replace('<', " below ");
    let bare: String = spelled.split(['(', ')', '[', ']']).step_by(2).collect();
    let clause = bare
        .split([':', '!', ';', ','])
        .next()?
        .split(". ")
        .next()?;
    let mut words: Vec<&str> = (clause.split([' ', '-']))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.is_empty() && !is_input(word))
        .collect();
    // A number that is left out would leave its comparison hanging.
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let bounds = ["above", "and", "below", "between", "least", "most", "than"];
    let is_value =
        |at: &usize| is_number(words[*at]) && (*at == 0 || !is_among(&bounds, words[at - 1]));
    // As in "at line 3", the phrase around any other goes with it.
    if let Some(value) = (0..words.len()).find(is_value)
        && let Some(joiner) = words[..value]
            .iter()
            .rposition(|word| is_among(JOINERS, word))
        && joiner > 1
    {
        words.truncate(joiner);
    }
    let mut follows_bound = false;
    words.retain(|word| {
        let is_kept = is_word(word) || (follows_bound && is_number(word));
        follows_bound = is_among(&bounds, word);
        is_kept
    });
    let mut words = shortened(words, MOST_OF_MESSAGE).filter(|words| words.concat().len() > 6)?;
    // Its subject was the value.
    if is_among(&["does", "has", "is", "must", "was"], words[0]) {
        words.insert(0, "it");
    }
    let is_clause = words.iter().any(|word| is_among(VERBS, word));
    let spoken = |word: &&str| {
        if *word == "0" {
            "Zero".into()
        } else {
            camel_case(word)
        }
    };
    Some((words.iter().map(spoken).collect(), is_clause))
}

/// The verb with which a comment starts, and its object: `Returns` and `NumberOfKeys`.
pub fn of_comment(sentence: &str) -> Option<(String, String)> {
    let start = sentence.split([',', ';', ':', '(']).next()?;
    let mut words = start
        .split([' ', '-'])
        .map(|word| word.trim_end_matches('.'));
    let verb = words
        .next()
        .filter(|verb| is_word(verb) && verb.ends_with('s'))?;
    let words: Vec<&str> = words
        .filter(|word| !word.is_empty())
        .take_while(|word| !is_among(CLAUSES, word) && !is_participle(word))
        .filter(|word| !is_among(&["given", "return", "returns", "specified", "this"], word))
        .collect();
    let words = shortened(words, MOST_OF_COMMENT)?;
    let is_value = |word: &&str| is_among(&["false", "null", "true"], word);
    let is_phrase = words.iter().all(|word| is_word(word) && !is_value(word));
    let object: String = words.iter().map(|word| camel_case(word)).collect();
    // As in "the scaled, rounded value", which is cut at its comma.
    let is_cut = words.len() == 1 && object.ends_with("ed");
    (is_phrase && !is_cut && !object.is_empty() && !is_among(&["is", "this"], verb))
        .then(|| (camel_case(verb), object))
}

fn is_participle(word: &str) -> bool {
    word.len() > 6 && word.ends_with("ing")
}

/// The condition in "if there is no such job". `None` if it names several.
pub fn of_reason(sentence: &str) -> Option<String> {
    let mut words = sentence.trim_end_matches('.').split(' ');
    words
        .next()
        .filter(|word| is_among(&["if", "when"], word))?;
    let words: Vec<&str> = words
        .filter(|word| !is_among(&["specified", "this"], word))
        .collect();
    if words
        .iter()
        .any(|word| is_among(&["or"], word) || word.contains(','))
    {
        return None;
    }
    let verb = words.iter().position(|word| is_among(VERBS, word))?;
    let end = (verb + 3..words.len()).find(|at| is_participle(words[*at]));
    let words = shortened(
        words[..end.unwrap_or(words.len())].to_vec(),
        MOST_OF_MESSAGE,
    )?;
    let is_clause =
        words.iter().all(|word| is_word(word)) && words.iter().any(|word| is_among(VERBS, word));
    is_clause.then(|| words.iter().map(|word| camel_case(word)).collect())
}

/// The first keywords of a text that has more than words in it.
pub fn of_document(text: &str) -> Option<String> {
    let is_keyword = |word: &&str| word.len() > 2 && word.contains(['a', 'e', 'i', 'o', 'u']);
    let words = text.split(|letter: char| !letter.is_ascii_alphabetic());
    let keywords: String = words.filter(is_keyword).take(3).map(camel_case).collect();
    (!text.chars().all(char::is_alphanumeric)
        && !text.contains('@')
        && (3..=24).contains(&keywords.len()))
    .then_some(keywords)
}

/// A short text of plain words, as `NotFound` for `"not found"`.
pub fn of_text(text: &str) -> Option<String> {
    let words: Vec<&str> = text
        .trim_end_matches(['.', '!'])
        .split([' ', '-', '_'])
        .collect();
    let is_name = words.len() <= 4 && text.len() > 2 && words.iter().all(|word| is_word(word));
    is_name.then(|| words.iter().map(|word| camel_case(word)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_is_cut_where_a_phrase_ends_or_else_not_used() {
        let words = |message| of_message(message, |_| false).map(|(words, _)| words);
        assert_eq!(
            words("Could not apply the patch due to a mismatch of its first chunk").unwrap(),
            "CouldNotApplyPatchDueToMismatch"
        );
        assert_eq!(
            words("Page size must not be greater than 50").unwrap(),
            "PageSizeMustNotBeGreaterThan50"
        );
        assert_eq!(
            words("End of input at line 1 column 1").unwrap(),
            "EndOfInput"
        );
        assert_eq!(words("Fields [0, 1] are null").unwrap(), "FieldsAreNull");
        assert_eq!(
            words("One two three four five six seven eight nine ten"),
            None
        );
    }

    #[test]
    fn a_reason_is_taken_only_if_it_is_the_only_one() {
        let reason = of_reason("if there is no job corresponding to the job name.");
        assert_eq!(reason.as_deref(), Some("ThereIsNoJob"));
        assert_eq!(of_reason("if the key is null or is too long"), None);
    }

    #[test]
    fn a_comment_gives_what_and_not_when() {
        let words = |sentence| of_comment(sentence).map(|(verb, object)| verb + &object);
        assert_eq!(
            words("Returns the number of keys in the first bucket, or 0.").unwrap(),
            "ReturnsNumberOfKeys"
        );
        assert_eq!(
            words("Removes the entry if it is there.").unwrap(),
            "RemovesEntry"
        );
        assert_eq!(words("Returns true if it is empty"), None);
        assert_eq!(words("This is a helper."), None);
    }
}
