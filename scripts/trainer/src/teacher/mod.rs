//! The teacher: Stockfish 17.1's large network, run in this process. Only its scores are used.
//!
//! Its first layer takes 138 MB, so one position at a time would wait on the memory for every row.
//! Many are sorted by where the king stands and taken a tile at a time, which keeps the rows in use
//! in the cache.

mod file;

use std::array::from_fn;

use anyhow::Result;
use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::{Color, PieceKind, Position, dispatch};
use cinto_search::nnue::{Kernels, Products, Tile, weigh_tile};

use file::{INPUTS, Layer, ROWS, STACKS, Stack, TILES, Weights};

/// What the network says of a position, for the side to move and in its own units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    pub material: i32,
    pub positional: i32,
}

impl Evaluation {
    /// The score on the scale of our records. It is trusted less where the two parts disagree, and
    /// more with many men, as a lead then has more ways to grow.
    pub fn score(self, position: &Position) -> i32 {
        let counts = PieceKind::ALL.map(|kind| position.by_kind(kind).len() as f64);
        let men: f64 =
            counts.iter().zip([535., 781., 825., 1276., 2538.]).map(|(n, w)| n * w).sum();
        let (material, positional) = (f64::from(self.material), f64::from(self.positional));
        let value = (125.0 * material + 131.0 * positional) / 128.0;
        let trust = (1.0 - (material - positional).abs() / 18_000.0).max(0.25);
        (0.24 * value * trust * (1.0 + men / 77_777.0)).round() as i32
    }
}

pub struct Teacher(Weights);

/// One side's view of one position.
struct Half {
    king_bucket: u8,
    /// 0 for the side to move, and 1 for the other.
    side: u8,
    sample: u32,
    rows: ArrayVec<u16, 32>,
}

impl Half {
    #[inline(always)]
    fn new(position: &Position, side: u8, sample: u32) -> Self {
        let color = if side == 0 { position.side_to_move() } else { !position.side_to_move() };
        let king = position.king(color);
        let turn = if color == Color::Black { 56 } else { 0 } ^ if king.file() < 4 { 7 } else { 0 };
        let king = king.index() ^ turn;
        let king_bucket = 4 * (7 - king / 8) + 7 - king % 8;
        let mut rows = ArrayVec::new();
        for kind in PieceKind::ALL {
            for owner in [color, !color] {
                let plane = (2 * kind.index() + usize::from(owner != color)).min(10);
                for square in position.pieces(owner, kind) {
                    rows.push((INPUTS * king_bucket + 64 * plane + (square.index() ^ turn)) as u16);
                }
            }
        }
        Self { king_bucket: king_bucket as u8, side, sample, rows }
    }

    #[inline(always)]
    fn stack(&self) -> usize {
        ((self.rows.len() - 1) / 4).min(STACKS - 1)
    }
}

impl Teacher {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Weights::from_bytes(bytes).map(Self)
    }

    /// It takes some tens of thousands of positions to reach full speed.
    pub fn evaluate(&self, positions: &[Position]) -> Vec<Evaluation> {
        dispatch!(InstructionSet::chosen(), |cpu| self.evaluate_on(cpu, positions))
    }

    #[inline(always)]
    fn evaluate_on(&self, cpu: impl Kernels, positions: &[Position]) -> Vec<Evaluation> {
        let mut halves = Vec::with_capacity(2 * positions.len());
        for (sample, position) in (0..).zip(positions) {
            halves.extend([Half::new(position, 0, sample), Half::new(position, 1, sample)]);
        }
        // With equal lengths together, the end of each sum of rows is predicted.
        halves.sort_by_cached_key(|half| (half.king_bucket, half.rows.len() as u8, half.side));

        let mut totals = vec![([0; 16], 0_i64, 0); positions.len()];
        for halves in halves.chunk_by(|one, other| one.king_bucket == other.king_bucket) {
            for (half, sums) in halves.iter().zip(self.hidden_sums(cpu, halves)) {
                let (hidden, material, stack) = &mut totals[half.sample as usize];
                *hidden = from_fn(|neuron| hidden[neuron] + sums[neuron]);
                *stack = half.stack();
                let value = |&row: &u16| i64::from(self.0.material[usize::from(row)][*stack]);
                *material += half.rows.iter().map(value).sum::<i64>() * [1, -1][half.side as usize];
            }
        }
        let mut evaluations = Vec::with_capacity(positions.len());
        for (hidden, material, stack) in totals {
            let positional = positional(&self.0.stacks[stack], hidden);
            evaluations.push(Evaluation { material: (material / 2 / 16) as i32, positional });
        }
        evaluations
    }

    /// What each half adds to the hidden neurons.
    #[inline(always)]
    fn hidden_sums(&self, cpu: impl Kernels, halves: &[Half]) -> Vec<[i32; 16]> {
        let mut totals = vec![[0; 16]; halves.len()];
        for tile in 0..TILES {
            let rows: &[Tile] = &self.0.rows[tile * ROWS..][..ROWS];
            for (half, totals) in halves.iter().zip(&mut totals) {
                let mut accumulator = self.0.biases[tile];
                for &row in &half.rows {
                    accumulator.add(&rows[usize::from(row)]);
                }
                let mut products = Products::zeroed();
                accumulator.combine_pairs(&mut products, 127, |product| product / 128);
                let weights = &self.0.stacks[half.stack()].hidden_weights;
                let weights = &weights[usize::from(half.side) * TILES + tile];
                // In one tile there are too few zeros to be worth a branch.
                *totals = weigh_tile(cpu, *totals, &products, weights);
            }
        }
        totals
    }
}

#[inline(always)]
fn positional(stack: &Stack, sums: [i32; 16]) -> i32 {
    let hidden: [i64; 16] = from_fn(|at| i64::from(sums[at]) + i64::from(stack.hidden_biases[at]));
    let mut activations = [0; 32];
    for (neuron, &sum) in hidden[..15].iter().enumerate() {
        activations[neuron] = (sum.saturating_mul(sum) >> 19).min(127) as i16;
        activations[15 + neuron] = (sum >> 6).clamp(0, 127) as i16;
    }
    let second = run(&stack.second, &activations).map(|sum| (sum >> 6).clamp(0, 127) as i16);
    let [output] = run(&stack.output, &second);
    ((i64::from(output) + hidden[15] * 9600 / 8128) / 16) as i32
}

#[inline(always)]
fn run<const N: usize>(layer: &Layer<N>, inputs: &[i16; 32]) -> [i32; N] {
    let mut sums = layer.biases;
    for (sum, weights) in sums.iter_mut().zip(&layer.weights) {
        let terms = weights.iter().zip(inputs).map(|(&w, &x)| i32::from(w) * i32::from(x));
        *sum = sum.wrapping_add(terms.sum());
    }
    sums
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};

    use rand::SeedableRng;

    use super::*;
    use crate::games::{Openings, Policy};

    /// Needs the network's file as `CINTO_TEACHER`, and Stockfish 17.1 as `CINTO_TEACHER_ENGINE`.
    #[test]
    #[ignore = "needs the teacher"]
    fn slow_every_instruction_set_agrees_with_the_engines_own_eval() {
        let variable = |name| std::env::var_os(name).expect(name);
        let teacher =
            Teacher::from_bytes(&std::fs::read(variable("CINTO_TEACHER")).unwrap()).unwrap();
        let (policy, rng) = (Policy::uniform(), &mut crate::Rng::seed_from_u64(1));
        let drawn = (0..)
            .map(|plies| policy.wander(Openings::default().draw(&policy, rng), plies % 80, rng));
        let positions: Vec<_> = drawn.filter(|position| !position.in_check()).take(1000).collect();
        let evaluations = teacher.evaluate(&positions);
        for set in InstructionSet::available() {
            assert_eq!(
                dispatch!(set, |cpu| teacher.evaluate_on(cpu, &positions)),
                evaluations,
                "{set:?}"
            );
        }

        // It prints pawns to two places, on a scale that depends only on the material. So what must
        // agree is the share of each part, to within that rounding.
        let mut script = tempfile::tempfile().unwrap();
        positions.iter().for_each(|it| writeln!(script, "position fen {it}\neval").unwrap());
        script.rewind().unwrap();
        let mut engine = std::process::Command::new(variable("CINTO_TEACHER_ENGINE"));
        let output = String::from_utf8(engine.stdin(script).output().unwrap().stdout).unwrap();
        let mut rows = output.lines().filter(|line| line.contains("this bucket is used"));
        let mut scales = std::collections::HashMap::new();
        for (position, evaluation) in positions.iter().zip(evaluations) {
            let row = rows.next().unwrap().replace(' ', "");
            let shown = row.split('|').skip(2).map(|cell| 100.0 * cell.parse::<f64>().unwrap());
            let counts = PieceKind::ALL.map(|kind| position.by_kind(kind).len());
            let material = counts
                .iter()
                .zip([1, 3, 3, 5, 9])
                .map(|(count, worth)| count * worth)
                .sum::<usize>();
            let (low, high) = scales.entry(material).or_insert((1.0 / 5.0, 1.0 / 3.0));
            let ours = [
                evaluation.material,
                evaluation.positional,
                evaluation.material + evaluation.positional,
            ];
            for (ours, shown) in
                ours.into_iter().map(f64::from).zip(shown).filter(|&(ours, _)| ours != 0.0)
            {
                let [one, other] = [shown - 0.501, shown + 0.501].map(|bound| bound / ours);
                (*low, *high) = (one.min(other).max(*low), one.max(other).min(*high));
                assert!(low <= high, "{position}: {evaluation:?} against {row}");
            }
        }
    }
}
