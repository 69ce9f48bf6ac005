//! Cinto's notes in a game: making them, writing them into PGN, and reading them back.

mod annotator;
pub mod evals;
mod read;
mod seal;
mod summary;
mod write;

pub use annotator::{Annotator, DEFAULT_NODES, Quiz, sides_of};
pub use read::*;
pub use write::{contradiction, is_ours, remove_all};
