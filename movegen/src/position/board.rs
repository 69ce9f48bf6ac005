//! Where the pieces stand, held both by piece and by square.

use crate::bitboard::Bitboard;
use crate::piece::{Color, Piece, PieceKind};
use crate::square::Square;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    kinds: [Bitboard; 6],
    colors: [Bitboard; 2],
    mailbox: [Option<Piece>; 64],
}

impl Board {
    pub const EMPTY: Self =
        Self { kinds: [Bitboard::EMPTY; 6], colors: [Bitboard::EMPTY; 2], mailbox: [None; 64] };

    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.mailbox[square.index()]
    }

    #[inline(always)]
    pub fn by_kind(&self, kind: PieceKind) -> Bitboard {
        self.kinds[kind.index()]
    }

    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.colors[color.index()]
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    /// Puts a piece on an empty square.
    #[inline(always)]
    pub fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, Bitboard::of(square));
        self.mailbox[square.index()] = Some(piece);
    }

    /// Takes away the piece that stands on a square.
    #[inline(always)]
    pub fn take(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, Bitboard::of(square));
        self.mailbox[square.index()] = None;
    }

    /// Moves a piece to an empty square.
    #[inline(always)]
    pub fn shift(&mut self, piece: Piece, from: Square, to: Square) {
        self.toggle(piece, Bitboard::of(from) | Bitboard::of(to));
        self.mailbox[from.index()] = None;
        self.mailbox[to.index()] = Some(piece);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, squares: Bitboard) {
        self.kinds[piece.kind().index()] ^= squares;
        self.colors[piece.color().index()] ^= squares;
    }
}
