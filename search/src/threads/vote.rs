//! Thread voting: which of the threads' moves to play.

use std::cmp::Reverse;

use cinto_movegen::Move;

use crate::base::Bound;
use crate::base::params::vote_base;
use crate::worker::Variation;

/// Which thread's best line to play. The first wins ties.
pub fn elect(lines: &[&Variation]) -> usize {
    // A helper that disagrees with a proven loss has only not seen it yet.
    if lines.first().is_some_and(|line| line.value.is_loss()) {
        return 0;
    }
    let worst = lines.iter().map(|line| line.value).min().unwrap_or_default();
    let weight =
        |line: &Variation| i64::from(line.value - worst + vote_base()) * i64::from(line.depth);
    let votes = |mv: Move| -> i64 {
        lines.iter().filter(|line| line.moves[0] == mv).map(|line| weight(line)).sum()
    };
    let merit = |line: &Variation| {
        // A proof outranks any opinion. Otherwise deeper and happier threads count for more.
        let proof = (line.value.is_win() && line.bound == Bound::Exact).then_some(line.value);
        (proof, votes(line.moves[0]), line.bound == Bound::Exact, line.depth)
    };
    (0..lines.len()).min_by_key(|&index| Reverse(merit(lines[index]))).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use cinto_movegen::Position;

    use super::*;
    use crate::base::Value;

    /// Each thread is given as a move's index, a value and a depth.
    fn winner(threads: &[(usize, Value, i32)]) -> usize {
        let moves = Position::default().legal_moves();
        let variation = |&(index, value, depth): &(usize, _, _)| Variation {
            depth,
            ..Variation::new(vec![moves[index]], value, None)
        };
        let variations: Vec<Variation> = threads.iter().map(variation).collect();
        elect(&variations.iter().collect::<Vec<_>>())
    }

    #[test]
    fn threads_vote_but_a_proof_decides() {
        assert_eq!(winner(&[(0, Value(20), 10), (1, Value(20), 10)]), 0);
        assert_eq!(winner(&[(0, Value(20), 11), (1, Value(20), 9), (1, Value(20), 10)]), 2);
        assert_eq!(winner(&[(0, Value::mate_at(9), 30), (1, Value::mate_at(7), 8)]), 1);
        assert_eq!(winner(&[(0, -Value::mate_at(8), 20), (1, Value(0), 5)]), 0);
    }
}
