//! The transposition table (TT), which all threads share without locks.
//!
//! An entry's key and data are separate atomics, and keys are only 16 bits. So an entry may belong
//! to another position, and its move must be checked before it is played.

mod file;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU64};

use bytemuck::{Pod, Zeroable};
use cinto_movegen::Move;

use crate::base::{Bound, Depth, Ply, Value};
use crate::system::{MIB, OutOfMemory, Pages, prefetch};

pub use file::HashFileError;

const WAYS: usize = 3;
const GENERATIONS: u8 = 32;
/// Stands for the evaluation of a position in check.
const NO_EVALUATION: i16 = i16::MIN;
/// Added to depths, so that zero marks an empty entry.
const DEPTH_OFFSET: Depth = 2;

/// What an earlier search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best_move: Option<Move>,
    pub value: Value,
    pub bound: Bound,
    pub depth: Depth,
    /// The network's output, which is dear to compute again.
    pub evaluation: Option<Value>,
    /// Whether the position has been on a principal variation.
    pub was_pv: bool,
}

impl Entry {
    /// Holds an evaluation and nothing else: no search is this shallow, and any value is below this.
    #[inline(always)]
    pub fn unsearched(evaluation: Value) -> Self {
        Self {
            best_move: None,
            value: Value::INFINITE,
            bound: Bound::Upper,
            depth: 1 - DEPTH_OFFSET,
            evaluation: Some(evaluation),
            was_pv: false,
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Packed {
    best_move: u16,
    value: i16,
    evaluation: i16,
    depth: u8,
    /// From the top: five bits of generation, one of `was_pv`, two of bound.
    flags: u8,
}

impl Packed {
    #[inline(always)]
    fn new(entry: Entry, ply: Ply, generation: u8) -> Self {
        Self {
            best_move: entry.best_move.map_or(0, Move::to_bits),
            value: entry.value.nearer_by(ply as i32).0 as i16,
            evaluation: entry.evaluation.map_or(NO_EVALUATION, |value| value.0 as i16),
            depth: (entry.depth + DEPTH_OFFSET).min(u8::MAX.into()) as u8,
            flags: generation << 3 | u8::from(entry.was_pv) << 2 | entry.bound as u8,
        }
    }

    #[inline(always)]
    fn unpack(self, ply: Ply) -> Entry {
        Entry {
            best_move: Move::from_bits(self.best_move),
            value: Value(self.value.into()).nearer_by(-(ply as i32)),
            bound: match self.flags & 3 {
                0 => Bound::Exact,
                1 => Bound::Lower,
                _ => Bound::Upper,
            },
            depth: Depth::from(self.depth) - DEPTH_OFFSET,
            evaluation: (self.evaluation != NO_EVALUATION).then_some(Value(self.evaluation.into())),
            was_pv: self.flags & 4 != 0,
        }
    }

    /// How many searches ago it was written.
    #[inline(always)]
    fn age(self, generation: u8) -> u8 {
        generation.wrapping_sub(self.flags >> 3) % GENERATIONS
    }
}

/// The entries that one key may use: half a cache line.
#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket {
    data: [AtomicU64; WAYS],
    keys: [AtomicU16; WAYS],
}

impl Bucket {
    #[inline(always)]
    fn read(&self, way: usize) -> Packed {
        bytemuck::cast(self.data[way].load(Relaxed))
    }

    /// Compares every key, since no processor can guess which one a loop would stop at.
    #[inline(always)]
    fn find(&self, key: u64) -> Option<usize> {
        let mut matches = 0_u32;
        for (way, stored) in self.keys.iter().enumerate() {
            matches |= u32::from(stored.load(Relaxed) == key as u16) << way;
        }
        (matches != 0).then(|| matches.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn least_useful(&self, generation: u8) -> usize {
        let mut least = i32::MAX;
        for way in 0..WAYS {
            let old = self.read(way);
            let usefulness = i32::from(old.depth) - 4 * i32::from(old.age(generation));
            least = least.min(usefulness << 8 | way as i32);
        }
        (least as u8).into()
    }
}

pub struct TranspositionTable {
    buckets: Pages<Bucket>,
    generation: AtomicU8,
    is_restored: AtomicBool,
}

impl TranspositionTable {
    pub fn new(mebibytes: usize) -> Result<Self, OutOfMemory> {
        let buckets = Pages::zeroed(mebibytes.max(1).saturating_mul(MIB / size_of::<Bucket>()))?;
        Ok(Self { buckets, generation: 0.into(), is_restored: false.into() })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
    }

    /// Whether it came from a file, and has not been emptied since.
    pub fn is_restored(&self) -> bool {
        self.is_restored.load(Relaxed)
    }

    /// Empties one of `parts` equal parts, so that threads can share the work.
    pub fn clear_part(&self, part: usize, parts: usize) {
        self.generation.store(0, Relaxed);
        self.is_restored.store(false, Relaxed);
        let length = self.buckets.len().div_ceil(parts);
        for bucket in self.buckets.chunks(length).nth(part).unwrap_or_default() {
            bucket.data.iter().for_each(|data| data.store(0, Relaxed));
            bucket.keys.iter().for_each(|key| key.store(0, Relaxed));
        }
    }

    /// Marks what is stored so far as older, and so sooner to be replaced.
    pub fn begin_search(&self) {
        self.generation.store((self.generation.load(Relaxed) + 1) % GENERATIONS, Relaxed);
    }

    /// The share of entries that this search has written, in thousandths, from a sample.
    pub fn fullness(&self) -> u32 {
        let generation = self.generation.load(Relaxed);
        let sample = (0..1000).map(|index| self.buckets[index / WAYS].read(index % WAYS));
        sample.filter(|packed| packed.depth != 0 && packed.age(generation) == 0).count() as u32
    }

    /// The key's high bits choose the bucket, which leaves its low bits to tell entries apart.
    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, ply: Ply) -> Option<Entry> {
        let bucket = self.bucket(key);
        let packed = bucket.read(bucket.find(key)?);
        (packed.depth != 0).then(|| packed.unpack(ply))
    }

    /// Replaces the position's own entry unless that is much deeper, or else the least useful one.
    #[inline(always)]
    pub fn store(&self, key: u64, ply: Ply, entry: Entry) {
        let (bucket, generation) = (self.bucket(key), self.generation.load(Relaxed));
        let mut new = Packed::new(entry, ply, generation);
        let way = if let Some(way) = bucket.find(key) {
            let old = bucket.read(way);
            if new.best_move == 0 {
                new.best_move = old.best_move;
            }
            let much_deeper = old.depth.saturating_sub(new.depth) >= 4 + 2 * u8::from(entry.was_pv);
            let is_precious = entry.bound == Bound::Exact && entry.depth > 0;
            if much_deeper && !is_precious && old.age(generation) == 0 {
                new = Packed { best_move: new.best_move, ..old };
            }
            way
        } else {
            bucket.least_useful(generation)
        };
        bucket.keys[way].store(key as u16, Relaxed);
        bucket.data[way].store(bytemuck::cast(new), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use cinto_movegen::Square;

    use super::*;

    const KEY: u64 = 0x1234_5678_9abc_def0;
    const ENTRY: Entry = Entry {
        best_move: Some(Move::plain(Square::E2, Square::E4)),
        value: Value(-25),
        bound: Bound::Lower,
        depth: 12,
        evaluation: Some(Value(40)),
        was_pv: true,
    };

    #[test]
    fn an_entry_is_found_until_the_table_is_cleared() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(KEY, 3, ENTRY);
        assert_eq!(table.probe(KEY, 7), Some(ENTRY));
        assert_eq!(table.probe(KEY ^ 1, 7), None);
        (0..3).for_each(|part| table.clear_part(part, 3));
        assert_eq!(table.probe(KEY, 7), None);
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_node() {
        let table = TranspositionTable::new(1).unwrap();
        for sign in [1, -1] {
            let mate_at = |ply| Value(sign * Value::mate_at(ply).0);
            table.store(KEY, 4, Entry { value: mate_at(9), ..ENTRY });
            assert_eq!(table.probe(KEY, 10).unwrap().value, mate_at(15));
        }
    }

    #[test]
    fn a_deep_entry_gives_way_to_a_shallow_one_only_in_a_later_search() {
        let table = TranspositionTable::new(1).unwrap();
        let shallow = Entry { depth: 1, best_move: None, ..ENTRY };
        table.store(KEY, 0, ENTRY);
        table.store(KEY, 0, shallow);
        assert_eq!(table.probe(KEY, 0), Some(ENTRY));
        table.begin_search();
        table.store(KEY, 0, shallow);
        assert_eq!(table.probe(KEY, 0), Some(Entry { depth: 1, ..ENTRY }));
    }
}
