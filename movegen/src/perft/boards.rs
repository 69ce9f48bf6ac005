//! Boards cut down to what counting needs, and attacks computed for all their pieces at once.
//!
//! "Our" side is the one that moves last in the perft, and is White if `WHITE`.

use super::lanes::{Lanes, Vectors};
use crate::bitboard::Bitboard;
use crate::piece::{Color, PieceKind};
use crate::position::Position;

/// A board in four words. The first marks our pieces. A square's bits in the others spell its piece.
#[derive(Clone, Copy)]
pub struct Packed([u64; 4]);

/// By kind, its bits in the last three words: slides diagonally, slides straight, or neither after
/// all. All three together mean a rook that may castle, so that capturing it ends the right.
const CODES: [[u64; 4]; 6] =
    [[0, 0, 0, !0], [0, !0, 0, !0], [0, !0, 0, 0], [0, 0, !0, 0], [0, !0, !0, 0], [0, 0, !0, !0]];

impl Packed {
    #[inline(always)]
    pub fn new(position: &Position, us: Color) -> Self {
        let castlers = position.castling_rooks() & position.by_color(us);
        let knights = position.by_kind(PieceKind::Knight) | castlers;
        let kings = position.by_kind(PieceKind::King);
        Self([
            position.by_color(us).0,
            (position.diagonal_sliders() | knights).0,
            (position.straight_sliders() | kings).0,
            (position.by_kind(PieceKind::Pawn) | knights | kings).0,
        ])
    }

    /// After emptying `from` and putting one of their pieces on `to`.
    #[inline(always)]
    pub fn after(self, from: Bitboard, kind: PieceKind, to: Bitboard) -> Self {
        let (kept, code) = (!(from | to).0, CODES[kind.index()]);
        let word = |index: usize| self.0[index] & kept | to.0 & code[index];
        Self([self.0[0] & kept, word(1), word(2), word(3)])
    }
}

/// Up to `N` boards, stored word by word so that a vector load takes one word of several.
#[repr(align(64))]
pub struct Queue<const N: usize> {
    words: [[u64; N]; 4],
}

impl<const N: usize> Queue<N> {
    pub const EMPTY: Self = Self { words: [[0; N]; 4] };

    #[inline(always)]
    pub fn set(&mut self, index: usize, board: Packed) {
        for word in 0..4 {
            self.words[word][index] = board.0[word];
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Packed {
        let [a, b, c, d] = &self.words;
        Packed([a[index], b[index], c[index], d[index]])
    }

    #[inline(always)]
    pub fn load<V: Vectors>(&self, cpu: V, first: usize) -> Boards<V::Lanes> {
        let [ours, diagonal, straight, other] = &self.words;
        let (ours, other) = (cpu.load(&ours[first..]), cpu.load(&other[first..]));
        let (diagonal, straight) = (cpu.load(&diagonal[first..]), cpu.load(&straight[first..]));
        let occupied = diagonal | straight | other;
        Boards {
            ours,
            theirs: occupied ^ ours,
            empty: !occupied,
            pawns: other & !(diagonal | straight),
            knights: other & diagonal & !straight,
            diagonal: diagonal & !other,
            straight: straight & (diagonal | !other),
            kings: other & straight & !diagonal,
            castlers: other & straight & diagonal,
        }
    }
}

/// One board in each lane.
#[derive(Clone, Copy)]
pub struct Boards<L> {
    pub ours: L,
    pub theirs: L,
    pub empty: L,
    pub pawns: L,
    pub knights: L,
    pub diagonal: L,
    pub straight: L,
    pub kings: L,
    pub castlers: L,
}

/// What a step adds to a square's index.
pub type Direction = i32;

pub const RANK: Direction = 1;
pub const FILE: Direction = 8;
pub const RISING: Direction = 9;
pub const FALLING: Direction = 7;

/// The squares that a step can land on without having wrapped round the edge.
#[inline(always)]
const fn landing(direction: Direction) -> u64 {
    match direction.rem_euclid(8) {
        1 => !Bitboard::file(0).0,
        7 => !Bitboard::file(7).0,
        _ => !0,
    }
}

#[inline(always)]
pub fn step<L: Lanes>(squares: L, direction: Direction) -> L {
    let shifted = squares.shift(direction);
    shifted & shifted.splat(landing(direction))
}

/// Kogge-Stone fill: `sliders`, and the empty squares that they reach. Each round doubles the reach.
#[inline(always)]
pub fn fill<L: Lanes>(mut sliders: L, empty: L, direction: Direction) -> L {
    let one_free = empty & empty.splat(landing(direction));
    let two_free = one_free & one_free.shift(direction);
    let four_free = two_free & two_free.shift(2 * direction);
    sliders = sliders | one_free & sliders.shift(direction);
    sliders = sliders | two_free & sliders.shift(2 * direction);
    sliders | four_free & sliders.shift(4 * direction)
}

/// The squares that `sliders` attack in one direction.
#[inline(always)]
pub fn ray<L: Lanes>(sliders: L, empty: L, direction: Direction) -> L {
    step(fill(sliders, empty, direction), direction)
}

#[inline(always)]
fn beside<L: Lanes>(squares: L) -> L {
    step(squares, RANK) | step(squares, -RANK)
}

/// `forward` is [`FILE`] for White and its negative for Black.
#[inline(always)]
pub fn pawn_attacks<L: Lanes>(pawns: L, forward: Direction) -> L {
    beside(pawns).shift(forward)
}

#[inline(always)]
pub fn king_attacks<L: Lanes>(kings: L) -> L {
    let row = beside(kings) | kings;
    beside(kings) | row.shift(FILE) | row.shift(-FILE)
}

#[inline(always)]
pub fn knight_attacks<L: Lanes>(knights: L) -> L {
    let (east, west) = (step(knights, RANK), step(knights, -RANK));
    let (near, far) = (east | west, step(east, RANK) | step(west, -RANK));
    near.shift(2 * FILE) | near.shift(-2 * FILE) | far.shift(FILE) | far.shift(-FILE)
}
