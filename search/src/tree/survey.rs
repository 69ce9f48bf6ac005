//! A short search that gives a value to every move at the root, not only to the best.

use std::cmp::Reverse;

use cinto_movegen::{Move, enter};

use super::node::Candidate;
use super::root::Variation;
use super::searcher::{Aborted, Searched, Searcher};
use crate::nnue::Kernels;
use crate::value::{Bound, Depth, Value, Window};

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
}

impl<C: Kernels> Searcher<'_, C> {
    /// Each of the job's moves as the network sees it, best first.
    pub fn first_sight(&mut self) -> Vec<Verdict> {
        let job = self.job;
        let judge = |&(mv, ranking): &(Move, _)| {
            let value =
                -Value::evaluation(self.evaluator.evaluate_alone(&job.root.play_unchecked(mv)));
            let (bound, depth, selective_depth) = (Bound::Exact, 1, 1);
            let variation =
                Variation { moves: vec![mv], value, bound, depth, selective_depth, ranking };
            Verdict { impressions: Impressions([value; _]), variation }
        };
        let mut verdicts: Vec<Verdict> = job.root_moves.iter().map(judge).collect();
        self.evaluator.reset();
        verdicts.sort_by_key(|verdict| Reverse(verdict.value()));
        verdicts
    }

    /// Searches every move to this depth, and puts the best first, even if it is broken off.
    pub fn survey(&mut self, verdicts: &mut [Verdict], depth: Depth) -> Result<(), Aborted> {
        let mut best = -Value::INFINITE;
        let result = (1..).zip(&mut *verdicts).try_for_each(|(number, verdict)| {
            let is_exact = depth <= GLANCE_DEPTH || number == 1;
            let (number, alpha) = if is_exact {
                (1, -Value::INFINITE)
            } else {
                (number, (best - CONTENDERS).max(-Value::INFINITE))
            };
            let value = self.search_line(verdict, number, alpha, depth)?;
            let value = if value > alpha { value } else { value.min(verdict.value()) };
            verdict.impressions.0[depth.min(GLANCE_DEPTH + 1) as usize..].fill(value);
            best = best.max(value);
            Ok(())
        });
        verdicts.sort_by_key(|verdict| Reverse(verdict.value()));
        result
    }

    /// Makes a move's line exact at this depth, if it is not yet.
    pub fn complete(&mut self, verdict: &mut Verdict, depth: Depth) -> Result<(), Aborted> {
        if verdict.variation.depth < depth {
            self.search_line(verdict, 1, -Value::INFINITE, depth)?;
        }
        Ok(())
    }

    /// Searches the move that has this place in the order, and keeps its line if it passes `alpha`.
    fn search_line(
        &mut self,
        verdict: &mut Verdict,
        number: i32,
        alpha: Value,
        depth: Depth,
    ) -> Searched {
        let (position, mv) = (&self.job.root, verdict.mv());
        let window = Window { alpha, beta: Value::INFINITE };
        (self.root_depth, self.selective_depth) = (depth, 0);
        let value = enter!(self.cpu, {
            let node = self.root_node(window, depth);
            let context = self.context(position, 0);
            let candidate = Candidate::new(position, self.histories, &context, mv, number);
            self.search_move::<true>(&node, candidate, window, depth - 1, alpha)
        })?;
        if value > alpha {
            self.adopt_line(0, mv);
            verdict.variation = Variation {
                moves: self.frames[0].principal_variation.to_vec(),
                value,
                depth,
                selective_depth: self.selective_depth,
                ..verdict.variation
            };
        }
        Ok(value)
    }
}
