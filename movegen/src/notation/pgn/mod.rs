//! Portable Game Notation, read as people and programs write it, and written with nothing lost.
//!
//! Text is kept as bytes, so a name or a comment survives whatever its encoding is.
//!
//! ```
//! use cinto_movegen::pgn;
//!
//! let text = b"[White \"Ann\"]\n\n1. e4 e5 2. Sf3 {German} (2. f4!?) 1-0";
//! let mut record = pgn::read(text)?.remove(0)?;
//! assert_eq!(record.tag("White").as_deref(), Some("Ann"));
//! assert_eq!(record.game().moves().len(), 3);
//!
//! record.line.steps[0].comments.push(b"Best by test".to_vec());
//! let written = String::from_utf8(record.to_bytes())?;
//! assert!(written.contains("1. e4 {Best by test} 1... e5 2. Nf3 {German} (2. f4 $5) 1-0"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For a file of any size, a [`Reader`] holds one game at a time. A bad game costs no other:
//!
//! ```
//! use cinto_movegen::pgn::Reader;
//!
//! let mut games = Reader::new(&b"1. e4 Ke7 *\n1. d4 *"[..]).filter_map(|entry| entry.ok()?.game);
//! let fault = games.next().unwrap().unwrap_err();
//! assert_eq!(fault.to_string(), "line 1: Black's move 1, Ke7: not a legal move");
//! assert!(games.next().unwrap().is_ok());
//! ```

mod build;
mod glyphs;
mod language;
mod lexer;
mod reader;
mod record;
mod write;

pub use reader::{Entry, Reader};
pub use record::{Line, Record, Step, Text, UNFINISHED};

use super::{FenError, MoveError};
use crate::piece::Color;

/// The most that one game's text may take.
pub const MAX_GAME_BYTES: usize = 1 << 20;
/// How deep variations may lie inside each other.
pub const MAX_NESTING: usize = 100;
const MAX_TAGS: usize = 200;

/// Why a game was refused, and where.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct PgnError {
    /// From 1, counted from the start of the file.
    pub line: usize,
    /// What is wrong.
    pub fault: Fault,
}

/// What is wrong with a game.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Its text is longer than [`MAX_GAME_BYTES`].
    #[error("a game may take at most 1 MiB")]
    TooLarge,
    /// It has far more tags than any program writes.
    #[error("a game may have at most {MAX_TAGS} tags")]
    TooManyTags,
    /// Its variations lie deeper than [`MAX_NESTING`].
    #[error("variations may be nested at most {MAX_NESTING} deep")]
    TooDeep,
    /// A comment or variation has no end.
    #[error("a {0} is never closed")]
    Unclosed(&'static str),
    /// A variation has no move to be an alternative to.
    #[error("a variation stands before any move")]
    StrayVariation,
    /// Its moves are legal in two languages, and are different moves in them.
    #[error("its piece letters may be {0} or {1}, which give different games; write KQRBN")]
    Language(&'static str, &'static str),
    /// Moves are missing, or belong to another game.
    #[error("move number {found} stands where {due} is due")]
    Numbering {
        /// What the file says.
        found: i64,
        /// What the moves before it lead to.
        due: i64,
    },
    /// The starting position is wrong.
    #[error("the FEN tag is wrong: {0}")]
    Fen(FenError),
    /// It is neither chess nor Chess960.
    #[error("the variant {0} is not chess")]
    Variant(String),
    /// A move is wrong.
    #[error("{color}'s move {number}, {text}: {cause}")]
    Move {
        /// The move's number, as players count.
        number: u32,
        /// Whose move it is.
        color: Color,
        /// What the file says.
        text: String,
        /// What is wrong with that.
        cause: MoveError,
    },
}

/// Each game of a file that is in memory, or why it is refused.
///
/// # Errors
///
/// If it is not text.
pub fn read(bytes: &[u8]) -> std::io::Result<Vec<Result<Record, PgnError>>> {
    Reader::new(bytes).filter_map(|entry| entry.map(|entry| entry.game).transpose()).collect()
}
