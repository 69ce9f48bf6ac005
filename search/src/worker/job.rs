//! Everything that the threads of one search share.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use cinto_movegen::{Game, Move, Position};
use crossbeam_utils::CachePadded;

use super::{Budget, Signals};
use crate::base::{Depth, Limits, MAX_DEPTH, Value, WinModel};
use crate::tablebases::Ranking;
use crate::tree::{Monitor, Resources};

pub struct Job {
    pub game: Game,
    /// The game's position, as the tree sees it.
    pub root: Position,
    /// The moves to choose among, with what the tablebases say of them.
    pub root_moves: Vec<(Move, Option<Ranking>)>,
    /// What a draw is worth to the side to move.
    pub draw: Value,
    pub limits: Limits,
    pub resources: Resources,
    pub max_depth: Depth,
    pub budget: Option<Budget>,
    /// The tablebases are probed in the tree with this many men or fewer.
    pub probe_men: usize,
    deadline: Option<Duration>,
    pub signals: Arc<Signals>,
    /// Whether there are more search threads than cores.
    pub is_crowded: bool,
    /// On cache lines of their own, so that adding to them slows no reader of the rest.
    pub nodes: CachePadded<AtomicU64>,
    pub tablebase_hits: CachePadded<AtomicU64>,
}

impl Job {
    pub fn new(game: &Game, limits: Limits, resources: Resources, signals: Arc<Signals>) -> Self {
        let Resources { settings, tablebases, .. } = &resources;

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

        let budget = limits
            .clock
            .map(|clock| Budget::new(clock, settings.move_overhead, root.fullmove_number()));
        log::debug!("{root}: {budget:?} of {:?}", limits.clock);
        let max_depth = limits.depth.unwrap_or(u32::MAX).min(MAX_DEPTH as u32);
        resources.tt.begin_search();
        Self {
            draw: -WinModel::new(&root).value(settings.contempt),
            game: game.clone(),
            root,
            root_moves: moves.iter().enumerate().map(|(index, &mv)| (mv, ranking(index))).collect(),
            max_depth: max_depth.max(1) as Depth,
            // Once distances rank the moves the result is safe, and probes would only hide mates.
            probe_men: if rankings.iter().flatten().any(|ranking| ranking.has_distance) {
                0
            } else {
                men
            },
            deadline: limits.move_time.into_iter().chain(budget.map(|budget| budget.hard)).min(),
            budget,
            limits,
            resources,
            signals,
            is_crowded: false,
            nodes: Default::default(),
            tablebase_hits: AtomicU64::new(rankings.map_or(0, |all| all.len() as u64)).into(),
        }
    }

    /// Waits until our own clock has run this long, or the search is over.
    pub fn idle_until(&self, time: Duration) {
        let deadline = self.deadline.map_or(time, |deadline| deadline.min(time));
        while !self.signals.is_over(Some(deadline)) {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Whether the truth is wanted, and not just a move for the clock, or a depth.
    pub fn is_analysis(&self) -> bool {
        self.limits.clock.is_none() && self.limits.depth.is_none()
    }

    /// How many lines to find.
    pub fn line_count(&self) -> usize {
        self.resources.settings.lines.min(self.root_moves.len()).max(1)
    }
}

impl Monitor for Job {
    fn count(&self, nodes: u64, tablebase_hits: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
        self.tablebase_hits.fetch_add(tablebase_hits, Relaxed);
    }

    fn nodes_left(&self) -> u64 {
        if self.is_crowded {
            // Otherwise the thread that would pass on `stop` waits behind whole time slices.
            std::thread::yield_now();
        }
        if self.signals.is_over(self.deadline) {
            return 0;
        }
        self.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.nodes.load(Relaxed))
    }
}
