//! What two or more of the programs need.

pub(crate) mod book;
mod client;
mod draft;
mod files;
mod input;
#[cfg_attr(not(feature = "play"), allow(dead_code, unused_imports))]
pub(crate) mod judge;
mod lines;
mod lock;
pub(crate) mod perft;
mod positions;
mod process;
mod setup;
#[cfg(feature = "syzygy")]
mod tablebases;
mod text;

pub use client::*;
pub use draft::*;
pub use files::*;
pub use input::*;
pub use lines::*;
pub use lock::*;
pub use positions::*;
pub use process::*;
pub use setup::*;
#[cfg(feature = "syzygy")]
pub use tablebases::*;
pub use text::*;
