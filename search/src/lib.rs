//! An alpha-beta chess search with a neural network evaluation. It never prints.
//!
//! ```
//! use cinto_movegen::Game;
//! use cinto_search::{Engine, Limits, Score};
//!
//! let game = Game::new("6k1/5ppp/8/8/8/8/8/R3K3 w - -".parse()?);
//! let mut engine = Engine::new()?;
//! let conclusion = engine.search(&game, Limits::depth(8));
//!
//! assert_eq!(conclusion.best_move(), Some(game.position().parse_san("Ra8")?));
//! assert_eq!(conclusion.lines[0].score, Score::Mate(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Engine::start`] searches in the background instead, and reports as it goes.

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
