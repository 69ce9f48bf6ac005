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
pub use castling::{Castle, Variant, Wing};
pub use game::{Game, Outcome};
pub use moves::{MAX_MOVES, Move, MoveList};
#[cfg(feature = "pgn")]
pub use notation::pgn;
pub use notation::{FenError, MoveError, MovePattern, epd};
pub use piece::{Color, Piece, PieceKind};
pub use position::{Change, IllegalMove, MoveSink, Placed, Position, PositionError, Stage};
pub use square::{ParseSquareError, Square};
