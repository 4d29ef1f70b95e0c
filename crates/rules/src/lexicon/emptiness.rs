//! How a comment says what comes of an input that has no elements.

use super::{Words, grammar, hedges};

const EMPTY: Words = Words("empty zero-length");

/// Whether a sentence on a result has a case for nothing: "or null if none", "0 for an empty
/// array", "false when there are no values".
pub fn has_case_for_nothing(sentence: &str) -> bool {
    let sentence = sentence.to_lowercase();
    sentence.split([',', ';', '(', ')']).any(|clause| {
        let words = clause.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
        let condition: Vec<&str> = words
            .filter(|word| !word.is_empty())
            .skip_while(|word| !hedges::GUARD_MARKERS.has(word))
            .collect();
        condition
            .windows(2)
            .any(|pair| names_nothing(pair[0], pair[1]))
    })
}

/// "No key" is some setting that is missing, and "no keys" are the elements.
fn names_nothing(before: &str, word: &str) -> bool {
    grammar::NEGATING_PRONOUNS.has(word)
        || (EMPTY.has(word) && !grammar::NEGATIONS.has(before))
        || (grammar::NEGATING_DETERMINERS.has(before) && word.ends_with('s'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_for_nothing_is_a_condition_that_is_not_denied() {
        for (sentence, has_case) in [
            ("the largest, or null if none", true),
            ("the sum (0 for an empty array)", true),
            ("false when there are no values", true),
            ("the first of a non-empty array", false),
            ("the first, if the array is not empty", false),
            ("an empty list for a negative count", false),
            ("the block, or null if no key is set", false),
        ] {
            assert_eq!(has_case_for_nothing(sentence), has_case, "{sentence}");
        }
    }
}
