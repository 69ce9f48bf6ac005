//! What a person can do in a practice game, and what can come of it.

use cinto_movegen::{Color, Move, MoveList, Position, Square};

#[derive(Clone)]
pub enum Command {
    /// The text of a move, not yet held against the position.
    Move(String),
    /// Asks for the legal moves: all, or those from a square.
    Moves(Option<Square>),
    Hint,
    Threat,
    Undo,
    /// With the number of the move.
    Retry(Option<u32>),
    /// By this many plies.
    Back(usize),
    Forward(usize),
    /// On, off, or the other way.
    Coach(Option<bool>),
    Draw,
    /// To the open question.
    Answer(bool),
    Resign,
    Review,
    /// Lets the coach look at the last move, and Cinto answer it.
    Reply,
    /// Only lets the clock run.
    Wait,
}

/// What waits for a yes or a no.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    /// A draw, offered by the person to move to the other person.
    PersonsOffer,
    CintosOffer,
    /// After a blunder: whether to play another move.
    SecondTry,
}

/// How much a hint gives away.
#[derive(Clone, Copy)]
pub enum Hint {
    Idea,
    Piece(Square),
    Move(Move),
}

/// Something that the coach says, and the move of the opponent's that it is about.
pub struct Remark {
    pub text: String,
    pub mv: Option<Move>,
}

pub enum Event {
    /// The game is to be saved again.
    RecordChanged,
    /// The board is to be shown again.
    PositionChanged,
    /// By resignation, agreement or the clock.
    GameEnded,
    CintoMoved(Position, Move),
    CintoResigned,
    LeftBook,
    /// The person has turned away from the opening that they asked for.
    LeftOpening,
    Asked(Question),
    CintoAnsweredOffer {
        accepts: bool,
    },
    OfferDeclined,
    LegalMoves(Option<Square>, Box<MoveList>),
    Hint(Hint, String),
    Threat(Remark),
    /// What the coach has against the last move.
    Objection(Remark),
    CoachSwitched {
        is_on: bool,
    },
    /// A person's worst moves, worst first.
    Reviewed(Color, Vec<String>),
    /// Why a command, or the book, has failed.
    Refused(anyhow::Error),
}
