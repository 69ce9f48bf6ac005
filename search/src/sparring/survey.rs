//! A short search that gives a value to every move at the root, not only to the best.

use std::cmp::Reverse;

use cinto_movegen::Move;

use super::level;
use crate::base::{Depth, Value, Window};
use crate::eval::Kernels;
use crate::tree::{Aborted, Searched, Searcher};
use crate::worker::{Difficulty, Job, Variation};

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
pub struct Verdict {
    pub impressions: Impressions,
    /// The deepest line whose value is exact.
    pub variation: Variation,
}

impl Verdict {
    pub fn mv(&self) -> Move {
        self.variation.moves[0]
    }

    pub fn value(&self) -> Value {
        self.impressions.deepest()
    }

    /// Makes the line exact at this depth, and says whether there was time to.
    pub fn complete(&mut self, searcher: &mut Searcher<impl Kernels>, depth: Depth) -> bool {
        self.variation.depth >= depth || self.search(searcher, 1, -Value::INFINITE, depth).is_ok()
    }

    /// Searches the move, which has this place in the order. Keeps its line if it passes `alpha`.
    fn search(
        &mut self,
        searcher: &mut Searcher<impl Kernels>,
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

/// Each of the job's moves, best first, and the last depth unless the search was broken off.
pub fn survey(
    searcher: &mut Searcher<impl Kernels>,
    job: &Job,
    rating: u32,
) -> (Vec<Verdict>, Option<Depth>) {
    let first_sight = |&(mv, ranking): &(Move, _)| {
        let value = searcher.first_sight(Some(mv));
        let variation = Variation::new(vec![mv], value, ranking);
        Verdict { impressions: Impressions([value; _]), variation }
    };
    let mut verdicts: Vec<Verdict> = job.root_moves.iter().map(first_sight).collect();
    verdicts.sort_by_key(|verdict| Reverse(verdict.value()));

    let time = job.budget.map(|budget| budget.soft(&Difficulty::ORDINARY));
    for depth in 1.. {
        let searched = search_depth(searcher, &mut verdicts, depth);
        verdicts.sort_by_key(|verdict| Reverse(verdict.value()));
        let is_last = depth >= job.max_depth.min(MAX_DEPTH);
        if searched.is_err() || !is_last && searcher.poll().is_err() {
            break;
        }
        let is_late = time.is_some_and(|time| job.signals.elapsed() >= time);
        let is_spent =
            depth >= level::LEAST_DEPTH && searcher.nodes >= level::nodes(rating, &job.root);
        if is_last || is_late || is_spent {
            return (verdicts, Some(depth));
        }
    }
    (verdicts, None)
}

fn search_depth(
    searcher: &mut Searcher<impl Kernels>,
    verdicts: &mut [Verdict],
    depth: Depth,
) -> Result<(), Aborted> {
    let mut best = -Value::INFINITE;
    for (number, verdict) in (1..).zip(verdicts) {
        let (number, alpha) = if depth <= GLANCE_DEPTH || number == 1 {
            (1, -Value::INFINITE)
        } else {
            (number, (best - CONTENDERS).max(-Value::INFINITE))
        };
        let value = verdict.search(searcher, number, alpha, depth)?;
        let value = if value > alpha { value } else { value.min(verdict.value()) };
        verdict.impressions.0[depth.min(GLANCE_DEPTH + 1) as usize..].fill(value);
        best = best.max(value);
    }
    Ok(())
}
