//! Teaching the histories what a node has shown.

use arrayvec::ArrayVec;
use cinto_movegen::{Move, Position};

use super::{Best, Candidate, Expect, Node, SearchKernels, Searcher, StaticEval};
use crate::base::params::*;
use crate::base::{Bound, Depth, Ply, Value};
use crate::ordering::Context;
use crate::tt::Entry;

/// The first moves of a node that were searched and were not the best.
#[derive(Default)]
pub struct Tried {
    quiet: ArrayVec<Move, 32>,
    noisy: ArrayVec<Move, 32>,
}

impl Tried {
    #[inline(always)]
    pub fn add(&mut self, candidate: Candidate) {
        let list = if candidate.is_noisy() { &mut self.noisy } else { &mut self.quiet };
        if !list.is_full() {
            list.push(candidate.mv);
        }
    }
}

impl<C: SearchKernels> Searcher<'_, C> {
    /// Credits the quiet move that led here with what it did to the evaluation.
    #[inline(always)]
    pub(super) fn begin_learning(&mut self, node: &Node) {
        self.frames[node.ply + 2].cutoffs = 0;
        self.frames[node.ply + 1].killer = None;
        let parent = &self.frames[node.ply - 1];
        if let (Some(key), Some(before), Some(now)) =
            (parent.played_quiet, parent.evaluation, node.eval)
        {
            let bonus =
                (-now.evaluation - before) * evaluation_bonus_weight() + evaluation_bonus_offset();
            let limit = evaluation_bonus_limit();
            self.histories.reward_out_of_context(key, bonus.clamp(-limit, limit));
        }
    }

    /// Moves the winner up in the order, and the others that were tried down.
    #[inline(always)]
    pub(super) fn learn_from_winner(
        &mut self,
        node: &Node,
        context: &Context,
        winner: Candidate,
        value: Value,
        tried: &Tried,
    ) {
        let Node { position, window, .. } = *node;
        // A move that wins by far, or from behind, teaches as much as one of a deeper search.
        let was_behind = node.eval.is_some_and(|seen| seen.evaluation <= window.alpha);
        let depth = node.depth
            + Depth::from(value > window.beta + bonus_margin())
            + Depth::from(was_behind);
        if let Some(key) = winner.quiet {
            self.frames[node.ply].killer = Some(winner.mv);
            self.histories.reward_quiet(key, bonus(depth));
            for &mv in &tried.quiet {
                self.histories.reward_quiet(context.key(position, mv), -malus(depth));
            }
        } else {
            self.histories.reward_noisy(position, winner.mv, bonus(depth));
        }
        for &mv in &tried.noisy {
            self.histories.reward_noisy(position, mv, -malus(depth));
        }
    }

    /// A cutoff from the table is evidence for its move, as a cutoff from a search is.
    #[inline(always)]
    pub(super) fn learn_from_tt(
        &mut self,
        position: &Position,
        entry: Option<Entry>,
        depth: Depth,
        ply: Ply,
    ) {
        if let Some(mv) = entry.and_then(|entry| entry.best_move)
            && position.is_legal(mv)
            && !position.is_noisy(mv)
        {
            let key = self.context(position, ply).key(position, mv);
            self.histories.reward_quiet(key, bonus(depth) * tt_bonus_percent() / 100);
        }
    }

    #[inline(always)]
    pub(super) fn learn_from_result(&mut self, node: &Node, best: Best) {
        let bound = node.window.bound_of(best.value);
        // A move that was expected to be refuted, and was not, is better than its history says.
        if bound == Bound::Upper
            && node.expect == Expect::Cut
            && let Some(key) = self.frames[node.ply - 1].played_quiet
        {
            self.histories.reward_quiet(key, bonus(node.depth) * surprise_bonus_percent() / 100);
        }
        // The network is not meant to see captures, and a bound on the wrong side says nothing.
        if let Some(StaticEval { evaluation, .. }) = node.eval
            && !best.mv.is_some_and(|mv| node.position.is_noisy(mv))
            && !best.value.is_decisive()
            && bound.settles(best.value, evaluation)
        {
            let keys = self.correction_keys(node.position, node.ply);
            self.corrections.learn(&keys, best.value - evaluation, node.depth);
        }
    }
}

/// A deeper search is better evidence.
#[inline(always)]
fn bonus(depth: Depth) -> i32 {
    (bonus_per_ply() * depth - bonus_offset()).min(bonus_limit())
}

#[inline(always)]
fn malus(depth: Depth) -> i32 {
    (malus_per_ply() * depth - malus_offset()).min(malus_limit())
}
