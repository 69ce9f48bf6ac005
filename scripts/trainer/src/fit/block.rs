//! One tile's worth of neurons, with every weight that leads into or out of them.
//!
//! Blocks meet only in the hidden neurons. So threads train different blocks on the same batch, with no
//! gradients to merge, and a block's weights stay in one core's cache.
//!
//! Input weights and their gradients are summed in 16 bits, which halves the work.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast, cast_ref};
use cinto_search::memory::Pages;
use cinto_search::nnue::features::{INPUTS, RELATION_INPUTS};
use cinto_search::nnue::head::{HIDDEN, dot};
use cinto_search::nnue::{ACTIVATION_ONE, HIDDEN_WEIGHT_ONE, PAIRS, PRODUCT_ONE, TILE, Tile};

use super::batch::{Batch, Half, OUTPUTS};
use super::order::Activity;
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
const MAX_RELATION_WEIGHT: f32 = i8::MAX as f32 / ACTIVATION_ONE as f32;

/// Learning rates, against that of the input rows. The shared rows move every king bucket at once,
/// and the dense layers see every position, so their gradients are the least noisy.
const SHARED_RATE: f32 = 0.5;
pub const DENSE_RATE: f32 = 2.5;

/// Halves whose gradients are added to a dense layer's in one pass.
const RUN: usize = 16;

/// The slope of the loss at the hidden neurons, for a half at which it is not zero.
pub struct Slope {
    pub half: Half,
    /// Of the half, in its batch.
    pub place: usize,
    pub at_hidden: [f32; HIDDEN],
}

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
    /// For each threat and pawn pair. Empty if these neurons do not see them.
    pub relations: Vec<Row>,
    /// For each output bucket, those of the side to move and those of the other side.
    pub outputs: Vec<Output>,
    /// Added to every king bucket, so that what one learns the rare ones know too.
    pub shared: Vec<Row>,
    /// By neuron: the integer that stands for a gradient of one.
    pub gradient_scale: [f32; TILE],
    /// The input rows plus `shared`, the biases, and the relations, as integers.
    fixed: Pages<Tile>,
    /// For each half of the batch, from the last forward pass.
    accumulators: Vec<Tile>,
    /// For each half of the batch, what this block adds to the hidden neurons.
    pub sums: Vec<[f32; HIDDEN]>,
    /// For each row of `fixed`.
    gradients: Pages<Tile>,
}

impl Block {
    pub fn new(
        rows: Vec<Row>,
        shared: Vec<Row>,
        outputs: Vec<Output>,
        sees_relations: bool,
    ) -> Self {
        let relations = vec![Row::zeroed(); if sees_relations { RELATION_INPUTS } else { 0 }];
        let tiles = || Pages::zeroed(rows.len() + relations.len()).expect("a few MiB are free");
        let mut block = Self {
            gradient_scale: [GRADIENT_SCALES[0]; TILE],
            fixed: tiles(),
            gradients: tiles(),
            accumulators: Vec::new(),
            sums: Vec::new(),
            rows,
            relations,
            shared,
            outputs,
        };
        block.refresh();
        block
    }

    /// Brings the integer copies up to date, after the weights have been replaced.
    pub fn refresh(&mut self) {
        (0..self.fixed.len()).for_each(|row| self.fix(row));
    }

    /// A row as the engine holds it.
    pub fn quantised(&self, row: usize) -> [i16; TILE] {
        self.rounded(row, ACTIVATION_ONE)
    }

    /// For each pair: the halves in which the engine's product is above zero, from a sample of those
    /// of the last forward pass.
    pub fn activity(&self) -> [Activity; PAIRS] {
        const WORDS: usize = 256;
        let mut activity = from_fn(|_| vec![0; WORDS]);
        let halves = self.accumulators.iter().step_by(self.accumulators.len().div_ceil(64 * WORDS));
        for (index, accumulator) in halves.enumerate() {
            for (bits, product) in activity.iter_mut().zip(products(&activations(accumulator))) {
                bits[index / 64] |=
                    u64::from(product * f32::from(PRODUCT_ONE) >= 0.5) << (index % 64);
            }
        }
        activity
    }

    /// For each pair: how much it made the hidden neurons vary in the last forward pass.
    pub fn worth(&self, batch: &Batch) -> [f32; PAIRS] {
        let mut moments = vec![(0.0, [0.0; PAIRS], [0.0; PAIRS]); OUTPUTS];
        for (half, accumulator) in batch.halves.iter().zip(&self.accumulators) {
            let (count, sums, squares) = &mut moments[usize::from(half.output)];
            let products = products(&activations(accumulator));
            *count += 1.0;
            add_scaled(sums, &products, 1.0);
            add_scaled(squares, &products.map(|product| product * product), 1.0);
        }
        let mut worth = [0.0; PAIRS];
        for ((count, sums, squares), output) in moments.into_iter().zip(&self.outputs) {
            for (pair, weights) in by_pair(output).iter().enumerate() {
                let spread = squares[pair] - sums[pair] * sums[pair] / f32::max(count, 1.0);
                worth[pair] += spread * dot(weights, weights);
            }
        }
        worth
    }

    #[inline(always)]
    fn bias_row(&self) -> usize {
        self.rows.len() - 1
    }

    #[inline(always)]
    fn rounded(&self, row: usize, one: i16) -> [i16; TILE] {
        let shared =
            if row < self.bias_row() { self.shared[row % INPUTS].values() } else { &[0.0; TILE] };
        let own = self.rows.get(row).unwrap_or_else(|| &self.relations[row - self.rows.len()]);
        let (own, mut rounded) = (own.values(), [0; TILE]);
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
        let (fixed, sees_relations) = (&self.fixed[..], !self.relations.is_empty());
        let by_pair: Vec<Matrix> =
            self.outputs.iter().map(|output| cast(by_pair(output))).collect();
        for (half, stored) in batch.halves.iter().zip(&mut self.accumulators) {
            let mut accumulator = Tile::zeroed();
            for (input, coming) in batch.inputs(half, sees_relations) {
                fixed.get(coming).inspect(|tile| tile.prefetch());
                accumulator.add(&fixed[input]);
            }
            *stored = accumulator;
            let products = products(&activations(&accumulator));
            self.sums.push(weigh(&products, cast_ref(&by_pair[usize::from(half.output)])));
        }
    }

    #[inline(always)]
    pub fn backward(&mut self, batch: &Batch, slopes: &[Slope], step: Step, sparsity: f32) {
        let (gradients, sees_relations) = (&mut self.gradients[..], !self.relations.is_empty());
        let mut output_gradients = vec![Matrix::zeroed(); OUTPUTS];
        let mut run_products = [[0.0; PAIRS]; RUN];
        for slopes in slopes.chunk_by(|one, other| one.half.output == other.half.output) {
            let output = usize::from(slopes[0].half.output);
            let weights: Matrix = cast(*self.outputs[output].values());
            for run in slopes.chunks(RUN) {
                for (slope, stored) in run.iter().zip(&mut run_products) {
                    self.accumulators.get(slope.place + RUN / 2).inspect(|tile| tile.prefetch());
                    let activations = activations(&self.accumulators[slope.place]);
                    *stored = products(&activations);
                    let mut at_products = [sparsity; PAIRS];
                    for (weights, &slope) in weights.0.iter().zip(&slope.at_hidden) {
                        add_scaled(&mut at_products, weights, slope);
                    }
                    let gradient = propagate(&activations, &at_products, &self.gradient_scale);
                    for (input, coming) in batch.inputs(&slope.half, sees_relations) {
                        gradients.get(coming).inspect(|tile| tile.prefetch());
                        for (sum, term) in gradients[input].0.iter_mut().zip(gradient.0) {
                            *sum = sum.saturating_add(term);
                        }
                    }
                }
                for (neuron, row) in output_gradients[output].0.iter_mut().enumerate() {
                    let mut sum = *row;
                    for (slope, products) in run.iter().zip(&run_products) {
                        add_scaled(&mut sum, products, slope.at_hidden[neuron]);
                    }
                    *row = sum;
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
                    self.rows[row].descend(&gradient, step);
                    let total = shared_gradient.get_or_insert([0.0; TILE]);
                    (0..TILE).for_each(|neuron| total[neuron] += gradient[neuron]);
                }
            }
            if let Some(gradient) = &shared_gradient {
                self.shared[input].descend(gradient, step.times(SHARED_RATE));
                for row in (input..bias_row).step_by(INPUTS) {
                    self.fix(row);
                }
            }
        }
        if let Some(gradient) = sums.take(&mut self.gradients[bias_row]) {
            self.rows[bias_row].descend(&gradient, step);
            self.fix(bias_row);
        }
        for (relation, row) in (bias_row + 1..self.fixed.len()).enumerate() {
            if let Some(gradient) = sums.take(&mut self.gradients[row]) {
                let step = step.within(MAX_RELATION_WEIGHT);
                self.relations[relation].descend(&gradient, step);
                self.fix(row);
            }
        }

        for (scale, peak) in self.gradient_scale.iter_mut().zip(sums.peaks) {
            let correction = (GRADIENT_PEAK / f32::from(peak)).powf(0.1).min(1.1);
            *scale = (*scale * correction).clamp(GRADIENT_SCALES[0], GRADIENT_SCALES[1]);
        }
    }
}

/// Fused, unlike the engine's. That is quicker, and still gives one result on every processor.
#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
    for index in 0..N {
        sums[index] = terms[index].mul_add(scale, sums[index]);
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
