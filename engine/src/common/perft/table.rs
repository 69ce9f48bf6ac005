//! A table of counts that threads share without locks.
//!
//! A position is known by two independent 64-bit hashes. Each is stored mixed with the count, so
//! that an entry torn by two writers matches nothing.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use cinto_movegen::Position;
use cinto_search::OutOfMemory;
use cinto_search::memory::{MIB, Pages, ensure_room};

/// Two words of key, then two of count.
type Slot = [AtomicU64; 4];

/// A position and a depth.
#[derive(Clone, Copy, PartialEq)]
pub struct Key([u64; 2]);

impl Key {
    pub fn new(position: &Position, depth: u32) -> Self {
        // The move counters do not change a count.
        let whole = (position.without_counters(), depth);
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(whole);
        Self([hash, position.key()])
    }
}

/// Each bucket keeps the largest count that has come its way, and the latest.
pub struct Table(Pages<[Slot; 2]>);

impl Table {
    /// `None` for no memory. `replaced` is a table that will be dropped before this one is used.
    pub fn new(mebibytes: usize, replaced: Option<&Self>) -> Result<Option<Self>, OutOfMemory> {
        let bytes = mebibytes.saturating_mul(MIB);
        ensure_room(bytes, replaced.map_or(0, |table| size_of_val(&*table.0)))?;
        (bytes > 0).then(|| Pages::zeroed(bytes / size_of::<[Slot; 2]>()).map(Self)).transpose()
    }

    pub fn mebibytes(&self) -> usize {
        size_of_val(&*self.0) / MIB
    }

    /// Touches every page, so that the memory counts as taken when more is asked for.
    pub fn occupy(&self) {
        self.0
            .as_flattened()
            .as_flattened()
            .iter()
            .step_by(512)
            .for_each(|word| word.store(0, Relaxed));
    }

    fn bucket(&self, key: Key) -> &[Slot; 2] {
        &self.0[((u128::from(key.0[0]) * self.0.len() as u128) >> 64) as usize]
    }

    pub fn probe(&self, key: Key) -> Option<u128> {
        self.bucket(key).iter().map(read).find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn store(&self, key: Key, count: u128) {
        let [largest, latest] = self.bucket(key);
        let (low, high) = (count as u64, (count >> 64) as u64);
        let slot = if count >= read(largest).1 { largest } else { latest };
        for (word, value) in slot.iter().zip([key.0[0] ^ low, key.0[1] ^ high, low, high]) {
            word.store(value, Relaxed);
        }
    }
}

fn read(slot: &Slot) -> (Key, u128) {
    let [first, second, low, high] = slot.each_ref().map(|word| word.load(Relaxed));
    (Key([first ^ low, second ^ high]), u128::from(high) << 64 | u128::from(low))
}
