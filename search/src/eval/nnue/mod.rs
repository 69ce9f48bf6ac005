//! NNUE: an efficiently updatable neural network.
//!
//! Each side sees the board from its own king. Each man, threat and pawn pair is one input, which
//! adds one row of weights to that side's accumulator, so a move changes it by about ten rows. The
//! accumulators' neurons are clipped and multiplied in pairs. The products of both sides feed two
//! small layers, whose weights depend on how many men are left, and those give one number.

mod accumulator;
mod difference;
pub mod features;
mod file;
pub mod head;
mod kernels;
mod network;
mod registers;
mod snapshot;
mod threats;
mod tile;

pub use accumulator::{Evaluator, VALUE_PER_LOGIT};
pub use file::{HIDDEN_WEIGHT_ONE, MAGIC, MAX_WIDTH, NetworkError, Parts};
pub use kernels::{Kernels, TileWeights, regroup, weigh_tile};
pub use network::Network;
pub use snapshot::Snapshot;
pub use tile::{ACTIVATION_ONE, PAIRS, PRODUCT_ONE, Products, TILE, Tile};
