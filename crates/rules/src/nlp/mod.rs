//! Runs the models in `models/`: English sentences to dependency trees, and marked sentences to
//! scores. Knows nothing about Java.

mod cache;
pub(crate) mod classifier;
mod decode;
mod encoder;
mod layers;
mod network;
mod tree;
mod wordpiece;

use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use cache::{Cache, Item};
use layers::{Table, Weights};
use network::Network;
use tree::Node;
pub use tree::Tree;
use wordpiece::Vocabulary;
use xxhash_rust::xxh3::Xxh3;

/// The longest sentence that fits the encoder, however its words are split.
pub const MAX_WORDS: usize = 100;

static WEIGHTS: &[u8] = weights::PARSER;
static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::new(weights::VOCABULARY));
static EMBEDDINGS: LazyLock<Table> =
    LazyLock::new(|| Weights::new(WEIGHTS).table("embeddings.word_embeddings"));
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
            .get_or_init(|| Cache::open(self.folder.as_deref(), "parses", WEIGHTS));
        let mut hasher = Xxh3::new();
        for word in words {
            hasher.update(word.as_ref().to_lowercase().as_bytes());
            hasher.update(b"\n");
        }
        let items = cache.get_or_insert(hasher.digest128(), || {
            let pieces = VOCABULARY.encode(words);
            let Tree(nodes) = on_one_thread(|| NETWORK.parse(&EMBEDDINGS, &pieces));
            let item = |node: &Node| [node.head, node.tag, node.relation];
            nodes.iter().map(item).collect()
        });
        let node = |[head, tag, relation]: Item| Node {
            head,
            tag,
            relation,
        };
        Tree(items.into_iter().map(node).collect())
    }
}

fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    ONE_THREAD.with(|pool| match pool {
        Some(pool) => pool.install(work),
        None => work(),
    })
}

/// A word's embedding, of length 1.
pub(crate) struct Embedding(Vec<f32>);

impl Embedding {
    pub fn of(word: &str) -> Embedding {
        let mut sum = vec![0.0; EMBEDDINGS.width];
        for id in VOCABULARY.word(word) {
            EMBEDDINGS.add_row(id as usize, &mut sum);
        }
        let length = dot(&sum, &sum).sqrt();
        Embedding(sum.iter().map(|value| value / length).collect())
    }

    /// The cosine. Opposites score as high as synonyms.
    pub fn similarity(&self, other: &Embedding) -> f32 {
        dot(&self.0, &other.0)
    }
}

/// Sixteen sums side by side vectorise, which a single one may not.
fn dot(first: &[f32], second: &[f32]) -> f32 {
    let mut sums = [0.0; 16];
    for (first, second) in first
        .as_chunks::<16>()
        .0
        .iter()
        .zip(second.as_chunks::<16>().0)
    {
        for lane in 0..16 {
            sums[lane] += first[lane] * second[lane];
        }
    }
    sums.iter().sum()
}

pub(crate) fn similarity(first: &str, second: &str) -> f32 {
    Embedding::of(first).similarity(&Embedding::of(second))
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
