//! The forward pass of the relation model and of the promise model: marked word pieces go through
//! an encoder, and their mean gives a score for each label. `models/classifier/network.py` defines
//! the same function for training.

use std::path::Path;
use std::sync::OnceLock;

use serde::Serialize;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::cache::Cache;
use super::encoder::{Encoder, WIDTH};
use super::layers::{Linear, Table, Weights};
use super::{EMBEDDINGS, VOCABULARY, on_one_thread};

/// How many weights the filter has.
const BUCKETS: u64 = 1 << 16;
/// What goes beyond is not read.
const MAX_PIECES: usize = 120;

pub static ORDER: Model<21> = Model::new("scores", weights::ORDER, 6);
pub static PROMISES: Model<24> = Model::new("promises", weights::PROMISES, 4);

/// An input gets `LABELS` scores, which the cache keeps in threes. Nothing is loaded before it is
/// needed.
pub struct Model<const LABELS: usize> {
    cache_name: &'static str,
    weights: &'static [u8],
    layers: usize,
    network: OnceLock<Network>,
    /// The last weight is the bias.
    filter: OnceLock<Vec<f32>>,
}

/// Word pieces, each with a set of marks as bits. Each mark has an embedding of its own.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Input {
    pieces: Vec<u32>,
    marks: Vec<u16>,
}

/// Scores each distinct input once.
pub struct Classifier<const LABELS: usize> {
    model: &'static Model<LABELS>,
    folder: Option<Box<Path>>,
    cache: OnceLock<Cache>,
}

struct Network {
    marks: Table,
    encoder: Encoder,
    labels: Linear,
}

impl Input {
    pub fn push(&mut self, word: &str, marks: u16) {
        for piece in VOCABULARY.word(word) {
            self.push_piece(piece, marks);
        }
    }

    /// Opens a part of the input.
    pub fn begin_part(&mut self) {
        let is_first = self.pieces.is_empty();
        self.push_piece(VOCABULARY.id(if is_first { "[CLS]" } else { "[SEP]" }), 0);
    }

    fn push_piece(&mut self, piece: u32, marks: u16) {
        if self.pieces.len() < MAX_PIECES {
            self.pieces.push(piece);
            self.marks.push(marks);
        }
    }
}

impl<const LABELS: usize> Model<LABELS> {
    const fn new(cache_name: &'static str, weights: &'static [u8], layers: usize) -> Self {
        Model {
            cache_name,
            weights,
            layers,
            network: OnceLock::new(),
            filter: OnceLock::new(),
        }
    }

    /// How likely a text is worth the encoder's time, by a linear model that costs next to nothing.
    pub fn worth(&self, features: &[u16]) -> f32 {
        let load = || Weights::new(self.weights).vector("filter");
        let filter = self.filter.get_or_init(load);
        let weights = features.iter().map(|&bucket| filter[usize::from(bucket)]);
        sigmoid(weights.sum::<f32>() + filter[BUCKETS as usize])
    }

    fn logits(&self, input: &Input) -> Vec<f32> {
        let network = self
            .network
            .get_or_init(|| Network::load(self.weights, self.layers));
        network.logits(input)
    }
}

impl<const LABELS: usize> Classifier<LABELS> {
    /// A classifier that keeps its scores in `folder` between runs, or else only in memory.
    pub fn new(model: &'static Model<LABELS>, folder: Option<&Path>) -> Self {
        Classifier {
            model,
            folder: folder.map(Box::from),
            cache: OnceLock::new(),
        }
    }

    /// Each label's probability, in steps of 1/255, so that the cache changes nothing.
    pub fn scores(&self, input: &Input) -> [f32; LABELS] {
        let model = self.model;
        let open = || Cache::open(self.folder.as_deref(), model.cache_name, model.weights);
        let mut hasher = Xxh3::new();
        for (piece, marks) in input.pieces.iter().zip(&input.marks) {
            hasher.update(&(piece << 16 | u32::from(*marks)).to_le_bytes());
        }
        let cache = self.cache.get_or_init(open);
        let items = cache.get_or_insert(hasher.digest128(), || {
            let logits = on_one_thread(|| model.logits(input));
            let step = |logit: f32| (sigmoid(logit) * 255.0).round() as u8;
            let items = logits.as_chunks().0.iter();
            items.map(|logits| logits.map(step)).collect()
        });
        std::array::from_fn(|label| f32::from(items.as_flattened()[label]) / 255.0)
    }
}

impl Network {
    fn load(bytes: &'static [u8], layers: usize) -> Network {
        let weights = Weights::new(bytes);
        Network {
            marks: weights.table("marks"),
            encoder: Encoder::load(&weights, layers),
            labels: weights.linear("labels"),
        }
    }

    fn logits(&self, input: &Input) -> Vec<f32> {
        let mut states = EMBEDDINGS.rows(&input.pieces);
        for (state, marks) in states.chunks_mut(WIDTH).zip(&input.marks) {
            for mark in (0..16).filter(|mark| marks >> mark & 1 == 1) {
                self.marks.add_row(mark, state);
            }
        }
        self.encoder.apply(&mut states);
        let mut mean = [0.0; WIDTH];
        for state in states.chunks(WIDTH) {
            for (mean, value) in mean.iter_mut().zip(state) {
                *mean += value / input.pieces.len() as f32;
            }
        }
        self.labels.apply(&mean)
    }
}

/// What the filter knows of a text: its words and its pairs of words, hashed, each once.
pub fn features<'a>(words: impl Iterator<Item = &'a str>) -> Vec<u16> {
    let mut features = Vec::new();
    let mut previous = 0_u64;
    for word in words {
        let hash = xxh3_64(word.to_ascii_lowercase().as_bytes());
        let pair = previous.rotate_left(17) ^ hash.rotate_left(32);
        features.extend([hash, pair].map(|hash| (hash % BUCKETS) as u16));
        previous = hash;
    }
    features.sort_unstable();
    features.dedup();
    features
}

fn sigmoid(logit: f32) -> f32 {
    (1.0 + (-logit).exp()).recip()
}
