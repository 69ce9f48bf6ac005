//! Sharing a count among threads, and stopping it.

mod hashed;
mod table;

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread::available_parallelism;

use anyhow::{Result, ensure};
use cinto_files::thread_pool;
use cinto_movegen::perft::{self, Stats};
use cinto_movegen::{Move, Position};
use rayon::ThreadPool;
use rayon::prelude::*;

use table::Key;
pub use table::Table;

/// Deeper counts would not end, or would not fit.
pub const MAX_DEPTH: u32 = 64;
/// Subtrees this deep are counted in one go: small enough to balance threads and to stop promptly,
/// and large enough that handing them out costs nothing.
const PIECE_DEPTH: u32 = 4;
/// The smallest subtrees that take longer to count than to look up alone.
const TABLE_DEPTH: u32 = 3;
/// Enough for the deepest count, even in a build without optimisation.
const STACK_BYTES: usize = 64 << 20;

pub struct Counter {
    pool: ThreadPool,
    table: Option<Arc<Table>>,
    /// Whether to make every move, down to the last.
    pub plain: bool,
    pub stop: Arc<AtomicBool>,
}

impl Counter {
    pub fn new(threads: usize, table: Option<Arc<Table>>) -> Result<Self> {
        // More threads than cores would only take turns.
        let threads =
            threads.clamp(1, available_parallelism().map_or(usize::MAX, NonZeroUsize::get));
        let pool = thread_pool(threads, STACK_BYTES)?;
        Ok(Self { pool, table, plain: false, stop: Arc::default() })
    }

    /// Reports the count after each legal move, and returns the total unless it is stopped.
    pub fn divide(
        &self,
        position: &Position,
        depth: u32,
        mut report: impl FnMut(Move, u128),
    ) -> Result<Option<u128>> {
        let Some(below) = depth.checked_sub(1) else { return Ok(Some(1)) };
        self.pool.in_place_scope(|scope| {
            // All are queued at once, so that no thread idles while a move's last piece is counted.
            let start = |&mv: &Move| {
                let (sender, count) = mpsc::channel();
                let child = position.play_unchecked(mv);
                scope.spawn(move |_| sender.send(self.count(&child, below)).unwrap_or_default());
                (mv, count)
            };
            let mut total: u128 = 0;
            for (mv, count) in position.legal_moves().iter().map(start).collect::<Vec<_>>() {
                let Some(count) = count.recv()? else { return Ok(None) };
                total = total.saturating_add(count);
                ensure!(total < u128::MAX, "the count at depth {depth} does not fit in 128 bits");
                report(mv, count);
            }
            Ok(Some(total))
        })
    }

    pub fn stats(&self, position: &Position, depth: u32) -> Stats {
        if depth <= PIECE_DEPTH {
            return perft::stats(position, depth);
        }
        let below = |&mv: &Move| self.stats(&position.play_unchecked(mv), depth - 1);
        self.pool.install(|| {
            position.legal_moves().par_iter().map(below).reduce(Stats::default, |a, b| a + b)
        })
    }

    /// Saturates instead of overflowing.
    fn count(&self, position: &Position, depth: u32) -> Option<u128> {
        if self.stop.load(Relaxed) {
            return None;
        }
        let Some(table) = self.table.as_ref().filter(|_| depth >= TABLE_DEPTH) else {
            return self.count_afresh(position, depth);
        };
        let key = Key::new(position, depth);
        table.probe(key).or_else(|| {
            self.count_afresh(position, depth).inspect(|&count| table.store(key, count))
        })
    }

    fn count_afresh(&self, position: &Position, depth: u32) -> Option<u128> {
        if let Some(table) = self.table.as_ref().filter(|_| depth == hashed::DEPTH && !self.plain) {
            return Some(hashed::count(table, position));
        }
        if depth <= if self.table.is_some() { TABLE_DEPTH } else { PIECE_DEPTH } {
            let count = if self.plain { perft::count_plain } else { perft::count };
            return Some(count(position, depth));
        }
        let below = |&mv: &Move| self.count(&position.play_unchecked(mv), depth - 1);
        position
            .legal_moves()
            .par_iter()
            .map(below)
            .try_reduce(|| 0, |a, b| Some(a.saturating_add(b)))
    }
}
