//! Turning positions into the network's inputs.

use arrayvec::ArrayVec;
use bulletformat::BulletFormat;
use cinto_movegen::cpu::InstructionSet;
use cinto_movegen::{Color, dispatch};
use cinto_search::nnue::Snapshot;
use cinto_search::nnue::features::{
    INPUTS, KingBuckets, MAX_RELATIONS, OUTPUT_BUCKETS, View, output_bucket,
};

use super::settings::Settings;
use crate::record::{self, Record};

/// The sets of weights that lead on from an accumulator.
pub const OUTPUTS: usize = 2 * OUTPUT_BUCKETS;

/// So many rows take about as long to add as one takes to come from the shared cache.
const LOOKAHEAD: usize = 8;

/// One side's view of one position.
#[derive(Clone, Copy)]
pub struct Half {
    /// The position's place in the batch.
    pub sample: u32,
    /// Twice the output bucket, plus one for the side that is not to move.
    pub output: u8,
    /// Where its inputs start among the batch's, where its relations do, and where they end.
    edges: [u32; 3],
}

pub struct Batch {
    /// By king bucket and output, so that their weights stay in the cache while they are needed.
    pub halves: Vec<Half>,
    /// The rows of each half in turn: the biases, the men's and the relations'.
    inputs: Vec<u16>,
    /// For each position, where its two halves are.
    pub places: Vec<[u32; 2]>,
    /// For each position, its output bucket and the expected result to learn.
    pub targets: Vec<(usize, f32)>,
}

impl Batch {
    pub fn new(records: &[Record], settings: &Settings, result_percent: u8) -> Self {
        let blend = f32::from(result_percent) / 100.0;
        let target = |record: &Record| {
            let target = record.blended_result(blend, settings.score_scale.recip() as f32);
            (output_bucket(record.occ.count_ones() as usize), target)
        };
        let targets: Vec<_> = records.iter().map(target).collect();
        let buckets = settings.shape().king_buckets;
        let (mut unsorted, mut inputs) = (Vec::new(), Vec::with_capacity(192 * records.len()));
        for (sample, (record, &(bucket, _))) in (0..).zip(records.iter().zip(&targets)) {
            let halves = dispatch!(InstructionSet::chosen(), |_cpu| list_inputs(
                record,
                &buckets,
                &mut inputs
            ));
            for (side, (view, edges)) in (0..).zip(halves) {
                unsorted
                    .push((view.bucket(), Half { sample, output: 2 * bucket as u8 + side, edges }));
            }
        }
        unsorted.sort_by_cached_key(|(king_bucket, half)| (*king_bucket as u8, half.output));

        let mut batch = Self {
            halves: Vec::with_capacity(unsorted.len()),
            inputs: Vec::with_capacity(inputs.len()),
            places: vec![[0; 2]; records.len()],
            targets,
        };
        for (place, (_, half)) in (0..).zip(unsorted) {
            let ([start, _, end], moved_to) = (half.edges, batch.inputs.len() as u32);
            batch.inputs.extend(&inputs[start as usize..end as usize]);
            batch.places[half.sample as usize][usize::from(half.output % 2)] = place;
            batch
                .halves
                .push(Half { edges: half.edges.map(|edge| edge - start + moved_to), ..half });
        }
        batch.inputs.extend([0; LOOKAHEAD]);
        batch
    }

    pub fn len(&self) -> usize {
        self.targets.len()
    }

    /// The rows to add up: the biases, one for each man, and perhaps one for each relation. With
    /// each comes a later one, to prefetch.
    #[inline(always)]
    pub fn inputs(
        &self,
        half: &Half,
        with_relations: bool,
    ) -> impl Iterator<Item = (usize, usize)> {
        let [start, end] =
            [0, 1 + usize::from(with_relations)].map(|edge| half.edges[edge] as usize);
        let pairs = self.inputs[start..end].iter().zip(&self.inputs[start + LOOKAHEAD..]);
        pairs.map(|(&input, &coming)| (input.into(), coming.into()))
    }
}

/// Appends the inputs of the side to move, and then those of the other side.
#[inline(always)]
fn list_inputs(
    record: &Record,
    buckets: &KingBuckets,
    inputs: &mut Vec<u16>,
) -> [(View, [u32; 3]); 2] {
    let (snapshot, kings) = (Snapshot::of(record::pieces(record)), record::kings(record));
    let (all, mut relations) =
        (snapshot.without(&Snapshot::EMPTY), ArrayVec::<_, MAX_RELATIONS>::new());
    all.relations(|input| relations.push(input));
    let bias_row = buckets.count() * INPUTS;
    let mut halves =
        Color::ALL.map(|color| (View::new(color, kings[color.index()], buckets), [0; 3]));
    for (view, edges) in &mut halves {
        edges[0] = inputs.len() as u32;
        inputs.push(bias_row as u16);
        all.men(|man| inputs.push((view.bucket() * INPUTS + view.row(man)) as u16));
        edges[1] = inputs.len() as u32;
        inputs.extend(relations.iter().map(|&input| (bias_row + 1 + view.row(input)) as u16));
        edges[2] = inputs.len() as u32;
    }
    halves
}
