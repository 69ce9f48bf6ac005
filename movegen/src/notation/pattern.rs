//! What a written move says about the move that is meant.

use crate::bitboard::Bitboard;
use crate::castling::{Castle, Wing};
use crate::moves::{Move, MoveList};
use crate::piece::PieceKind;
use crate::position::{MoveSink, Position, Stage};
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
        let mut fitting = Fitting { pattern: self, position, moves: MoveList::new() };
        position.generate(Stage::All, &mut fitting);
        let fitting = &mut fitting.moves;
        if fitting.is_empty() {
            // Only as a last resort, since in Chess960 `f1g1` may also be a plain step.
            fitting
                .extend(position.legal_moves().into_iter().filter(|&mv| self.names_kings_path(mv)));
        }
        match fitting[..] {
            [] => Err(MoveError::Illegal),
            [mv] => Ok(mv),
            _ => Err(MoveError::Ambiguous(fitting.to_vec())),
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

/// Keeps the moves that fit a pattern. Most are turned away a set at a time.
struct Fitting<'a> {
    pattern: MovePattern,
    position: &'a Position,
    moves: MoveList,
}

impl Fitting<'_> {
    fn target(&self) -> Bitboard {
        match self.pattern {
            MovePattern::Castle(_) => Bitboard::EMPTY,
            MovePattern::Travel { to, .. } => Bitboard::of(to),
        }
    }
}

impl MoveSink for Fitting<'_> {
    fn push(&mut self, mv: Move) {
        if self.pattern.fits(mv, self.position) {
            self.moves.push(mv);
        }
    }

    fn push_piece_moves(&mut self, from: Square, targets: Bitboard) {
        if let Some(to) = (targets & self.target()).first() {
            self.push(Move::plain(from, to));
        }
    }

    fn push_pawn_moves(&mut self, targets: Bitboard, delta: i8) {
        if let Some(to) = (targets & self.target()).first() {
            self.push(Move::plain(to.offset(-delta), to));
        }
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
