//! Turning positions into the network's inputs.

use bulletformat::BulletFormat;
use cinto_movegen::Color;
use cinto_search::nnue::features::{INPUTS, OUTPUT_BUCKETS, View, output_bucket};

use super::settings::Settings;
use crate::record::{self, Record};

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
    pub fn new(records: &[Record], settings: &Settings, result_percent: u8) -> Self {
        let buckets = settings.king_buckets.buckets();
        let bias_row = (buckets.count() * INPUTS) as u16;
        let blend = f32::from(result_percent) / 100.0;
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

    pub fn len(&self) -> usize {
        self.targets.len()
    }
}
