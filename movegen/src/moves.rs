//! Moves, and lists of them.

use std::fmt;
use std::num::NonZeroU16;

use arrayvec::ArrayVec;

use crate::piece::PieceKind;
use crate::square::Square;

/// Room for any accepted position: 15 queens of 27 moves, and a king with 8 steps and 2 castlings.
pub const MAX_MOVES: usize = 15 * 27 + 10;

/// The moves of one position, held on the stack.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// A move, in 16 bits.
///
/// Moves come from a [`Position`](crate::Position), which lists them and reads them from text.
/// Castling is the king taking its own rook, so that Chess960 needs no special case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

const TO_SHIFT: u16 = 6;
const KIND_SHIFT: u16 = 12;
// Every kind has its top bit set, which leaves zero for `None`.
const PLAIN: u16 = 0b1000;
const CASTLING: u16 = 0b1001;
const EN_PASSANT: u16 = 0b1010;
const KNIGHT_PROMOTION: u16 = 0b1100;

impl Move {
    #[inline(always)]
    const fn pack(from: Square, to: Square, kind: u16) -> Self {
        let squares = from.index() as u16 | (to.index() as u16) << TO_SHIFT;
        Self(NonZeroU16::new(squares | (kind | PLAIN) << KIND_SHIFT).expect("a bit is set"))
    }

    /// A move that is none of castling, en passant and promotion. It need not be legal.
    #[inline(always)]
    pub const fn plain(from: Square, to: Square) -> Self {
        Self::pack(from, to, PLAIN)
    }

    #[inline(always)]
    pub(crate) const fn castling(king: Square, rook: Square) -> Self {
        Self::pack(king, rook, CASTLING)
    }

    #[inline(always)]
    pub(crate) const fn en_passant(from: Square, to: Square) -> Self {
        Self::pack(from, to, EN_PASSANT)
    }

    #[inline(always)]
    pub(crate) const fn promoting(from: Square, to: Square, piece: PieceKind) -> Self {
        Self::pack(from, to, KNIGHT_PROMOTION + piece as u16 - PieceKind::Knight as u16)
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0.get() as usize)
    }

    /// The square that the piece goes to. For castling, the square that the rook leaves.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index((self.0.get() >> TO_SHIFT) as usize)
    }

    #[inline(always)]
    const fn kind(self) -> u16 {
        self.0.get() >> KIND_SHIFT
    }

    /// What the pawn becomes, if the move is a promotion.
    #[inline(always)]
    pub const fn promotion(self) -> Option<PieceKind> {
        match self.kind().wrapping_sub(KNIGHT_PROMOTION) {
            0 => Some(PieceKind::Knight),
            1 => Some(PieceKind::Bishop),
            2 => Some(PieceKind::Rook),
            3 => Some(PieceKind::Queen),
            _ => None,
        }
    }

    /// Whether the move castles.
    #[inline(always)]
    pub const fn is_castling(self) -> bool {
        self.kind() == CASTLING
    }

    /// Whether the move captures en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.kind() == EN_PASSANT
    }

    /// Whether the move is none of castling, en passant and promotion.
    #[inline(always)]
    pub const fn is_plain(self) -> bool {
        self.kind() == PLAIN
    }

    /// The move as a number that is never zero, for compact tables.
    /// The encoding may change between versions, so do not store it in files.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0.get()
    }

    /// The inverse of [`to_bits`](Self::to_bits). Zero gives `None`. Other numbers may give
    /// nonsense, which [`Position::is_legal`](crate::Position::is_legal) refuses.
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }
}

/// Coordinate notation, with castling as king takes rook. See also [`Move::uci`].
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.from(), self.to())?;
        match self.promotion() {
            Some(piece) => write!(f, "{}", piece.letter().to_ascii_lowercase()),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
