//! Endgame tablebases: perfect knowledge of positions with few men.

#[cfg(feature = "syzygy")]
mod audit;
#[cfg(feature = "syzygy")]
mod files;
#[cfg(feature = "syzygy")]
mod ranking;
#[cfg(feature = "syzygy")]
mod syzygy;

pub use syzygy::*;

use crate::base::Value;

/// What the tables say of a move at the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranking {
    /// The search chooses only among the moves of the highest rank.
    pub rank: i32,
    /// Shown instead of the search's value, unless that is a mate.
    pub value: Value,
    /// Without the `.rtbz` files only the result is known, and the search must find the way.
    pub has_distance: bool,
}

/// Without the `syzygy` feature there are never any tables.
#[cfg(not(feature = "syzygy"))]
mod syzygy {
    use crate::tablebases::Ranking;
    use cinto_movegen::{Game, Move, Position};

    #[derive(Clone, Default)]
    pub struct Tablebases {}

    impl Tablebases {
        pub fn max_men(&self) -> usize {
            0
        }

        pub fn probe(&self, _: &Position, _: bool) -> Option<std::cmp::Ordering> {
            None
        }

        pub fn audit(&self, _: &Position) -> bool {
            true
        }

        pub fn rank_moves(&self, _: &Game, _: &[Move], _: bool) -> Option<Vec<Ranking>> {
            None
        }
    }
}
