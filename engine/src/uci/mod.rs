//! The Universal Chess Interface.
//!
//! One thread reads and parses lines. Another, the session, takes them in turn and never waits for
//! a search, so `stop` and `isready` are always heard.

mod bench;
mod command;
mod diagram;
mod executor;
mod format;
mod genfens;
mod hash_file;
mod input;
mod options;
mod output;
mod parse;
mod queue;
mod session;
#[cfg(feature = "tune")]
mod tune;

pub use command::Command;
pub use input::read_lines;
pub use session::{converse, run_commands};
#[cfg(feature = "tune")]
pub use tune::print_spsa_input;
