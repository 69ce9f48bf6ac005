//! The Universal Chess Interface.
//!
//! One thread reads and parses lines. Another, the session, takes them in turn and never waits for
//! a search, so `stop` and `isready` are always heard.

mod command;
mod executor;
mod format;
mod input;
mod options;
mod output;
mod parse;
mod session;

pub use command::Command;
pub use input::read_lines;
pub use session::{converse, run_commands};
