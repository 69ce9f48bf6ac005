//! Perft as a tool: on several threads, with a table, on whole suites, and against other engines.

mod command;
mod compare;
mod counter;
mod peer;
mod suite;
mod table;

pub use command::{Arguments, run};
pub use counter::{Counter, MAX_DEPTH};
pub use table::Table;
