//! How Cinto's programs meet the outside: they open users' files in whatever form those come, quote
//! their text safely, replace a file in one step, and end with a word on what went wrong.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("games.pgn");
//! cinto_files::write_whole(&path, &[b"\xff\xfee\x004\x00"])?;
//! assert_eq!(cinto_files::text_up_to(&path, 1)?, b"e4");
//! # anyhow::Ok(())
//! ```

mod draft;
mod input;
mod lines;
mod lock;
mod paths;
mod positions;
mod program;
#[cfg(feature = "syzygy")]
mod tablebases;
mod text;

pub use draft::*;
pub use input::*;
pub use lines::*;
pub use lock::*;
pub use paths::*;
pub use positions::*;
pub use program::*;
#[cfg(feature = "syzygy")]
pub use tablebases::*;
pub use text::*;
