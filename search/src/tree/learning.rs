//! Teaching the histories what a node has shown.

use arrayvec::ArrayVec;
use cinto_movegen::Move;

use super::node::{Candidate, Node};
use super::searcher::Searcher;
use crate::history::Context;
use crate::nnue::Kernels;
use crate::params::*;
use crate::value::Depth;

/// The first moves of a node that were searched and did not cut off.
#[derive(Default)]
pub struct Tried {
    quiet: ArrayVec<Move, 32>,
}

impl Tried {
    #[inline(always)]
    pub fn add(&mut self, candidate: Candidate) {
        if !candidate.is_noisy && !self.quiet.is_full() {
            self.quiet.push(candidate.mv);
        }
    }
}

impl<C: Kernels> Searcher<'_, C> {
    /// Moves the winner up in the order, and those that were tried before it down.
    #[inline(always)]
    pub(super) fn learn_from_cutoff(
        &mut self,
        node: &Node,
        context: &Context,
        winner: Candidate,
        tried: &Tried,
    ) {
        if !winner.is_noisy {
            self.histories.reward_quiet(node.position, context, winner.mv, bonus(node.depth));
            for &mv in &tried.quiet {
                self.histories.reward_quiet(node.position, context, mv, -malus(node.depth));
            }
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
