//! Drawing positions from the data, and turning them into the network's inputs.

use bulletformat::BulletFormat;
use cinto_movegen::Color;
use cinto_search::nnue::features::{INPUTS, OUTPUT_BUCKETS, View, output_bucket};
use rand::prelude::*;

use super::settings::Settings;
use crate::Rng;
use crate::record::{self, Record};

/// An endless order over the records, which meets each once in every pass.
///
/// The order is computed, not stored, so it needs no memory and can resume anywhere.
pub struct Shuffle<'a> {
    records: &'a [Record],
    seed: u64,
}

impl<'a> Shuffle<'a> {
    pub fn new(records: &'a [Record], seed: u64) -> Self {
        Self { records, seed }
    }

    /// `count` records, from the place `start` in the order.
    pub fn take(&self, start: u64, count: usize) -> Vec<Record> {
        let length = self.records.len() as u64;
        let (first_pass, last_pass) = (start / length, (start + count as u64) / length);
        let keys: Vec<[u64; 3]> = (first_pass..=last_pass)
            .map(|pass| Rng::seed_from_u64(self.seed.rotate_left(32) ^ pass).random())
            .collect();
        let index =
            |place| permute(place % length, length, keys[(place / length - first_pass) as usize]);
        // With all the indices known first, the cache misses overlap.
        let indices: Vec<u64> = (start..start + count as u64).map(index).collect();
        indices.into_iter().map(|index| self.records[index as usize]).collect()
    }
}

/// A one-to-one mixing of the numbers below `length`. Each round is one-to-one below the next power
/// of two, and a result that is too large is mixed again.
fn permute(mut number: u64, length: u64, keys: [u64; 3]) -> u64 {
    let bits = length.next_power_of_two().ilog2();
    loop {
        for key in keys {
            number = number.wrapping_mul(key | 1).wrapping_add(key >> 32) & ((1 << bits) - 1);
            number ^= number >> (bits / 2 + 1);
        }
        if number < length {
            return number;
        }
    }
}

/// The sets of weights that lead on from an accumulator.
pub const OUTPUTS: usize = 2 * OUTPUT_BUCKETS;

/// One side's view of one position.
#[derive(Clone, Copy)]
pub struct Half {
    /// The position's place in the batch.
    pub sample: u32,
    /// Twice the output bucket, plus one for the side that is not to move.
    pub output: u8,
    length: u8,
    inputs: [u16; 33],
}

impl Half {
    /// The rows to add up: the biases, and one for each piece.
    #[inline(always)]
    pub fn inputs(&self) -> &[u16] {
        &self.inputs[..self.length.into()]
    }
}

pub struct Batch {
    /// By king bucket and output, so that their weights stay in the cache while they are needed.
    pub halves: Vec<Half>,
    /// For each position, where its two halves are.
    pub places: Vec<[u32; 2]>,
    /// For each position, its output bucket and the expected result to learn.
    pub targets: Vec<(usize, f32)>,
}

impl Batch {
    pub fn new(records: &[Record], settings: &Settings) -> Self {
        let buckets = settings.king_buckets.buckets();
        let bias_row = (buckets.count() * INPUTS) as u16;
        let blend = f32::from(settings.result_percent) / 100.0;
        let views = |record| {
            let kings = record::kings(record);
            Color::ALL.map(|color| View::new(color, kings[color.index()], &buckets))
        };

        // A counting sort, so that each half is written straight to its place.
        let mut next_place = vec![0; buckets.count() * OUTPUTS + 1];
        for record in records {
            let bucket = output_bucket(record.occ.count_ones() as usize);
            for (side, view) in views(record).into_iter().enumerate() {
                next_place[view.bucket() * OUTPUTS + 2 * bucket + side + 1] += 1;
            }
        }
        (1..next_place.len()).for_each(|group| next_place[group] += next_place[group - 1]);

        let blank = Half { sample: 0, output: 0, length: 0, inputs: [bias_row; _] };
        let mut batch = Self {
            halves: vec![blank; 2 * records.len()],
            places: Vec::new(),
            targets: Vec::new(),
        };
        for (sample, record) in (0..).zip(records) {
            let men = record.occ.count_ones() as usize;
            let bucket = output_bucket(men);
            let views = views(record);
            let mut halves = [0, 1].map(|side| Half {
                sample,
                output: 2 * bucket as u8 + side,
                length: men as u8 + 1,
                ..blank
            });
            for (index, (piece, square)) in record::pieces(record).enumerate() {
                for (half, view) in halves.iter_mut().zip(views) {
                    half.inputs[index + 1] = view.input(piece, square) as u16;
                }
            }
            batch.places.push([0, 1].map(|side| {
                let group = views[side].bucket() * OUTPUTS + usize::from(halves[side].output);
                batch.halves[next_place[group]] = halves[side];
                next_place[group] += 1;
                next_place[group] as u32 - 1
            }));
            let target = record.blended_result(blend, settings.score_scale.recip() as f32);
            batch.targets.push((bucket, target));
        }
        batch
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pass_meets_every_record_once_in_a_new_order() {
        let records: Vec<Record> =
            (0..90).map(|score| Record { score, ..Record::default() }).collect();
        let shuffle = Shuffle::new(&records, 1);
        let batches = (0..9).flat_map(|batch| shuffle.take(batch * 20, 20));
        let mut scores: Vec<i16> = batches.map(|record| record.score).collect();
        assert_ne!(scores[..90], scores[90..]);
        for pass in scores.chunks_mut(90) {
            pass.sort_unstable();
            assert!(pass.iter().copied().eq(0..90));
        }
    }
}
