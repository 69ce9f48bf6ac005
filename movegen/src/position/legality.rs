//! Checks, pins, and whether one given move is legal.

use super::Position;
use crate::attacks;
use crate::bitboard::Bitboard;
use crate::castling::Castle;
use crate::moves::Move;
use crate::piece::{Color, PieceKind};
use crate::square::Square;

/// What the safety of the king demands of the other pieces.
#[derive(Clone, Copy)]
pub struct Constraints {
    king: Square,
    /// Where they must land, to capture a checker or to block it.
    pub answers: Bitboard,
    pub pinned: Bitboard,
}

impl Constraints {
    #[inline(always)]
    pub fn in_check(self) -> bool {
        self.answers != Bitboard::ALL
    }

    /// Where a piece may go without uncovering its king.
    #[inline(always)]
    pub fn pin_line(self, from: Square) -> Bitboard {
        if self.pinned.contains(from) { attacks::line(self.king, from) } else { Bitboard::ALL }
    }
}

impl Position {
    /// Whether the move is among the [`legal_moves`](Self::legal_moves), without listing them.
    /// Any move may be asked about, even one of another position or [from bits](Move::from_bits).
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let Some(piece) = self.piece_at(from).filter(|piece| piece.color() == us) else {
            return false;
        };
        if mv.is_castling() {
            return piece.kind() == PieceKind::King
                && (self.castling_rooks & self.by_color(us)).contains(to)
                && !self.in_check()
                && self.can_castle(Castle { king: from, rook: to });
        }
        if mv.is_en_passant() {
            return self.en_passant == Some(to) && self.en_passant_capturers(to).contains(from);
        }

        let promotes = piece.kind() == PieceKind::Pawn && to.relative_to(us).rank() == 7;
        if !(if promotes { mv.promotion().is_some() } else { mv.is_plain() }) {
            return false;
        }
        let reach = match piece.kind() {
            PieceKind::Pawn => self.pawn_reach(from),
            _ => attacks::of(piece, from, self.occupied()) & !self.by_color(us),
        };
        if piece.kind() == PieceKind::King {
            return reach.contains(to) && self.safe_for_king(Bitboard::of(to)).any();
        }
        reach.contains(to) && {
            let constraints = self.constraints();
            (constraints.answers & constraints.pin_line(from)).contains(to)
        }
    }

    /// Where a pawn could step or capture, en passant apart, if its king were safe.
    #[inline(always)]
    fn pawn_reach(&self, from: Square) -> Bitboard {
        let (us, empty) = (self.side_to_move, !self.occupied());
        let step = Bitboard::of(from).offset(us.forward()) & empty;
        let double_step = (step & Bitboard::relative_rank(us, 2)).offset(us.forward()) & empty;
        step | double_step | attacks::pawn(us, from) & self.by_color(!us)
    }

    /// The pieces of one side that attack `square`, among those on `occupied`.
    #[inline(always)]
    pub(super) fn attackers_of_side(
        &self,
        square: Square,
        by: Color,
        occupied: Bitboard,
    ) -> Bitboard {
        let leapers = attacks::pawn(!by, square) & self.by_kind(PieceKind::Pawn)
            | attacks::knight(square) & self.by_kind(PieceKind::Knight)
            | attacks::king(square) & self.by_kind(PieceKind::King);
        let sliders = attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders();
        (leapers | sliders) & self.by_color(by) & occupied
    }

    #[inline(always)]
    pub(super) fn is_attacked(&self, square: Square, by: Color, occupied: Bitboard) -> bool {
        self.attackers_of_side(square, by, occupied).any()
    }

    /// The king is lifted first, since it cannot shelter behind itself.
    #[inline(always)]
    pub(super) fn safe_for_king(&self, squares: Bitboard) -> Bitboard {
        self.unattacked(squares, self.occupied() ^ self.pieces(self.side_to_move, PieceKind::King))
    }

    /// Those of `squares` that the opponent would not attack, were `occupied` the occupied squares.
    #[inline(always)]
    fn unattacked(&self, mut squares: Bitboard, occupied: Bitboard) -> Bitboard {
        let them = !self.side_to_move;
        let theirs = self.by_color(them);
        squares &= !(attacks::pawns(them, self.by_kind(PieceKind::Pawn) & theirs)
            | attacks::king(self.king(them)));
        for from in self.by_kind(PieceKind::Knight) & theirs {
            squares &= !attacks::knight(from);
        }
        for from in self.diagonal_sliders() & theirs {
            if (attacks::bishop_lines(from) & squares).any() {
                squares &= !attacks::bishop(from, occupied);
            }
        }
        for from in self.straight_sliders() & theirs {
            if (attacks::rook_lines(from) & squares).any() {
                squares &= !attacks::rook(from, occupied);
            }
        }
        squares
    }

    /// Whether the side to move can use this right now, given that it is not in check.
    #[inline(always)]
    pub(super) fn can_castle(&self, castle: Castle) -> bool {
        // The first test is the cheaper, and mostly enough.
        let is_blocked = |squares: Bitboard| (squares & self.occupied()).any();
        if is_blocked(attacks::between(castle.king, castle.rook)) || is_blocked(castle.room()) {
            return false;
        }
        // In Chess960 the rook may be all that shields the king's last square, so lift it too.
        self.unattacked(castle.king_path(), self.occupied() ^ castle.squares())
            == castle.king_path()
    }

    /// The pawns that can legally capture onto `square`. Two pawns leave their squares at once,
    /// which pins do not foresee, so this looks at the board as it would be afterwards.
    #[inline(always)]
    pub(crate) fn en_passant_capturers(&self, square: Square) -> Bitboard {
        let us = self.side_to_move;
        let victim = square.offset(-us.forward());
        let mut capturers = attacks::pawn(!us, square) & self.pieces(us, PieceKind::Pawn);
        for from in capturers {
            let changed = Bitboard::of(from) | Bitboard::of(victim) | Bitboard::of(square);
            if self.is_attacked(self.king(us), !us, self.occupied() ^ changed) {
                capturers ^= Bitboard::of(from);
            }
        }
        capturers
    }

    /// Worked out when moves are wanted rather than when one is made, since many positions in a
    /// search never get that far.
    #[inline(always)]
    pub(super) fn constraints(&self) -> Constraints {
        let us = self.side_to_move;
        let (king, theirs) = (self.king(us), self.by_color(!us));
        let leapers = attacks::pawn(us, king) & self.by_kind(PieceKind::Pawn)
            | attacks::knight(king) & self.by_kind(PieceKind::Knight);
        let sliders = attacks::bishop_lines(king) & self.diagonal_sliders()
            | attacks::rook_lines(king) & self.straight_sliders();

        // A move must answer every check, and no square does that for two.
        let (mut answers, mut pinned) = (Bitboard::ALL, Bitboard::EMPTY);
        for leaper in leapers & theirs {
            answers &= Bitboard::of(leaper);
        }
        for slider in sliders & theirs {
            let between = attacks::between(king, slider);
            let shield = between & self.occupied();
            if shield.is_empty() {
                answers &= between | Bitboard::of(slider);
            } else if !shield.several() {
                pinned |= shield;
            }
        }
        Constraints { king, answers, pinned: pinned & !theirs }
    }
}
