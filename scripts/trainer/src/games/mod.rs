//! Where positions come from: starts, quick games, and plausible moves.

mod endings;
mod library;
mod openings;
mod player;
mod policy;

pub use library::Library;
pub use openings::{Openings, Sources};
pub use player::{Player, fit_policy};
pub use policy::{Policy, is_quiet};
