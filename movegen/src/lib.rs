//! The rules of chess and Chess960: legal moves, notation, the end of the game, and perft.
//!
//! A [`Position`] is a small value that can only be built valid. Playing a move yields a new one.
//! A [`Game`] adds the history that the repetition rule needs.
//!
//! ```
//! use cinto_movegen::{Color, Game, Outcome};
//!
//! let mut game = Game::default();
//! assert_eq!(game.position().legal_moves().len(), 20);
//!
//! for text in ["f3", "e5", "g4", "Qh4#"] {
//!     let mv = game.position().parse_san(text)?;
//!     game.play(mv)?;
//! }
//! assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::Black }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod attacks;
mod bitboard;
mod castling;
#[doc(hidden)]
pub mod cpu;
mod game;
mod moves;
mod notation;
pub mod perft;
mod piece;
mod position;
mod square;
mod zobrist;

pub use bitboard::{Bitboard, Squares};
pub use castling::{Variant, Wing};
pub use game::{Game, Outcome};
pub use moves::{Move, MoveList};
pub use notation::{FenError, MoveError};
pub use piece::{Color, Piece, PieceKind};
pub use position::{IllegalMove, Position, PositionError};
pub use square::{ParseSquareError, Square};

#[cfg(feature = "pgn")]
#[doc(hidden)]
pub use notation::pgn;
#[doc(hidden)]
pub use {
    castling::Castle,
    moves::MAX_MOVES,
    notation::{MovePattern, epd},
    position::{Change, MoveSink, Placed, Stage},
};
