#![doc = include_str!("../README.md")]

// The layers, from the top down. Each imports only those on later lines; `tests/layers.rs` checks.
mod engine;

#[doc(hidden)]
pub mod sparring;
mod threads;

mod worker;

mod mate;
mod tree;

mod eval;
mod ordering;
mod tablebases;
mod tt;

mod base;
mod system;

pub use base::{
    Analysis, Bound, Clock, Explanation, Limits, Line, Report, Score, Settings, Sparring, Wdl,
};
pub use engine::{Engine, Search};
pub use eval::nnue::{Network, NetworkError};
pub use ordering::see as exchange;
pub use sparring::Choices;
pub use system::memory::OutOfMemory;
#[cfg(feature = "syzygy")]
pub use tablebases::{TablebaseError, Tablebases};
pub use tt::HashFileError;
pub use worker::{ResourceError, Worker};

// What only Cinto's own programs may touch.
#[doc(hidden)]
pub use {
    base::params,
    eval::nnue,
    system::{files, memory},
};
