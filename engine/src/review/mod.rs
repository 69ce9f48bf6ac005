//! Judging moves and saying why they are bad, for `annotate`, the coach, hints and drills.
//!
//! The [`Judge`] searches. `marks` turns its scores into marks, and `reason` picks the cause from
//! what `tactics`, `facts` and `first_moves` find in its lines. `wording` makes sentences of that.
//!
//! To name another tactic, add it to `kinds`, its finder to `tactics`, and its words to `wording`.

mod accuracy;
mod cause;
mod facts;
mod first_moves;
mod hints;
mod judge;
mod kinds;
mod marks;
mod reason;
mod tactics;
mod variation;
mod wording;

pub use accuracy::{Accuracy, Phase, centipawns};
pub use judge::{Effort, Judge, Watch, reconcile};
pub use kinds::Kind;
pub use marks::{Mark, Opinion, Review};
pub use wording::{move_number, numbered, san};
