//! The network that says how likely a person is to play each move, and its file.
//!
//! The inputs of the position and of a move each add up to a row. The first part of the two rows is
//! summed and goes through two small layers. The rest is multiplied, which lets the board say directly
//! which moves suit it, as in an opening.

use std::array::from_fn;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::inputs::{INPUT_COUNT, Sparse};
use crate::eval::nnue::head::{add_scaled, dot};

/// Neurons in the first layer.
pub const FIRST: usize = 64;
/// Neurons in the second.
pub const SECOND: usize = 32;
/// Numbers that are multiplied in pairs.
pub const MATCHED: usize = 32;

const HEADER: [u8; 12] = *b"CINTOSPA\x01\0\0\0";
/// How every version of the file begins.
pub const MAGIC: &[u8] = HEADER.split_at(8).0;
/// What stands for 1 in the file.
const ONE: f32 = 4096.0;

/// The weights of one input, or the sum of several.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    /// To the first layer.
    pub first: [f32; FIRST],
    /// To the product.
    pub matched: [f32; MATCHED],
}

impl Row {
    /// Adds another row times `scale`.
    #[inline(always)]
    pub fn add_scaled(&mut self, other: &Self, scale: f32) {
        add_scaled(&mut self.first, &other.first, scale);
        add_scaled(&mut self.matched, &other.matched, scale);
    }
}

/// All the weights, in the order of the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Model {
    /// For each input.
    pub rows: [Row; INPUT_COUNT],
    /// From each neuron of the first layer to the second.
    pub second_weights: [[f32; SECOND]; FIRST],
    /// Added to the second layer.
    pub second_biases: [f32; SECOND],
    /// From the second layer to the output.
    pub output_weights: [f32; SECOND],
}

/// Every neuron's value for one move. The trainer needs them all.
pub struct Trace {
    /// The sum of the move's rows.
    pub row: Row,
    /// The first layer, with nothing below zero.
    pub first: [f32; FIRST],
    /// The second, likewise.
    pub second: [f32; SECOND],
    /// The higher, the likelier the move.
    pub logit: f32,
}

impl Model {
    /// The one that Cinto plays with.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Box<Model>> = LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../../nets/sparring.model"))
                .expect("the built-in model is valid")
        });
        &BUILT_IN
    }

    /// The sum of some inputs' rows.
    #[inline(always)]
    pub fn sum(&self, inputs: &Sparse) -> Row {
        let mut sum = Row::zeroed();
        for &(index, amount) in &inputs.active {
            sum.add_scaled(&self.rows[index], amount);
        }
        sum
    }

    /// Judges one move, given the sum for its position.
    #[inline(always)]
    pub fn run(&self, position: &Row, inputs: &Sparse) -> Trace {
        let row = self.sum(inputs);
        let first: [f32; FIRST] =
            from_fn(|index| (position.first[index] + row.first[index]).max(0.0));
        let mut second = self.second_biases;
        for (weights, &activation) in self.second_weights.iter().zip(&first) {
            add_scaled(&mut second, weights, activation);
        }
        let second = second.map(|sum| sum.max(0.0));
        let logit = dot(&second, &self.output_weights) + dot(&position.matched, &row.matched);
        Trace { row, first, second, logit }
    }

    /// Every weight.
    pub fn weights_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// The file's content. `docs/sparring.md` gives the format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights: &[f32] = bytemuck::cast_slice(std::slice::from_ref(self));
        let rounded =
            weights.iter().flat_map(|weight| ((weight * ONE).round() as i16).to_le_bytes());
        HEADER.into_iter().chain(rounded).collect()
    }

    /// `None` unless the bytes are a whole model of this version.
    pub fn from_bytes(bytes: &[u8]) -> Option<Box<Self>> {
        let body =
            bytes.strip_prefix(&HEADER).filter(|body| 2 * body.len() == size_of::<Self>())?;
        let mut model: Box<Self> = bytemuck::zeroed_box();
        for (weight, &bytes) in model.weights_mut().iter_mut().zip(body.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(bytes)) / ONE;
        }
        Some(model)
    }
}

/// Turns logits into chances that add up to one.
pub fn softmax(logits: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut chances: Vec<f32> = logits.collect();
    let highest = chances.iter().copied().fold(f32::MIN, f32::max);
    chances.iter_mut().for_each(|chance| *chance = (*chance - highest).exp());
    let total: f32 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
    chances
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_model_of_this_version_is_read() {
        let mut bytes = Model::built_in().to_bytes();
        assert!(bytes == include_bytes!("../../nets/sparring.model"));
        assert!(Model::from_bytes(&bytes[..bytes.len() - 1]).is_none());
        bytes[8] += 1;
        assert!(Model::from_bytes(&bytes).is_none());
    }
}
