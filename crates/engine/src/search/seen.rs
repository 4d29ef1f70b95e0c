//! The sequences that have been run, in a fixed amount of memory.

use std::hash::BuildHasher;

use model::sequence::Sequence;
use rustc_hash::FxBuildHasher;

/// 16 MB, which wrongly knows one in ten new sequences after 25 million.
const WORDS: usize = 1 << 21;

/// A Bloom filter. It may take a new sequence for an old one, but never the reverse, so none is
/// counted twice.
pub struct Seen(Vec<u64>);

impl Default for Seen {
    fn default() -> Self {
        Self(vec![0; WORDS])
    }
}

impl Seen {
    /// Returns whether the sequence is new.
    pub fn insert(&mut self, sequence: &Sequence) -> bool {
        let hash = xxhash_rust::xxh3::xxh3_64(&FxBuildHasher.hash_one(sequence).to_le_bytes());
        let bits = (0..4).fold(0, |bits, part| bits | 1 << (hash >> (6 * part) & 63));
        let word = &mut self.0[(hash >> 32) as usize % WORDS];
        std::mem::replace(word, *word | bits) & bits != bits
    }
}
