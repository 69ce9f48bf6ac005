//! The `cinto` program. It is a library only so that tests and fuzzers can reach inside.

#![doc(hidden)]

mod bench;
mod cli;
mod diagram;
mod files;
mod genfens;
mod lines;
mod perft;
#[cfg(feature = "play")]
mod play;
mod setup;
mod text;
#[cfg(feature = "tune")]
mod tune;
mod uci;

pub use cli::main;

/// What the fuzz targets need.
pub mod fuzzing {
    pub use crate::uci::{Command, read_lines};
}
