//! What the caller asks of a search.

use std::ops::RangeInclusive;
use std::time::Duration;

use cinto_movegen::Move;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
    /// The moves to make before more time is given. `None` and zero mean the rest of the game.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock for the rest of the game.
    pub fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }
}

/// When a search ends: at the first of these limits, or when it is stopped.
///
/// A limit of zero asks for a move at once. The default has no limit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last depth to complete, in plies.
    pub depth: Option<u32>,
    /// The positions to visit, over all threads.
    pub nodes: Option<u64>,
    /// The time to take.
    pub move_time: Option<Duration>,
    /// End on finding that either side mates within this many moves, or on proving that neither does.
    pub mate: Option<u32>,
    /// Take a share of this clock.
    pub clock: Option<Clock>,
    /// Hold back the conclusion until [`Search::stop`](crate::Search::stop).
    pub infinite: bool,
    /// Hold back the conclusion, and do not start the clock, until
    /// [`Search::ponder_hit`](crate::Search::ponder_hit) or [`Search::stop`](crate::Search::stop).
    pub ponder: bool,
    /// If any of these is legal, choose only among them.
    pub search_moves: Vec<Move>,
}

impl Limits {
    /// Only a depth.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// Only a number of positions.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Only a time.
    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// Whether some limit will end the search.
    pub fn is_bounded(&self) -> bool {
        let counted = self.depth.or(self.mate).is_some() || self.nodes.is_some();
        counted || self.move_time.is_some() || self.clock.is_some()
    }
}

/// Playing like a person, instead of as well as possible.
///
/// ```
/// use cinto_movegen::Game;
/// use cinto_search::{Engine, Limits, Sparring};
///
/// let mut engine = Engine::new()?;
/// engine.settings_mut().sparring = Some(Sparring::new(1200));
/// // It needs no limit: the rating decides how long it thinks.
/// assert!(engine.search(&Game::default(), Limits::default()).best_move().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sparring {
    /// A Lichess rating. One outside [`RATINGS`](Self::RATINGS) counts as the nearest inside.
    pub rating: u32,
    /// With a seed, the same game gets the same moves, unless a limit cuts the thinking short.
    pub seed: Option<u64>,
    /// Whether to take as long over a move as a person would, given a clock or a time for it.
    pub human_pace: bool,
}

impl Sparring {
    /// The ratings that differ.
    pub const RATINGS: RangeInclusive<u32> = 600..=2800;

    /// This rating, with no seed.
    pub fn new(rating: u32) -> Self {
        Self { rating, seed: None, human_pace: false }
    }
}

/// What stays the same from one search to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// How many of the best moves get a line and an exact score.
    pub lines: usize,
    /// The time that each move loses on its way to the clock.
    pub move_overhead: Duration,
    /// Tablebases are probed only with this many men or fewer.
    pub tablebase_men: usize,
    /// With exactly that many men, they are probed only with this much depth left.
    pub tablebase_depth: u32,
    /// Whether a tablebase win that takes more than fifty moves counts as a draw.
    pub tablebase_fifty_moves: bool,
    /// The centipawns that the side to move would give to avoid a draw. If it is negative, draws
    /// are sought. Scores take a draw to be worth minus this.
    pub contempt: i32,
    /// If set, the move is one that a person might play. The conclusion then has only that move's
    /// line, with its true score, and tablebases and further threads are not used. A
    /// [`Worker`](crate::Worker) ignores this, and is given to [`Sparring::search`] instead.
    pub sparring: Option<Sparring>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lines: 1,
            move_overhead: Duration::from_millis(10),
            tablebase_men: 7,
            tablebase_depth: 1,
            tablebase_fifty_moves: true,
            contempt: 0,
            sparring: None,
        }
    }
}
