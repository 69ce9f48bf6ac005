//! Plain values, which every other layer speaks in.

mod history;
mod limits;
pub mod params;
mod report;
mod score;
mod value;

pub use history::*;
pub use limits::*;
pub use report::*;
pub use score::*;
pub use value::*;
