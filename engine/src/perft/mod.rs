//! Perft as a tool: on several threads, with a table, on whole suites, and against other engines.

mod client;
mod command;
mod compare;
mod peer;
mod suite;

pub use command::{Arguments, run};
