//! Practice: a game with its clock, coach, hints and offers, and drills.
//!
//! Each takes commands and returns events. Nothing here prints, or knows who is asking.

pub mod clock;
mod coach;
mod deck;
mod drill;
pub mod ending;
mod events;
pub mod explain;
mod game;
mod opponent;
pub mod players;
mod safeguard;
mod sheet;
pub mod storage;

pub use deck::Card;
pub use drill::{Answer, Drill};
pub use events::{Command, Event, Question};
pub use game::{Practice, Table};
pub use safeguard::Rescue;
