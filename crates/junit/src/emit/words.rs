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

/// `SortCode` gives `Code`, and `BaseURL` gives `URL`.
pub fn last_word(name: &str) -> &str {
    words_of(name).pop().unwrap_or(name)
}

/// `ByteArrayIOStream` gives `Byte`, `Array`, `IO` and `Stream`.
pub fn words_of(name: &str) -> Vec<&str> {
    let letters: Vec<(usize, char)> = name.char_indices().collect();
    let is_lower = |at: usize| letters.get(at).is_some_and(|(_, it)| it.is_lowercase());
    let mut starts = vec![0];
    for (at, (offset, letter)) in letters.iter().enumerate().skip(1) {
        if letter.is_uppercase() && (is_lower(at - 1) || is_lower(at + 1)) && name != "NaN" {
            starts.push(*offset);
        }
    }
    starts.push(name.len());
    starts
        .windows(2)
        .map(|ends| &name[ends[0]..ends[1]])
        .collect()
}

pub fn number_in_words(number: i64) -> String {
    let words = "Zero One Two Three Four Five Six Seven Eight Nine Ten";
    let magnitude = number.unsigned_abs();
    let word = words.split(' ').nth(magnitude as usize);
    let sign = if number < 0 { "Minus" } else { "" };
    format!(
        "{sign}{}",
        word.map_or(magnitude.to_string(), str::to_owned)
    )
}
