//! A network file is refused, or evaluates without a panic.

#![no_main]

use cinto_movegen::Position;
use cinto_search::Network;
use cinto_search::nnue::features::{KingBuckets, RELATION_INPUTS};
use cinto_search::nnue::{Evaluator, Parts};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    evaluate(bytes);

    // The fuzzer cannot guess a checksum, so its bytes also overwrite a sound file.
    let Some((&[buckets, place], patch)) = bytes.split_first_chunk() else { return };
    let king_buckets = KingBuckets([buckets % 2; 32]);
    let rows = vec![buckets as i16 / 2; 128 * (768 * king_buckets.count() + 1)];
    let hidden_weights = vec![[buckets as i8; _]; 8 * 128];
    let heads = bytemuck::zeroed_vec(8);
    let relation_rows = vec![buckets as i8; usize::from(buckets % 16 == 1) * 128 * RELATION_INPUTS];
    let parts = Parts { width: 128, king_buckets, rows, relation_rows, hidden_weights, heads };
    let mut file = parts.to_bytes();
    file.truncate(file.len() - 4);
    let start = if place < 80 { place.into() } else { file.len() / 256 * usize::from(place) };
    file[start..].iter_mut().zip(patch).for_each(|(byte, new)| *byte = *new);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    evaluate(&file);
});

fn evaluate(file: &[u8]) {
    if let Ok(network) = Network::from_bytes(file) {
        Evaluator::new(network).evaluate_alone(&Position::default());
    }
}
