//! Probing the tablebases inside the tree.

use std::cmp::Ordering;

use cinto_movegen::Position;

use super::{SearchKernels, Searcher};
use crate::base::{Bound, Depth, Ply, Value, Window};
use crate::tt::Entry;

/// Probes are slow, so their results are stored as if from a deeper search.
const DEPTH_BONUS: Depth = 6;
/// Checking a result for damage takes a probe for each move. That is spent near the root, where a
/// false one decides the game, and on one position in so many beyond.
const AUDITED_PLIES: Ply = 2;
const AUDITED_SHARE: u64 = 256;

pub enum Known {
    Value(Value),
    /// From `alpha` to `beta`, both included.
    Within(Window),
}

impl<C: SearchKernels> Searcher<'_, C> {
    /// The node's value, if the tables settle it. Otherwise narrows the window to what they allow.
    #[inline(always)]
    pub(super) fn settle_by_tablebases(
        &mut self,
        position: &Position,
        window: &mut Window,
        depth: Depth,
        ply: Ply,
    ) -> Known {
        let Some(range) = self.probe_tablebases(position, depth, ply) else {
            return Known::Within(Window::FULL);
        };
        let (value, bound) = if range.alpha == range.beta {
            (range.alpha, Bound::Exact)
        } else if range.alpha >= window.beta {
            (range.alpha, Bound::Lower)
        } else if range.beta <= window.alpha {
            (range.beta, Bound::Upper)
        } else {
            *window =
                Window { alpha: window.alpha.max(range.alpha), beta: window.beta.min(range.beta) };
            return Known::Within(range);
        };
        let depth = depth + DEPTH_BONUS;
        let entry = Entry { best_move: None, value, bound, depth, evaluation: None, was_pv: false };
        self.tt.store(position.key(), ply, entry);
        Known::Value(value)
    }

    /// The range of the position's value. The tables assume a fresh fifty-move clock.
    #[inline(always)]
    fn probe_tablebases(&mut self, position: &Position, depth: Depth, ply: Ply) -> Option<Window> {
        let (men, settings) = (position.occupied().len(), &self.resources.settings);
        let affordable = men < self.probe_men
            || men == self.probe_men && depth as u32 >= settings.tablebase_depth;
        if affordable && (position.halfmove_clock() == 0 || self.probes_every_node) {
            self.read_tablebases(position, ply)
        } else {
            None
        }
    }

    #[cold]
    fn read_tablebases(&mut self, position: &Position, ply: Ply) -> Option<Window> {
        // The disk may have taken a while.
        self.next_poll = self.nodes;
        let fifty_moves = self.resources.settings.tablebase_fifty_moves;
        let tablebases = &self.resources.tablebases;
        let result = tablebases.probe(position, fifty_moves)?;
        let is_audited = ply <= AUDITED_PLIES || position.key().is_multiple_of(AUDITED_SHARE);
        if is_audited && !tablebases.audit(position) {
            return None;
        }
        self.tablebase_hits += 1;
        // A win may turn out to be a mate, which is worth more.
        let win = Window { alpha: Value::tablebase_win_at(ply), beta: Value::INFINITE };
        Some(match result {
            // Later the count may have spoilt a win. A draw is one at any count.
            Ordering::Greater | Ordering::Less if position.halfmove_clock() > 0 => return None,
            Ordering::Greater => win,
            Ordering::Less => -win,
            Ordering::Equal => Window { alpha: self.draws[ply % 2], beta: self.draws[ply % 2] },
        })
    }
}
