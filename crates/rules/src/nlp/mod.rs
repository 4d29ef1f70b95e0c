//! English sentences to dependency trees, with the model in `models/`. Knows nothing about Java.

mod cache;
mod decode;
mod layers;
mod network;
mod tree;
mod wordpiece;

use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use cache::Cache;
use network::{Embeddings, Network};
pub use tree::Tree;
use wordpiece::Vocabulary;

/// The longest sentence that fits the encoder, however its words are split.
pub const MAX_WORDS: usize = 100;

static WEIGHTS: &[u8] = weights::PARSER;
static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::new(weights::VOCABULARY));
static EMBEDDINGS: LazyLock<Embeddings> = LazyLock::new(|| Embeddings::load(WEIGHTS));
static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::load(WEIGHTS));

thread_local! {
    /// The matrix library spreads each product over the current pool, which costs more than it
    /// gains at this size.
    static ONE_THREAD: Option<rayon::ThreadPool> =
        rayon::ThreadPoolBuilder::new().num_threads(1).build().ok();
}

/// Parses each distinct sentence once. Neither the model nor the cache is touched before it is
/// needed.
pub struct Parser {
    folder: Option<Box<Path>>,
    cache: OnceLock<Cache>,
}

impl Parser {
    /// A parser that keeps its trees in `folder` between runs, or else only in memory.
    pub fn new(folder: Option<&Path>) -> Parser {
        Parser {
            folder: folder.map(Box::from),
            cache: OnceLock::new(),
        }
    }

    /// The tree over `words`, of which there are between 1 and [`MAX_WORDS`].
    pub fn parse(&self, words: &[impl AsRef<str>]) -> Tree {
        assert!(
            (1..=MAX_WORDS).contains(&words.len()),
            "cannot parse {} words",
            words.len()
        );
        let cache = self
            .cache
            .get_or_init(|| Cache::open(self.folder.as_deref(), WEIGHTS));
        cache.get_or_insert(words, || {
            let pieces = VOCABULARY.encode(words);
            let parse = || NETWORK.parse(&EMBEDDINGS, &pieces);
            ONE_THREAD.with(|pool| pool.as_ref().map_or_else(parse, |pool| pool.install(parse)))
        })
    }
}

/// The cosine of two words' embeddings. Opposites score as high as synonyms.
pub(crate) fn similarity(first: &str, second: &str) -> f32 {
    let [first, second] = [first, second].map(|word| EMBEDDINGS.of_word(&VOCABULARY.word(word)));
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f32>();
    dot(&first, &second) / (dot(&first, &first) * dot(&second, &second)).sqrt()
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_clauses_of_a_sentence() {
        let words = [
            "You", "must", "open", "the", "door", "before", "you", "leave", ".",
        ];
        let tree = super::Parser::new(None).parse(&words);
        let arcs: Vec<_> = [0, 2, 4, 5, 7]
            .map(|word| (tree.relation(word), tree.head(word)))
            .into();
        assert_eq!(
            arcs,
            [
                ("nsubj", Some(2)),
                ("root", None),
                ("obj", Some(2)),
                ("mark", Some(7)),
                ("advcl", Some(2))
            ]
        );
    }

    #[test]
    fn related_words_are_nearer_than_unrelated_ones() {
        assert!(super::similarity("begin", "start") > super::similarity("begin", "table") + 0.3);
    }
}
