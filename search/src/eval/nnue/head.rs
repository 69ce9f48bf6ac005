//! The small layers at the end of the network.
//!
//! They use floats, but in a fixed order and with no fused operation, so every processor gives the
//! same result.

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};

/// Neurons that the accumulators feed.
pub const HIDDEN: usize = 16;
/// Neurons in the layer after those.
pub const LAST: usize = 32;

/// The weights of one output bucket, in the order of the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    /// Added to the hidden neurons.
    pub hidden_biases: [f32; HIDDEN],
    /// From the hidden neurons straight to the output. Nothing clips this path, so the value still
    /// rises where a side is far ahead.
    pub shortcut: [f32; HIDDEN],
    /// From each hidden activation to the last layer.
    pub last_weights: [[f32; LAST]; 2 * HIDDEN],
    /// Added to the last layer.
    pub last_biases: [f32; LAST],
    /// From the last layer to the output.
    pub output_weights: [f32; LAST],
    /// Added to the output.
    pub output_bias: f32,
}

/// Every neuron's value for one position. The trainer needs them all.
pub struct Trace {
    /// The hidden neurons.
    pub hidden: [f32; HIDDEN],
    /// Those clipped to 0..1, and then the squares of that.
    pub activations: [f32; 2 * HIDDEN],
    /// The last layer, clipped to 0..1.
    pub last: [f32; LAST],
    /// The logit of the expected result for the side to move.
    pub output: f32,
}

impl Head {
    /// Runs the layers, given what the accumulators add to each hidden neuron.
    #[inline(always)]
    pub fn run(&self, sums: [f32; HIDDEN]) -> Trace {
        let (mut hidden, mut activations) = (sums, [0.0; 2 * HIDDEN]);
        for neuron in 0..HIDDEN {
            hidden[neuron] += self.hidden_biases[neuron];
            let clipped = clip(hidden[neuron]);
            (activations[neuron], activations[HIDDEN + neuron]) = (clipped, clipped * clipped);
        }

        // Two running sums, so that the additions need not wait for each other.
        let (mut last, mut from_squares) = (self.last_biases, [0.0; LAST]);
        for input in 0..HIDDEN {
            add_scaled(&mut last, &self.last_weights[input], activations[input]);
            let square = HIDDEN + input;
            add_scaled(&mut from_squares, &self.last_weights[square], activations[square]);
        }
        for neuron in 0..LAST {
            last[neuron] = clip(last[neuron] + from_squares[neuron]);
        }
        let output =
            self.output_bias + dot(&hidden, &self.shortcut) + dot(&last, &self.output_weights);
        Trace { hidden, activations, last, output }
    }
}

/// Unlike `clamp`, this is two instructions.
#[inline(always)]
fn clip(value: f32) -> f32 {
    let floored = if value > 0.0 { value } else { 0.0 };
    if floored < 1.0 { floored } else { 1.0 }
}

/// Adds `terms` times `scale` to `sums`.
#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
    for index in 0..N {
        sums[index] += terms[index] * scale;
    }
}

/// The compiler may not reorder a sum of floats, so this one is laid out in eight lanes.
#[inline(always)]
pub fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(8)) };
    let mut lanes = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    // Or the compiler would take the vectors apart to suit the sums below.
    let mut lanes = black_box(lanes);
    for half in [4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}
