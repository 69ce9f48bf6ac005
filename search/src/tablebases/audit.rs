//! Catching a table that is damaged inside. Any bytes decode to some value, but a position's value
//! must be that of its best move, and damage soon breaks that rule.

use cinto_movegen::{Move, Position};
use shakmaty_syzygy::Metric;

use super::Tablebases;

/// A stored distance may be rounded by a ply, both before a move and after it.
const ROUNDING: i32 = 2;

impl Tablebases {
    /// Checks every value that the choice of a move at the root rests on.
    pub(super) fn audit_root(&self, root: &Position) {
        let children = root.legal_moves().into_iter().map(|mv| root.play_unchecked(mv));
        if std::iter::once(*root).chain(children).all(|position| self.audit(&position)) {
            self.audit_distance(root);
        }
    }

    /// Whether a position's result agrees with those after its moves, as far as the tables reach.
    /// If not, the table that is to blame is taken out of use.
    pub(crate) fn audit(&self, position: &Position) -> bool {
        let moves = position.legal_moves();
        let result = |position: &Position| Some(self.wdl(position)?.signum());
        let after = |&mv: &Move| Some(-result(&position.play_unchecked(mv))?);
        let best = moves
            .iter()
            .map(after)
            .collect::<Option<Vec<_>>>()
            .and_then(|all| all.into_iter().max());
        if best.zip(result(position)).is_none_or(|(best, own)| best == own) {
            return true;
        }
        // A capture or a promotion leads to another table, where the fault may lie.
        let mut others = moves.iter().filter(|&&mv| position.is_noisy(mv));
        if others.all(|&mv| self.audit(&position.play_unchecked(mv))) {
            self.condemn(position, Metric::Wdl);
        }
        false
    }

    /// The winner must be one ply further from a capture, pawn move or mate than after its best move.
    fn audit_distance(&self, position: &Position) -> Option<()> {
        let distance = |position: &Position| Some(self.dtz(position)?.ignore_rounding().0);
        // Past a hundred plies, the tables count in another way.
        let own = distance(position).filter(|own| (1..100 - ROUNDING).contains(own))?;
        let mut least = i32::MAX;
        for mv in position.legal_moves() {
            let child = position.play_unchecked(mv);
            if self.wdl(&child)? == shakmaty_syzygy::Wdl::Loss {
                let is_zeroing = child.halfmove_clock() == 0 || child.is_checkmate();
                least = least.min(if is_zeroing { 1 } else { 1 - distance(&child)? });
            }
        }
        (own.abs_diff(least) > ROUNDING as u32).then(|| self.condemn(position, Metric::Dtz))
    }
}
