//! Making a move.

use super::Position;
use crate::bitboard::Bitboard;
use crate::castling::Castle;
use crate::moves::Move;
use crate::piece::{Color, Piece, PieceKind};
use crate::square::Square;
use crate::zobrist;

/// The move is not legal in the position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a legal move here")]
#[non_exhaustive]
pub struct IllegalMove(pub Move);

/// A piece on a square.
pub type Placed = (Piece, Square);

/// The pieces that a move takes off the board and puts on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// The moving piece, where it stood.
    pub removed: Placed,
    /// The moving piece, or what it promotes to, where it lands.
    pub added: Placed,
    /// The captured piece, or the rook before castling.
    pub also_removed: Option<Placed>,
    /// The rook after castling.
    pub also_added: Option<Placed>,
}

impl Position {
    /// The position after a move.
    ///
    /// # Errors
    ///
    /// If the move is not legal here.
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMove> {
        if self.is_legal(mv) { Ok(self.play_unchecked(mv)) } else { Err(IllegalMove(mv)) }
    }

    /// The position after a move that is known to be legal, such as one just generated.
    ///
    /// # Panics
    ///
    /// An illegal move may panic or give a meaningless position, but is never undefined behaviour.
    #[inline(always)]
    #[must_use]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        let mut next = *self;
        next.advance(mv);
        next
    }

    /// [`play_unchecked`](Self::play_unchecked) into a place of the caller's, which is about twice
    /// as fast, because the result is not copied again.
    ///
    /// # Panics
    ///
    /// As for `play_unchecked`.
    #[inline(always)]
    pub fn play_into(&self, mv: Move, next: &mut Self) {
        // Field by field, since the whole is just too large to be copied without calling `memcpy`.
        let Self {
            board,
            key,
            castling_rooks,
            side_to_move,
            en_passant,
            halfmove_clock,
            fullmove_number,
        } = next;
        *board = self.board;
        (*key, *castling_rooks, *en_passant) = (self.key, self.castling_rooks, self.en_passant);
        *side_to_move = self.side_to_move;
        (*halfmove_clock, *fullmove_number) = (self.halfmove_clock, self.fullmove_number);
        next.advance(mv);
    }

    /// [`play_unchecked`](Self::play_unchecked) in place.
    #[inline(always)]
    pub fn advance(&mut self, mv: Move) {
        debug_assert!(self.is_legal(mv), "{mv} is not legal");
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let piece = self.moved(mv);
        let moves_king = piece.kind() == PieceKind::King;
        let disturbed = if moves_king { self.by_color(us) } else { Bitboard::of(from) };
        let lost = self.castling_rooks & (disturbed | Bitboard::of(to));
        if lost.any() {
            self.castling_rooks ^= lost;
            self.key ^= zobrist::castling(lost);
        }

        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        if mv.is_plain() {
            if let Some(victim) = self.piece_at(to) {
                self.take((victim, to));
                self.halfmove_clock = 0;
            }
            self.board.shift(piece, from, to);
            self.key ^= zobrist::piece(piece, from) ^ zobrist::piece(piece, to);
        } else {
            self.rearrange(self.change(mv));
        }

        self.change_turn();
        if piece.kind() == PieceKind::Pawn {
            self.halfmove_clock = 0;
            if from.index() ^ to.index() == 16 {
                self.offer_en_passant(from.offset(us.forward()));
            }
        }
    }

    /// The position after passing the turn, as null-move pruning does. `None` when in check.
    #[inline(always)]
    pub fn pass(&self) -> Option<Self> {
        if self.in_check() {
            return None;
        }
        let mut next = Self { halfmove_clock: self.halfmove_clock.saturating_add(1), ..*self };
        next.change_turn();
        Some(next)
    }

    /// What a legal move does to the board.
    #[inline(always)]
    pub fn change(&self, mv: Move) -> Change {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let piece = self.moved(mv);
        let mut change = Change {
            removed: (piece, from),
            added: (piece, to),
            also_removed: self.piece_at(to).map(|occupant| (occupant, to)),
            also_added: None,
        };
        if mv.is_plain() {
            return change;
        }
        if let Some(kind) = mv.promotion() {
            change.added = (Piece::new(us, kind), to);
        } else if mv.is_en_passant() {
            let victim = Piece::new(!us, PieceKind::Pawn);
            change.also_removed = Some((victim, to.offset(-us.forward())));
        } else {
            let end = Castle { king: from, rook: to }.destination();
            change.added = (piece, end.king);
            change.also_added = Some((Piece::new(us, PieceKind::Rook), end.rook));
        }
        change
    }

    /// The key after a legal move, unless that is special or changes any right. It is for prefetching.
    #[doc(hidden)]
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let on =
            |piece: Option<Piece>, square| piece.map_or(0, |piece| zobrist::piece(piece, square));
        let (piece, to) = (self.piece_at(mv.from()), mv.to());
        self.key
            ^ zobrist::BLACK_TO_MOVE
            ^ on(piece, mv.from())
            ^ on(piece, to)
            ^ on(self.piece_at(to), to)
    }

    /// The piece that makes a legal move.
    ///
    /// # Panics
    ///
    /// If the move starts from an empty square.
    #[inline(always)]
    pub fn moved(&self, mv: Move) -> Piece {
        self.piece_at(mv.from()).expect("a legal move starts from a piece")
    }

    #[inline(always)]
    fn change_turn(&mut self) {
        let black_moved = u32::from(self.side_to_move == Color::Black);
        self.fullmove_number = self.fullmove_number.saturating_add(black_moved);
        self.side_to_move = !self.side_to_move;
        self.key ^= zobrist::BLACK_TO_MOVE ^ zobrist::en_passant(self.en_passant.take());
    }

    /// Removes before it adds, since in Chess960 the king and rook may trade squares.
    #[inline(always)]
    fn rearrange(&mut self, change: Change) {
        self.take(change.removed);
        if let Some(placed) = change.also_removed {
            self.take(placed);
        }
        self.put(change.added);
        if let Some(placed) = change.also_added {
            self.put(placed);
        }
    }

    #[inline(always)]
    fn take(&mut self, (piece, square): Placed) {
        self.board.take(piece, square);
        self.key ^= zobrist::piece(piece, square);
    }

    #[inline(always)]
    fn put(&mut self, (piece, square): Placed) {
        self.board.put(piece, square);
        self.key ^= zobrist::piece(piece, square);
    }

    /// A capture that is not legal must leave no trace, or repetitions would be missed.
    #[inline(always)]
    fn offer_en_passant(&mut self, square: Square) {
        if self.en_passant_capturers(square).any() {
            self.en_passant = Some(square);
            self.key ^= zobrist::en_passant(self.en_passant);
        }
    }
}
