//! What a search tells its caller.

use std::time::Duration;

use cinto_movegen::Move;

use crate::base::{Bound, Score, Wdl};

/// Where a search sends its news.
pub type Reporter<'a> = &'a mut dyn FnMut(Report);

/// News from a running search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Report {
    /// The best lines so far. The last of these is the same as the conclusion.
    Progress(Analysis),
    /// In a long search, the move that is now being looked at.
    #[non_exhaustive]
    CurrentMove {
        /// The depth in progress.
        depth: u32,
        /// The move.
        current: Move,
        /// Its place in the order of search, from 1.
        number: usize,
    },
    /// The mate that was asked for is ruled out, for both sides.
    #[non_exhaustive]
    NoMate {
        /// Up to this many moves.
        moves: u32,
    },
    /// The conclusion. Every search reports this once, last.
    Finished(Analysis),
}

/// The state of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// Lines with different first moves, best first. Never empty: with no legal move, there is
    /// one line without moves.
    pub lines: Vec<Line>,
    /// The depth of all the lines, in plies.
    pub depth: u32,
    /// The positions visited, over all threads.
    pub nodes: u64,
    /// The time since the start.
    pub elapsed: Duration,
    /// How much of the transposition table this search has filled, in thousandths.
    pub table_fullness: u32,
    /// The positions found in tablebases.
    pub tablebase_hits: u64,
}

impl Analysis {
    /// The move to play, unless there is no legal one.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The reply that is expected, to ponder on.
    pub fn expected_reply(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }
}

/// The best play that was found after one first move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// Legal moves, which stop at a draw by rule, and reach the mate if the score claims one.
    pub moves: Vec<Move>,
    /// For the side to move at the start.
    pub score: Score,
    /// Whether the score is exact.
    pub bound: Bound,
    /// The score as chances.
    pub wdl: Wdl,
    /// The longest line that was looked at, in plies.
    pub selective_depth: u32,
}

/// What the engine makes of a position without a search, for the side to move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The network's score, after any rule of the ending and the fifty-move count.
    pub score: Score,
    /// The score as chances.
    pub wdl: Wdl,
    /// By square index: the centipawns that the network takes from the owner without that piece.
    /// `None` where there is none, or the position would be illegal without it.
    pub worth: [Option<i32>; 64],
    /// The piece of endgame theory that applies, in words.
    pub rule: Option<&'static str>,
    /// How the tablebases say it fares against a draw, were the fifty-move count at zero.
    pub tablebase: Option<std::cmp::Ordering>,
}
