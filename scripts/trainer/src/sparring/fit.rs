//! Making the moves that people played as likely as can be.

use bytemuck::{Zeroable, zeroed_box};
use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::dispatch;
use cinto_search::nnue::head::{add_scaled, dot};
use cinto_search::sparring::Inputs;
use cinto_search::sparring::model::{Model, Row, Trace, softmax};
use rand::prelude::*;
use rayon::prelude::*;

use super::Settings;
use super::examples::Example;
use crate::Rng;
use crate::optimiser::{Schedule, Weights};
use crate::progress::Progress;

const BATCH: usize = 512;
/// A batch is split into parts of this size whatever the threads, so the rounding is always the same.
const PART: usize = 128;
const LEARNING_RATE: f64 = 0.003;
/// Games are few, and without this the model would learn them by heart.
const WEIGHT_DECAY: f32 = 0.3;
/// The first weights are drawn evenly from plus to minus these.
const FIRST_ROWS: f32 = 0.04;
const FIRST_LAYERS: f32 = 0.25;
/// One position in this many is shown without its last moves, as a client may send only a FEN.
const WITHOUT_HISTORY: usize = 8;
/// A move that is this unlikely, and was not played, has next to nothing to teach.
const NEGLIGIBLE: f32 = 1e-3;
/// The optimiser takes the weights in pieces of this size.
const PIECE: usize = 32;

pub fn fit(training: &mut [Example], validation: &[Example], settings: &Settings) -> Box<Model> {
    let rng = &mut Rng::seed_from_u64(settings.seed);
    let mut model = random_model(rng);
    let pieces = model.weights_mut().as_chunks::<PIECE>().0;
    let mut weights: Vec<_> = pieces.iter().map(|&piece| Weights::new(piece)).collect();

    let steps = (training.len().div_ceil(BATCH) * usize::from(settings.passes)) as u64;
    let (progress, mut step) = (Progress::new(0, steps), 0);
    for pass in 1..=settings.passes {
        training.shuffle(rng);
        let mut total = 0.0;
        for batch in training.chunks(BATCH) {
            let (loss, mut gradient) = gradient(&model, batch);
            let rate = Schedule::new(steps, LEARNING_RATE, 100).step(step).decaying(WEIGHT_DECAY);
            let slopes = gradient.weights_mut().as_chunks().0;
            let values = model.weights_mut().as_chunks_mut().0;
            for ((weights, slopes), values) in weights.iter_mut().zip(slopes).zip(values) {
                weights.descend(slopes, rate);
                *values = *weights.values();
            }
            (total, step) = (total + loss, step + 1);
            progress.advance(1);
        }
        let validation = super::validation::surprise(&model, validation);
        let training = total / training.len() as f64;
        progress.log(&format!("pass {pass}: loss {training:.4}, validation {validation:.4}"));
    }
    model
}

fn random_model(rng: &mut Rng) -> Box<Model> {
    let mut model: Box<Model> = zeroed_box();
    model.weights_mut().fill_with(|| rng.random_range(-FIRST_LAYERS..FIRST_LAYERS));
    bytemuck::cast_slice_mut(&mut model.rows)
        .fill_with(|| rng.random_range(-FIRST_ROWS..FIRST_ROWS));
    model
}

/// The summed loss of some examples, and its gradient.
fn gradient(model: &Model, batch: &[Example]) -> (f64, Box<Model>) {
    let of_part = |part: &[Example]| {
        let (mut loss, mut gradient) = (0.0, zeroed_box());
        for (index, Example { scene, rating, played }) in part.iter().enumerate() {
            let mut scene = scene.clone();
            if index.is_multiple_of(WITHOUT_HISTORY) {
                scene.last_moves = [None; 2];
            }
            let inputs = Inputs::new(&scene, *rating);
            loss += dispatch!(InstructionSet::chosen(), |_cpu| {
                learn(model, &inputs, *played, &mut gradient)
            });
        }
        (loss, gradient)
    };
    let parts: Vec<(f64, Box<Model>)> = batch.par_chunks(PART).map(of_part).collect();
    let add = |(loss, mut total): (f64, Box<Model>), (more, mut part): (f64, Box<Model>)| {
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
fn learn(model: &Model, inputs: &Inputs, played: usize, gradient: &mut Model) -> f64 {
    let position = model.sum(&inputs.position);
    let mut traces = Vec::with_capacity(inputs.moves.len());
    for inputs in &inputs.moves {
        traces.push(model.run(&position, inputs));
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
            let mut at_move = through_layers(model, trace, slope, gradient);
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
fn through_layers(model: &Model, trace: &Trace, slope: f32, gradient: &mut Model) -> Row {
    add_scaled(&mut gradient.output_weights, &trace.second, slope);
    let mut at_second = model.output_weights;
    for (weight, value) in at_second.iter_mut().zip(trace.second) {
        *weight = if value > 0.0 { *weight * slope } else { 0.0 };
    }
    add_scaled(&mut gradient.second_biases, &at_second, 1.0);

    let mut at_first = Row::zeroed();
    for (neuron, &value) in trace.first.iter().enumerate() {
        if value > 0.0 {
            add_scaled(&mut gradient.second_weights[neuron], &at_second, value);
            at_first.first[neuron] = dot(&model.second_weights[neuron], &at_second);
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
        let mut model = random_model(&mut Rng::seed_from_u64(1));
        let mut gradient: Box<Model> = zeroed_box();
        let before = learn(&model, &inputs, 3, &mut gradient);
        let mut promised = 0.0;
        for (weight, slope) in model.weights_mut().iter_mut().zip(gradient.weights_mut()) {
            *weight -= LENGTH * *slope;
            promised += f64::from(LENGTH * *slope * *slope);
        }
        let gained = before - learn(&model, &inputs, 3, &mut gradient);
        assert!((gained / promised - 1.0).abs() < 0.05, "{gained} of {promised}");
    }
}
