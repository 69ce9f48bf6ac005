//! A game: its moves so far, and how it ends.

use std::fmt;

use crate::attacks;
use crate::moves::Move;
use crate::notation::FenError;
use crate::piece::{Color, PieceKind};
use crate::position::{IllegalMove, Position};
use crate::square::Square;

/// How the rules end a game. Draws that a player could claim count as claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The side to move is in check and has no legal move.
    Checkmate {
        /// The side that gave mate.
        winner: Color,
    },
    /// The side to move is not in check and has no legal move.
    Stalemate,
    /// The position has occurred three times.
    Repetition,
    /// Each side has made fifty moves without a capture or pawn move.
    FiftyMoves,
    /// Neither side has the material to mate.
    InsufficientMaterial,
}

impl Outcome {
    /// Who won, or `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate { winner } => Some(winner),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Checkmate { winner } => write!(f, "{winner} wins by checkmate"),
            Self::Stalemate => f.write_str("Draw by stalemate"),
            Self::Repetition => f.write_str("Draw by threefold repetition"),
            Self::FiftyMoves => f.write_str("Draw by the fifty-move rule"),
            Self::InsufficientMaterial => f.write_str("Draw by too little material to mate"),
        }
    }
}

/// A starting position and the legal moves played from it.
///
/// Play may go on past a draw, since nobody need have claimed it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    /// The key of the position before each move.
    earlier_keys: Vec<u64>,
    /// The en passant field of the FEN that it started from, which `start` keeps only if it matters.
    passed_at_start: Option<Square>,
}

impl Game {
    /// A game with no move played yet.
    pub fn new(start: Position) -> Self {
        Self {
            start,
            position: start,
            passed_at_start: start.en_passant(),
            moves: Vec::new(),
            earlier_keys: Vec::new(),
        }
    }

    /// A game that starts from a FEN.
    ///
    /// # Errors
    ///
    /// As for [`Position::from_fen`].
    pub fn from_fen(fen: &str) -> Result<Self, FenError> {
        let start = Position::from_fen(fen)?;
        let field = fen.split_whitespace().nth(3).map(|field| field.trim_end_matches(';'));
        let passed = field.and_then(|field| field.to_ascii_lowercase().parse().ok());
        Ok(Self { passed_at_start: start.en_passant().or(passed), ..Self::new(start) })
    }

    /// The square that a pawn has just passed with a double step, even if no capture there is legal.
    pub fn passed_square(&self) -> Option<Square> {
        let passed = match self.moves.last() {
            Some(mv) => attacks::between(mv.from(), mv.to()).first()?,
            None => self.passed_at_start?,
        };
        let mover = !self.position.side_to_move();
        let landing = Square::new(passed.file(), 3).relative_to(mover);
        let is_double_step = passed.relative_to(mover).rank() == 2
            && self.position.pieces(mover, PieceKind::Pawn).contains(landing)
            && self.moves.last().is_none_or(|mv| mv.to() == landing);
        is_double_step.then_some(passed)
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves, in the order played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each move, with the position in which it was played.
    pub fn history(&self) -> impl Iterator<Item = (Position, Move)> {
        self.moves.iter().scan(self.start, |position, &mv| {
            let after = position.play_unchecked(mv);
            Some((std::mem::replace(position, after), mv))
        })
    }

    /// Plays a move.
    ///
    /// # Errors
    ///
    /// If the move is not legal. The game is then unchanged.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let after = self.position.play(mv)?;
        self.earlier_keys.push(self.position.key());
        self.moves.push(mv);
        self.position = after;
        Ok(())
    }

    /// Takes back the last move and returns it. This replays the game, so it is not for searching.
    pub fn undo(&mut self) -> Option<Move> {
        let (before, _) = self.history().last()?;
        self.position = before;
        self.earlier_keys.pop();
        self.moves.pop()
    }

    /// The keys of the earlier positions that could still recur, oldest first.
    pub fn repeatable_keys(&self) -> &[u64] {
        let clock = self.position.halfmove_clock() as usize;
        &self.earlier_keys[self.earlier_keys.len().saturating_sub(clock)..]
    }

    /// A game that starts here, but still sees repetitions. It is cheap to clone.
    pub fn continuation(&self) -> Self {
        Self { earlier_keys: self.repeatable_keys().to_vec(), ..Self::new(self.position) }
    }

    /// How often the current position has occurred, counting this time.
    pub fn occurrences(&self) -> usize {
        1 + self.repeatable_keys().iter().filter(|&&key| key == self.position.key()).count()
    }

    /// How the game has ended, if it has. Checkmate outranks every draw.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        if position.count_legal_moves() == 0 {
            let mate = Outcome::Checkmate { winner: !position.side_to_move() };
            Some(if position.in_check() { mate } else { Outcome::Stalemate })
        } else if position.is_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else if self.occurrences() >= 3 {
            Some(Outcome::Repetition)
        } else if position.halfmove_clock() >= 100 {
            Some(Outcome::FiftyMoves)
        } else {
            None
        }
    }
}
