//! The network that says how likely a person is to play each move.
//!
//! The inputs of the position and of a move each add up to a row. The first part of the two rows is
//! summed and goes through two small layers. The rest is multiplied, which lets the board say directly
//! which moves suit it, as in an opening.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::inputs::{INPUT_COUNT, Inputs, Sparse};
use crate::eval::nnue::head::{add_scaled, dot};

/// Neurons in the first layer.
pub const FIRST: usize = 128;
/// Neurons in the second.
pub const SECOND: usize = 32;
/// Numbers that are multiplied in pairs.
pub const MATCHED: usize = 32;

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
pub struct Policy {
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

impl Policy {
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

    /// The higher, the likelier each move.
    pub fn logits(&self, inputs: &Inputs) -> Vec<f32> {
        let position = self.sum(&inputs.position);
        inputs.moves.iter().map(|inputs| self.run(&position, inputs).logit).collect()
    }

    /// Every weight.
    pub fn weights_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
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
