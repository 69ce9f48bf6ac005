//! What the opponent attacks and where its king is exposed, which says much about quiet moves.

use cinto_movegen::{Bitboard, Move, PieceKind, Position, attacks};

#[derive(Clone, Copy)]
pub struct Threats {
    /// By kind: the squares on which a cheaper enemy piece could capture it.
    by_cheaper: [Bitboard; 6],
    pub all: Bitboard,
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
    pub fn gives_check(&self, position: &Position, mv: Move) -> bool {
        self.checking[position.moved(mv).kind().index()].contains(mv.to())
    }

    /// Where a piece of this kind would give check without being attacked.
    #[inline(always)]
    pub fn safe_checks(&self, kind: PieceKind) -> Bitboard {
        self.checking[kind.index()] & !self.all
    }

    /// Where a cheaper piece could capture one of this kind.
    #[inline(always)]
    pub fn danger_to(&self, kind: PieceKind) -> Bitboard {
        self.by_cheaper[kind.index()]
    }
}
