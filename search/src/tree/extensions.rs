//! Extensions: a move that is much better than all the others deserves more depth, as does a mate.

use cinto_movegen::Position;

use super::pruning::is_known_win;
use super::{Aborted, Expect, Node, SearchKernels, Searcher, StaticEval};
use crate::base::params::*;
use crate::base::{Bound, Depth, Ply, Value, Window};
use crate::tt::Entry;

pub enum Singularity {
    /// Search the TT move this much deeper, or less deep if negative.
    Extend(Depth),
    /// Multi-cut: another move reaches beta too, and surely one of the two will hold.
    Cutoff(Value),
}

impl<C: SearchKernels> Searcher<'_, C> {
    /// Whether the table holds a mate from here. The principal variation follows it past the
    /// horizon, or a mate that an earlier and deeper search found would be forgotten.
    #[inline(always)]
    pub(super) fn is_on_mating_line(&self, position: &Position, ply: Ply) -> bool {
        self.tt.probe(position.key(), ply).is_some_and(|entry| {
            entry.value.plies_to_mate().is_some() && entry.bound.settles(entry.value, Value::DRAW)
        })
    }

    /// Where one move alone holds a draw, every ply is singular. Without a limit on the whole
    /// line, each would add more depth than it uses, and the search would explode.
    #[inline(always)]
    pub(super) fn room_to_extend(&self, node: &Node) -> Depth {
        let longest = self.root_depth * longest_line_percent() / 100;
        (longest - node.ply as Depth - node.depth).max(0)
    }

    /// Tests whether any other move comes near the TT move's value, at half the depth.
    #[inline(always)]
    pub(super) fn singular_search<const PV: bool>(
        &mut self,
        node: &Node,
    ) -> Result<Singularity, Aborted> {
        let (Some(entry), Some(mv)) = (node.entry, node.tt_move()) else {
            return Ok(Singularity::Extend(0));
        };
        // In a known win nearly every move of the hunted king is forced, and extensions would leave
        // no time to find the plan that mates it.
        if node.ply as Depth >= 2 * self.root_depth || is_known_win(node.window.beta) {
            return Ok(Singularity::Extend(0));
        }
        let is_worth_testing = node.depth >= singular_depth() + i32::from(node.was_pv)
            && entry.depth >= node.depth - singular_entry_slack()
            && entry.bound != Bound::Upper
            && !entry.value.is_decisive()
            && node.position.is_legal(mv);
        if !is_worth_testing {
            let is_special = is_surprise(node, entry) && node.position.is_legal(mv);
            return Ok(Singularity::Extend(is_special.into()));
        }

        let former_pv = i32::from(node.was_pv && !PV);
        let bar = entry.value - node.depth * singular_margin() * (1 + former_pv) / 16;
        let (window, depth) = (Window::reaching(bar), (node.depth - 1) / 2);
        let others = Node { window, depth, excluded: Some(mv), ..*node };
        let rival = self.search_moves::<false>(&others, 0)?.value;

        Ok(if rival < bar {
            let lead = bar - rival - i32::from(PV) * singular_pv_margin();
            let double = lead > singular_double_margin();
            let triple = lead > singular_triple_margin() && !PV;
            Singularity::Extend(1 + Depth::from(double) + Depth::from(triple))
        } else if rival >= node.window.beta && !rival.is_decisive() && !PV {
            Singularity::Cutoff(rival)
        } else if entry.value >= node.window.beta || node.expect == Expect::Cut {
            // Negative extension: the TT move has rivals, so spend the time on them.
            Singularity::Extend(-singular_demotion())
        } else {
            Singularity::Extend(0)
        })
    }
}

/// Where the depth is too low for a test, a move that has cut off from below alpha passes as singular.
#[inline(always)]
fn is_surprise(node: &Node, entry: Entry) -> bool {
    let is_behind =
        |eval: StaticEval| eval.evaluation + shallow_singular_margin() <= node.window.alpha;
    node.depth < singular_depth()
        && node.expect == Expect::Cut
        && entry.bound == Bound::Lower
        && node.eval.is_some_and(is_behind)
}
