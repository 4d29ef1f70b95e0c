//! The parser's forward pass: a BERT encoder under a biaffine arc scorer, a relation scorer and a
//! tagger. `models/trainer/src/network.rs` defines the same function for training.

use super::decode::{best, best_tree};
use super::encoder::{Encoder, WIDTH};
use super::layers::{Linear, Table, Weights, matrix, product};
use super::tree::{Node, Tree};
use super::wordpiece::Pieces;

pub struct Network {
    encoder: Encoder,
    arc_dependent: Linear,
    arc_head: Linear,
    arc_biaffine: Linear,
    arc_length: Vec<f32>,
    relation_dependent: Linear,
    relation_head: Linear,
    relation: Linear,
    tag: Linear,
}

impl Network {
    pub fn load(bytes: &'static [u8]) -> Network {
        let weights = Weights::new(bytes);
        Network {
            encoder: Encoder::load(&weights, 6),
            arc_dependent: weights.linear("parser.arc_dependent"),
            arc_head: weights.linear("parser.arc_head"),
            arc_biaffine: weights.linear("parser.arc_biaffine"),
            arc_length: weights.vector("parser.arc_length"),
            relation_dependent: weights.linear("parser.relation_dependent"),
            relation_head: weights.linear("parser.relation_head"),
            relation: weights.linear("parser.relation"),
            tag: weights.linear("parser.tag"),
        }
    }

    pub fn parse(&self, embeddings: &Table, pieces: &Pieces) -> Tree {
        let mut states = embeddings.rows(&pieces.ids);
        self.encoder.apply(&mut states);
        let words: Vec<f32> = pieces
            .starts
            .iter()
            .flat_map(|&at| &states[at * WIDTH..][..WIDTH])
            .copied()
            .collect();
        let heads = self.heads(&words);
        let relations = self.relations(&words, &heads);
        let tags = winners(&self.tag, &words[WIDTH..]);
        let nodes = heads.iter().zip(tags).zip(relations);
        Tree(
            nodes
                .map(|((&head, tag), relation)| Node {
                    head: head as u8,
                    tag,
                    relation,
                })
                .collect(),
        )
    }

    fn heads(&self, words: &[f32]) -> Vec<usize> {
        let count = words.len() / WIDTH;
        let dependents = self
            .arc_biaffine
            .apply(&self.arc_dependent.apply_with_gelu(words));
        let heads = self.arc_head.apply_with_gelu(words);
        let scores = product(
            matrix(&dependents, count),
            matrix(&heads, count).transposed(),
            1.0,
        );
        let reach = self.arc_length.len() / 2;
        best_tree(count - 1, |dependent, head| {
            scores[dependent * count + head]
                + self.arc_length[(head + reach).saturating_sub(dependent).min(2 * reach)]
        })
    }

    fn relations(&self, words: &[f32], heads: &[usize]) -> Vec<u8> {
        let width = self.relation_head.outputs();
        let as_dependent = self.relation_dependent.apply_with_gelu(&words[WIDTH..]);
        let as_head = self.relation_head.apply_with_gelu(words);
        let mut features = Vec::new();
        for (dependent, head) in as_dependent.chunks(width).zip(heads) {
            let head = &as_head[head * width..][..width];
            features.extend(dependent.iter().chain(head));
            features.extend(dependent.iter().zip(head).map(|(a, b)| a * b));
        }
        winners(&self.relation, &features)
    }
}

/// The class that scores highest, for each row of `input`.
fn winners(classifier: &Linear, input: &[f32]) -> Vec<u8> {
    let scores = classifier.apply(input);
    scores
        .chunks(classifier.outputs())
        .map(|row| best(0..row.len(), |class| row[class]).1 as u8)
        .collect()
}
