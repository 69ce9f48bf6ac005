//! The coordinate notation of the Universal Chess Interface.

use std::fmt::Display;

use super::pattern::{MoveError, MovePattern};
use crate::bitboard::Bitboard;
use crate::castling::Variant;
use crate::moves::Move;
use crate::piece::PieceKind;
use crate::position::Position;
use crate::square::square_from_name;

impl Move {
    /// The move in UCI notation. Castling is `e1g1` in standard chess and `e1h1` in Chess960.
    /// One that standard chess does not have is always king takes rook.
    pub fn uci(self, variant: Variant) -> impl Display + use<> {
        match self.castle() {
            Some(castle) if variant == Variant::Standard && castle.is_standard() => {
                Self::plain(castle.king, castle.destination().king)
            }
            _ => self,
        }
    }
}

impl Position {
    /// Reads a move in UCI notation, in either letter case. Castling may be `e1g1` or `e1h1`.
    ///
    /// ```
    /// use cinto_movegen::{Position, Variant};
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/4K2R w K -".parse()?;
    /// let castling = position.parse_uci("e1g1")?;
    /// assert_eq!(castling.uci(Variant::Chess960).to_string(), "e1h1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text does not name exactly one legal move.
    pub fn parse_uci(&self, text: &str) -> Result<Move, MoveError> {
        let (squares, suffix) = text.as_bytes().split_first_chunk().ok_or(MoveError::Malformed)?;
        let &[from_file, from_rank, to_file, to_rank] = squares;
        let from = square_from_name(from_file, from_rank).ok_or(MoveError::Malformed)?;
        let to = square_from_name(to_file, to_rank).ok_or(MoveError::Malformed)?;
        let promotion = match *suffix {
            // Spares long move lists the generation of every legal move.
            [] if self.is_legal(Move::plain(from, to)) => return Ok(Move::plain(from, to)),
            [] => None,
            [letter] => Some(PieceKind::from_letter(letter.into()).ok_or(MoveError::Malformed)?),
            _ => return Err(MoveError::Malformed),
        };
        MovePattern::Travel { kind: None, from: Bitboard::of(from), to, promotion }.resolve(self)
    }
}
