//! Listing the legal moves.

use super::Position;
use crate::attacks;
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveList};
use crate::piece::PieceKind;
use crate::square::Square;

/// Which moves to generate. A search often cuts off before it needs the quiet ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Captures and promotions.
    Noisy,
    /// The rest.
    Quiet,
    /// Both.
    All,
}

/// Receives moves a set at a time, so that counting them needs no list.
pub trait MoveSink {
    /// One move.
    fn push(&mut self, mv: Move);

    /// One move for each target.
    #[inline(always)]
    fn push_each(&mut self, targets: Bitboard, move_to: impl Fn(Square) -> Move) {
        for to in targets {
            self.push(move_to(to));
        }
    }
}

impl MoveSink for MoveList {
    #[inline(always)]
    fn push(&mut self, mv: Move) {
        MoveList::push(self, mv);
    }
}

struct Counter(usize);

impl MoveSink for Counter {
    #[inline(always)]
    fn push(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn push_each(&mut self, targets: Bitboard, _: impl Fn(Square) -> Move) {
        self.0 += targets.len();
    }
}

impl Position {
    /// Every legal move, in no promised order.
    #[inline(always)]
    pub fn legal_moves(&self) -> MoveList {
        self.list(Stage::All)
    }

    /// The legal captures and promotions.
    #[inline(always)]
    pub fn noisy_moves(&self) -> MoveList {
        self.list(Stage::Noisy)
    }

    /// The legal moves that neither capture nor promote.
    #[inline(always)]
    pub fn quiet_moves(&self) -> MoveList {
        self.list(Stage::Quiet)
    }

    /// The number of legal moves, found faster than by listing them.
    #[inline]
    pub fn count_legal_moves(&self) -> usize {
        let mut counter = Counter(0);
        self.generate(Stage::All, &mut counter);
        counter.0
    }

    #[inline(always)]
    fn list(&self, stage: Stage) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(stage, &mut moves);
        moves
    }

    /// Hands every legal move of a stage to `sink`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn generate(&self, stage: Stage, sink: &mut impl MoveSink) {
        let us = self.side_to_move;
        let targets = match stage {
            Stage::Noisy => self.by_color(!us),
            Stage::Quiet => !self.occupied(),
            Stage::All => !self.by_color(us),
        };
        let answers = self.check_answers();
        self.generate_pawn_moves(stage, answers, sink);
        self.generate_piece_moves(targets & answers, sink);
        self.generate_king_moves(stage, targets, sink);
    }

    #[inline(always)]
    fn generate_pawn_moves(&self, stage: Stage, answers: Bitboard, sink: &mut impl MoveSink) {
        let us = self.side_to_move;
        let (up, empty) = (us.forward(), !self.occupied());
        let last_rank = Bitboard::relative_rank(us, 7);
        let pawns = self.pieces(us, PieceKind::Pawn);
        let free = pawns & !self.pinned;

        let pinned_on_file = pawns & Bitboard::file(self.king(us).file());
        let steps = (free | pinned_on_file).offset(up) & empty;
        if stage != Stage::Noisy {
            let double_steps = (steps & Bitboard::relative_rank(us, 2)).offset(up) & empty;
            push_pawn_moves(steps & answers & !last_rank, up, sink);
            push_pawn_moves(double_steps & answers, 2 * up, sink);
        }
        if stage == Stage::Quiet {
            return;
        }

        let victims = self.by_color(!us) & answers;
        let mut west = (free & !Bitboard::file(0)).offset(up - 1) & victims;
        let mut east = (free & !Bitboard::file(7)).offset(up + 1) & victims;
        for from in pawns & self.pinned {
            let pinner = attacks::pawn(us, from) & victims & self.pin_line(from);
            west |= pinner & Bitboard::of(from).offset(up - 1);
            east |= pinner & Bitboard::of(from).offset(up + 1);
        }
        push_pawn_moves(west & !last_rank, up - 1, sink);
        push_pawn_moves(east & !last_rank, up + 1, sink);

        if ((steps | west | east) & last_rank).any() {
            for (targets, delta) in [(steps & answers, up), (west, up - 1), (east, up + 1)] {
                for piece in PieceKind::PROMOTIONS {
                    let promote = |to: Square| Move::promoting(to.offset(-delta), to, piece);
                    sink.push_each(targets & last_rank, promote);
                }
            }
        }
        if let Some(to) = self.en_passant {
            sink.push_each(self.en_passant_capturers(to), |from| Move::en_passant(from, to));
        }
    }

    #[inline(always)]
    fn generate_piece_moves(&self, targets: Bitboard, sink: &mut impl MoveSink) {
        let (ours, occupied) = (self.by_color(self.side_to_move), self.occupied());
        for from in self.by_kind(PieceKind::Knight) & ours & !self.pinned {
            sink.push_each(attacks::knight(from) & targets, |to| Move::plain(from, to));
        }
        for from in self.diagonal_sliders() & ours {
            let reach = attacks::bishop(from, occupied) & self.pin_line(from);
            sink.push_each(reach & targets, |to| Move::plain(from, to));
        }
        for from in self.straight_sliders() & ours {
            let reach = attacks::rook(from, occupied) & self.pin_line(from);
            sink.push_each(reach & targets, |to| Move::plain(from, to));
        }
    }

    #[inline(always)]
    fn generate_king_moves(&self, stage: Stage, targets: Bitboard, sink: &mut impl MoveSink) {
        let king = self.king(self.side_to_move);
        for to in attacks::king(king) & targets {
            if self.is_safe_for_king(to) {
                sink.push(Move::plain(king, to));
            }
        }
        if stage != Stage::Noisy {
            for castle in self.castles(self.side_to_move) {
                if self.can_castle(castle) {
                    sink.push(Move::castling(king, castle.rook));
                }
            }
        }
    }
}

#[inline(always)]
fn push_pawn_moves(targets: Bitboard, delta: i8, sink: &mut impl MoveSink) {
    sink.push_each(targets, |to| Move::plain(to.offset(-delta), to));
}
