//! Training the small layers at the end of the network.

use std::hint::black_box;

use bytemuck::{Zeroable, cast, cast_ref};
use cinto_search::nnue::head::{HIDDEN, Head, LAST, Trace, add_scaled, dot};
use rand::prelude::*;

use crate::Rng;
use crate::optimiser::Weights;

pub type HeadWeights = Weights<{ size_of::<Head>() / size_of::<f32>() }>;

/// The first weights are drawn evenly from plus to minus this.
const FIRST_WEIGHTS: f32 = 0.25;
/// Keeps the neurons between their clips at first, where they can learn.
const FIRST_BIAS: f32 = 0.3;

pub fn random(rng: &mut Rng) -> HeadWeights {
    let mut head = Head::zeroed();
    let weights: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut head));
    weights.fill_with(|| rng.random_range(-FIRST_WEIGHTS..FIRST_WEIGHTS));
    (head.hidden_biases, head.last_biases) = ([FIRST_BIAS; HIDDEN], [FIRST_BIAS; LAST]);
    Weights::new(cast(head))
}

#[inline(always)]
pub fn view(weights: &HeadWeights) -> &Head {
    cast_ref(weights.values())
}

/// Given the slope of the loss at the output, adds to `gradient` and returns the slope at each
/// hidden neuron.
#[inline(always)]
pub fn backward(head: &Head, trace: &Trace, slope: f32, gradient: &mut Head) -> [f32; HIDDEN] {
    let unless_clipped = |value: f32, slope| if value > 0.0 && value < 1.0 { slope } else { 0.0 };
    gradient.output_bias += slope;
    add_scaled(&mut gradient.output_weights, &trace.last, slope);
    add_scaled(&mut gradient.shortcut, &trace.hidden, slope);

    let mut at_last = head.output_weights;
    for (weight, value) in at_last.iter_mut().zip(trace.last) {
        *weight = unless_clipped(value, *weight * slope);
    }
    add_scaled(&mut gradient.last_biases, &at_last, 1.0);
    // Hiding the rows keeps the compiler from vectorising across them, with slow gathers.
    for (row, activation) in gradient.last_weights.iter_mut().zip(trace.activations) {
        add_scaled(black_box(row), &at_last, activation);
    }

    let mut at_hidden = head.shortcut;
    for (neuron, weight) in at_hidden.iter_mut().enumerate() {
        let (value, mut row) = (trace.hidden[neuron], *black_box(&head.last_weights[neuron]));
        add_scaled(&mut row, &head.last_weights[HIDDEN + neuron], 2.0 * value);
        *weight = *weight * slope + unless_clipped(value, dot(&row, &at_last));
    }
    add_scaled(&mut gradient.hidden_biases, &at_hidden, 1.0);
    at_hidden
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_is_the_change_in_the_output() {
        const NUDGE: f32 = 1e-3;
        let mut rng = Rng::seed_from_u64(1);
        let weights = random(&mut rng);
        let sums = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
        let (trace, mut gradient) = (view(&weights).run(sums), Head::zeroed());
        backward(view(&weights), &trace, 1.0, &mut gradient);
        for (index, slope) in bytemuck::cast_slice::<_, f32>(&[gradient]).iter().enumerate() {
            let mut nudged = *weights.values();
            nudged[index] += NUDGE;
            let change = cast::<_, Head>(nudged).run(sums).output - trace.output;
            assert!((change / NUDGE - slope).abs() < 0.01, "weight {index}");
        }
    }
}
