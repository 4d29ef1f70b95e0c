//! Seeded mutations of valid input, for the tests of the readers.
//!
//! `CALLMEMAYBE_FUZZ=100 cargo test --lib mutated` runs a hundred times as many rounds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

/// Gives `read` damaged copies of the `samples`, into which pieces of them and `words` are put.
/// Fails with the input if it panics. `read` returns whether it has made something of the input.
pub fn mutate(samples: &[&[u8]], words: &[&str], rounds: u64, mut read: impl FnMut(&[u8]) -> bool) {
    let factor =
        std::env::var("CALLMEMAYBE_FUZZ").map_or(1, |factor| factor.parse().expect("a number"));
    let mut understood = 0;
    for seed in 0..rounds * factor {
        let mut random = Rng::with_seed(seed);
        let mut input = samples[random.usize(..samples.len())].to_vec();
        for _ in 0..random.usize(1..4) {
            change(&mut input, samples, words, &mut random);
        }
        let Ok(is_understood) = catch_unwind(AssertUnwindSafe(|| read(&input))) else {
            panic!(
                "round {seed} has failed on:\n{}",
                input[..input.len().min(5000)].escape_ascii()
            );
        };
        understood += u64::from(is_understood);
    }
    assert!(
        understood > rounds * factor / 20,
        "only {understood} inputs got past the first checks"
    );
}

fn change(input: &mut Vec<u8>, samples: &[&[u8]], words: &[&str], random: &mut Rng) {
    if random.u8(..4) == 0 && !input.is_empty() {
        let at = random.usize(..input.len());
        input[at] ^= 1 << random.u8(..8);
        return;
    }
    let place = piece(input, random);
    let new = match random.u8(..8) {
        0 => Vec::new(),
        1 => place.clone().map(|_| random.u8(..)).collect(),
        2 => input[place.clone()].repeat(1 << random.u8(1..9)),
        3 | 4 => {
            let sample = samples[random.usize(..samples.len())];
            sample[piece(sample, random)].to_vec()
        }
        _ => words[random.usize(..words.len())].as_bytes().to_vec(),
    };
    input.splice(place, new);
}

/// A few tokens, or none.
fn piece(bytes: &[u8], random: &mut Rng) -> std::ops::Range<usize> {
    let is_inside_word = |at: usize| {
        at > 0 && bytes[at - 1].is_ascii_alphanumeric() && bytes[at].is_ascii_alphanumeric()
    };
    let mut borders = (random.usize(..=bytes.len())..bytes.len()).filter(|at| !is_inside_word(*at));
    let start = borders.next().unwrap_or(bytes.len());
    let tokens = [0, 1, 1, 1, 2, 3, 6, 12][random.usize(..8)];
    start..borders.take(tokens).last().unwrap_or(start)
}
