//! The network's building blocks. Matrices are slices in row-major order, one row a token.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_tensor::prelude::*;
use rten_vecmath::{Gelu, MinMax, Sum, SumSquareSub};
use safetensors::SafeTensors;

/// Adding this leaves a small number, rounded, in the low bits. Unlike a cast, that vectorises.
const ROUNDER: f32 = (3 << 22) as f32;

// Choosing a kernel asks the processor what it can do, which is slow in a virtual machine.
thread_local! {
    static INTEGERS: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
    static FLOATS: GemmExecutor = GemmExecutor::new();
}

/// The tensors that the trainer wrote. They are part of the binary, so a missing one is a broken
/// build.
pub struct Weights(SafeTensors<'static>);

/// A matrix of 8-bit integers with one scale a row.
pub struct Table {
    values: &'static [u8],
    scales: Vec<f32>,
    pub width: usize,
}

/// An affine map. It quantises each input row too, as integer products are several times faster.
pub struct Linear {
    packed: PackedBMatrix<i8>,
    inputs: usize,
    scales: Vec<f32>,
    row_sums: Vec<f32>,
    bias: Vec<f32>,
}

pub struct LayerNorm {
    gain: Vec<f32>,
    bias: Vec<f32>,
}

impl Weights {
    pub fn new(bytes: &'static [u8]) -> Weights {
        Weights(SafeTensors::deserialize(bytes).expect("the embedded model is a safetensors file"))
    }

    fn bytes(&self, name: &str) -> &'static [u8] {
        self.0
            .tensor(name)
            .unwrap_or_else(|_| panic!("the embedded model lacks {name}"))
            .data()
    }

    pub fn vector(&self, name: &str) -> Vec<f32> {
        self.bytes(name)
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect()
    }

    pub fn table(&self, name: &str) -> Table {
        let values = self.bytes(&format!("{name}.weight"));
        let scales = self.vector(&format!("{name}.weight.scale"));
        Table {
            width: values.len() / scales.len(),
            values,
            scales,
        }
    }

    pub fn linear(&self, name: &str) -> Linear {
        let Table {
            values,
            scales,
            width,
        } = self.table(name);
        let values: Vec<i8> = values.iter().map(|&byte| byte as i8).collect();
        let sums = values
            .chunks(width)
            .map(|row| row.iter().map(|&value| i32::from(value)).sum::<i32>());
        let row_sums = sums
            .zip(&scales)
            .map(|(sum, scale)| sum as f32 * scale)
            .collect();
        let matrix = Matrix::from_data([scales.len(), width], &values[..]);
        let packed = INTEGERS.with(|gemm| gemm.prepack_b(matrix.transposed()));
        Linear {
            packed,
            inputs: width,
            scales,
            row_sums,
            bias: self.vector(&format!("{name}.bias")),
        }
    }

    pub fn layer_norm(&self, name: &str) -> LayerNorm {
        let part = |part| self.vector(&format!("{name}.LayerNorm.{part}"));
        LayerNorm {
            gain: part("weight"),
            bias: part("bias"),
        }
    }
}

impl Table {
    pub fn rows(&self, rows: &[u32]) -> Vec<f32> {
        let mut values = vec![0.0; rows.len() * self.width];
        for (values, &row) in values.chunks_mut(self.width).zip(rows) {
            self.add_row(row as usize, values);
        }
        values
    }

    pub fn add_row(&self, row: usize, sum: &mut [f32]) {
        for (sum, &byte) in sum.iter_mut().zip(&self.values[row * self.width..]) {
            *sum += f32::from(byte as i8) * self.scales[row];
        }
    }
}

impl Linear {
    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        // Without a dot-product instruction, x86 adds pairs of products in 16 bits, which 8-bit
        // inputs overflow.
        let levels = if INTEGERS.with(GemmExecutor::may_saturate) {
            127.0
        } else {
            255.0
        };
        let rows = input.len() / self.inputs;
        let mut quantised = Vec::with_capacity(input.len());
        let mut ranges = Vec::with_capacity(rows);
        for row in input.chunks(self.inputs) {
            let (least, most) = MinMax::new(row).dispatch();
            let step = (most.max(0.0) - least.min(0.0)).max(1e-6) / (levels - 1.0);
            let (zero, per_step) = ((-least.min(0.0) / step).ceil(), step.recip());
            quantised.extend(
                row.iter()
                    .map(|value| (value * per_step + (zero + ROUNDER)).to_bits() as u8),
            );
            ranges.push((step, zero));
        }
        let mut products = vec![0; rows * self.outputs()];
        let quantised =
            GemmInputA::Unpacked(Matrix::from_data([rows, self.inputs], &quantised[..]));
        INTEGERS
            .with(|gemm| {
                gemm.gemm(
                    &mut products,
                    quantised,
                    GemmInputB::Packed(&self.packed),
                    GemmOptions::default(),
                )
            })
            .expect("the shapes agree");
        let mut output = Vec::with_capacity(products.len());
        for (row, (step, zero)) in products.chunks(self.outputs()).zip(ranges) {
            let columns = row
                .iter()
                .zip(&self.scales)
                .zip(&self.row_sums)
                .zip(&self.bias);
            output.extend(columns.map(|(((&dot, scale), sum), bias)| {
                (dot as f32 * scale - zero * sum) * step + bias
            }));
        }
        output
    }

    pub fn apply_with_gelu(&self, input: &[f32]) -> Vec<f32> {
        let mut output = self.apply(input);
        rten_simd::SimdUnaryOp::map_mut(&Gelu {}, &mut output);
        output
    }
}

impl LayerNorm {
    pub fn apply(&self, states: &mut [f32]) {
        let width = self.gain.len();
        for row in states.chunks_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let scale = (SumSquareSub::new(row, mean).dispatch() / width as f32 + 1e-12)
                .sqrt()
                .recip();
            for ((value, gain), bias) in row.iter_mut().zip(&self.gain).zip(&self.bias) {
                *value = (*value - mean) * scale * gain + bias;
            }
        }
    }
}

pub fn matrix(values: &[f32], rows: usize) -> Matrix<'_> {
    Matrix::from_data([rows, values.len() / rows], values)
}

/// `scale` times the product of two matrices.
pub fn product(left: Matrix, right: Matrix, scale: f32) -> Vec<f32> {
    let mut output = vec![0.0; left.size(0) * right.size(1)];
    let options = GemmOptions {
        alpha: scale,
        ..GemmOptions::default()
    };
    FLOATS
        .with(|gemm| {
            gemm.gemm(
                &mut output,
                GemmInputA::Unpacked(left),
                GemmInputB::Unpacked(right),
                options,
            )
        })
        .expect("the shapes agree");
    output
}
