//! A table of counts that threads share without locks.
//!
//! A position is known by two independent 64-bit hashes. Each word of an entry holds a part of
//! them or is mixed with one, so that an entry torn by two writers matches nothing.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use cinto_movegen::{Color, MAX_MOVES, PieceKind, Position};
use cinto_search::OutOfMemory;
use cinto_search::memory::{MIB, Pages, ensure_room, prefetch};

/// The low bits of a key's second word, which give way to a count at depth two.
const SMALL_COUNT: u64 = (MAX_MOVES * MAX_MOVES + 1).next_power_of_two() as u64 - 1;
const CACHE_LINE: usize = 64;

/// Two words of key, then two of count.
type Slot = [AtomicU64; 4];
/// For depth two, where most entries are.
type SmallSlot = [AtomicU64; 2];

/// A position and a depth.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Key([u64; 2]);

impl Key {
    /// Positions with the same board differ in their Zobrist keys.
    #[inline(always)]
    pub fn new(position: &Position, depth: u32) -> Self {
        let mut words = [position.by_color(Color::White).0, depth.into(), 0, 0, 0, 0, 0, 0];
        for kind in PieceKind::ALL {
            words[2 + kind.index()] = position.by_kind(kind).0;
        }
        let bytes = words.map(u64::to_le_bytes);
        Self([rapidhash::v3::rapidhash_v3(bytes.as_flattened()), position.key()])
    }

    #[inline(always)]
    fn choose<T>(self, buckets: &[T]) -> &T {
        let mixed = self.0[0] ^ self.0[1];
        &buckets[((u128::from(mixed) * buckets.len() as u128) >> 64) as usize]
    }
}

pub struct Table {
    /// Each bucket keeps the largest count that has come its way, and the latest.
    deep: Pages<[Slot; 2]>,
    /// Each bucket keeps the latest counts, the newest first.
    shallow: Pages<[SmallSlot; 4]>,
}

impl Table {
    /// `None` for no memory. `replaced` is a table that will be dropped before this one is used.
    pub fn new(mebibytes: usize, replaced: Option<&Self>) -> Result<Option<Self>, OutOfMemory> {
        let bytes = mebibytes.saturating_mul(MIB);
        ensure_room(bytes, replaced.map_or(0, |table| table.mebibytes() * MIB))?;
        let quarter = bytes / 4 / CACHE_LINE;
        let table =
            || Ok(Self { deep: Pages::zeroed(quarter)?, shallow: Pages::zeroed(3 * quarter)? });
        (bytes > 0).then(table).transpose().map_err(|mut refusal: OutOfMemory| {
            refusal.mebibytes = mebibytes;
            refusal
        })
    }

    pub fn mebibytes(&self) -> usize {
        (self.deep.len() + self.shallow.len()) * CACHE_LINE / MIB
    }

    /// Touches every page, so that the memory counts as taken when more is asked for.
    pub fn occupy(&self) {
        let deep = self.deep.as_flattened().as_flattened().iter().step_by(512);
        let shallow = self.shallow.as_flattened().as_flattened().iter().step_by(512);
        deep.chain(shallow).for_each(|word| word.store(0, Relaxed));
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(key.choose(&self.deep));
    }

    pub fn probe(&self, key: Key) -> Option<u128> {
        key.choose(&self.deep).iter().map(read).find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn store(&self, key: Key, count: u128) {
        let [largest, latest] = key.choose(&self.deep);
        let (low, high) = (count as u64, (count >> 64) as u64);
        let slot = if count >= read(largest).1 { largest } else { latest };
        for (word, value) in slot.iter().zip([key.0[0] ^ low, key.0[1] ^ high, low, high]) {
            word.store(value, Relaxed);
        }
    }

    #[inline(always)]
    pub fn prefetch_shallow(&self, key: Key) {
        prefetch(key.choose(&self.shallow));
    }

    #[inline(always)]
    pub fn probe_shallow(&self, key: Key) -> Option<u64> {
        key.choose(&self.shallow).iter().find_map(|[first, second]| {
            let count = (first.load(Relaxed) == key.0[0])
                .then(|| second.load(Relaxed) ^ key.0[1] & !SMALL_COUNT)?;
            (count <= SMALL_COUNT).then_some(count)
        })
    }

    #[inline(always)]
    pub fn store_shallow(&self, key: Key, count: u64) {
        let mut carried = [key.0[0], key.0[1] & !SMALL_COUNT | count];
        for slot in key.choose(&self.shallow) {
            for (word, value) in slot.iter().zip(&mut carried) {
                word.store(std::mem::replace(value, word.load(Relaxed)), Relaxed);
            }
        }
    }
}

fn read(slot: &Slot) -> (Key, u128) {
    let [first, second, low, high] = slot.each_ref().map(|word| word.load(Relaxed));
    (Key([first ^ low, second ^ high]), u128::from(high) << 64 | u128::from(low))
}
