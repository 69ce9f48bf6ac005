//! What a written move says about the move that is meant.

use crate::bitboard::Bitboard;
use crate::castling::{Castle, Wing};
use crate::moves::Move;
use crate::piece::PieceKind;
use crate::position::Position;
use crate::square::Square;

/// Why the text of a move was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text is not a move in this notation.
    #[error("not a move")]
    Malformed,
    /// No legal move fits the text.
    #[error("not a legal move")]
    Illegal,
    /// All of these legal moves fit the text.
    #[error("ambiguous: it fits {}", .0.iter().map(Move::to_string).collect::<Vec<_>>().join(", "))]
    Ambiguous(Vec<Move>),
}

/// A move as far as its text describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MovePattern {
    /// `O-O` or `O-O-O`.
    Castle(Wing),
    /// Any other move, and castling written as a move of the king between two squares.
    Travel {
        /// The piece, unless only its square is given.
        kind: Option<PieceKind>,
        /// The squares that it may come from.
        from: Bitboard,
        /// The square that it goes to.
        to: Square,
        /// What it promotes to, if that is said.
        promotion: Option<PieceKind>,
    },
}

impl MovePattern {
    /// The one legal move that fits.
    pub fn resolve(self, position: &Position) -> Result<Move, MoveError> {
        let legal = position.legal_moves();
        let mut fitting: Vec<Move> =
            legal.iter().copied().filter(|&mv| self.fits(mv, position)).collect();
        if fitting.is_empty() {
            // Only as a last resort, since in Chess960 `f1g1` may also be a plain step.
            fitting.extend(legal.iter().filter(|&&mv| self.names_kings_path(mv)));
        }
        match fitting[..] {
            [] => Err(MoveError::Illegal),
            [mv] => Ok(mv),
            _ => Err(MoveError::Ambiguous(fitting)),
        }
    }

    fn fits(self, mv: Move, position: &Position) -> bool {
        match self {
            Self::Castle(wing) => mv.castle().is_some_and(|castle| castle.wing() == wing),
            Self::Travel { kind, from, to, promotion } => {
                from.contains(mv.from())
                    && to == mv.to()
                    && kind
                        .is_none_or(|kind| kind == position.moved(mv).kind() && !mv.is_castling())
                    && promotion.is_none_or(|piece| mv.promotion() == Some(piece))
            }
        }
    }

    fn names_kings_path(self, mv: Move) -> bool {
        mv.castle().is_some_and(|castle| {
            let (from, to) = (Bitboard::of(castle.king), castle.destination().king);
            to != castle.king && self == Self::Travel { kind: None, from, to, promotion: None }
        })
    }
}

impl Move {
    /// The king and rook, if the move castles.
    pub fn castle(self) -> Option<Castle> {
        self.is_castling().then_some(Castle { king: self.from(), rook: self.to() })
    }

    /// Where the moving piece ends up. When castling, that is the king.
    pub fn landing(self) -> Square {
        self.castle().map_or(self.to(), |castle| castle.destination().king)
    }
}
