//! Checks, pins, and whether one given move is legal.

use super::Position;
use crate::attacks;
use crate::bitboard::Bitboard;
use crate::castling::Castle;
use crate::moves::Move;
use crate::piece::{Color, PieceKind};
use crate::square::Square;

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
            return reach.contains(to) && self.is_safe_for_king(to);
        }
        (reach & self.check_answers() & self.pin_line(from)).contains(to)
    }

    /// Where a pawn could step or capture, en passant apart, if its king were safe.
    #[inline(always)]
    fn pawn_reach(&self, from: Square) -> Bitboard {
        let (us, empty) = (self.side_to_move, !self.occupied());
        let step = Bitboard::of(from).offset(us.forward()) & empty;
        let double_step = (step & Bitboard::relative_rank(us, 2)).offset(us.forward()) & empty;
        step | double_step | attacks::pawn(us, from) & self.by_color(!us)
    }

    /// Where a piece other than the king must land, to capture a checker or to block it.
    #[inline(always)]
    pub(super) fn check_answers(&self) -> Bitboard {
        match self.checkers.first() {
            None => Bitboard::ALL,
            Some(_) if self.checkers.several() => Bitboard::EMPTY,
            Some(checker) => {
                self.checkers | attacks::between(self.king(self.side_to_move), checker)
            }
        }
    }

    /// Where a piece may go without uncovering its king.
    #[inline(always)]
    pub(super) fn pin_line(&self, from: Square) -> Bitboard {
        if self.pinned.contains(from) {
            attacks::line(self.king(self.side_to_move), from)
        } else {
            Bitboard::ALL
        }
    }

    #[inline(always)]
    pub(super) fn is_attacked(&self, square: Square, by: Color, occupied: Bitboard) -> bool {
        let leapers = attacks::pawn(!by, square) & self.by_kind(PieceKind::Pawn)
            | attacks::knight(square) & self.by_kind(PieceKind::Knight)
            | attacks::king(square) & self.by_kind(PieceKind::King);
        let sliders = attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders();
        ((leapers | sliders) & self.by_color(by) & occupied).any()
    }

    /// The king is lifted first, since it cannot shelter behind itself.
    #[inline(always)]
    pub(super) fn is_safe_for_king(&self, square: Square) -> bool {
        let us = self.side_to_move;
        !self.is_attacked(square, !us, self.occupied() ^ self.pieces(us, PieceKind::King))
    }

    /// Whether the side to move can use this right now.
    #[inline(always)]
    pub(super) fn can_castle(&self, castle: Castle) -> bool {
        if self.in_check() || (castle.room() & self.occupied()).any() {
            return false;
        }
        // In Chess960 the rook may be all that shields the king's last square, so lift it too.
        let occupied = self.occupied() ^ castle.squares();
        for square in castle.king_path() {
            if self.is_attacked(square, !self.side_to_move, occupied) {
                return false;
            }
        }
        true
    }

    /// The pawns that can legally capture onto `square`. Two pawns leave their squares at once,
    /// which pins do not foresee, so this looks at the board as it would be afterwards.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, square: Square) -> Bitboard {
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

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let us = self.side_to_move;
        let (king, theirs) = (self.king(us), self.by_color(!us));
        let leapers = attacks::pawn(us, king) & self.by_kind(PieceKind::Pawn)
            | attacks::knight(king) & self.by_kind(PieceKind::Knight);
        let sliders = attacks::bishop_lines(king) & self.diagonal_sliders()
            | attacks::rook_lines(king) & self.straight_sliders();

        let (mut checkers, mut pinned) = (leapers & theirs, Bitboard::EMPTY);
        for slider in sliders & theirs {
            let shield = attacks::between(king, slider) & self.occupied();
            if shield.is_empty() {
                checkers |= Bitboard::of(slider);
            } else if !shield.several() {
                pinned |= shield;
            }
        }
        (self.checkers, self.pinned) = (checkers, pinned & !theirs);
    }
}
