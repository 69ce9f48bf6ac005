#![doc = include_str!("../README.md")]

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
