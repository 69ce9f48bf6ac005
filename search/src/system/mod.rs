//! What the search needs of the operating system.

pub mod files;
pub mod memory;

pub use files::*;
pub use memory::*;
