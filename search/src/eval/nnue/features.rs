//! How a position becomes the network's inputs. The trainer uses this too.

use cinto_movegen::{Color, Piece, Square};

/// Inputs for one placement of the king: two colours of six kinds on 64 squares.
pub const INPUTS: usize = 768;
/// Sets of output weights.
pub const OUTPUT_BUCKETS: usize = 8;

/// Which set of output weights judges a position with this many men.
#[inline(always)]
pub fn output_bucket(men: usize) -> usize {
    (men.saturating_sub(1) / 4).min(OUTPUT_BUCKETS - 1)
}

/// Which set of input weights a side uses, by its king's square: a1 to d1, a2 to d2, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KingBuckets(pub [u8; 32]);

impl KingBuckets {
    /// The number of sets.
    pub fn count(&self) -> usize {
        usize::from(self.0.into_iter().max().unwrap_or(0)) + 1
    }
}

/// How one side sees the board: from its own back rank, with its king on the left half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    color: Color,
    /// Exclusive-or with this turns a square's index.
    turn: u8,
    bucket: u8,
}

impl View {
    /// The view of the side whose king stands on `king`.
    #[inline(always)]
    pub fn new(color: Color, king: Square, buckets: &KingBuckets) -> Self {
        let turn = Square::new(if king.file() < 4 { 0 } else { 7 }, 0).relative_to(color).index();
        let seen = king.index() ^ turn;
        Self { color, turn: turn as u8, bucket: buckets.0[seen / 8 * 4 + seen % 4] }
    }

    /// The input for a piece on a square, counted across all king buckets.
    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        let (piece, square) = (piece.index() ^ self.color.index(), square.index());
        self.bucket() * INPUTS + piece * 64 + (square ^ usize::from(self.turn))
    }

    /// The king bucket.
    #[inline(always)]
    pub fn bucket(self) -> usize {
        self.bucket.into()
    }

    /// A different number for every view, below four times the count of buckets.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.bucket() * 4 + self.color.index() * 2 + usize::from(self.turn % 2)
    }
}
