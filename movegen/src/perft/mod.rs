//! Counting the move sequences of a given length, to verify a move generator.
//!
//! ```
//! use cinto_movegen::{Position, perft};
//!
//! let start = Position::default();
//! assert_eq!(perft::count(&start, 4), 197_281);
//! assert_eq!(perft::stats(&start, 4).checkmates, 8);
//! ```

// Bulk counting: nearly all the work is in the last two plies, which are counted for a vector of
// boards at once. `replies` counts the last ply, given the `danger`. `influence` says which moves of
// the ply before have a simple effect on that count, and `sorter` goes through those moves. `walk`
// brings the boards.

mod boards;
mod danger;
mod influence;
mod lanes;
mod replies;
mod sorter;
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
            2 => self.perft_each(position, &[*position])[0].into(),
            _ if white_moves_last => {
                dispatch!(self, |cpu| walk::count::<_, true>(cpu, position, depth))
            }
            _ => dispatch!(self, |cpu| walk::count::<_, false>(cpu, position, depth)),
        }
    }

    /// Each position's count at depth two, far faster than one by one. All must come from
    /// `ancestor` by an even number of moves.
    #[doc(hidden)]
    pub fn perft_each(self, ancestor: &Position, positions: &[Position]) -> Vec<u64> {
        dispatch!(self, |cpu| match ancestor.side_to_move() {
            Color::White => walk::count_each::<_, false>(cpu, ancestor, positions),
            Color::Black => walk::count_each::<_, true>(cpu, ancestor, positions),
        })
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
