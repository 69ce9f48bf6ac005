//! How a position becomes the network's inputs. The trainer uses this too.
//!
//! There are three kinds of input, or feature:
//! - a **man** on a square, with a set of weights for each king bucket;
//! - a **threat**: some piece of a given kind and colour attacks or defends a man on a square;
//! - a **pawn pair**: two pawns of either colour, on the same file or on neighbouring files.
//!
//! The last two are the **relations**. A network could work them out from the men, but only after
//! far more training.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use cinto_movegen::{Color, Square};

/// Inputs for one placement of the king: two colours of six kinds on 64 squares.
pub const INPUTS: usize = 768;
/// The pieces that make threats, and that are threatened: all but the kings.
pub const ATTACKERS: usize = 10;
const THREAT_INPUTS: usize = ATTACKERS * ATTACKERS * 64;
/// A file has 12 ways to hold a pawn: there are pairs within eight files, and across seven borders.
const PAWN_PAIR_INPUTS: usize = 8 * (12 * 11 / 2) + 7 * 12 * 12;
/// The threats, and then the pawn pairs.
pub const RELATION_INPUTS: usize = THREAT_INPUTS + PAWN_PAIR_INPUTS;
/// More than any position has: each attacker on each square, and 48 pawns' pairs.
pub const MAX_RELATIONS: usize = 1024;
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

/// An input's row for each of the four ways to turn the board, in sixteen bits each. So it is
/// worked out once, whichever side is looking.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Input(u64);

pub(super) type RelationList = ArrayVec<Input, MAX_RELATIONS>;

/// A one in each of an input's four rows.
const EACH: u64 = 0x0001_0001_0001_0001;
/// A one in those of Black's views.
pub(super) const BLACKS: u64 = 0x0001_0001_0000_0000;
/// A one in those of the mirrored views.
const MIRRORED: u64 = 0x0001_0000_0001_0000;
/// Black swaps a man's colour and the ranks, and a mirror the files.
pub(super) const TURNS: u64 = BLACKS * (64 + 56) + MIRRORED * 7;

impl Input {
    /// The piece is given by its index.
    #[inline(always)]
    pub(super) fn man(piece: usize, square: Square) -> Self {
        Self(((piece * 64 + square.index()) as u64 * EACH) ^ TURNS)
    }

    /// `kernels/avx512.rs` works this out for eight at once.
    #[inline(always)]
    pub(super) fn threat(attacker: usize, target: usize, square: Square) -> Self {
        let attacker = (attacker as u64 * EACH) ^ BLACKS;
        Self(attacker * (ATTACKERS * 64) as u64 + Self::man(target, square).0)
    }

    /// Each pawn is given by the index of its colour, and its square.
    #[inline(always)]
    pub(super) fn pawn_pair(one: (usize, Square), other: (usize, Square)) -> Self {
        Self(PAWN_PAIRS[pawn_code(one)][pawn_code(other) % 64])
    }
}

/// Pawns are ordered by file, then by colour, then by rank.
#[inline(always)]
fn pawn_code((color, square): (usize, Square)) -> usize {
    usize::from(square.file()) << 4 | color << 3 | usize::from(square.rank())
}

/// By the codes of two pawns. The second's file is near the first's, so two bits of it are enough.
static PAWN_PAIRS: [[u64; 64]; 128] = {
    let (mut table, mut next, mut both) = ([[0; 64]; 128], THREAT_INPUTS as u64, 0);
    while both < 128 * 128 {
        let (low, high) = (both / 128, both % 128);
        let are_off_back_ranks = (low + 1) % 8 > 1 && (high + 1) % 8 > 1;
        if low < high && high / 16 - low / 16 <= 1 && are_off_back_ranks {
            let mut turn = 0;
            while turn < 4 {
                let mask = [0, 0x70, 0x0f, 0x7f][turn];
                table[low ^ mask][(high ^ mask) % 64] |= next << (16 * turn);
                table[high ^ mask][(low ^ mask) % 64] |= next << (16 * turn);
                turn += 1;
            }
            next += 1;
        }
        both += 1;
    }
    assert!(next == RELATION_INPUTS as u64);
    table
};

/// How one side sees the board: from its own back rank, with its king on the left half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// Four times the king bucket, plus two for Black, plus one if the board is mirrored.
    index: u16,
}

impl View {
    /// The view of the side whose king stands on `king`.
    #[inline(always)]
    pub fn new(color: Color, king: Square, buckets: &KingBuckets) -> Self {
        let is_mirrored = king.file() >= 4;
        let seen = king.relative_to(color).index() ^ (7 * usize::from(is_mirrored));
        let turn = 2 * color.index() as u16 + u16::from(is_mirrored);
        Self { index: 4 * u16::from(buckets.0[seen / 8 * 4 + seen % 4]) + turn }
    }

    /// An input's row: among the men's in the king bucket, or among the relations'.
    #[inline(always)]
    pub fn row(self, input: Input) -> usize {
        usize::from((input.0 >> (16 * (self.index % 4))) as u16)
    }

    /// The king bucket.
    #[inline(always)]
    pub fn bucket(self) -> usize {
        self.index() / 4
    }

    /// A different number for every view, below four times the count of buckets.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.index.into()
    }
}
