//! Move ordering. The sooner the best move is tried, the more of the others alpha-beta cuts off.

mod history;
mod kernels;
mod picker;
mod ranking;
mod scores;
pub mod see;
mod threats;

pub use history::*;
pub use kernels::RankingKernels;
pub use picker::*;
