//! The words that Java names are put together from.

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// `MAX_SIZE` and `maxSize` give `MaxSize`.
pub fn camel_case(name: &str) -> String {
    let word = |word: &str| {
        if word.contains(char::is_lowercase) {
            capitalised(word)
        } else {
            capitalised(&word.to_lowercase())
        }
    };
    name.split(['_', '$']).map(word).collect()
}

/// `URLParser` gives `urlParser`.
pub fn decapitalised(word: &str) -> String {
    let capitals = word
        .chars()
        .take_while(|letter| !letter.is_lowercase())
        .count();
    let lowered = if capitals > 1 && capitals < word.chars().count() {
        capitals - 1
    } else {
        capitals
    };
    word.chars()
        .enumerate()
        .flat_map(|(at, letter)| {
            if at < lowered {
                letter.to_lowercase().collect()
            } else {
                vec![letter]
            }
        })
        .filter(|letter| *letter != '_' && *letter != '$')
        .collect()
}

/// `getFirstKey` gives `FirstKey`.
pub fn property(method: &str) -> &str {
    let bare = ["get", "is", "to", "as"].iter().find_map(|prefix| {
        method
            .strip_prefix(prefix)
            .filter(|rest| rest.starts_with(char::is_uppercase))
    });
    bare.unwrap_or(method)
}
