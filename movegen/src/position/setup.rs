//! Building a position, and refusing one that cannot be played.

use super::Position;
use super::board::Board;
use crate::bitboard::Bitboard;
use crate::castling::Castle;
use crate::moves::MAX_MOVES;
use crate::piece::{Color, Piece, PieceKind};
use crate::square::Square;
use crate::zobrist;

/// Why a position cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// A side has no king.
    #[error("{0} has no king")]
    MissingKing(Color),
    /// A side has two kings or more.
    #[error("{0} has more than one king")]
    ExtraKing(Color),
    /// A pawn stands on the first or eighth rank.
    #[error("the pawn on {0} stands on a back rank")]
    PawnOnBackRank(Square),
    /// A side has more than 16 men, and they could come to have more moves than a list holds.
    #[error("{0} has more than 16 men, which could come to have more than {MAX_MOVES} moves")]
    TooManyMen(Color),
    /// The side that is not to move is in check.
    #[error("{0} is in check, but it is not {0}'s turn")]
    WaitingSideInCheck(Color),
}

/// A position as somebody describes it, not yet checked.
pub struct Setup {
    pub board: Board,
    pub side_to_move: Color,
    pub castling_rooks: Bitboard,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u8,
    pub fullmove_number: u32,
}

impl Setup {
    pub const EMPTY: Self = Self {
        board: Board::EMPTY,
        side_to_move: Color::White,
        castling_rooks: Bitboard::EMPTY,
        en_passant: None,
        halfmove_clock: 0,
        fullmove_number: 1,
    };

    /// Checks the pieces, and drops the rights that they do not support.
    pub fn build(self) -> Result<Position, PositionError> {
        let mut position = Position {
            board: self.board,
            key: 0,
            castling_rooks: Bitboard::EMPTY,
            side_to_move: self.side_to_move,
            en_passant: None,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number.max(1),
        };
        position.check_pieces()?;
        for rook in self.castling_rooks {
            position.grant_castling(rook);
        }
        position.en_passant = self.en_passant.filter(|&square| {
            position.follows_double_step(square) && position.en_passant_capturers(square).any()
        });
        position.key = position.key_from_scratch();
        Ok(position)
    }
}

impl Position {
    /// The start of a game of Chess960, by its number from 0 to 959. Standard chess is 518.
    ///
    /// ```
    /// use cinto_movegen::Position;
    ///
    /// assert_eq!(Position::chess960(518), Some(Position::default()));
    /// assert_eq!(Position::chess960(960), None);
    /// ```
    pub fn chess960(number: u16) -> Option<Self> {
        Self::double_chess960(number, number)
    }

    /// The start of a game in which each side has its own Chess960 back rank.
    pub fn double_chess960(white: u16, black: u16) -> Option<Self> {
        let mut setup = Setup::EMPTY;
        for (color, number) in [(Color::White, white), (Color::Black, black)] {
            for (file, kind) in (0..).zip(back_rank(number)?) {
                let square = |rank| Square::new(file, rank).relative_to(color);
                setup.board.put(Piece::new(color, kind), square(0));
                setup.board.put(Piece::new(color, PieceKind::Pawn), square(1));
            }
        }
        setup.castling_rooks = setup.board.by_kind(PieceKind::Rook);
        setup.build().ok()
    }

    /// The same position with another count of plies since the last capture or pawn move.
    pub fn with_halfmove_clock(self, halfmove_clock: u8) -> Self {
        Self { halfmove_clock, ..self }
    }

    /// The same position with the move counters of a new game.
    pub fn without_counters(self) -> Self {
        Self { halfmove_clock: 0, fullmove_number: 1, ..self }
    }

    /// The same position without the piece on a square, if that can be played.
    pub fn without(&self, square: Square) -> Option<Self> {
        let Self { mut board, side_to_move, castling_rooks, .. } = *self;
        board.take(self.piece_at(square)?, square);
        Setup { board, side_to_move, castling_rooks, ..Setup::EMPTY }.build().ok()
    }

    fn check_pieces(&self) -> Result<(), PositionError> {
        for color in Color::ALL {
            match self.pieces(color, PieceKind::King).len() {
                0 => return Err(PositionError::MissingKing(color)),
                1 => {}
                _ => return Err(PositionError::ExtraKing(color)),
            }
            // The most moves that each kind can have. A pawn may become a queen.
            let most = PieceKind::ALL.into_iter().zip([27, 8, 13, 14, 27, 10]);
            if most.map(|(kind, moves)| moves * self.pieces(color, kind).len()).sum::<usize>()
                > MAX_MOVES
            {
                return Err(PositionError::TooManyMen(color));
            }
        }
        let back_ranks = Bitboard::rank(0) | Bitboard::rank(7);
        if let Some(square) = (self.by_kind(PieceKind::Pawn) & back_ranks).first() {
            return Err(PositionError::PawnOnBackRank(square));
        }
        let waiting = !self.side_to_move;
        if self.is_attacked(self.king(waiting), !waiting, self.occupied()) {
            return Err(PositionError::WaitingSideInCheck(waiting));
        }
        Ok(())
    }

    /// Grants the right if the rook and its king stand on their back rank, one rook to a wing.
    fn grant_castling(&mut self, rook: Square) {
        let color = if rook.rank() == 0 { Color::White } else { Color::Black };
        let castle = Castle { king: self.king(color), rook };
        if self.piece_at(rook) == Some(Piece::new(color, PieceKind::Rook))
            && castle.king.rank() == rook.rank()
            && self.castling_rook(color, castle.wing()).is_none()
        {
            self.castling_rooks |= Bitboard::of(rook);
        }
    }

    /// Whether an enemy pawn could just have stepped over `square`.
    fn follows_double_step(&self, square: Square) -> bool {
        let us = self.side_to_move;
        square.relative_to(us).rank() == 5
            && self.piece_at(square).is_none()
            && self.piece_at(square.offset(us.forward())).is_none()
            && self.pieces(!us, PieceKind::Pawn).contains(square.offset(-us.forward()))
    }

    fn key_from_scratch(&self) -> u64 {
        let mut key = zobrist::castling(self.castling_rooks) ^ zobrist::en_passant(self.en_passant);
        if self.side_to_move == Color::Black {
            key ^= zobrist::BLACK_TO_MOVE;
        }
        for square in self.occupied() {
            key ^= self.piece_at(square).map_or(0, |piece| zobrist::piece(piece, square));
        }
        key
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::chess960(518).expect("518 is the standard start")
    }
}

/// Reinhard Scharnagl's numbering: the digits of a mixed-radix number place the light bishop,
/// the dark bishop, the queen and the knights, and the king goes between the rooks.
fn back_rank(number: u16) -> Option<Vec<PieceKind>> {
    use PieceKind::*;
    let number = usize::from(number);
    let mut knight_pairs = (0..5).flat_map(|left| (left + 1..5).map(move |right| (left, right)));
    let (left_knight, right_knight) = knight_pairs.nth(number / 96)?;
    let (light_bishop, dark_bishop) = (number % 4 * 2 + 1, number / 4 % 4 * 2);

    let mut rank = vec![Rook, King, Rook];
    rank.insert(left_knight, Knight);
    rank.insert(right_knight, Knight);
    rank.insert(number / 16 % 6, Queen);
    rank.insert(light_bishop.min(dark_bishop), Bishop);
    rank.insert(light_bishop.max(dark_bishop), Bishop);
    Some(rank)
}
