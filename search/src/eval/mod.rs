//! Evaluation: what a position is worth without a search.

mod correction;
pub mod endgames;
pub mod nnue;

pub use correction::{Corrections, Likeness};
pub use nnue::{Evaluator, Kernels, Network};
