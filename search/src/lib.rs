#![doc = include_str!("../README.md")]

mod bare_king;
mod clock;
mod conclude;
mod correction;
mod deepening;
mod engine;
#[doc(hidden)]
pub mod exchange;
mod history;
mod job;
mod limits;
#[doc(hidden)]
pub mod memory;
#[doc(hidden)]
pub mod nnue;
#[doc(hidden)]
pub mod params;
mod picker;
mod pool;
mod report;
mod score;
mod signals;
#[doc(hidden)]
pub mod sparring;
mod table;
mod tablebases;
mod threats;
mod tree;
mod value;

pub use engine::{Engine, ResourceError, Search};
pub use limits::{Clock, Limits, Settings, Sparring};
pub use memory::OutOfMemory;
pub use nnue::{Network, NetworkError};
pub use report::{Analysis, Line, Report};
pub use score::{Score, Wdl};
#[cfg(feature = "syzygy")]
pub use tablebases::{TablebaseError, Tablebases};
pub use value::Bound;
