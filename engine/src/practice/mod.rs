//! Practice: a game with its clock, coach, hints and offers; drills; and lessons.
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
pub mod lessons;
mod opponent;
pub mod players;
mod progress;
pub mod setup;
mod sheet;
pub mod spoken;
pub mod storage;
pub mod task;

pub use deck::{Card, Deck};
pub use drill::{Agenda, Answer, Drill};
pub use events::{Command, Event, Hint, Question, Remark};
pub use game::{Practice, Table};
pub use progress::{Progress, data_folder};
