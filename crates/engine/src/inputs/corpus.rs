//! The strings that have got somewhere new, or that the code has written. Others are spliced from
//! them.

use fastrand::Rng;

use super::literals::{LONGEST_TEXT, Text};

const MOST_TEXTS: usize = 400;
/// Chance soon finds a shorter one again.
const SHORTEST: usize = 2;

#[derive(Default)]
pub struct Corpus(Vec<Text>);

fn is_word(unit: u16) -> bool {
    char::from_u32(unit.into()).is_some_and(char::is_alphanumeric)
}

/// Whether a word does not go on across this place.
fn is_boundary(text: &[u16], at: usize) -> bool {
    at == 0 || at == text.len() || !is_word(text[at - 1]) || !is_word(text[at])
}

/// A random place between two tokens.
pub fn boundary(text: &[u16], rng: &mut Rng) -> usize {
    let from = rng.usize(..=text.len());
    (from..text.len())
        .find(|at| is_boundary(text, *at))
        .unwrap_or(text.len())
}

/// The word or the sign at a random place.
pub fn token_in(text: &[u16], rng: &mut Rng) -> std::ops::Range<usize> {
    let Some(inside) = rng.choice(0..text.len()) else {
        return 0..0;
    };
    let start = (0..=inside).rfind(|at| is_boundary(text, *at));
    let end = (inside + 1..=text.len()).find(|at| is_boundary(text, *at));
    start.unwrap_or(0)..end.unwrap_or(text.len())
}

impl Corpus {
    pub fn add(&mut self, text: &Text, rng: &mut Rng) {
        if !(SHORTEST..=LONGEST_TEXT).contains(&text.len()) || self.0.contains(text) {
            return;
        }
        if self.0.len() < MOST_TEXTS {
            self.0.push(text.clone());
        } else {
            self.0[rng.usize(..MOST_TEXTS)] = text.clone();
        }
    }

    /// The shorter of two, or texts would only ever grow.
    pub fn text(&self, rng: &mut Rng) -> Option<&Text> {
        let two = [rng.choice(&self.0)?, rng.choice(&self.0)?];
        two.into_iter().min_by_key(|text| text.len())
    }

    /// A few tokens in a row.
    pub fn piece(&self, rng: &mut Rng) -> Option<&[u16]> {
        let text = self.text(rng)?;
        let (first, second) = (token_in(text, rng), token_in(text, rng));
        Some(&text[first.start.min(second.start)..first.end.max(second.end)])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_piece_is_cut_between_words_and_signs() {
        let (mut corpus, mut rng) = (Corpus::default(), Rng::with_seed(1));
        corpus.add(&"MON-12".encode_utf16().collect(), &mut rng);
        let pieces: BTreeSet<String> = (0..200)
            .filter_map(|_| corpus.piece(&mut rng).map(String::from_utf16_lossy))
            .collect();
        assert_eq!(
            Vec::from_iter(pieces),
            ["-", "-12", "12", "MON", "MON-", "MON-12"]
        );
    }
}
