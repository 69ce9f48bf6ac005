//! Making the moves that people played as likely as can be.

use bytemuck::{Zeroable, zeroed_box};
use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::dispatch;
use cinto_search::nnue::head::{add_scaled, dot};
use cinto_search::sparring::Inputs;
use cinto_search::sparring::policy::{Policy, Row, Trace, softmax};
use rand::prelude::*;
use rayon::prelude::*;

use super::examples::Example;
use crate::Rng;
use crate::optimiser::{Schedule, Weights};

const BATCH: usize = 1024;
/// A batch is split into parts of this size whatever the threads, so the rounding is always the same.
const PART: usize = 256;
/// The first weights are drawn evenly from plus to minus these.
const FIRST_ROWS: f32 = 0.04;
const FIRST_LAYERS: f32 = 0.18;
/// One position in this many is shown without its last moves, as a client may send only a FEN.
const WITHOUT_HISTORY: usize = 8;
/// A move that is this unlikely, and was not played, has next to nothing to teach.
const NEGLIGIBLE: f32 = 1e-3;
/// The optimiser takes the weights in pieces of this size.
const PIECE: usize = 32;

/// One run of the optimiser, whose rate falls in a line to zero.
pub struct Fit<'a> {
    policy: &'a mut Policy,
    weights: Vec<Weights<PIECE>>,
    schedule: Schedule,
    weight_decay: f32,
    step: u64,
}

impl<'a> Fit<'a> {
    /// For at most this many examples in all.
    pub fn new(policy: &'a mut Policy, examples: usize, rate: f64, weight_decay: f32) -> Self {
        let pieces = policy.weights_mut().as_chunks::<PIECE>().0;
        let weights = pieces.iter().map(|&piece| Weights::new(piece)).collect();
        let schedule = Schedule::new(examples.div_ceil(BATCH) as u64, rate, 100);
        Self { policy, weights, schedule, weight_decay, step: 0 }
    }

    pub fn policy(&self) -> &Policy {
        self.policy
    }

    /// Learns from each example once, and returns the mean loss.
    pub fn pass(&mut self, examples: &mut [Example], rng: &mut Rng) -> f64 {
        examples.shuffle(rng);
        let mut total = 0.0;
        for batch in examples.chunks(BATCH) {
            let (loss, mut gradient) = gradient(self.policy, batch);
            let step = self.step.min(self.schedule.steps - 1);
            let rate = self.schedule.step(step).decaying(self.weight_decay);
            let slopes = gradient.weights_mut().as_chunks().0;
            let values = self.policy.weights_mut().as_chunks_mut().0;
            for ((weights, slopes), values) in self.weights.iter_mut().zip(slopes).zip(values) {
                weights.descend(slopes, rate);
                *values = *weights.values();
            }
            (total, self.step) = (total + loss, self.step + 1);
        }
        total / examples.len() as f64
    }
}

pub fn random_policy(rng: &mut Rng) -> Box<Policy> {
    let mut policy: Box<Policy> = zeroed_box();
    policy.weights_mut().fill_with(|| rng.random_range(-FIRST_LAYERS..FIRST_LAYERS));
    bytemuck::cast_slice_mut(&mut policy.rows)
        .fill_with(|| rng.random_range(-FIRST_ROWS..FIRST_ROWS));
    policy
}

/// The summed loss of some examples, and its gradient.
fn gradient(policy: &Policy, batch: &[Example]) -> (f64, Box<Policy>) {
    let of_part = |part: &[Example]| {
        let (mut loss, mut gradient) = (0.0, zeroed_box());
        for (index, Example { scene, rating, played, source }) in part.iter().enumerate() {
            let mut scene = scene.clone();
            if index.is_multiple_of(WITHOUT_HISTORY) {
                scene.forget_history();
            }
            let mut inputs = Inputs::new(&scene, *rating);
            inputs.mark_source(*source);
            loss += dispatch!(InstructionSet::chosen(), |_cpu| {
                learn(policy, &inputs, *played, &mut gradient)
            });
        }
        (loss, gradient)
    };
    let parts: Vec<(f64, Box<Policy>)> = batch.par_chunks(PART).map(of_part).collect();
    let add = |(loss, mut total): (f64, Box<Policy>), (more, mut part): (f64, Box<Policy>)| {
        total
            .weights_mut()
            .iter_mut()
            .zip(part.weights_mut())
            .for_each(|(sum, term)| *sum += *term);
        (loss + more, total)
    };
    parts.into_iter().reduce(add).expect("no batch is empty")
}

/// Adds one example's gradient, and returns its loss: minus the log of the played move's chance.
#[inline(always)]
fn learn(policy: &Policy, inputs: &Inputs, played: usize, gradient: &mut Policy) -> f64 {
    let position = policy.sum(&inputs.position);
    let mut traces = Vec::with_capacity(inputs.moves.len());
    for inputs in &inputs.moves {
        traces.push(policy.run(&position, inputs));
    }
    let chances = softmax(traces.iter().map(|trace| trace.logit));
    // The slopes must add up to zero, or all the logits would drift together without end.
    let mut slopes: Vec<f32> =
        chances.iter().map(|&chance| if chance > NEGLIGIBLE { chance } else { 0.0 }).collect();
    slopes[played] -= slopes.iter().sum::<f32>();

    let mut at_position = Row::zeroed();
    for (index, trace) in traces.iter().enumerate() {
        let slope = slopes[index];
        if slope != 0.0 {
            let mut at_move = through_layers(policy, trace, slope, gradient);
            add_scaled(&mut at_position.first, &at_move.first, 1.0);
            add_scaled(&mut at_position.matched, &trace.row.matched, slope);
            add_scaled(&mut at_move.matched, &position.matched, slope);
            for &(input, amount) in &inputs.moves[index].active {
                gradient.rows[input].add_scaled(&at_move, amount);
            }
        }
    }
    for &(input, amount) in &inputs.position.active {
        gradient.rows[input].add_scaled(&at_position, amount);
    }
    -f64::from(chances[played].max(f32::MIN_POSITIVE).ln())
}

/// Given the slope at a move's logit, adds to `gradient` and returns the slopes at the first layer.
#[inline(always)]
fn through_layers(policy: &Policy, trace: &Trace, slope: f32, gradient: &mut Policy) -> Row {
    add_scaled(&mut gradient.output_weights, &trace.second, slope);
    let mut at_second = policy.output_weights;
    for (weight, value) in at_second.iter_mut().zip(trace.second) {
        *weight = if value > 0.0 { *weight * slope } else { 0.0 };
    }
    add_scaled(&mut gradient.second_biases, &at_second, 1.0);

    let mut at_first = Row::zeroed();
    for (neuron, &value) in trace.first.iter().enumerate() {
        if value > 0.0 {
            add_scaled(&mut gradient.second_weights[neuron], &at_second, value);
            at_first.first[neuron] = dot(&policy.second_weights[neuron], &at_second);
        }
    }
    at_first
}

#[cfg(test)]
mod tests {
    use cinto_movegen::Game;
    use cinto_search::Worker;
    use cinto_search::sparring::observe;

    use super::*;

    #[test]
    fn a_step_against_the_gradient_lowers_the_loss_as_much_as_it_promises() {
        const LENGTH: f32 = 1e-4;
        let mut worker = Worker::built_in(1).unwrap();
        let inputs = Inputs::new(&observe(&mut worker, &Game::default(), 1500), 1500);
        let mut policy = random_policy(&mut Rng::seed_from_u64(1));
        let mut gradient: Box<Policy> = zeroed_box();
        let before = learn(&policy, &inputs, 3, &mut gradient);
        let mut promised = 0.0;
        for (weight, slope) in policy.weights_mut().iter_mut().zip(gradient.weights_mut()) {
            *weight -= LENGTH * *slope;
            promised += f64::from(LENGTH * *slope * *slope);
        }
        let gained = before - learn(&policy, &inputs, 3, &mut gradient);
        assert!((gained / promised - 1.0).abs() < 0.05, "{gained} of {promised}");
    }
}
