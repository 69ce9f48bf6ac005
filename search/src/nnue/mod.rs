//! The evaluation: an efficiently updatable neural network.
//!
//! Each side sees the board from its own king. A piece on a square is one input, which adds one row
//! of weights to that side's accumulator, so a move changes an accumulator by only a few rows. The
//! accumulators are clipped, squared and weighted into one number, by weights that depend on how
//! many men are left.

mod accumulator;
pub mod features;
mod kernels;
mod network;

pub use accumulator::Evaluator;
pub use kernels::{Kernels, TILE, Tile};
pub use network::{
    ACTIVATION_ONE, MAX_OUTPUT_WEIGHT, MAX_WIDTH, Network, NetworkError, OUTPUT_WEIGHT_ONE, Parts,
    VALUE_PER_LOGIT,
};
