//! Nodes whose value the rules decide.

use cinto_movegen::{Move, Position};

use super::{SearchKernels, Searcher};
use crate::base::{MAX_PLY, Ply, Value, Window};
use crate::eval::endgames::is_dead_draw;

impl<C: SearchKernels> Searcher<'_, C> {
    /// The node's value if no search is needed. Otherwise narrows the window to what is possible.
    #[inline(always)]
    pub(super) fn settle_by_rule<const PV: bool>(
        &self,
        position: &Position,
        window: &mut Window,
        ply: Ply,
    ) -> Option<Value> {
        let draw = self.draws[ply % 2];
        if ply >= MAX_PLY || self.is_draw(position, ply) {
            return Some(draw);
        }
        if !PV && window.beta <= draw && self.can_repeat(position, ply) {
            return Some(draw);
        }
        // Mate distance pruning: nothing here is better than mating at once, or worse than mated.
        window.alpha = window.alpha.max(-Value::mate_at(ply));
        window.beta = window.beta.min(Value::mate_at(ply + 1));
        (window.alpha >= window.beta).then_some(window.alpha)
    }

    #[inline(always)]
    fn is_draw(&self, position: &Position, ply: Ply) -> bool {
        position.halfmove_clock() >= 100 && !position.is_checkmate()
            || position.is_insufficient_material()
            || self.is_repetition(position, ply)
            || is_dead_draw(position)
    }

    /// Upcoming repetition: whether one move leads back into the tree, so that a draw is in hand.
    #[inline(always)]
    fn can_repeat(&self, position: &Position, ply: Ply) -> bool {
        let mut distance = 3;
        while distance < ply && distance <= self.frames[ply].reversible_plies {
            let changed = position.occupied() ^ self.frames[ply - distance].occupied;
            if changed.len() == 2
                && let Some(from) = (changed & position.occupied()).first()
                && let Some(to) = (changed & !position.occupied()).first()
                && let Ok(after) = position.play(Move::plain(from, to))
                && after.key() == self.earlier_keys[self.earlier_keys.len() - distance]
            {
                return true;
            }
            distance += 2;
        }
        false
    }

    /// A cycle inside the tree could be played again, so there once is enough. A position from the
    /// game must have occurred twice.
    #[inline(always)]
    fn is_repetition(&self, position: &Position, ply: Ply) -> bool {
        let mut seen_before = false;
        let mut distance = 4;
        while distance <= self.frames[ply].reversible_plies {
            if self.earlier_keys[self.earlier_keys.len() - distance] == position.key() {
                if distance < ply || seen_before {
                    return true;
                }
                seen_before = true;
            }
            distance += 2;
        }
        false
    }
}

/// The value of a position without legal moves.
#[inline(always)]
pub fn mate_or_stalemate(position: &Position, ply: Ply, draw: Value) -> Value {
    if position.in_check() { -Value::mate_at(ply) } else { draw }
}
