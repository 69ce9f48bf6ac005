//! Positions and moves as text.

pub mod epd;
mod fen;
mod pattern;
#[cfg(feature = "pgn")]
pub mod pgn;
mod san;
mod uci;

pub use fen::FenError;
pub use pattern::{MoveError, MovePattern};
