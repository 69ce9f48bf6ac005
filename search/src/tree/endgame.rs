//! Probing the tablebases inside the tree.

use std::cmp::Ordering;

use cinto_movegen::Position;

use super::searcher::Searcher;
use crate::nnue::Kernels;
use crate::table::Entry;
use crate::value::{Bound, Depth, Ply, Value};

/// Probes are slow, so their results are stored as if from a deeper search.
const DEPTH_BONUS: Depth = 6;

impl<C: Kernels> Searcher<'_, C> {
    /// The position's value, if the tables have it. They assume a fresh fifty-move clock.
    #[inline(always)]
    pub(super) fn probe_tablebases(
        &mut self,
        position: &Position,
        depth: Depth,
        ply: Ply,
    ) -> Option<Value> {
        let (men, settings) = (position.occupied().len(), &self.job.equipment.settings);
        let affordable = men < self.job.probe_men
            || men == self.job.probe_men && depth as u32 >= settings.tablebase_depth;
        if affordable && position.halfmove_clock() == 0 {
            self.read_tablebases(position, depth, ply)
        } else {
            None
        }
    }

    #[cold]
    fn read_tablebases(&mut self, position: &Position, depth: Depth, ply: Ply) -> Option<Value> {
        if position.is_checkmate() {
            return Some(-Value::mate_at(ply));
        }
        // The disk may have taken a while.
        self.next_poll = self.nodes;
        let equipment = &self.job.equipment;
        let fifty_moves = equipment.settings.tablebase_fifty_moves;
        let value = match equipment.tablebases.probe(position, fifty_moves)? {
            Ordering::Greater => Value::tablebase_win_at(ply),
            Ordering::Less => -Value::tablebase_win_at(ply),
            Ordering::Equal => Value::DRAW,
        };
        self.job.tablebase_hits.add(1);
        let (bound, depth) = (Bound::Exact, depth + DEPTH_BONUS);
        let entry = Entry { best_move: None, value, bound, depth, evaluation: None, was_pv: false };
        self.table.store(position.key(), ply, entry);
        Some(value)
    }
}
