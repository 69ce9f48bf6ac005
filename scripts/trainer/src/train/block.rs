//! One tile's worth of neurons, with every weight that leads into or out of them.
//!
//! Blocks meet only in the final sum. So threads train different blocks on the same batch, with no
//! gradients to merge, and a block's weights stay in one core's cache.
//!
//! Input weights and their gradients are summed in 16 bits, which halves the work.

use std::array::from_fn;

use bytemuck::Zeroable;
use cinto_search::nnue::features::{INPUTS, OUTPUT_BUCKETS};
use cinto_search::nnue::{ACTIVATION_ONE, OUTPUT_WEIGHT_ONE, TILE, Tile};

use super::batch::Batch;
use super::optimiser::{Step, Weights};

pub const OUTPUT_ROWS: usize = 2 * OUTPUT_BUCKETS;
/// Finer than the engine's integers. Training on coarse ones drives the weights to where their
/// rounding flips, and the loss then jitters however low the learning rate is.
const FIXED_ONE: i16 = 4 * ACTIVATION_ONE;
const ONE: f32 = FIXED_ONE as f32;
/// Each neuron's gradients are scaled so that its largest sum is near this: far enough from
/// overflow, and large enough that rounding each term does not matter.
const GRADIENT_PEAK: f32 = 8000.0;
const GRADIENT_SCALES: [f32; 2] = [100.0, 1e7];

pub type Row = Weights<TILE>;

pub struct Block {
    /// Laid out as a network's rows: the inputs of each king bucket, the biases, the outputs.
    pub rows: Vec<Row>,
    /// Added to every king bucket, so that what one learns the rare ones know too.
    pub shared: Vec<Row>,
    /// By neuron: the integer that stands for a gradient of one.
    pub gradient_scale: [f32; TILE],
    /// The input rows plus `shared`, and the biases, as integers.
    fixed: Vec<Tile>,
    /// For each half of the batch, from the last forward pass.
    accumulators: Vec<Tile>,
    /// For each half of the batch, what this block adds to the output.
    pub sums: Vec<f32>,
    /// For the input rows and the biases.
    gradients: Vec<Tile>,
}

impl Block {
    pub fn new(rows: Vec<Row>, shared: Vec<Row>) -> Self {
        let mut block = Self {
            gradient_scale: [GRADIENT_SCALES[0]; TILE],
            fixed: vec![Tile::zeroed(); rows.len() - OUTPUT_ROWS],
            gradients: vec![Tile::zeroed(); rows.len() - OUTPUT_ROWS],
            accumulators: Vec::new(),
            sums: Vec::new(),
            rows,
            shared,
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
        self.rounded(row, if row > self.bias_row() { OUTPUT_WEIGHT_ONE } else { ACTIVATION_ONE })
    }

    #[inline(always)]
    fn bias_row(&self) -> usize {
        self.rows.len() - OUTPUT_ROWS - 1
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
        let outputs = &self.rows[self.bias_row() + 1..];
        for (half, stored) in batch.halves.iter().zip(&mut self.accumulators) {
            let mut accumulator = Tile::zeroed();
            for &input in half.inputs() {
                accumulator.add(&self.fixed[usize::from(input)]);
            }
            *stored = accumulator;
            self.sums.push(weigh(stored, outputs[usize::from(half.output_row)].values()));
        }
    }

    /// Learns from the slope of the loss at each position's output.
    #[inline(always)]
    pub fn backward(&mut self, batch: &Batch, slopes: &[f32], step: Step) {
        let first_output = self.bias_row() + 1;
        let mut output_gradients = [[0.0; TILE]; OUTPUT_ROWS];
        // What turns a slope times an integer activation into a scaled gradient.
        let factors: [[f32; TILE]; OUTPUT_ROWS] = from_fn(|row| {
            let weights = self.rows[first_output + row].values();
            from_fn(|neuron| 2.0 / ONE * weights[neuron] * self.gradient_scale[neuron])
        });

        for (half, accumulator) in batch.halves.iter().zip(&self.accumulators) {
            let (row, slope) = (usize::from(half.output_row), slopes[half.sample as usize]);
            let gradient = propagate(accumulator, slope, &factors[row], &mut output_gradients[row]);
            for &input in half.inputs() {
                let sum = &mut self.gradients[usize::from(input)].0;
                for (sum, term) in sum.iter_mut().zip(gradient.0) {
                    *sum = sum.saturating_add(term);
                }
            }
        }

        for (row, gradient) in (first_output..).zip(output_gradients) {
            self.rows[row].descend(&gradient.map(|sum| sum / (ONE * ONE)), step);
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
                self.shared[input].descend(gradient, step);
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

/// What one accumulator adds to the output.
#[inline(always)]
fn weigh(accumulator: &Tile, weights: &[f32; TILE]) -> f32 {
    // The compiler may not reorder a sum of floats, so this one is laid out in lanes.
    let mut lanes = [0.0; 16];
    for (neurons, weights) in
        accumulator.0.as_chunks::<16>().0.iter().zip(weights.as_chunks::<16>().0)
    {
        for lane in 0..16 {
            let activation = f32::from(neurons[lane].clamp(0, FIXED_ONE));
            lanes[lane] += activation * activation * weights[lane];
        }
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0] / (ONE * ONE)
}

/// The gradient at one accumulator. Also adds to that of the output weights.
#[inline(always)]
fn propagate(
    accumulator: &Tile,
    slope: f32,
    factors: &[f32; TILE],
    output_gradient: &mut [f32; TILE],
) -> Tile {
    let mut gradient = Tile::zeroed();
    for neuron in 0..TILE {
        let activation = f32::from(accumulator.0[neuron].clamp(0, FIXED_ONE));
        let pull = slope * activation;
        output_gradient[neuron] += pull * activation;
        let term = round((pull * factors[neuron]).clamp(-GRADIENT_PEAK, GRADIENT_PEAK));
        gradient.0[neuron] = if accumulator.0[neuron] < FIXED_ONE { term } else { 0 };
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
