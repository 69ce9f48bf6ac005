//! A line of play, and what it does to the material.

use cinto_movegen::{Bitboard, Color, Move, PieceKind, Position, Square};
use cinto_search::exchange::{value, wins_at_least};

/// A search's line is not trusted beyond this many plies.
const HORIZON: usize = 14;
/// A gain must have been made by this ply.
const LATEST_GAIN: usize = 10;

#[derive(Clone)]
pub struct Variation {
    pub moves: Vec<Move>,
    /// Before each move, and after the last.
    positions: Vec<Position>,
}

/// Where a line has made its point.
#[derive(Clone, Copy)]
pub struct Payoff {
    pub plies: usize,
    /// In centipawns of material, for the side that starts.
    pub gain: i32,
}

impl Variation {
    pub fn new(start: &Position, moves: impl IntoIterator<Item = Move>) -> Self {
        let (moves, mut positions) = (Vec::from_iter(moves), vec![*start]);
        for (ply, &mv) in moves.iter().enumerate() {
            positions.push(positions[ply].play_unchecked(mv));
        }
        Self { moves, positions }
    }

    pub fn cut(&self, plies: usize) -> Self {
        Self::new(self.at(0), self.moves.iter().copied().take(plies))
    }

    /// The position after this many plies.
    pub fn at(&self, ply: usize) -> &Position {
        &self.positions[ply]
    }

    pub fn end(&self) -> &Position {
        self.at(self.moves.len())
    }

    pub fn starter(&self) -> Color {
        self.at(0).side_to_move()
    }

    /// What the side that starts has won after this many plies.
    pub fn gain(&self, ply: usize) -> i32 {
        lead(self.at(ply), self.starter()) - lead(self.at(0), self.starter())
    }

    /// The plies after which no exchange is under way, so that things can be counted.
    pub fn rests(&self) -> Vec<usize> {
        let is_at_rest = |&ply: &usize| {
            let position = self.at(ply);
            let goes_on = match self.moves.get(ply) {
                Some(&next) => position.is_noisy(next) || self.at(ply + 1).in_check(),
                None => position.noisy_moves().iter().any(|&mv| wins_at_least(position, mv, 1)),
            };
            !goes_on && !position.in_check()
        };
        (1..=self.moves.len().min(HORIZON)).filter(is_at_rest).collect()
    }

    /// The first place at which the side that starts has most of what it wins and keeps.
    pub fn payoff(&self, stake: i32) -> Option<Payoff> {
        self.payoff_by(LATEST_GAIN, stake)
    }

    /// The same, for what it wins by this ply.
    pub fn payoff_by(&self, latest: usize, stake: i32) -> Option<Payoff> {
        // Where the starter is to move, anything that it goes on to do only adds to the gain.
        let is_safe = |ply: usize| {
            let position = self.at(ply);
            ply.is_multiple_of(2) && !position.in_check()
                || self.moves.get(ply).is_some_and(|&next| !position.is_noisy(next))
                    && !self.at(ply + 1).in_check()
        };
        let (rests, last) = (self.rests(), self.moves.len().min(HORIZON));
        let places: Vec<_> =
            (1..=last).filter(|ply| is_safe(*ply) || rests.contains(ply)).collect();
        let kept = |&plies: &usize| {
            let later = rests.iter().copied().filter(|&ply| ply > plies).take(2);
            let gain = later.fold(self.gain(plies), |least, ply| least.min(self.gain(ply)));
            Payoff { plies, gain }
        };
        let payoffs: Vec<_> = places.iter().filter(|&&ply| ply <= latest).map(kept).collect();
        let most = payoffs.iter().map(|payoff| payoff.gain).max()?;
        payoffs.into_iter().find(|payoff| payoff.gain >= stake.max(most * 3 / 5))
    }

    /// What the side that starts has won or lost once things have settled: the least and the most.
    pub fn outcome(&self) -> Option<(i32, i32)> {
        let rests = self.rests();
        let early = rests.iter().filter(|&&ply| ply <= LATEST_GAIN).count().max(1);
        let gains = rests.iter().take(early + 1).rev().take(2).map(|&ply| self.gain(ply));
        gains.clone().min().zip(gains.max())
    }

    /// The ply at which the man that stands on `square` after `ply` plies is taken, wherever it goes.
    pub fn fall_of(&self, mut square: Square, ply: usize) -> Option<usize> {
        for (ply, mv) in self.moves.iter().enumerate().skip(ply) {
            if mv.from() == square {
                square = mv.landing();
            } else if mv.to() == square {
                return (!mv.is_castling()).then_some(ply);
            }
        }
        None
    }

    /// The men that a side has lost, and those that it has won, once like is set against like.
    pub fn trade(&self, side: Color) -> [Vec<PieceKind>; 2] {
        let (mut lists, mut promoted) = ([Vec::new(), Vec::new()], Vec::new());
        for (ply, &mv) in self.moves.iter().enumerate() {
            // A queen that the line itself has made was a pawn at its start.
            let was_pawn = promoted.contains(&ply);
            promoted.extend(mv.promotion().and_then(|_| self.fall_of(mv.to(), ply + 1)));
            let Some(taken) = self.at(ply).captured(mv) else { continue };
            let taken = if was_pawn { PieceKind::Pawn } else { taken };
            let own = usize::from(self.at(ply).side_to_move() == side);
            match lists[1 - own].iter().position(|&other| value(other) == value(taken)) {
                Some(like) => drop(lists[1 - own].remove(like)),
                None => lists[own].push(taken),
            }
        }
        lists.iter_mut().for_each(|list| list.sort_by(|one, other| other.cmp(one)));
        lists
    }
}

/// Those of both sides, kings and pawns aside.
pub fn pieces(position: &Position) -> Bitboard {
    position.occupied() & !position.by_kind(PieceKind::Pawn) & !position.by_kind(PieceKind::King)
}

pub fn lead(position: &Position, us: Color) -> i32 {
    let count = |color, kind| position.pieces(color, kind).len() as i32;
    PieceKind::ALL.into_iter().map(|kind| value(kind) * (count(us, kind) - count(!us, kind))).sum()
}

#[cfg(test)]
impl Variation {
    pub fn parse(fen: &str, moves: &str) -> Self {
        let start: Position = fen.parse().unwrap();
        let mut position = start;
        let play = |text| position.parse_san(text).inspect(|&mv| position.advance(mv)).unwrap();
        Self::new(&start, moves.split(' ').map(play).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_queen_that_is_taken_counts_as_the_pawn_that_it_was() {
        let line = Variation::parse("4k3/8/8/8/8/8/6p1/4K2R b", "g1=Q Rxg1");
        assert_eq!(line.trade(Color::Black), [vec![PieceKind::Pawn], vec![]]);
    }
}
