//! Counting the move sequences of a given length, to verify a move generator.
//!
//! ```
//! use cinto_movegen::{Position, perft};
//!
//! let start = Position::default();
//! assert_eq!(perft::count(&start, 4), 197_281);
//! assert_eq!(perft::stats(&start, 4).checkmates, 8);
//! ```

// Bulk counting: nearly all the work is in the last two plies, and `count` makes no move there.
// `replies` counts the last ply for a vector of boards at once. `influence` finds the moves of the
// ply before whose effect on that count is known without a board. `walk` ties them together.

mod boards;
mod influence;
mod lanes;
mod replies;
mod stats;
mod walk;

pub use stats::{Stats, stats};

use crate::cpu::{Cpu, InstructionSet};
use crate::piece::Color;
use crate::position::Position;
use crate::{dispatch, enter};

/// The number of sequences of `depth` legal moves, as fast as this processor can count them.
pub fn count(position: &Position, depth: u32) -> u128 {
    InstructionSet::chosen().perft(position, depth)
}

impl InstructionSet {
    /// [`count`] on this instruction set.
    pub fn perft(self, position: &Position, depth: u32) -> u128 {
        let white_moves_last = (position.side_to_move() == Color::White) == (depth % 2 == 1);
        match depth {
            0 => 1,
            1 => position.count_legal_moves() as u128,
            _ if white_moves_last => {
                dispatch!(self, |cpu| walk::count::<_, true>(cpu, position, depth))
            }
            _ => dispatch!(self, |cpu| walk::count::<_, false>(cpu, position, depth)),
        }
    }
}

/// The same number as [`count`], found by listing and making every move, down to the last.
pub fn count_plain(position: &Position, depth: u32) -> u128 {
    fn descend(cpu: impl Cpu, position: &Position, depth: u32) -> u128 {
        enter!(cpu, {
            let mut total = 0;
            for &mv in &position.legal_moves() {
                let child = std::hint::black_box(position.play_unchecked(mv));
                total += if depth == 1 { 1 } else { descend(cpu, &child, depth - 1) };
            }
            total
        })
    }
    if depth == 0 {
        1
    } else {
        dispatch!(InstructionSet::chosen(), |cpu| descend(cpu, position, depth))
    }
}
