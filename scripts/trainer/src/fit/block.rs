//! One tile's worth of neurons, with every weight that leads into or out of them.
//!
//! Blocks meet only in the hidden neurons. So threads train different blocks on the same batch, with no
//! gradients to merge, and a block's weights stay in one core's cache.
//!
//! Input weights and their gradients are summed in 16 bits, which halves the work.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast, cast_ref};
use cinto_search::nnue::features::INPUTS;
use cinto_search::nnue::head::{HIDDEN, add_scaled};
use cinto_search::nnue::{ACTIVATION_ONE, HIDDEN_WEIGHT_ONE, PAIRS, TILE, Tile};

use super::batch::{Batch, OUTPUTS};
use crate::optimiser::{Step, Weights};

/// Finer than the engine's integers. Training on coarse ones drives the weights to where their
/// rounding flips, and the loss then jitters however low the learning rate is.
const FIXED_ONE: i16 = 4 * ACTIVATION_ONE;
const ONE: f32 = FIXED_ONE as f32;
/// Each neuron's gradients are scaled so that its largest sum is near this: far enough from
/// overflow, and large enough that rounding each term does not matter.
const GRADIENT_PEAK: f32 = 8000.0;
const GRADIENT_SCALES: [f32; 2] = [100.0, 1e7];
/// What the engine's bytes can hold.
const MAX_HIDDEN_WEIGHT: f32 = i8::MAX as f32 / HIDDEN_WEIGHT_ONE as f32;

/// Learning rates, against that of the input rows. The shared rows move every king bucket at once,
/// and the dense layers see every position, so their gradients are the least noisy.
const SHARED_RATE: f32 = 0.5;
pub const DENSE_RATE: f32 = 2.5;

pub type Row = Weights<TILE>;
/// For each hidden neuron, the weight of each pair.
pub type Output = Weights<{ HIDDEN * PAIRS }>;

/// An output's values or gradients, placed so that no vector of them straddles two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Matrix([[f32; PAIRS]; HIDDEN]);

pub struct Block {
    /// Laid out as a network's rows: the inputs of each king bucket, then the biases.
    pub rows: Vec<Row>,
    /// For each output bucket, those of the side to move and those of the other side.
    pub outputs: Vec<Output>,
    /// Added to every king bucket, so that what one learns the rare ones know too.
    pub shared: Vec<Row>,
    /// By neuron: the integer that stands for a gradient of one.
    pub gradient_scale: [f32; TILE],
    /// The input rows plus `shared`, and the biases, as integers.
    fixed: Vec<Tile>,
    /// For each half of the batch, from the last forward pass.
    accumulators: Vec<Tile>,
    /// For each half of the batch, what this block adds to the hidden neurons.
    pub sums: Vec<[f32; HIDDEN]>,
    /// For the input rows and the biases.
    gradients: Vec<Tile>,
}

impl Block {
    pub fn new(rows: Vec<Row>, shared: Vec<Row>, outputs: Vec<Output>) -> Self {
        let mut block = Self {
            gradient_scale: [GRADIENT_SCALES[0]; TILE],
            fixed: vec![Tile::zeroed(); rows.len()],
            gradients: vec![Tile::zeroed(); rows.len()],
            accumulators: Vec::new(),
            sums: Vec::new(),
            rows,
            shared,
            outputs,
        };
        block.refresh();
        block
    }

    /// Brings the integer copies up to date, after the weights have been replaced.
    pub fn refresh(&mut self) {
        (0..=self.bias_row()).for_each(|row| self.fix(row));
    }

    /// A row as the engine holds it.
    pub fn quantised(&self, row: usize) -> [i16; TILE] {
        self.rounded(row, ACTIVATION_ONE)
    }

    #[inline(always)]
    fn bias_row(&self) -> usize {
        self.rows.len() - 1
    }

    #[inline(always)]
    fn rounded(&self, row: usize, one: i16) -> [i16; TILE] {
        let shared =
            if row < self.bias_row() { self.shared[row % INPUTS].values() } else { &[0.0; TILE] };
        let (own, mut rounded) = (self.rows[row].values(), [0; TILE]);
        for neuron in 0..TILE {
            rounded[neuron] = round((own[neuron] + shared[neuron]) * f32::from(one));
        }
        rounded
    }

    #[inline(always)]
    fn fix(&mut self, row: usize) {
        self.fixed[row].0 = self.rounded(row, FIXED_ONE);
    }

    #[inline(always)]
    pub fn forward(&mut self, batch: &Batch) {
        self.accumulators.resize(batch.halves.len(), Tile::zeroed());
        self.sums.clear();
        let by_pair: Vec<Matrix> =
            self.outputs.iter().map(|output| cast(by_pair(output))).collect();
        for (half, stored) in batch.halves.iter().zip(&mut self.accumulators) {
            let mut accumulator = Tile::zeroed();
            for &input in half.inputs() {
                accumulator.add(&self.fixed[usize::from(input)]);
            }
            *stored = accumulator;
            let products = products(&activations(&accumulator));
            self.sums.push(weigh(&products, cast_ref(&by_pair[usize::from(half.output)])));
        }
    }

    /// Learns from the slope of the loss at the hidden neurons, given for each half of the batch.
    #[inline(always)]
    pub fn backward(&mut self, batch: &Batch, slopes: &[[f32; HIDDEN]], step: Step) {
        let weights: Vec<Matrix> =
            self.outputs.iter().map(|output| cast(*output.values())).collect();
        let mut output_gradients = vec![Matrix::zeroed(); OUTPUTS];
        for ((half, accumulator), slopes) in batch.halves.iter().zip(&self.accumulators).zip(slopes)
        {
            if *slopes == [0.0; HIDDEN] {
                continue;
            }
            let output = usize::from(half.output);
            let activations = activations(accumulator);
            let (products, mut at_products) = (products(&activations), [0.0; PAIRS]);
            for (row, &slope) in output_gradients[output].0.iter_mut().zip(slopes) {
                add_scaled(row, &products, slope);
            }
            for (weights, &slope) in weights[output].0.iter().zip(slopes) {
                add_scaled(&mut at_products, weights, slope);
            }

            let gradient = propagate(&activations, &at_products, &self.gradient_scale);
            for &input in half.inputs() {
                let sum = &mut self.gradients[usize::from(input)].0;
                for (sum, term) in sum.iter_mut().zip(gradient.0) {
                    *sum = sum.saturating_add(term);
                }
            }
        }

        for (weights, gradient) in self.outputs.iter_mut().zip(&output_gradients) {
            weights.descend(cast_ref(gradient), step.times(DENSE_RATE).within(MAX_HIDDEN_WEIGHT));
        }
        self.update_inputs(step);
    }

    #[inline(always)]
    fn update_inputs(&mut self, step: Step) {
        let bias_row = self.bias_row();
        let mut sums = Unscaler { unit: self.gradient_scale.map(f32::recip), peaks: [0; TILE] };
        for input in 0..INPUTS {
            let mut shared_gradient = None;
            for row in (input..bias_row).step_by(INPUTS) {
                if let Some(gradient) = sums.take(&mut self.gradients[row]) {
                    self.rows[row].descend_without_momentum(&gradient, step);
                    let total = shared_gradient.get_or_insert([0.0; TILE]);
                    (0..TILE).for_each(|neuron| total[neuron] += gradient[neuron]);
                }
            }
            if let Some(gradient) = &shared_gradient {
                self.shared[input].descend_without_momentum(gradient, step.times(SHARED_RATE));
                for row in (input..bias_row).step_by(INPUTS) {
                    self.fix(row);
                }
            }
        }
        if let Some(gradient) = sums.take(&mut self.gradients[bias_row]) {
            self.rows[bias_row].descend(&gradient, step);
            self.fix(bias_row);
        }

        for (scale, peak) in self.gradient_scale.iter_mut().zip(sums.peaks) {
            let correction = (GRADIENT_PEAK / f32::from(peak)).powf(0.1).min(1.1);
            *scale = (*scale * correction).clamp(GRADIENT_SCALES[0], GRADIENT_SCALES[1]);
        }
    }
}

/// The weights in the engine's order, which also suits the forward pass.
#[inline(always)]
pub fn by_pair(weights: &Output) -> [[f32; HIDDEN]; PAIRS] {
    from_fn(|pair| from_fn(|neuron| weights.values()[neuron * PAIRS + pair]))
}

#[inline(always)]
fn activations(accumulator: &Tile) -> [f32; TILE] {
    let mut activations = [0.0; TILE];
    for (activation, sum) in activations.iter_mut().zip(accumulator.0) {
        *activation = f32::from(sum.clamp(0, FIXED_ONE)) * ONE.recip();
    }
    activations
}

#[inline(always)]
fn products(activations: &[f32; TILE]) -> [f32; PAIRS] {
    let mut products = [0.0; PAIRS];
    for (pair, product) in products.iter_mut().enumerate() {
        *product = activations[pair] * activations[PAIRS + pair];
    }
    products
}

/// What the products add to each hidden neuron.
#[inline(always)]
fn weigh(products: &[f32; PAIRS], weights: &[[f32; HIDDEN]; PAIRS]) -> [f32; HIDDEN] {
    // Several running sums, so that the additions need not wait for each other.
    let mut sums = [[0.0; HIDDEN]; 4];
    for (products, weights) in products.as_chunks::<4>().0.iter().zip(weights.as_chunks::<4>().0) {
        for lane in 0..4 {
            add_scaled(&mut sums[lane], &weights[lane], products[lane]);
        }
    }
    let [mut total, rest @ ..] = sums;
    for sums in &rest {
        add_scaled(&mut total, sums, 1.0);
    }
    total
}

/// The scaled gradient at one accumulator, given that at its products.
#[inline(always)]
fn propagate(activations: &[f32; TILE], at_products: &[f32; PAIRS], scale: &[f32; TILE]) -> Tile {
    let mut slopes = [0.0; TILE];
    for pair in 0..PAIRS {
        slopes[pair] = at_products[pair] * activations[PAIRS + pair];
        slopes[PAIRS + pair] = at_products[pair] * activations[pair];
    }
    let mut gradient = Tile::zeroed();
    for neuron in 0..TILE {
        // Any branch here, even that of `&&`, would keep the loop from being vectorised.
        let is_unclipped = (activations[neuron] > 0.0) & (activations[neuron] < 1.0);
        let scaled = (slopes[neuron] * scale[neuron]).clamp(-GRADIENT_PEAK, GRADIENT_PEAK);
        gradient.0[neuron] = round(scaled) * i16::from(is_unclipped);
    }
    gradient
}

/// Turns summed gradients back into real numbers, and notes how near each neuron came to overflow.
struct Unscaler {
    unit: [f32; TILE],
    peaks: [u16; TILE],
}

impl Unscaler {
    /// Empties a row. `None` if no position of the batch has used it.
    #[inline(always)]
    fn take(&mut self, sums: &mut Tile) -> Option<[f32; TILE]> {
        if sums.0.iter().fold(0, |any, sum| any | sum) == 0 {
            return None;
        }
        let mut gradient = [0.0; TILE];
        for (neuron, sum) in sums.0.iter_mut().enumerate() {
            self.peaks[neuron] = self.peaks[neuron].max(sum.unsigned_abs());
            gradient[neuron] = f32::from(std::mem::take(sum)) * self.unit[neuron];
        }
        Some(gradient)
    }
}

/// Rounds a number that fits. Unlike `as`, this vectorises: adding 1.5 × 2²³ pushes the fraction
/// out of the mantissa and leaves the integer in its low bits.
#[inline(always)]
fn round(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}
