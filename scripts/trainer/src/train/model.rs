//! The network while it is trained.

use std::array::from_fn;

use anyhow::{Result, ensure};
use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::dispatch;
use cinto_search::nnue::features::{INPUTS, KingBuckets, OUTPUT_BUCKETS};
use cinto_search::nnue::{ACTIVATION_ONE, OUTPUT_WEIGHT_ONE, Parts, TILE};
use rand::prelude::*;
use rayon::prelude::*;

use super::batch::Batch;
use super::block::{Block, OUTPUT_ROWS, Row};
use super::optimiser::{Step, Weights};
use super::settings::Settings;
use crate::Rng;

/// What stands for 1 in the quantised output.
const OUTPUT_ONE: f32 = ACTIVATION_ONE as f32 * ACTIVATION_ONE as f32 * OUTPUT_WEIGHT_ONE as f32;
/// The first weights are drawn evenly from plus to minus this.
const FIRST_WEIGHTS: f32 = 0.08;

pub struct Model {
    pub blocks: Vec<Block>,
    pub output_biases: Weights<OUTPUT_BUCKETS>,
    king_buckets: KingBuckets,
}

impl Model {
    pub fn random(settings: &Settings) -> Self {
        let mut rng = Rng::seed_from_u64(settings.seed);
        let mut draw = || Row::new(from_fn(|_| rng.random_range(-FIRST_WEIGHTS..FIRST_WEIGHTS)));
        let king_buckets = settings.king_buckets.buckets();
        let mut block = |_| {
            let mut rows = vec![Row::new([0.0; TILE]); king_buckets.count() * INPUTS + 1];
            rows.extend((0..OUTPUT_ROWS).map(|_| draw()));
            Block::new(rows, (0..INPUTS).map(|_| draw()).collect())
        };
        let blocks = (0..settings.width / TILE).map(&mut block).collect();
        Self { blocks, output_biases: Weights::new([0.0; _]), king_buckets }
    }

    /// Takes over a network's weights. Any further neurons keep their inputs, but start silent.
    pub fn adopt(&mut self, network: &Parts) -> Result<()> {
        ensure!(network.width <= self.blocks.len() * TILE, "it is {} wide", network.width);
        self.output_biases =
            Weights::new(network.output_biases.map(|bias| bias as f32 / OUTPUT_ONE));
        let their_bias_row = network.king_buckets.count() * INPUTS;
        // For each of our buckets, theirs for the same king square.
        let sources: Vec<usize> = (0..self.king_buckets.count() as u8)
            .filter_map(|bucket| self.king_buckets.0.iter().position(|&ours| ours == bucket))
            .map(|square| network.king_buckets.0[square].into())
            .collect();

        for (block, first_neuron) in self.blocks.iter_mut().zip((0..).step_by(TILE)) {
            let (inputs, rest) = block.rows.split_at_mut(sources.len() * INPUTS);
            if first_neuron >= network.width {
                rest[1..].fill(Row::new([0.0; TILE]));
            } else {
                let read = |row: usize, one: i16| -> [f32; TILE] {
                    let weights = &network.rows[row * network.width + first_neuron..];
                    from_fn(|neuron| f32::from(weights[neuron]) / f32::from(one))
                };
                for input in 0..INPUTS {
                    let of = |source: &usize| read(source * INPUTS + input, ACTIVATION_ONE);
                    let rows: Vec<_> = sources.iter().map(of).collect();
                    let total = |neuron: usize| rows.iter().map(|row| row[neuron]).sum::<f32>();
                    // Half the mean, as training would have split a weight that all buckets need.
                    let shared = from_fn(|neuron| total(neuron) / (2 * rows.len()) as f32);
                    block.shared[input] = Row::new(shared);
                    for (own, row) in inputs.iter_mut().skip(input).step_by(INPUTS).zip(rows) {
                        *own = Row::new(from_fn(|neuron| row[neuron] - shared[neuron]));
                    }
                }
                for (offset, row) in rest.iter_mut().enumerate() {
                    let one = if offset == 0 { ACTIVATION_ONE } else { OUTPUT_WEIGHT_ONE };
                    *row = Row::new(read(their_bias_row + offset, one));
                }
            }
            block.refresh();
        }
        Ok(())
    }

    /// The network as the engine reads it.
    pub fn quantised(&self) -> Parts {
        let row = |row: usize| self.blocks.iter().flat_map(move |block| block.quantised(row));
        Parts {
            width: self.blocks.len() * TILE,
            king_buckets: self.king_buckets,
            output_biases: self
                .output_biases
                .values()
                .map(|bias| (bias * OUTPUT_ONE).round() as i32),
            rows: (0..self.blocks[0].rows.len()).flat_map(row).collect(),
        }
    }

    /// For each position, the logit of the expected result for the side to move.
    fn outputs(&mut self, batch: &Batch) -> Vec<f32> {
        self.blocks.par_iter_mut().for_each(|block| {
            dispatch!(InstructionSet::chosen(), |_cpu| block.forward(batch));
        });
        let biases = self.output_biases.values();
        let mut outputs: Vec<f32> =
            batch.targets.iter().map(|&(bucket, _)| biases[bucket]).collect();
        for block in &self.blocks {
            for (half, &sum) in batch.halves.iter().zip(&block.sums) {
                outputs[half.sample as usize] += sum;
            }
        }
        outputs
    }

    /// The mean squared error of the expected result, and its slope at each position's output.
    fn errors(&mut self, batch: &Batch) -> (f64, Vec<f32>) {
        let mut slopes = self.outputs(batch);
        let mut total = 0.0;
        for (slope, (_, target)) in slopes.iter_mut().zip(&batch.targets) {
            let expected = 1.0 / (1.0 + (-*slope).exp());
            let error = expected - target;
            total += f64::from(error * error);
            *slope = 2.0 * error * expected * (1.0 - expected);
        }
        (total / slopes.len() as f64, slopes)
    }

    pub fn loss(&mut self, batch: &Batch) -> f64 {
        self.errors(batch).0
    }

    /// Takes one step down the gradient, and returns the loss before it.
    pub fn learn(&mut self, batch: &Batch, step: Step) -> f64 {
        let (loss, slopes) = self.errors(batch);
        self.blocks.par_iter_mut().for_each(|block| {
            dispatch!(InstructionSet::chosen(), |_cpu| block.backward(batch, &slopes, step));
        });
        let mut gradient = [0.0; OUTPUT_BUCKETS];
        for (&(bucket, _), slope) in batch.targets.iter().zip(&slopes) {
            gradient[bucket] += slope;
        }
        self.output_biases.descend(&gradient, step);
        loss
    }
}

#[cfg(test)]
mod tests {
    use cinto_movegen::{Color, Position};
    use cinto_search::nnue::{Evaluator, Network, VALUE_PER_LOGIT};
    use clap::Parser;

    use super::*;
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
        let batch = Batch::new(&positions.iter().map(record).collect::<Vec<_>>(), settings);
        (positions, batch)
    }

    fn trained(settings: &Settings, batch: &Batch) -> Model {
        let mut model = Model::random(settings);
        for step in 0..300 {
            model.learn(batch, Step::new(step, 300, 0.005));
        }
        model
    }

    #[test]
    fn it_learns_and_the_engine_agrees_with_it() {
        let settings = settings("--width 256 --king-buckets 8");
        let (positions, batch) = examples(&settings);
        let mut model = trained(&settings, &batch);
        model.adopt(&model.quantised()).unwrap();
        assert!(model.loss(&batch) < Model::random(&settings).loss(&batch) / 50.0);

        let mut engine =
            Evaluator::new(Network::from_bytes(&model.quantised().to_bytes()).unwrap());
        for (position, output) in positions.iter().zip(model.outputs(&batch)) {
            let difference =
                engine.evaluate_alone(position) as f32 - output * VALUE_PER_LOGIT as f32;
            assert!(difference.abs() < 1.01, "{position}: {difference}");
        }
    }

    #[test]
    fn a_larger_model_starts_with_the_outputs_of_the_network_that_it_adopts() {
        let (small, large) = (settings("--width 128"), settings("--width 256 --king-buckets 8"));
        let batch = examples(&small).1;
        let mut source = trained(&small, &batch);
        source.adopt(&source.quantised()).unwrap();
        let mut model = Model::random(&large);
        model.adopt(&source.quantised()).unwrap();
        let outputs = model.outputs(&examples(&large).1);
        assert!(outputs.iter().zip(source.outputs(&batch)).all(|(a, b)| (a - b).abs() < 1e-4));
    }
}
