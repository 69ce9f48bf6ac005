//! Boards cut down to what counting needs, and attacks computed for all their pieces at once.
//!
//! "Our" side is the one that moves last in the perft.

use super::lanes::{Lanes, Vectors};
use crate::bitboard::Bitboard;
use crate::piece::{Color, PieceKind};
use crate::position::Position;

/// A board in four words, or one in each lane. The first word marks our pieces. A square's bits in
/// the others spell its piece.
#[derive(Clone, Copy)]
pub struct Packed<L>([L; 4]);

/// By kind, its bits in the last three words: slides diagonally, slides straight, or neither after
/// all. All three together mean a rook that may castle, so that capturing it ends the right.
const CODES: [[u64; 3]; 6] =
    [[0, 0, !0], [!0, 0, !0], [!0, 0, 0], [0, !0, 0], [!0, !0, 0], [0, !0, !0]];

impl Packed<u64> {
    pub const EMPTY: Self = Self([0; 4]);

    #[inline(always)]
    pub fn new(position: &Position, us: Color) -> Self {
        let knights = position.by_kind(PieceKind::Knight) | position.castling_rooks();
        let kings = position.by_kind(PieceKind::King);
        Self([
            position.by_color(us).0,
            (position.diagonal_sliders() | knights).0,
            (position.straight_sliders() | kings).0,
            (position.by_kind(PieceKind::Pawn) | knights | kings).0,
        ])
    }
}

impl<L: Lanes> Packed<L> {
    /// With one of their pieces on each of these squares, whatever stood there.
    #[inline(always)]
    pub fn with_theirs(self, kind: PieceKind, squares: L) -> Self {
        let (Self([ours, diagonal, straight, other]), code) =
            (self.without(squares), CODES[kind.index()]);
        Self([
            ours,
            diagonal | squares & squares.splat(code[0]),
            straight | squares & squares.splat(code[1]),
            other | squares & squares.splat(code[2]),
        ])
    }

    #[inline(always)]
    pub fn with_ours(self, kind: PieceKind, squares: L) -> Self {
        let Self([ours, diagonal, straight, other]) = self.with_theirs(kind, squares);
        Self([ours | squares, diagonal, straight, other])
    }

    #[inline(always)]
    pub fn without(self, squares: L) -> Self {
        let (Self([ours, diagonal, straight, other]), kept) = (self, !squares);
        Self([ours & kept, diagonal & kept, straight & kept, other & kept])
    }

    #[inline(always)]
    pub fn unpack(self, us: Color) -> Boards<L> {
        let Self([ours, diagonal, straight, other]) = self;
        let occupied = diagonal | straight | other;
        Boards {
            us,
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

/// Up to `N` boards, stored word by word so that a vector load takes one word of several.
#[repr(align(64))]
pub struct Queue<const N: usize> {
    words: [[u64; N]; 4],
    pub length: usize,
}

impl<const N: usize> Queue<N> {
    pub const EMPTY: Self = Self { words: [[0; N]; 4], length: 0 };

    #[inline(always)]
    pub fn push(&mut self, board: Packed<u64>) {
        let index = self.length;
        for word in 0..4 {
            self.words[word][index] = board.0[word];
        }
        self.length = index + 1;
    }

    #[inline(always)]
    pub fn load<V: Vectors>(&self, cpu: V, first: usize) -> Packed<V::Lanes> {
        let [ours, diagonal, straight, other] = &self.words;
        let (ours, other) = (cpu.load(&ours[first..]), cpu.load(&other[first..]));
        Packed([ours, cpu.load(&diagonal[first..]), cpu.load(&straight[first..]), other])
    }
}

/// One board in each lane.
#[derive(Clone, Copy)]
pub struct Boards<L> {
    /// Known when the code is compiled, as all that reads it is inlined.
    pub us: Color,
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

impl<L: Lanes> Boards<L> {
    /// As the other side sees them.
    #[inline(always)]
    pub fn turned(self) -> Self {
        Self { us: !self.us, ours: self.theirs, theirs: self.ours, ..self }
    }

    #[inline(always)]
    pub fn forward(&self) -> Direction {
        self.us.forward().into()
    }

    /// One of our ranks, from 0 for the back rank.
    #[inline(always)]
    pub fn rank(&self, rank: u8) -> L {
        self.ours.splat(Bitboard::relative_rank(self.us, rank).0)
    }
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
    if direction != RANK {
        return step(fill(sliders, empty, direction), direction);
    }
    // Towards the h-file, the carry of an addition runs along the free squares.
    let inside = empty.splat(!Bitboard::file(7).0);
    let free = empty & !sliders & inside;
    free.plus((sliders & inside).shift(RANK)) ^ free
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
