//! AdamW, with a learning rate that warms up, holds, and then falls in a line to zero.

use bytemuck::{Pod, Zeroable};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const WEIGHT_DECAY: f32 = 0.05;
const EPSILON: f32 = 1e-6;
/// Keeps a dead neuron's averages from decaying into slow subnormals.
const TINY: f32 = 1e-15;
const WARM_UP_STEPS: f64 = 200.0;
/// Keeps sums of quantised weights within the engine's integers.
const MAX_WEIGHT: f32 = 1.98;

/// The learning rate of each step of a run.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub steps: u64,
    peak_rate: f64,
    /// The share of the steps in which the rate falls.
    decay: f64,
}

impl Schedule {
    pub fn new(steps: u64, peak_rate: f64, decay_percent: u8) -> Self {
        Self { steps, peak_rate, decay: f64::from(decay_percent) / 100.0 }
    }

    pub fn step(self, step: u64) -> Step {
        let (taken, left) = ((step + 1) as f64, 1.0 - step as f64 / self.steps as f64);
        let share = (taken / WARM_UP_STEPS).min(left / self.decay).min(1.0);
        let correction = (1.0 - f64::from(VARIANCE_DECAY).powf(taken)).sqrt();
        Step {
            rate: (self.peak_rate * share) as f32,
            correction: correction as f32,
            max_weight: MAX_WEIGHT,
            decay: WEIGHT_DECAY,
        }
    }
}

/// The learning rate of one step.
#[derive(Clone, Copy)]
pub struct Step {
    rate: f32,
    /// Makes up for the variances having started from zero.
    correction: f32,
    max_weight: f32,
    decay: f32,
}

impl Step {
    /// The same step, with another pull of the weights towards zero.
    pub fn decaying(self, decay: f32) -> Self {
        Self { decay, ..self }
    }

    /// The same step, this many times as long.
    #[inline(always)]
    pub fn times(self, factor: f32) -> Self {
        Self { rate: self.rate * factor, ..self }
    }

    /// The same step, for weights that have less room.
    #[inline(always)]
    pub fn within(self, max_weight: f32) -> Self {
        Self { max_weight, ..self }
    }
}

/// Weights, with the optimiser's memory of their gradients.
#[derive(Clone, Copy, Zeroable, Pod)]
#[repr(transparent)]
pub struct Weights<const N: usize>([[f32; N]; 3]);

impl<const N: usize> Weights<N> {
    pub fn new(values: [f32; N]) -> Self {
        Self([values, [0.0; N], [0.0; N]])
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32; N] {
        &self.0[0]
    }

    #[inline(always)]
    pub fn descend(&mut self, gradient: &[f32; N], step: Step) {
        let [values, momenta, variances] = &mut self.0;
        for index in 0..N {
            let slope = gradient[index] + TINY;
            momenta[index] += (1.0 - MOMENTUM_DECAY) * (slope - momenta[index]);
            variances[index] += (1.0 - VARIANCE_DECAY) * (slope * slope - variances[index]);
            let direction = step.correction * momenta[index] / (variances[index].sqrt() + EPSILON);
            let moved = values[index] - step.rate * (direction + step.decay * values[index]);
            values[index] = moved.max(-step.max_weight).min(step.max_weight);
        }
    }
}
