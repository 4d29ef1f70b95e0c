//! The BERT encoder under all three models. They share the word embeddings, and nothing else.

use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use super::layers::{LayerNorm, Linear, Table, Weights, matrix, product};

const HEADS: usize = 12;
pub const WIDTH: usize = 384;
const HEAD_WIDTH: usize = WIDTH / HEADS;

pub struct Encoder {
    positions: Table,
    segments: Table,
    norm: LayerNorm,
    layers: Vec<Layer>,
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

impl Encoder {
    pub fn load(weights: &Weights, layers: usize) -> Encoder {
        Encoder {
            positions: weights.table("embeddings.position_embeddings"),
            segments: weights.table("embeddings.token_type_embeddings"),
            norm: weights.layer_norm("embeddings"),
            layers: (0..layers)
                .map(|index| Layer::load(weights, index))
                .collect(),
        }
    }

    /// From each piece's embedding to its state in the last layer.
    pub fn apply(&self, states: &mut [f32]) {
        for (position, state) in states.chunks_mut(WIDTH).enumerate() {
            self.positions.add_row(position, state);
            self.segments.add_row(0, state);
        }
        self.norm.apply(states);
        for layer in &self.layers {
            layer.apply(states);
        }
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
