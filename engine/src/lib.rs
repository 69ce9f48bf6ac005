//! The `cinto` program. It is a library only so that the fuzzers can reach inside.

#![doc(hidden)]
#![allow(missing_docs)]
// Much that is shared has no user in a build that lacks the board or the terminal.
#![cfg_attr(not(all(feature = "board", feature = "play")), allow(dead_code, unused_imports))]

// The layers, from the top down. Each imports only those on later lines; `tests/layers.rs` checks.
mod cli;

mod annotate;
#[cfg(feature = "board")]
mod board;
mod perft;
#[cfg(feature = "play")]
mod play;
mod uci;

mod page;
#[cfg(any(feature = "board", feature = "play"))]
mod practice;

mod report;

mod notes;

mod counting;
mod openings;
mod review;
mod setup;

pub use cli::main;

/// What the fuzz targets need.
pub mod fuzzing {
    pub use crate::openings::{Book, polyglot_key};
    pub use crate::uci::{Command, read_lines};
}
