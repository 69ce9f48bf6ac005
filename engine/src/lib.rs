//! The `cinto` program. It is a library only so that the trainer and the fuzzers can reach inside.

#![doc(hidden)]
#![allow(missing_docs)]

// The layers, from the top down. Each imports only those on later lines; `tests/layers.rs` checks.
mod cli;

mod annotate;
mod perft;
#[cfg(feature = "play")]
mod play;
mod uci;

pub mod common;

pub use cli::main;

/// What the fuzz targets need.
pub mod fuzzing {
    pub use crate::common::book::{Book, polyglot_key};
    pub use crate::uci::{Command, read_lines};
}
