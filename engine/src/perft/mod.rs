//! Perft as a tool.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cinto_movegen::{Position, perft};

/// Deeper counts would not end, or would not fit.
pub const MAX_DEPTH: u32 = 64;

/// The count, unless it is stopped.
pub fn count(position: &Position, depth: u32, stop: &AtomicBool) -> Option<u128> {
    if depth <= 3 {
        return (!stop.load(Relaxed)).then(|| perft::count(position, depth));
    }
    let moves = position.legal_moves();
    moves.iter().map(|&mv| count(&position.play_unchecked(mv), depth - 1, stop)).sum()
}
