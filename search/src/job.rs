//! Everything that the threads of one search share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use cinto_movegen::{Game, Move, Position};

use crate::clock::Budget;
use crate::limits::{Limits, Settings};
use crate::nnue::Network;
use crate::signals::Signals;
use crate::table::Table;
use crate::tablebases::{Ranking, Tablebases};
use crate::value::{Depth, MAX_DEPTH};

/// Pruning hides a mate for some plies. A search for one gives up this far past its length.
const MATE_SEARCH_SLACK: u32 = 22;

/// A counter on a cache line of its own, so that adding to it slows no reader of its neighbours.
#[derive(Default)]
#[repr(align(128))]
pub struct Tally(AtomicU64);

impl Tally {
    pub fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

/// What an engine keeps between searches, and lends to each.
#[derive(Clone)]
pub struct Equipment {
    pub table: Arc<Table>,
    pub network: Network,
    pub tablebases: Tablebases,
    pub settings: Settings,
    /// Whether there are more search threads than cores.
    pub is_crowded: bool,
}

/// The last move of a game and the one before it, each with the position in which it was played.
pub type LastMoves = [Option<(Position, Move)>; 2];

pub struct Job {
    pub game: Game,
    /// Known only when sparring, which spares other searches a replay of the game.
    pub last_moves: LastMoves,
    /// The game's position, as the tree sees it.
    pub root: Position,
    /// The moves to choose among, with what the tablebases say of them.
    pub root_moves: Vec<(Move, Option<Ranking>)>,
    pub limits: Limits,
    pub equipment: Equipment,
    pub max_depth: Depth,
    pub budget: Option<Budget>,
    /// The tablebases are probed in the tree with this many men or fewer.
    pub probe_men: usize,
    deadline: Option<Duration>,
    pub signals: Arc<Signals>,
    pub nodes: Tally,
    pub tablebase_hits: Tally,
}

impl Job {
    pub fn new(game: &Game, limits: Limits, equipment: Equipment) -> Self {
        let signals = Signals::new(limits.infinite, limits.ponder);
        let Equipment { settings, tablebases, .. } = &equipment;

        // If nobody has claimed the fifty-move draw, every quiet move would look alike. Play on.
        let position = *game.position();
        let unclaimed = position.halfmove_clock() >= 100;
        let root = if unclaimed { position.with_halfmove_clock(0) } else { position };

        let mut moves = root.legal_moves();
        if moves.iter().any(|mv| limits.search_moves.contains(mv)) {
            moves.retain(|mv| limits.search_moves.contains(mv));
        }
        let men = settings.tablebase_men.min(tablebases.max_men());
        let fifty_moves = settings.tablebase_fifty_moves && !unclaimed;
        let rankings = (root.occupied().len() <= men)
            .then(|| tablebases.rank_moves(game, &moves, fifty_moves))
            .flatten();
        let ranking = |index: usize| rankings.as_ref().map(|rankings| rankings[index]);
        let tablebase_hits = Tally::default();
        tablebase_hits.add(rankings.as_ref().map_or(0, |rankings| rankings.len() as u64));

        let budget = limits.clock.map(|clock| Budget::new(clock, settings.move_overhead));
        log::debug!("{root}: {budget:?} of {:?}", limits.clock);
        let mate_depth = limits.mate.map(|moves| match moves {
            0 => 1,
            _ => moves.saturating_mul(2).saturating_add(MATE_SEARCH_SLACK),
        });
        let max_depth = limits.depth.into_iter().chain(mate_depth).fold(MAX_DEPTH as u32, u32::min);
        let last_moves = match settings.sparring {
            Some(_) => game.history().fold([None; 2], |[last, _], step| [Some(step), last]),
            None => [None; 2],
        };
        Self {
            game: game.continuation(),
            last_moves,
            root,
            root_moves: moves.iter().enumerate().map(|(index, &mv)| (mv, ranking(index))).collect(),
            max_depth: max_depth.max(1) as Depth,
            // Once the root moves are ranked the result is safe, and probes would only hide mates.
            probe_men: if rankings.is_some() { 0 } else { men },
            deadline: limits.move_time.into_iter().chain(budget.map(|budget| budget.hard)).min(),
            budget,
            limits,
            equipment,
            signals,
            nodes: Tally::default(),
            tablebase_hits,
        }
    }

    /// How many lines to find.
    pub fn line_count(&self) -> usize {
        self.equipment.settings.lines.min(self.root_moves.len()).max(1)
    }

    /// The nodes that may still be visited, over all threads. Zero once the search is over.
    pub fn nodes_left(&self) -> u64 {
        if self.signals.is_over(self.deadline) {
            return 0;
        }
        self.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.nodes.get())
    }
}
