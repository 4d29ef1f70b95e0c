//! The parser's forward pass: a BERT encoder under a biaffine arc scorer, a relation scorer and a
//! tagger. `models/trainer/src/network.rs` defines the same function for training.

use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use super::decode::{best, best_tree};
use super::layers::{LayerNorm, Linear, Table, Weights, product};
use super::tree::{Node, Tree};
use super::wordpiece::Pieces;

const LAYERS: usize = 6;
const HEADS: usize = 12;
const WIDTH: usize = 384;
const HEAD_WIDTH: usize = WIDTH / HEADS;

/// The input layer, which is all that comparing two words needs.
pub struct Embeddings {
    pieces: Table,
    positions: Table,
    segments: Table,
    norm: LayerNorm,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    mix_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    norm: LayerNorm,
}

pub struct Network {
    layers: Vec<Layer>,
    arc_dependent: Linear,
    arc_head: Linear,
    arc_biaffine: Linear,
    arc_length: Vec<f32>,
    relation_dependent: Linear,
    relation_head: Linear,
    relation: Linear,
    tag: Linear,
}

impl Embeddings {
    pub fn load(bytes: &'static [u8]) -> Embeddings {
        let weights = Weights::new(bytes);
        Embeddings {
            pieces: weights.table("embeddings.word_embeddings"),
            positions: weights.table("embeddings.position_embeddings"),
            segments: weights.table("embeddings.token_type_embeddings"),
            norm: weights.layer_norm("embeddings"),
        }
    }

    pub fn of_word(&self, pieces: &[u32]) -> Vec<f32> {
        let mut sum = vec![0.0; WIDTH];
        for &id in pieces {
            self.pieces.add_row(id as usize, &mut sum);
        }
        sum
    }

    fn of_sentence(&self, pieces: &[u32]) -> Vec<f32> {
        let mut states = vec![0.0; pieces.len() * WIDTH];
        for (position, (state, &id)) in states.chunks_mut(WIDTH).zip(pieces).enumerate() {
            self.pieces.add_row(id as usize, state);
            self.positions.add_row(position, state);
            self.segments.add_row(0, state);
        }
        self.norm.apply(&mut states);
        states
    }
}

impl Layer {
    fn load(weights: &Weights, index: usize) -> Layer {
        let name = |part| format!("encoder.layer.{index}.{part}");
        Layer {
            query: weights.linear(&name("attention.self.query")),
            key: weights.linear(&name("attention.self.key")),
            value: weights.linear(&name("attention.self.value")),
            mix: weights.linear(&name("attention.output.dense")),
            mix_norm: weights.layer_norm(&name("attention.output")),
            widen: weights.linear(&name("intermediate.dense")),
            narrow: weights.linear(&name("output.dense")),
            norm: weights.layer_norm(&name("output")),
        }
    }

    fn apply(&self, states: &mut [f32]) {
        let add = |states: &mut [f32], change: Vec<f32>| {
            for (state, change) in states.iter_mut().zip(change) {
                *state += change;
            }
        };
        add(states, self.mix.apply(&self.attend(states)));
        self.mix_norm.apply(states);
        add(
            states,
            self.narrow.apply(&self.widen.apply_with_gelu(states)),
        );
        self.norm.apply(states);
    }

    fn attend(&self, states: &[f32]) -> Vec<f32> {
        let tokens = states.len() / WIDTH;
        let projections = [&self.query, &self.key, &self.value].map(|linear| linear.apply(states));
        let mut output = vec![0.0; states.len()];
        for start in (0..WIDTH).step_by(HEAD_WIDTH) {
            let [queries, keys, values] = projections.each_ref().map(|all| {
                Matrix::from_slice_with_strides([tokens, HEAD_WIDTH], &all[start..], [WIDTH, 1])
                    .expect("a head fits")
            });
            let mut attention = product(
                queries,
                keys.transposed(),
                (HEAD_WIDTH as f32).sqrt().recip(),
            );
            for row in attention.chunks_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }
            let mixed = product(matrix(&attention, tokens), values, 1.0);
            for (row, part) in output.chunks_mut(WIDTH).zip(mixed.chunks(HEAD_WIDTH)) {
                row[start..start + HEAD_WIDTH].copy_from_slice(part);
            }
        }
        output
    }
}

impl Network {
    pub fn load(bytes: &'static [u8]) -> Network {
        let weights = Weights::new(bytes);
        Network {
            layers: (0..LAYERS)
                .map(|index| Layer::load(&weights, index))
                .collect(),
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

    pub fn parse(&self, embeddings: &Embeddings, pieces: &Pieces) -> Tree {
        let mut states = embeddings.of_sentence(&pieces.ids);
        for layer in &self.layers {
            layer.apply(&mut states);
        }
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

fn matrix(values: &[f32], rows: usize) -> Matrix<'_> {
    Matrix::from_data([rows, values.len() / rows], values)
}

/// The class that scores highest, for each row of `input`.
fn winners(classifier: &Linear, input: &[f32]) -> Vec<u8> {
    let scores = classifier.apply(input);
    scores
        .chunks(classifier.outputs())
        .map(|row| best(0..row.len(), |class| row[class]).1 as u8)
        .collect()
}
