//! Late move reductions (LMR) and their kin: less depth for what is less likely to matter.

use cinto_movegen::Position;

use super::{Candidate, Expect, Node, SearchKernels, Searcher};
use crate::base::Depth;
use crate::base::params::*;

/// Reductions are summed in these fractions of a ply.
pub const PLY: i32 = 1024;

/// Natural logarithms, in 256ths. `ln` cannot run at compile time, so they are summed from
/// `ln(n) - ln(n - 1) ≈ 2 / (2n - 1)`.
static LOGARITHMS: [i32; 256] = {
    let (mut table, mut sum, mut n) = ([0; 256], std::f64::consts::LN_2, 2);
    while n < table.len() {
        table[n] = (256.0 * sum) as i32;
        n += 1;
        sum += 2.0 / (2 * n - 1) as f64;
    }
    table
};

/// The reduction before anything is known about the move.
#[inline(always)]
pub fn base_lmr(depth: Depth, number: i32) -> i32 {
    let log = |n: i32| LOGARITHMS[n.clamp(0, 255) as usize];
    lmr_base() + log(depth) * log(number) / 256 * lmr_scale() / 256
}

/// Plies to add when a reduced move turns out to lead the best so far by this much.
#[inline(always)]
pub fn second_look(lead: i32, depth: Depth) -> Depth {
    Depth::from(lead > deeper_margin() + deeper_margin_per_ply() * depth)
        - Depth::from(lead < shallower_margin())
}

impl<C: SearchKernels> Searcher<'_, C> {
    /// Plies to add to a node's depth before anything is searched.
    #[inline(always)]
    pub(super) fn depth_adjustment<const PV: bool>(&self, node: &Node) -> Depth {
        // Internal iterative reduction (IIR): without a TT move the order is poor, and a cheaper
        // search now finds one for next time.
        let iir = (PV || node.expect == Expect::Cut)
            && node.depth >= iir_depth()
            && node.tt_move().is_none();
        self.hindsight(node) - Depth::from(iir)
    }

    /// The evaluation shows, a ply late, whether the parent was right to reduce its move.
    #[inline(always)]
    fn hindsight(&self, node: &Node) -> Depth {
        let parent = &self.frames[node.ply - 1];
        let (Some(now), Some(before)) = (node.eval, parent.evaluation) else { return 0 };
        let our_gain = now.evaluation - -before;
        let was_good = parent.reduction >= hindsight_reduction() && our_gain < 0;
        let was_bad = parent.reduction > 0 && node.depth > 2 && our_gain > hindsight_margin();
        Depth::from(was_good) - Depth::from(was_bad)
    }

    /// LMR: the depth at which to try a move first, instead of `depth`. It may be a ply more.
    #[inline(always)]
    pub(super) fn reduced_depth<const PV: bool>(
        &self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
        depth: Depth,
    ) -> Depth {
        if depth < 2 || candidate.number <= 1 + i32::from(node.ply == 0) {
            return depth;
        }
        let reduction = base_lmr(node.depth, candidate.number)
            + self.node_reduction::<PV>(node)
            + move_reduction(node, candidate, child)
            - when(self.frames[node.ply].killer == Some(candidate.mv), lmr_killer());
        (depth - reduction / PLY).clamp(1, depth + 1)
    }

    /// What all of a node's late moves are reduced by.
    #[inline(always)]
    fn node_reduction<const PV: bool>(&self, node: &Node) -> i32 {
        let former_pv = node.entry.filter(|_| node.was_pv);
        let was_deep = former_pv.is_some_and(|entry| entry.depth >= node.depth);
        let has_failed = former_pv.is_some_and(|entry| entry.value <= node.window.alpha);
        let uncertainty = node.eval.map_or(0, |eval| eval.uncertainty);
        lmr_offset()
            // Lines that may be played deserve a closer look, and so do those that are misjudged.
            - when(PV, lmr_pv())
            - when(node.was_pv, lmr_was_pv())
            - uncertainty * lmr_uncertainty()
            // An earlier search says whether such a line still matters.
            - when(was_deep, lmr_deep_entry())
            + when(has_failed, lmr_failed_entry())
            // If the first move did not cut off as expected, the others will hardly do so.
            + when(node.expect == Expect::Cut, lmr_expect_cut())
            // Nor if things are getting worse, or the moves so far were easily refuted.
            + when(!node.improving, lmr_not_improving())
            + when(self.frames[node.ply + 1].cutoffs > 2, lmr_refuted())
    }
}

/// What the move itself adds to that.
#[inline(always)]
fn move_reduction(node: &Node, candidate: Candidate, child: &Position) -> i32 {
    let best_is_noisy = node.tt_move().is_some_and(|mv| node.position.is_noisy(mv));
    // Where a capture is known to be best, a quiet move is seldom better.
    when(best_is_noisy && !candidate.is_noisy(), lmr_after_capture())
        // Forcing moves, and those that have often been good, get more depth.
        - when(candidate.is_noisy(), lmr_noisy())
        - when(child.in_check(), lmr_check())
        - candidate.history * lmr_history() / PLY
}

#[inline(always)]
fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}
