//! What the opponent attacks and where its king is exposed, which says much about quiet moves.

use cinto_movegen::{Bitboard, Move, PieceKind, Position, attacks};

#[derive(Clone, Copy)]
pub struct Threats {
    /// By kind: the squares on which a cheaper enemy piece could capture it.
    by_cheaper: [Bitboard; 6],
    all: Bitboard,
    /// By kind: the squares from which a piece of the side to move would give check.
    checking: [Bitboard; 6],
}

impl Threats {
    #[inline(always)]
    pub fn new(position: &Position) -> Self {
        use PieceKind::*;
        let (them, occupied) = (!position.side_to_move(), position.occupied());
        let pawns = attacks::pawns(them, position.pieces(them, Pawn));
        let mut minors = pawns;
        for from in position.pieces(them, Knight) {
            minors |= attacks::knight(from);
        }
        for from in position.pieces(them, Bishop) {
            minors |= attacks::bishop(from, occupied);
        }
        let mut rooks = minors;
        for from in position.pieces(them, Rook) {
            rooks |= attacks::rook(from, occupied);
        }
        let mut all = rooks | attacks::king(position.king(them));
        for from in position.pieces(them, Queen) {
            all |= attacks::bishop(from, occupied) | attacks::rook(from, occupied);
        }
        let by_cheaper = [Bitboard::EMPTY, pawns, pawns, minors, rooks, Bitboard::EMPTY];

        let king = position.king(them);
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let (pawn, knight) = (attacks::pawn(them, king), attacks::knight(king));
        let checking = [pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY];
        Self { by_cheaper, all, checking }
    }

    /// Whether the moving piece itself gives check.
    #[inline(always)]
    pub fn gives_check(&self, kind: PieceKind, mv: Move) -> bool {
        self.checking[kind.index()].contains(mv.to())
    }

    /// A number below four that says which of the move's two squares are attacked.
    #[inline(always)]
    pub fn situation(&self, mv: Move) -> usize {
        usize::from(self.all.contains(mv.from())) * 2 + usize::from(self.all.contains(mv.to()))
    }

    /// One if the move escapes from a cheaper piece, minus one if it walks into one.
    #[inline(always)]
    pub fn relief(&self, kind: PieceKind, mv: Move) -> i32 {
        let danger = self.by_cheaper[kind.index()];
        i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()))
    }
}
