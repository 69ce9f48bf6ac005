//! Mates that have been proved, kept from one search to the next so that they are delivered.

use std::collections::HashMap;

use cinto_movegen::{Move, Position};

use super::mate_in_one;
use crate::base::Ply;

/// With this many, of 16 bytes each, the old ones are dropped before another mate is taken in.
const MOST_POSITIONS: usize = 100_000;
/// A mate of this length is cheap to find again, where the move has not been kept.
const SHORT: Ply = 3;

/// For each position of the attacker's, the move, and the most plies that the mate then takes.
#[derive(Default)]
pub struct Proofs(HashMap<u64, (Move, u8)>);

impl Proofs {
    /// Tries the moves that `advice` gives against every defence, in at most `effort` positions.
    /// Only what holds is kept, so the advice need not be sound.
    pub fn learn(
        &mut self,
        root: &Position,
        plies: Ply,
        mut effort: u64,
        advice: impl Fn(&Position) -> Option<Move>,
    ) {
        if self.0.len() >= MOST_POSITIONS {
            self.0.clear();
        }
        self.attack(root, plies, &mut effort, &advice);
    }

    /// The mate against the longest defence, if the side to move is known to have one.
    pub fn line(&self, root: &Position) -> Option<Vec<Move>> {
        let (mut position, mut line) = (*root, Vec::new());
        self.0.get(&root.key())?;
        while let Some((mv, _)) = self.known(&position) {
            line.push(mv);
            position = position.play(mv).ok()?;
            let length = |&mv: &Move| self.known(&position.play_unchecked(mv)).map(|it| it.1);
            let Some(defence) = position.legal_moves().into_iter().max_by_key(length) else {
                return Some(line);
            };
            line.push(defence);
            position.advance(defence);
        }
        None
    }

    /// Counted so that the fifty-move rule cannot intervene, even if no move resets the count.
    fn known(&self, position: &Position) -> Option<(Move, Ply)> {
        let kept = self.0.get(&position.key()).map(|&(mv, plies)| (mv, Ply::from(plies)));
        let known = kept.or_else(|| Some((mate_in_one(position)?, 1)));
        known.filter(|(_, plies)| position.halfmove_clock() as Ply + plies <= 100)
    }

    fn attack(
        &mut self,
        position: &Position,
        most: Ply,
        effort: &mut u64,
        advice: &impl Fn(&Position) -> Option<Move>,
    ) -> Option<Ply> {
        *effort = effort.checked_sub(1)?;
        if let Some((_, plies)) = self.known(position).filter(|&(_, plies)| plies <= most) {
            return Some(plies);
        } else if most < SHORT {
            return None;
        }
        let advised = advice(position).filter(|&mv| position.is_legal(mv)).map(|mv| (mv, most));
        let others = position.legal_moves().into_iter().map(|mv| (mv, SHORT));
        let (mv, plies) = advised.into_iter().chain(others).find_map(|(mv, most)| {
            let after = position.play_unchecked(mv);
            let mut defend = |mv| self.attack(&after.play_unchecked(mv), most - 2, effort, advice);
            let longest = after
                .legal_moves()
                .into_iter()
                .try_fold(None, |longest: Option<Ply>, mv| Some(longest.max(Some(defend(mv)?))));
            Some((mv, longest?? + 2))
        })?;
        self.0.insert(position.key(), (mv, plies as u8));
        Some(plies)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_advice_that_holds_against_every_defence_is_kept() {
        let mate_in_three: Position = "r1r3k1/5ppp/8/8/8/4R3/4RPPP/4RK2 w - -".parse().unwrap();
        let advice = |position: &Position| {
            position.legal_moves().into_iter().find(|mv| mv.to() == cinto_movegen::Square::E8)
        };
        for (root, plies, effort, expected) in [
            (mate_in_three, 9, 9999, Some(5)),
            (mate_in_three, 3, 9999, None),
            (mate_in_three, 9, 1, None),
            ("r5k1/5pp1/7p/8/8/4R3/4RPPP/5K2 w - -".parse().unwrap(), 9, 9999, None),
        ] {
            let mut proofs = Proofs::default();
            proofs.learn(&root, plies, effort, advice);
            assert_eq!(proofs.line(&root).map(|line| line.len()), expected, "{root}");
        }
    }
}
