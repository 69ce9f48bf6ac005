//! A position, and the rules that say which moves it allows and what they lead to.

mod board;
mod generate;
mod legality;
mod play;
mod setup;

pub use generate::{MoveSink, Stage};
pub use play::{Change, IllegalMove, Placed};
pub use setup::PositionError;
pub(crate) use setup::Setup;

use crate::attacks;
use crate::bitboard::Bitboard;
use crate::castling::{Castle, Wing};
use crate::moves::Move;
use crate::piece::{Color, Piece, PieceKind};
use crate::square::Square;
use board::Board;

/// Everything that a FEN says: the pieces, whose turn it is, their rights, and the move counters.
///
/// A position is always valid, and is cheap to copy. It is read from FEN with `parse` or
/// [`from_fen`](Self::from_fen), and displays as FEN. The default is the start of a game.
///
/// ```
/// use cinto_movegen::Position;
///
/// let before: Position = "6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1".parse()?;
/// let after = before.play(before.parse_san("Ra8")?)?;
/// assert!(after.is_checkmate());
/// assert_eq!(after.to_string(), "R5k1/5ppp/8/8/8/8/8/4K3 b - - 1 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    key: u64,
    castling_rooks: Bitboard,
    side_to_move: Color,
    en_passant: Option<Square>,
    halfmove_clock: u8,
    fullmove_number: u32,
}

impl Position {
    /// Whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// What stands on a square.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board.piece_at(square)
    }

    /// The squares that hold a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.board.occupied()
    }

    /// The squares that hold a piece of this colour.
    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.board.by_color(color)
    }

    /// The squares that hold a piece of this kind.
    #[inline(always)]
    pub fn by_kind(&self, kind: PieceKind) -> Bitboard {
        self.board.by_kind(kind)
    }

    /// The squares that hold a piece of this colour and kind.
    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.by_color(color) & self.by_kind(kind)
    }

    /// The bishops and queens of both colours.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_kind(PieceKind::Bishop) | self.by_kind(PieceKind::Queen)
    }

    /// The rooks and queens of both colours.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.by_kind(PieceKind::Rook) | self.by_kind(PieceKind::Queen)
    }

    /// Where a side's king stands.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_index(self.pieces(color, PieceKind::King).0.trailing_zeros() as usize)
    }

    /// The pieces that give check to the side to move.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        let us = self.side_to_move;
        self.attackers_of_side(self.king(us), !us, self.occupied())
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers().any()
    }

    /// The pieces of the side to move that alone stand between their king and an enemy slider.
    #[inline(always)]
    pub fn pinned(&self) -> Bitboard {
        self.constraints().pinned
    }

    /// The rooks of both colours that still have the right to castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The rook with which a side still has the right to castle on one wing.
    pub fn castling_rook(&self, color: Color, wing: Wing) -> Option<Square> {
        self.castles(color).find(|castle| castle.wing() == wing).map(|castle| castle.rook)
    }

    #[inline(always)]
    pub(crate) fn castles(&self, color: Color) -> impl Iterator<Item = Castle> + use<> {
        let king = self.king(color);
        let rooks = self.castling_rooks & self.by_color(color);
        rooks.into_iter().map(move |rook| Castle { king, rook })
    }

    /// Whether the position has a castling right that only Chess960 knows.
    pub fn needs_chess960(&self) -> bool {
        !Color::ALL.into_iter().flat_map(|color| self.castles(color)).all(Castle::is_standard)
    }

    /// The square behind a pawn that has just made a double step, if it can legally be captured.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// Plies since the last capture or pawn move. It stops counting at 255, when no rule cares.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock.into()
    }

    /// The number of the move to be played, from 1, rising after each of Black's.
    #[inline(always)]
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    /// A hash of all that the repetition rule compares, so without the move counters.
    /// It may change between versions, so do not store it in files.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The pieces of both colours that attack `square`, were `occupied` the occupied squares.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        use Color::*;
        use PieceKind::*;
        attacks::pawn(White, square) & self.pieces(Black, Pawn)
            | attacks::pawn(Black, square) & self.pieces(White, Pawn)
            | attacks::knight(square) & self.by_kind(Knight)
            | attacks::king(square) & self.by_kind(King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// What a legal move captures.
    #[inline(always)]
    pub fn captured(&self, mv: Move) -> Option<PieceKind> {
        if mv.is_en_passant() {
            Some(PieceKind::Pawn)
        } else if mv.is_castling() {
            None
        } else {
            self.piece_at(mv.to()).map(Piece::kind)
        }
    }

    /// Whether a legal move captures or promotes.
    #[inline(always)]
    pub fn is_noisy(&self, mv: Move) -> bool {
        if mv.is_plain() { self.piece_at(mv.to()).is_some() } else { !mv.is_castling() }
    }

    /// Whether the side to move is in check and has no legal move.
    #[inline]
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_legal_moves() == 0
    }

    /// Whether the side to move is not in check and has no legal move.
    #[inline]
    pub fn is_stalemate(&self) -> bool {
        !self.in_check() && self.count_legal_moves() == 0
    }

    /// Whether the material alone rules out any mate: beside the kings there is at most one knight,
    /// or there are only bishops, all on squares of one shade.
    #[inline(always)]
    pub fn is_insufficient_material(&self) -> bool {
        if (self.by_kind(PieceKind::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let (knights, bishops) = (self.by_kind(PieceKind::Knight), self.by_kind(PieceKind::Bishop));
        let one_shade =
            (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
        !(knights | bishops).several() || knights.is_empty() && one_shade
    }

    /// Whether the material rules out that this side mates, even with the other's help. A lone
    /// knight needs an enemy man other than a queen to block the king in, and bishops of one
    /// shade need one that can stand on the other shade and cannot then take or block.
    pub fn cannot_mate(&self, color: Color) -> bool {
        use PieceKind::*;
        let army = self.by_color(color) & !self.by_kind(King);
        let bishops = self.by_kind(Bishop);
        if army.is_empty() {
            true
        } else if army == self.pieces(color, Knight) && !army.several() {
            (self.by_color(!color) & !(self.by_kind(King) | self.by_kind(Queen))).is_empty()
        } else {
            army == self.pieces(color, Bishop)
                && (self.by_kind(Pawn) | self.by_kind(Knight)).is_empty()
                && ((bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty())
        }
    }
}
