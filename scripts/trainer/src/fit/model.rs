//! The network while it is trained.

use std::array::from_fn;

use anyhow::{Result, ensure};
use bytemuck::{Zeroable, cast, cast_ref};
use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::dispatch;
use cinto_search::nnue::features::{INPUTS, KingBuckets, OUTPUT_BUCKETS, RELATION_INPUTS};
use cinto_search::nnue::head::{HIDDEN, Head, add_scaled};
use cinto_search::nnue::{ACTIVATION_ONE, HIDDEN_WEIGHT_ONE, PAIRS, Parts, TILE};
use rand::prelude::*;
use rayon::prelude::*;

use super::batch::{Batch, Half, OUTPUTS};
use super::block::{Block, DENSE_RATE, Output, Row, Slope, by_pair};
use super::head::{self, HeadWeights};
use super::order::Activity;
use super::settings::Shape;
use crate::Rng;
use crate::optimiser::{Step, Weights};

/// The first weights are drawn evenly from plus to minus this.
const FIRST_WEIGHTS: f32 = 0.08;
/// How many positions a thread takes through the heads at a time.
const PART: usize = 1024;
/// Near the mean size of the slope of the loss. This saves a fifth of the time, and costs no loss.
const SMALL_SLOPE: f32 = 0.012;

pub struct Model {
    pub blocks: Vec<Block>,
    /// For each output bucket.
    pub heads: Vec<HeadWeights>,
    king_buckets: KingBuckets,
}

impl Model {
    pub fn random(Shape { width, relation_width, king_buckets }: Shape, seed: u64) -> Self {
        fn draw<const N: usize>(rng: &mut Rng) -> Weights<N> {
            Weights::new(from_fn(|_| rng.random_range(-FIRST_WEIGHTS..FIRST_WEIGHTS)))
        }
        let rng = &mut Rng::seed_from_u64(seed);
        // All output buckets start alike, so that they pull the first layer the same way.
        let heads = vec![head::random(rng); OUTPUT_BUCKETS];
        let block = |tile| {
            let rows = vec![Row::zeroed(); king_buckets.count() * INPUTS + 1];
            let shared = (0..INPUTS).map(|_| draw(rng)).collect();
            let sees_relations = tile * TILE < relation_width;
            Block::new(rows, shared, [draw(rng), draw(rng)].repeat(OUTPUT_BUCKETS), sees_relations)
        };
        Self { blocks: (0..width / TILE).map(block).collect(), heads, king_buckets }
    }

    /// Takes over a network's weights. Any further neurons keep their inputs, but start silent.
    pub fn adopt(&mut self, network: &Parts) -> Result<()> {
        let relation_width = network.relation_width();
        ensure!(
            relation_width <= self.seeing_blocks().count() * TILE,
            "{relation_width} of its neurons see threats"
        );
        self.heads = network.heads.iter().map(|&head| Weights::new(cast(head))).collect();
        // For each of our king buckets, theirs for the same king square.
        let sources: Vec<usize> = (0..self.king_buckets.count() as u8)
            .filter_map(|bucket| self.king_buckets.0.iter().position(|&ours| ours == bucket))
            .map(|square| network.king_buckets.0[square].into())
            .collect();
        for (tile, block) in self.blocks.iter_mut().enumerate() {
            if tile * TILE < network.width {
                adopt_tile(block, network, tile, &sources);
            } else {
                block.outputs.fill(Output::zeroed());
            }
        }
        Ok(())
    }

    fn seeing_blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|block| !block.relations.is_empty())
    }

    /// The network as the engine reads it.
    pub fn quantised(&self) -> Parts {
        let row = |row: usize| self.blocks.iter().flat_map(move |block| block.quantised(row));
        let relation = |relation: usize| {
            self.seeing_blocks().flat_map(move |block| block.quantised(block.rows.len() + relation))
        };
        let output =
            |output| self.blocks.iter().flat_map(move |block| by_pair(&block.outputs[output]));
        let byte = |weight: f32| (weight * f32::from(HIDDEN_WEIGHT_ONE)).round() as i8;
        Parts {
            width: self.blocks.len() * TILE,
            king_buckets: self.king_buckets,
            rows: (0..self.blocks[0].rows.len()).flat_map(row).collect(),
            relation_rows: (0..RELATION_INPUTS)
                .flat_map(relation)
                .map(|weight| weight as i8)
                .collect(),
            hidden_weights: (0..OUTPUTS)
                .flat_map(output)
                .map(|weights| weights.map(byte))
                .collect(),
            heads: self.heads.iter().map(|weights| *head::view(weights)).collect(),
        }
    }

    /// For each position, what the accumulators add to the hidden neurons.
    fn hidden_sums(&mut self, batch: &Batch) -> Vec<[f32; HIDDEN]> {
        self.blocks.par_iter_mut().for_each(|block| {
            dispatch!(InstructionSet::chosen(), |_cpu| block.forward(batch));
        });
        let total = |places: &[u32; 2]| {
            let mut total = [0.0; HIDDEN];
            for block in &self.blocks {
                for &place in places {
                    add_scaled(&mut total, &block.sums[place as usize], 1.0);
                }
            }
            total
        };
        batch.places.par_iter().map(total).collect()
    }

    /// For each position, the logit of the expected result for the side to move.
    fn outputs(&mut self, batch: &Batch) -> Vec<f32> {
        let positions = self.hidden_sums(batch).into_iter().zip(&batch.targets);
        positions
            .map(|(sums, &(bucket, _))| head::view(&self.heads[bucket]).run(sums).output)
            .collect()
    }

    /// For each pair of neurons, where in the batch its product is above zero.
    pub fn activity(&mut self, batch: &Batch) -> Vec<Activity> {
        self.hidden_sums(batch);
        self.blocks.iter().flat_map(Block::activity).collect()
    }

    /// For each pair of neurons, how much it matters in the batch.
    pub fn worth(&mut self, batch: &Batch) -> Vec<f32> {
        self.hidden_sums(batch);
        self.blocks.iter().flat_map(|block| block.worth(batch)).collect()
    }

    /// The mean squared error of the expected result.
    pub fn loss(&mut self, batches: &[Batch]) -> f64 {
        let mut total = 0.0;
        for batch in batches {
            let positions = self.outputs(batch).into_iter().zip(&batch.targets);
            total += positions.map(|(output, &(_, target))| error(output, target).0).sum::<f64>();
        }
        total / batches.iter().map(Batch::len).sum::<usize>() as f64
    }

    /// Takes one step down the gradient, and returns the loss before it.
    pub fn learn(&mut self, batch: &Batch, step: Step, sparsity: f32) -> f64 {
        let mut hidden = self.hidden_sums(batch);
        // The parts do not depend on the number of threads, so neither does the rounding.
        let parts = hidden.par_chunks_mut(PART).zip(batch.targets.par_chunks(PART));
        let learn = |(hidden, targets)| {
            dispatch!(InstructionSet::chosen(), |_cpu| self.through_heads(hidden, targets))
        };
        let (losses, gradients): (Vec<f64>, Vec<_>) = parts.map(learn).unzip();
        for (bucket, head) in self.heads.iter_mut().enumerate() {
            let mut total = Zeroable::zeroed();
            for part in &gradients {
                add_scaled(&mut total, cast_ref(&part[bucket]), 1.0);
            }
            head.descend(&total, step.times(DENSE_RATE));
        }
        // Put in the order of the halves once, so that no block waits for the memory.
        let slope = |(place, &half): (usize, &Half)| Slope {
            half,
            place,
            at_hidden: hidden[half.sample as usize],
        };
        let slopes = batch.halves.par_iter().enumerate().map(slope);
        let slopes: Vec<_> = slopes.filter(|slope| slope.at_hidden != [0.0; HIDDEN]).collect();
        self.blocks.par_iter_mut().for_each(|block| {
            dispatch!(InstructionSet::chosen(), |_cpu| block
                .backward(batch, &slopes, step, sparsity));
        });
        losses.iter().sum::<f64>() / batch.targets.len() as f64
    }

    /// Replaces each sum with the slope of the loss there. Returns the summed loss, and the heads'
    /// gradients.
    #[inline(always)]
    fn through_heads(
        &self,
        hidden: &mut [[f32; HIDDEN]],
        targets: &[(usize, f32)],
    ) -> (f64, Vec<Head>) {
        let (mut total, mut gradients) = (0.0, vec![Head::zeroed(); OUTPUT_BUCKETS]);
        for (sums, &(bucket, target)) in hidden.iter_mut().zip(targets) {
            let weights = head::view(&self.heads[bucket]);
            let trace = weights.run(*sums);
            let (loss, slope) = error(trace.output, target);
            let slope = thinned(slope, trace.output);
            *sums = if slope == 0.0 {
                [0.0; HIDDEN]
            } else {
                head::backward(weights, &trace, slope, &mut gradients[bucket])
            };
            total += loss;
        }
        (total, gradients)
    }
}

/// Importance sampling: a slope below `SMALL_SLOPE` becomes either that or zero, at the odds that
/// keep its mean. Zeros skip the backward pass, and the others stay clear of its rounding.
#[inline(always)]
fn thinned(slope: f32, output: f32) -> f32 {
    // The output's last bits are as good as random, and need no state.
    let chance = (output.to_bits().wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32;
    if slope.abs() > chance * SMALL_SLOPE {
        slope.abs().max(SMALL_SLOPE).copysign(slope)
    } else {
        0.0
    }
}

/// The squared error of the expected result, and its slope at the output.
#[inline(always)]
fn error(output: f32, target: f32) -> (f64, f32) {
    let expected = 1.0 / (1.0 + (-output).exp());
    let error = expected - target;
    (f64::from(error * error), 2.0 * error * expected * (1.0 - expected))
}

/// Copies one tile of a network, taking each king bucket from the one that `sources` names.
fn adopt_tile(block: &mut Block, network: &Parts, tile: usize, sources: &[usize]) {
    let read = |row: usize| -> [f32; TILE] {
        let weights = &network.rows[row * network.width + tile * TILE..];
        from_fn(|neuron| f32::from(weights[neuron]) / f32::from(ACTIVATION_ONE))
    };
    for input in 0..INPUTS {
        let rows: Vec<_> = sources.iter().map(|source| read(source * INPUTS + input)).collect();
        let total = |neuron: usize| rows.iter().map(|row| row[neuron]).sum::<f32>();
        // Half the mean, as training would have split a weight that all buckets need.
        let shared = from_fn(|neuron| total(neuron) / (2 * rows.len()) as f32);
        block.shared[input] = Row::new(shared);
        for (own, row) in block.rows.iter_mut().skip(input).step_by(INPUTS).zip(rows) {
            *own = Row::new(from_fn(|neuron| row[neuron] - shared[neuron]));
        }
    }
    block.rows[sources.len() * INPUTS] = Row::new(read(network.king_buckets.count() * INPUTS));
    if tile * TILE < network.relation_width() {
        let theirs = network.relation_rows.chunks(network.relation_width());
        for (ours, theirs) in block.relations.iter_mut().zip(theirs) {
            let weight = |neuron: usize| f32::from(theirs[tile * TILE + neuron]);
            *ours = Row::new(from_fn(|neuron| weight(neuron) / f32::from(ACTIVATION_ONE)));
        }
    }
    for (ours, theirs) in
        block.outputs.iter_mut().zip(network.hidden_weights.chunks(network.width / 2))
    {
        let weight = |index: usize| f32::from(theirs[tile * PAIRS + index % PAIRS][index / PAIRS]);
        *ours = Output::new(from_fn(|index| weight(index) / f32::from(HIDDEN_WEIGHT_ONE)));
    }
    block.refresh();
}

#[cfg(test)]
mod tests {
    use cinto_movegen::{Color, Position};
    use cinto_search::nnue::{Evaluator, Network, VALUE_PER_LOGIT};
    use clap::Parser;

    use super::super::order::{cost, order_neurons, pair_at};
    use super::super::resize::resize;
    use super::super::settings::Settings;
    use super::*;
    use crate::optimiser::Schedule;
    use crate::record::Label;

    fn settings(arguments: &str) -> Settings {
        #[derive(Parser)]
        struct Wrapper {
            #[command(flatten)]
            settings: Settings,
        }
        Wrapper::parse_from(["train"].into_iter().chain(arguments.split(' '))).settings
    }

    /// Positions from random games, labelled with a hundred for each man that the mover is ahead.
    fn examples(settings: &Settings) -> (Vec<Position>, Batch) {
        let mut rng = Rng::seed_from_u64(1);
        let mut game = || {
            let step =
                |position: &Position| position.play(*position.legal_moves().choose(&mut rng)?).ok();
            std::iter::successors(Some(Position::default()), step).take(200).collect::<Vec<_>>()
        };
        let positions: Vec<Position> = (0..8).flat_map(|_| game()).collect();
        let record = |&position: &Position| {
            let men = |color: Color| position.by_color(color).len() as i16;
            let score = 100 * (men(position.side_to_move()) - men(!position.side_to_move()));
            Label { position, score }.into_record(None)
        };
        let batch = Batch::new(&positions.iter().map(record).collect::<Vec<_>>(), settings, 0);
        (positions, batch)
    }

    fn untrained(settings: &Settings) -> Model {
        Model::random(settings.shape(), settings.seed)
    }

    fn trained(settings: &Settings, batch: &Batch) -> Model {
        let mut model = untrained(settings);
        for step in 0..300 {
            model.learn(batch, Schedule::new(300, 0.005, 100).step(step), 0.0);
        }
        model
    }

    #[test]
    fn it_learns_and_the_engine_agrees_with_it() {
        let settings = settings("--width 256 --king-buckets 8");
        let (positions, batch) = examples(&settings);
        let mut model = trained(&settings, &batch);
        model.adopt(&model.quantised()).unwrap();
        let batches = std::slice::from_ref(&batch);
        assert!(model.loss(batches) < untrained(&settings).loss(batches) / 50.0);

        let mut engine =
            Evaluator::new(Network::from_bytes(&model.quantised().to_bytes()).unwrap());
        for (position, output) in positions.iter().zip(model.outputs(&batch)) {
            // The engine rounds the products to seven bits, and the trainer does not.
            let difference = engine.evaluate_alone(position) as f32 / VALUE_PER_LOGIT - output;
            assert!(difference.abs() < 0.1, "{position}: {difference}");
        }
    }

    #[test]
    fn ordering_the_neurons_changes_no_value_and_leaves_fewer_groups_active() {
        let settings = settings("--width 384 --relation-width 256 --king-buckets 1");
        let (positions, batch) = examples(&settings);
        let mut model = untrained(&settings);
        (0..20)
            .for_each(|step| _ = model.learn(&batch, Schedule::new(20, 0.05, 100).step(step), 0.0));
        let mut network = model.quantised();
        assert!(network.relation_width() == 256 && network.relation_rows.iter().any(|&it| it != 0));
        let mut look = |network: &Parts| {
            let mut engine = Evaluator::new(Network::from_bytes(&network.to_bytes()).unwrap());
            model.adopt(network).unwrap();
            let values: Vec<_> = positions.iter().map(|at| engine.evaluate_alone(at)).collect();
            (values, model.activity(&batch))
        };
        let before = look(&network);
        order_neurons(&mut network, &before.1);
        let after = look(&network);
        let [groups_before, groups_after] = [&before.1, &after.1].map(|activity| {
            let order: Vec<_> = (0..activity.len()).map(pair_at).collect();
            (0..order.len()).step_by(4).map(|place| cost(activity, &order, place)).sum::<u32>()
        });
        assert!(after.0 == before.0 && groups_after < groups_before * 9 / 10);
    }

    #[test]
    fn a_larger_model_starts_with_the_outputs_of_the_network_that_it_adopts() {
        let (small, large) = (settings("--width 128"), settings("--width 256 --king-buckets 8"));
        let batch = examples(&small).1;
        let mut source = trained(&small, &batch);
        source.adopt(&source.quantised()).unwrap();
        let mut model = untrained(&large);
        model.adopt(&source.quantised()).unwrap();
        let outputs = model.outputs(&examples(&large).1);
        assert!(outputs.iter().zip(source.outputs(&batch)).all(|(a, b)| (a - b).abs() < 1e-4));
    }

    #[test]
    fn narrowing_drops_the_neurons_that_add_nothing() {
        let (small, large) = (settings("--width 128"), settings("--width 256"));
        let batch = examples(&small).1;
        let source = trained(&small, &batch).quantised();
        let mut padded = untrained(&large);
        padded.adopt(&source).unwrap();
        padded.blocks.reverse();
        let (mut network, mut model) = (padded.quantised(), untrained(&small));
        resize(&mut network, small.shape(), &batch).unwrap();
        model.adopt(&network).unwrap();
        let outputs = model.outputs(&batch).into_iter().zip(padded.outputs(&batch));
        assert!(network.width == 128 && outputs.into_iter().all(|(a, b)| (a - b).abs() < 1e-4));
    }

    #[test]
    fn widening_changes_no_value_and_puts_every_new_tile_to_work() {
        let (small, large) = (settings("--width 128"), settings("--width 384"));
        let (positions, batch) = examples(&small);
        let values = |network: &Parts| -> Vec<_> {
            let mut engine = Evaluator::new(Network::from_bytes(&network.to_bytes()).unwrap());
            positions.iter().map(|position| engine.evaluate_alone(position)).collect()
        };
        let mut network = trained(&small, &batch).quantised();
        let before = values(&network);
        resize(&mut network, large.shape(), &batch).unwrap();
        assert!(network.width == 384 && values(&network) == before);

        let mut model = untrained(&large);
        model.adopt(&network).unwrap();
        let tiles: Vec<f32> = model.worth(&batch).chunks(PAIRS).map(|it| it.iter().sum()).collect();
        assert!(tiles.iter().all(|&worth| worth > tiles.iter().sum::<f32>() / 20.0), "{tiles:?}");
    }

    #[test]
    fn a_cost_for_active_neurons_silences_many() {
        let settings = settings("--width 128");
        let batch = examples(&settings).1;
        let [free, charged] = [0.0, 1e-3].map(|sparsity| {
            let (mut model, schedule) = (untrained(&settings), Schedule::new(100, 0.005, 100));
            (0..100).for_each(|step| _ = model.learn(&batch, schedule.step(step), sparsity));
            model.activity(&batch).concat().iter().map(|bits| bits.count_ones()).sum::<u32>()
        });
        assert!(charged < free / 2, "{charged} of {free}");
    }
}
