//! Listing the legal moves.

use super::Position;
use super::legality::Constraints;
use crate::attacks;
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveList};
use crate::piece::PieceKind;
use crate::square::Square;

/// Which moves to generate. A search often cuts off before it needs the quiet ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

    /// Plain moves of one piece that is not a pawn.
    #[inline(always)]
    fn push_piece_moves(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.push(Move::plain(from, to));
        }
    }

    /// Plain moves of pawns, each of which adds `delta` to its square's index.
    #[inline(always)]
    fn push_pawn_moves(&mut self, targets: Bitboard, delta: i8) {
        for to in targets {
            self.push(Move::plain(to.offset(-delta), to));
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
    fn push_piece_moves(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn push_pawn_moves(&mut self, targets: Bitboard, _: i8) {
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
    #[inline(always)]
    pub fn generate(&self, stage: Stage, sink: &mut impl MoveSink) {
        let us = self.side_to_move;
        let targets = match stage {
            Stage::Noisy => self.by_color(!us),
            Stage::Quiet => !self.occupied(),
            Stage::All => !self.by_color(us),
        };
        let constraints = self.constraints();
        self.generate_pawn_moves(stage, constraints, sink);
        self.generate_piece_moves(targets & constraints.answers, constraints, sink);
        self.generate_king_moves(targets, sink);
        if stage != Stage::Noisy && !constraints.in_check() {
            self.generate_castling(sink);
        }
    }

    #[inline(always)]
    fn generate_pawn_moves(
        &self,
        stage: Stage,
        constraints: Constraints,
        sink: &mut impl MoveSink,
    ) {
        let (us, answers) = (self.side_to_move, constraints.answers);
        let (up, empty) = (us.forward(), !self.occupied());
        let last_rank = Bitboard::relative_rank(us, 7);
        let pawns = self.pieces(us, PieceKind::Pawn);
        let free = pawns & !constraints.pinned;

        let pinned_on_file = pawns & Bitboard::file(self.king(us).file());
        let steps = (free | pinned_on_file).offset(up) & empty;
        if stage != Stage::Noisy {
            let double_steps = (steps & Bitboard::relative_rank(us, 2)).offset(up) & empty;
            sink.push_pawn_moves(steps & answers & !last_rank, up);
            sink.push_pawn_moves(double_steps & answers, 2 * up);
        }
        if stage == Stage::Quiet {
            return;
        }

        let victims = self.by_color(!us) & answers;
        let mut west = (free & !Bitboard::file(0)).offset(up - 1) & victims;
        let mut east = (free & !Bitboard::file(7)).offset(up + 1) & victims;
        for from in pawns & constraints.pinned {
            let pinner = attacks::pawn(us, from) & victims & constraints.pin_line(from);
            west |= pinner & Bitboard::of(from).offset(up - 1);
            east |= pinner & Bitboard::of(from).offset(up + 1);
        }
        sink.push_pawn_moves(west & !last_rank, up - 1);
        sink.push_pawn_moves(east & !last_rank, up + 1);

        if ((steps | west | east) & last_rank).any() {
            for (targets, delta) in [(steps & answers, up), (west, up - 1), (east, up + 1)] {
                for to in targets & last_rank {
                    for piece in PieceKind::PROMOTIONS {
                        sink.push(Move::promoting(to.offset(-delta), to, piece));
                    }
                }
            }
        }
        if let Some(to) = self.en_passant {
            for from in self.en_passant_capturers(to) {
                sink.push(Move::en_passant(from, to));
            }
        }
    }

    #[inline(always)]
    fn generate_piece_moves(
        &self,
        targets: Bitboard,
        constraints: Constraints,
        sink: &mut impl MoveSink,
    ) {
        let (ours, occupied) = (self.by_color(self.side_to_move), self.occupied());
        for from in self.by_kind(PieceKind::Knight) & ours & !constraints.pinned {
            sink.push_piece_moves(from, attacks::knight(from) & targets);
        }
        for from in self.diagonal_sliders() & ours {
            let reach = attacks::bishop(from, occupied) & constraints.pin_line(from);
            sink.push_piece_moves(from, reach & targets);
        }
        for from in self.straight_sliders() & ours {
            let reach = attacks::rook(from, occupied) & constraints.pin_line(from);
            sink.push_piece_moves(from, reach & targets);
        }
    }

    #[inline(always)]
    fn generate_king_moves(&self, targets: Bitboard, sink: &mut impl MoveSink) {
        let king = self.king(self.side_to_move);
        let steps = attacks::king(king) & targets;
        if steps.any() {
            sink.push_piece_moves(king, self.safe_for_king(steps));
        }
    }

    #[inline(always)]
    fn generate_castling(&self, sink: &mut impl MoveSink) {
        for castle in self.castles(self.side_to_move) {
            if self.can_castle(castle) {
                sink.push(Move::castling(castle.king, castle.rook));
            }
        }
    }
}
