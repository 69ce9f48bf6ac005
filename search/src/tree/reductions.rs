//! Reductions: giving less depth to nodes and moves that are less likely to matter.

use cinto_movegen::Position;

use super::node::{Candidate, Expect, Node};
use super::searcher::Searcher;
use crate::nnue::Kernels;
use crate::params::*;
use crate::value::Depth;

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
pub fn base_reduction(depth: Depth, number: i32) -> i32 {
    let log = |n: i32| LOGARITHMS[n.clamp(0, 255) as usize];
    reduction_base() + log(depth) * log(number) / 256 * reduction_scale() / 256
}

impl<C: Kernels> Searcher<'_, C> {
    /// Plies to add to a node's depth before anything is searched.
    #[inline(always)]
    pub(super) fn depth_adjustment<const PV: bool>(&self, node: &Node) -> Depth {
        // Without a table move the order is poor. A cheaper search now finds one for next time.
        let is_unprepared = (PV || node.expect == Expect::Cut)
            && node.depth >= unprepared_depth()
            && node.table_move().is_none();
        -Depth::from(is_unprepared)
    }

    /// The depth at which to try a move first, instead of `depth`.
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
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let reduction = base_reduction(node.depth, candidate.number)
            // Forcing moves, and lines that may be played, deserve a closer look.
            - when(candidate.is_noisy, reduction_noisy())
            - when(child.in_check(), reduction_check())
            - when(PV, reduction_pv())
            - when(node.was_pv, reduction_was_pv())
            // If the first move did not cut off as expected, the others will hardly do so.
            + when(node.expect == Expect::Cut, reduction_expect_cut())
            + when(!node.improving, reduction_not_improving());
        (depth - reduction / PLY).clamp(1, depth)
    }
}
