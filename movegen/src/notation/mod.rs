//! Positions and moves as text.

pub mod epd;
mod fen;
mod pattern;
mod san;
mod uci;

pub use fen::FenError;
pub use pattern::{MoveError, MovePattern};
