//! The order in which stored positions are shown.

use rand::prelude::*;

use crate::Rng;
use crate::record::Record;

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
