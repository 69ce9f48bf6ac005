//! The `cinto` program. It is a library only so that the fuzzers can reach inside.

#![doc(hidden)]
#![allow(missing_docs)]

// The layers, from the top down. Each imports only those on later lines; `tests/layers.rs` checks.
mod cli;

mod annotate;
mod perft;
#[cfg(feature = "play")]
mod play;
mod uci;

#[cfg(feature = "play")]
mod practice;

mod counting;
mod openings;
#[cfg_attr(not(feature = "play"), allow(dead_code, unused_imports))]
mod review;
mod setup;

pub use cli::main;

/// What the fuzz targets need.
pub mod fuzzing {
    pub use crate::openings::{Book, polyglot_key};
    pub use crate::uci::{Command, read_lines};
}
