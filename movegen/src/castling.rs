//! The geometry of castling, which is the same in chess and Chess960.

use crate::attacks::between;
use crate::bitboard::Bitboard;
use crate::square::Square;

/// Which game's notation is meant. The rules of Chess960 include those of standard chess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Castling is written `e1g1`.
    #[default]
    Standard,
    /// Castling is written `e1h1`.
    Chess960,
}

/// The side of the king on which it castles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wing {
    /// Towards the h-file: `O-O`.
    Kingside,
    /// Towards the a-file: `O-O-O`.
    Queenside,
}

/// A king and the rook that it castles with, where they stand beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Castle {
    /// The king's square.
    pub king: Square,
    /// The rook's square.
    pub rook: Square,
}

impl Castle {
    /// The side of the king on which the rook stands.
    #[inline(always)]
    pub fn wing(self) -> Wing {
        if self.rook > self.king { Wing::Kingside } else { Wing::Queenside }
    }

    /// Where the king and rook end up.
    #[inline(always)]
    pub fn destination(self) -> Self {
        let (king, rook) = match self.wing() {
            Wing::Kingside => (6, 5),
            Wing::Queenside => (2, 3),
        };
        let rank = self.king.rank();
        Self { king: Square::new(king, rank), rook: Square::new(rook, rank) }
    }

    /// The two squares.
    #[inline(always)]
    pub fn squares(self) -> Bitboard {
        Bitboard::of(self.king) | Bitboard::of(self.rook)
    }

    /// The squares that the king crosses or lands on, none of which may be attacked.
    #[inline(always)]
    pub fn king_path(self) -> Bitboard {
        let end = self.destination().king;
        between(self.king, end) | Bitboard::of(end)
    }

    /// The squares that must be empty.
    #[inline(always)]
    pub fn room(self) -> Bitboard {
        let end = self.destination().rook;
        (self.king_path() | between(self.rook, end) | Bitboard::of(end)) & !self.squares()
    }

    /// Whether standard chess has this castling too.
    pub fn is_standard(self) -> bool {
        self.king.file() == 4 && matches!(self.rook.file(), 0 | 7)
    }
}
