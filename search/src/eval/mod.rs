//! Evaluation: what a position is worth without a search.

mod correction;
pub mod endgames;
pub mod nnue;

pub use correction::{CorrectionKeys, Corrections, MoveCorrections, PlacementCorrections};
pub use nnue::{Evaluator, Kernels, Network};
