//! What two or more of the programs need.

mod client;
mod files;
mod lines;
pub(crate) mod perft;
mod setup;
mod text;

pub use client::*;
pub use files::*;
pub use lines::*;
pub use setup::*;
pub use text::*;
