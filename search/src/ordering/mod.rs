//! Move ordering. The sooner the best move is tried, the more of the others alpha-beta cuts off.

mod history;
mod picker;
mod ranking;
pub mod see;
mod threats;

pub use history::*;
pub use picker::*;
