//! A short search that gives a value to every move at the root, not only to the best.

use std::cmp::Reverse;

use cinto_movegen::{Move, Position};

use super::curve::{Curve, at};
use crate::base::{Depth, Value, Window};
use crate::eval::endgames::is_mop_up;
use crate::tree::{Aborted, SearchKernels, Searched, Searcher};
use crate::worker::{Job, Variation};

/// The survey always goes this deep, so that the model knows what each move really costs.
const LEAST_DEPTH: Depth = 3;
/// No new depth is begun after this many nodes.
const NODES: Curve<5> =
    [(1200, 1000.0), (1600, 1200.0), (2000, 2500.0), (2400, 10_000.0), (2800, 40_000.0)];
/// Where moves are few or forced, the nodes would last for far more than anybody looks ahead.
const MAX_DEPTH: Depth = 16;
/// Up to this depth every move gets an exact value.
const GLANCE_DEPTH: Depth = 2;
/// Beyond it, only those that come within this margin of the best.
const CONTENDERS: i32 = 200;

/// A move's value at first sight, after the captures, after one reply, and at the last depth.
#[derive(Clone, Copy)]
pub struct Impressions(pub [Value; 4]);

impl Impressions {
    pub fn deepest(self) -> Value {
        let [.., deepest] = self.0;
        deepest
    }
}

/// What the survey has found out about one move.
pub struct ScoredMove {
    pub impressions: Impressions,
    /// The deepest line whose value is exact.
    pub variation: Variation,
}

impl ScoredMove {
    pub fn mv(&self) -> Move {
        self.variation.moves[0]
    }

    pub fn value(&self) -> Value {
        self.impressions.deepest()
    }

    /// Makes the line exact at this depth, and says whether there was time to.
    pub fn complete(&mut self, searcher: &mut Searcher<impl SearchKernels>, depth: Depth) -> bool {
        self.variation.depth >= depth || self.search(searcher, 1, -Value::INFINITE, depth).is_ok()
    }

    /// Searches the move, which has this place in the order. Keeps its line if it passes `alpha`.
    fn search(
        &mut self,
        searcher: &mut Searcher<impl SearchKernels>,
        number: i32,
        alpha: Value,
        depth: Depth,
    ) -> Searched {
        (searcher.root_depth, searcher.selective_depth) = (depth, 0);
        let node = searcher.root_node(Window { alpha, beta: Value::INFINITE }, depth);
        let value = searcher.search_root_move(&node, self.mv(), number, alpha)?;
        if value > alpha {
            let (moves, selective_depth) =
                (searcher.principal_variation(self.mv()), searcher.selective_depth);
            self.variation = Variation { moves, value, depth, selective_depth, ..self.variation };
        }
        Ok(value)
    }
}

fn nodes(rating: u32, position: &Position) -> u64 {
    // Mating nets lie deep, and here people know them by heart.
    let factor = if is_mop_up(position) { 8.0 } else { 1.0 };
    (factor * at(&NODES, rating)) as u64
}

/// Each of the job's moves, best first, and the last depth unless the search was broken off.
pub fn survey(
    searcher: &mut Searcher<impl SearchKernels>,
    job: &Job,
    rating: u32,
) -> (Vec<ScoredMove>, Option<Depth>) {
    let unsearched = |&(mv, ranking): &(Move, _)| {
        let value = searcher.static_eval(Some(mv));
        let variation = Variation::new(vec![mv], value, ranking);
        ScoredMove { impressions: Impressions([value; _]), variation }
    };
    let mut scored: Vec<ScoredMove> = job.root_moves.iter().map(unsearched).collect();
    scored.sort_by_key(|it| Reverse(it.value()));

    let time = job.budget.map(|budget| budget.soft(1.0));
    for depth in 1.. {
        let searched = search_depth(searcher, &mut scored, depth);
        scored.sort_by_key(|it| Reverse(it.value()));
        let is_last = depth >= job.max_depth.min(MAX_DEPTH);
        if searched.is_err() || !is_last && searcher.poll().is_err() {
            break;
        }
        let is_late = time.is_some_and(|time| job.signals.elapsed() >= time);
        let is_spent = depth >= LEAST_DEPTH && searcher.nodes >= nodes(rating, &job.root);
        if is_last || is_late || is_spent {
            return (scored, Some(depth));
        }
    }
    (scored, None)
}

fn search_depth(
    searcher: &mut Searcher<impl SearchKernels>,
    scored: &mut [ScoredMove],
    depth: Depth,
) -> Result<(), Aborted> {
    let mut best = -Value::INFINITE;
    for (number, it) in (1..).zip(scored) {
        let (number, alpha) = if depth <= GLANCE_DEPTH || number == 1 {
            (1, -Value::INFINITE)
        } else {
            (number, (best - CONTENDERS).max(-Value::INFINITE))
        };
        let value = it.search(searcher, number, alpha, depth)?;
        let value = if value > alpha { value } else { value.min(it.value()) };
        it.impressions.0[depth.min(GLANCE_DEPTH + 1) as usize..].fill(value);
        best = best.max(value);
    }
    Ok(())
}
