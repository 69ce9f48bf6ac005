//! Counting the move sequences of a given length, to verify a move generator.

use crate::position::Position;

/// The number of sequences of `depth` legal moves.
pub fn count(position: &Position, depth: u32) -> u128 {
    match depth {
        0 => 1,
        1 => position.count_legal_moves() as u128,
        _ => {
            let moves = position.legal_moves();
            moves.iter().map(|&mv| count(&position.play_unchecked(mv), depth - 1)).sum()
        }
    }
}
