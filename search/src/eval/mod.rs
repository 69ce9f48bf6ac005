//! Evaluation: what a position is worth without a search.

pub mod bare_king;
mod correction;
pub mod nnue;

pub use correction::{Corrections, Likeness};
pub use nnue::{Evaluator, Kernels, Network};
