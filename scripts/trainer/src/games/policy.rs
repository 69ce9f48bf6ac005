//! Drawing plausible moves with no search and no network, in a fraction of a microsecond.
//!
//! Captures go by static exchange evaluation. Quiet moves go by piece-square tables, which are
//! fitted at the start to what the network thinks of such moves.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use cinto_movegen::{Bitboard, MAX_MOVES, Move, MoveList, PieceKind, Position, Square, Stage};
use cinto_search::exchange::{immediate_gain, wins_at_least};
use cinto_search::nnue::Evaluator;
use rand::prelude::*;

use crate::Rng;

const PHASES: usize = 4;
/// For leaving a square and for reaching one, by phase and kind.
const TERMS: usize = PHASES * 6 * 2 * 64;
/// A move that is this much better, in the search's units, is e times as likely.
const TEMPERATURE: f32 = 22.0;
/// How many times as likely a move is if it takes an endangered piece away.
const RESCUE: f32 = 40.0;
const CASTLING: f32 = 10.0;
/// The chance that a move is kept although it gives material away.
const SACRIFICE: f32 = 0.02;
/// The chances of drawing a capture that wins material, and one that trades evenly.
const WIN: f32 = 0.95;
const TRADE: f32 = 0.2;

pub struct Policy {
    /// A quiet move's weight is the product of two of these.
    weights: Vec<f32>,
}

impl Policy {
    /// One to which all quiet moves are alike.
    pub fn uniform() -> Self {
        Self { weights: vec![1.0; TERMS] }
    }

    /// Fits the tables to how quiet moves change the network's value in these positions.
    pub fn fit(positions: &[Position], evaluator: &mut Evaluator, rng: &mut Rng) -> Self {
        let (mut gains, mut counts) = (vec![0.0_f32; TERMS], vec![0.0_f32; TERMS]);
        for position in positions.iter().filter(|position| is_quiet(position)) {
            let before = evaluator.evaluate_alone(position);
            let mut moves = position.quiet_moves();
            moves.retain(|mv| before.abs() < 500 && wins_at_least(position, *mv, 0));
            let mut gain = |mv| -evaluator.evaluate_alone(&position.play_unchecked(mv)) - before;
            let tried: Vec<_> =
                moves.sample(rng, 8).map(|&mv| (mv, gain(mv).clamp(-200, 200))).collect();
            let mean = tried.iter().map(|(_, gain)| gain).sum::<i32>() as f32 / tried.len() as f32;
            for (mv, gain) in tried {
                let terms = View::of(position).terms(position, mv);
                let error = gain as f32 - mean - gains[terms[0]] - gains[terms[1]];
                for term in terms {
                    counts[term] += 1.0;
                    gains[term] += error / (counts[term] + 8.0);
                }
            }
        }
        Self { weights: gains.iter().map(|gain| (gain / TEMPERATURE).exp()).collect() }
    }

    /// Replaces `drawn` with up to `count` different legal moves, and at least one if there is any.
    pub fn draw(&self, position: &Position, count: usize, drawn: &mut MoveList, rng: &mut Rng) {
        drawn.clear();
        position.generate(Stage::Noisy, drawn);
        drawn.retain(|mv| rng.random::<f32>() < chance_of_noisy(position, *mv, count));
        if drawn.len() > count {
            drawn.sort_by_key(|&mv| Reverse(immediate_gain(position, mv)));
            drawn.truncate(count);
        } else if drawn.len() < count {
            self.add_quiet_moves(position, count, drawn, rng);
        }
        if drawn.is_empty() && count > 0 {
            drawn.extend(position.legal_moves().choose(rng).copied());
        }
    }

    /// The position after some drawn moves, or after as many as there are.
    pub fn wander(&self, mut position: Position, plies: usize, rng: &mut Rng) -> Position {
        let mut drawn = MoveList::new();
        for _ in 0..plies {
            self.draw(&position, 1, &mut drawn, rng);
            drawn.iter().for_each(|&mv| position.advance(mv));
        }
        position
    }

    fn add_quiet_moves(
        &self,
        position: &Position,
        count: usize,
        drawn: &mut MoveList,
        rng: &mut Rng,
    ) {
        let (mut moves, mut weights) = (MoveList::new(), ArrayVec::<f32, MAX_MOVES>::new());
        position.generate(Stage::Quiet, &mut moves);
        let (view, endangered) = (View::of(position), endangered(position));
        weights.extend(moves.iter().map(|&mv| {
            let [from, to] = view.terms(position, mv).map(|term| self.weights[term]);
            let rescue = [1.0, RESCUE][usize::from(endangered.contains(mv.from()))];
            if mv.is_castling() { CASTLING } else { from * to * rescue }
        }));
        let mut total: f32 = weights.iter().sum();
        while drawn.len() < count && !moves.is_empty() {
            let mut left = total * rng.random::<f32>();
            let index = weights.iter().position(|weight| {
                left -= weight;
                left <= 0.0
            });
            let mv = moves.swap_remove(index.unwrap_or(0));
            total -= weights.swap_remove(index.unwrap_or(0));
            if wins_at_least(position, mv, 0) || rng.random::<f32>() < SACRIFICE {
                drawn.push(mv);
            }
        }
    }
}

/// Whether a static evaluation can be right: there is no check, and no material to be won.
pub fn is_quiet(position: &Position) -> bool {
    !position.in_check() && prey(position).is_empty()
}

/// The squares on which the side to move can win material.
fn prey(position: &Position) -> Bitboard {
    let mut captures = MoveList::new();
    position.generate(Stage::Noisy, &mut captures);
    captures.iter().filter(|&&mv| wins_at_least(position, mv, 1)).map(|mv| mv.to()).collect()
}

/// The squares on which the side to move would lose material if it passed.
fn endangered(position: &Position) -> Bitboard {
    position.pass().map_or(Bitboard::EMPTY, |passed| prey(&passed))
}

/// The more moves are asked for, the likelier a doubtful one is among them.
fn chance_of_noisy(position: &Position, mv: Move, count: usize) -> f32 {
    let underpromotes = mv.promotion().is_some_and(|piece| piece != PieceKind::Queen);
    let chance = if underpromotes || !wins_at_least(position, mv, 0) {
        SACRIFICE / 2.0
    } else if wins_at_least(position, mv, 1) {
        WIN
    } else {
        TRADE
    };
    chance * count as f32
}

/// Which tables apply, and how they see the board: from the mover's back rank, its king on the left.
#[derive(Clone, Copy)]
struct View {
    phase: usize,
    turn: usize,
}

impl View {
    fn of(position: &Position) -> Self {
        let us = position.side_to_move();
        let corner = if position.king(us).file() < 4 { Square::A1 } else { Square::H1 };
        let phase = ((position.occupied().len() - 1) / 8).min(PHASES - 1);
        Self { phase, turn: corner.relative_to(us).index() }
    }

    #[inline(always)]
    fn terms(self, position: &Position, mv: Move) -> [usize; 2] {
        let table = (self.phase * 6 + position.moved(mv).kind().index()) * 128;
        [table + (mv.from().index() ^ self.turn), table + 64 + (mv.to().index() ^ self.turn)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share_of(fen: &str, is_wanted: impl Fn(Move) -> bool) -> usize {
        let (position, rng) = (fen.parse().unwrap(), &mut Rng::seed_from_u64(1));
        let mut drawn = MoveList::new();
        let mut draw = || {
            Policy::uniform().draw(&position, 1, &mut drawn, rng);
            drawn[0]
        };
        (0..100).filter(|_| is_wanted(draw())).count()
    }

    #[test]
    fn it_mostly_takes_what_hangs_and_saves_what_is_attacked() {
        assert!(share_of("4k3/8/8/3q4/8/2N5/PP6/4K3 w - -", |mv| mv.to_string() == "c3d5") > 85);
        assert!(share_of("4k3/8/8/4p3/3p4/2N5/PP4PP/4K3 w - -", |mv| mv.from().index() == 18) > 85);
    }

    #[test]
    fn a_forced_move_is_drawn_even_if_it_loses_material() {
        assert_eq!(share_of("6k1/8/8/8/8/5Q2/6PP/r6K w - -", |mv| mv.to().rank() == 0), 100);
    }
}
