//! Quiescence search (qsearch): playing out the captures, so that only quiet positions count.

use cinto_movegen::{Move, Position, enter};

use super::search::tt_cutoff;
use super::{Aborted, Best, Node, SearchKernels, Searched, Searcher};
use crate::base::params::*;
use crate::base::{Ply, Value, Window};
use crate::ordering::see::{immediate_gain, wins_at_least};
use crate::ordering::{Picker, Threshold};

impl<C: SearchKernels> Searcher<'_, C> {
    #[inline(always)]
    pub(super) fn qsearch<const PV: bool>(
        &mut self,
        position: &Position,
        window: Window,
        ply: Ply,
    ) -> Searched {
        enter!(self.cpu, self.qsearch_node::<PV>(position, window, ply))
    }

    #[inline(always)]
    fn qsearch_node<const PV: bool>(
        &mut self,
        position: &Position,
        mut window: Window,
        ply: Ply,
    ) -> Searched {
        self.visit::<PV>(ply)?;
        if let Some(value) = self.settle_by_rule::<PV>(position, &mut window, ply) {
            return Ok(value);
        }
        let entry = self.tt.probe(position.key(), ply);
        if !PV && let Some(value) = tt_cutoff(position, entry, window, 0) {
            return Ok(value);
        }

        let eval = self.evaluate(position, entry, ply);
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let node = Node { entry, was_pv, eval, ..Node::new(position, window, 0, ply) };

        // Out of check, nobody has to capture: the estimate can be had by standing pat.
        let standing = eval.map_or(-Value::mate_at(ply), |eval| eval.estimate);
        if eval.is_some() && standing >= window.beta {
            self.remember_evaluation(&node);
            return Ok(standing.towards(window.beta));
        }
        let mut best = self.search_captures::<PV>(&node, Best { value: standing, mv: None })?;
        if best.value >= window.beta {
            // Without a full search, a margin over beta is partly luck.
            best.value = best.value.towards(window.beta);
        }
        self.remember(&node, best);
        Ok(best.value)
    }

    /// Tries the promising captures, and in check also quiet moves until one avoids mate.
    #[inline(always)]
    fn search_captures<const PV: bool>(
        &mut self,
        node: &Node,
        mut best: Best,
    ) -> Result<Best, Aborted> {
        let Node { position, mut window, ply, .. } = *node;
        window.alpha = window.alpha.max(best.value);
        let evasions = node.eval.is_none().then(|| self.context(position, ply));
        let mut picker =
            Picker::new(self.cpu, node.tt_move(), Threshold::Fixed(-qsearch_see_margin()));
        let mut searched = 0;

        loop {
            let quiets = evasions.as_ref().filter(|_| best.value.is_loss());
            let Some(mv) = picker.next(position, self.histories, quiets) else { break };
            self.tt.prefetch(position.likely_key_after(mv));
            if !best.value.is_loss() {
                if picker.is_at_losing_moves() {
                    break;
                }
                if !self.is_recapture(mv, ply) {
                    if searched >= qsearch_moves() {
                        continue;
                    } else if let Some(most) = futile_value(node, mv, window.alpha) {
                        best.value = best.value.max(most);
                        continue;
                    }
                }
            }

            searched += 1;
            let child = &mut { *position };
            self.descend(child, ply, mv);
            let value = -self.qsearch::<PV>(child, -window, ply + 1)?;
            self.ascend();

            if self.record::<PV>(&mut best, &mut window, ply, mv, value) {
                break;
            }
        }
        Ok(best)
    }

    #[inline(always)]
    fn is_recapture(&self, mv: Move, ply: Ply) -> bool {
        self.frames[ply].last_moves[0].is_some_and(|last| last.to() == mv.to())
    }
}

/// Delta pruning: the most that a capture can be worth, if that is too little to pass alpha.
#[inline(always)]
fn futile_value(node: &Node, mv: Move, alpha: Value) -> Option<Value> {
    let level = node.eval?.evaluation + qsearch_futility_margin();
    let most = level + immediate_gain(node.position, mv) * qsearch_value_percent() / 100;
    if most <= alpha {
        Some(most)
    } else {
        (level <= alpha && !wins_at_least(node.position, mv, 1)).then_some(level)
    }
}
