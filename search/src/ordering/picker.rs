//! Staged move generation: hands out a node's moves, likeliest to cut off first, as they are needed.

use arrayvec::ArrayVec;
use cinto_movegen::{MAX_MOVES, Move, MoveList, PieceKind, Position, Stage as Generated};

use super::history::{Context, Histories};
use super::see::{immediate_gain, value, wins_at_least};
use super::threats::Threats;
use crate::base::params::*;

/// A rank holds a move's score above its index, so that one `max` finds the best move.
const INDEX_BITS: u32 = MAX_MOVES.ilog2() + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    WinningNoisy,
    Quiet,
    LosingNoisy,
}

/// The least that a capture must win to come before the quiet moves.
#[derive(Clone, Copy)]
pub enum Threshold {
    Fixed(i32),
    /// A capture that has often been good may seem to lose a little.
    ByHistory,
}

pub struct Picker {
    stage: Stage,
    tt_move: Option<Move>,
    threshold: Threshold,
    /// The moves of this stage that are not yet handed out, and their ranks.
    moves: MoveList,
    ranks: ArrayVec<i32, MAX_MOVES>,
    /// Noisy moves that were put off until last.
    losing: MoveList,
    next_losing: usize,
}

impl Picker {
    /// `tt_move` may be illegal.
    #[inline(always)]
    pub fn new(tt_move: Option<Move>, threshold: Threshold) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            threshold,
            moves: MoveList::new(),
            losing: ArrayVec::new(),
            next_losing: 0,
            ranks: ArrayVec::new(),
        }
    }

    /// The next legal move. Without a context, quiet moves are left out from here on.
    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        histories: &Histories,
        quiets: Option<&Context>,
    ) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if let Some(mv) = self.tt_move
                && position.is_legal(mv)
                && (quiets.is_some() || position.is_noisy(mv))
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::WinningNoisy;
            self.rank_noisy(position, histories);
        }
        if self.stage == Stage::WinningNoisy {
            while let Some(mv) = self.take_best() {
                let threshold = match self.threshold {
                    Threshold::Fixed(least) => least,
                    Threshold::ByHistory => {
                        -noisy_score(position, histories, mv) / order_see_divisor()
                    }
                };
                if is_sensible_promotion(mv) && wins_at_least(position, mv, threshold) {
                    return Some(mv);
                }
                self.losing.push(mv);
            }
            self.stage = Stage::Quiet;
            if let Some(context) = quiets {
                self.rank_quiet(position, histories, context);
            }
        }
        if self.stage == Stage::Quiet {
            if quiets.is_some()
                && let Some(mv) = self.take_best()
            {
                return Some(mv);
            }
            self.stage = Stage::LosingNoisy;
        }
        self.next_losing += 1;
        self.losing.get(self.next_losing - 1).copied()
    }

    /// Of the quiet moves that are left, keeps only the checks.
    #[inline(always)]
    pub fn keep_only_checks(&mut self, position: &Position, threats: &Threats) {
        if self.stage == Stage::Quiet {
            for place in (0..self.moves.len()).rev() {
                let mv = self.moves[place];
                if !threats.gives_check(position.moved(mv).kind(), mv) {
                    self.remove(place);
                }
            }
        }
    }

    /// Whether only captures that lose, and under-promotions, are left.
    #[inline(always)]
    pub fn is_at_losing_moves(&self) -> bool {
        self.stage == Stage::LosingNoisy
    }

    #[inline(always)]
    fn rank_noisy(&mut self, position: &Position, histories: &Histories) {
        position.generate(Generated::Noisy, &mut self.moves);
        for (index, &mv) in self.moves.iter().enumerate() {
            self.ranks.push(noisy_score(position, histories, mv) << INDEX_BITS | index as i32);
        }
    }

    #[inline(always)]
    fn rank_quiet(&mut self, position: &Position, histories: &Histories, context: &Context) {
        histories.prefetch(position, context);
        self.moves.clear();
        position.generate(Generated::Quiet, &mut self.moves);
        for (index, &mv) in self.moves.iter().enumerate() {
            let kind = position.moved(mv).kind();
            let is_safe_check = context.threats.gives_check(kind, mv)
                && context.threats.situation(mv).is_multiple_of(2);
            let score = histories.quiet(context.key(position, mv))
                + order_threat_weight() * value(kind) * context.threats.relief(kind, mv)
                + order_check_bonus() * i32::from(is_safe_check)
                + order_killer_bonus() * i32::from(context.killer == Some(mv));
            self.ranks.push(score << INDEX_BITS | index as i32);
        }
    }

    /// Most nodes need only a few moves, so selecting beats sorting.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        loop {
            let place = (self.ranks.iter().copied().max()? & ((1 << INDEX_BITS) - 1)) as usize;
            let mv = self.remove(place);
            if Some(mv) != self.tt_move {
                return Some(mv);
            }
        }
    }

    #[inline(always)]
    fn remove(&mut self, place: usize) -> Move {
        self.ranks.swap_remove(place);
        if let Some(moved) = self.ranks.get_mut(place) {
            *moved = *moved >> INDEX_BITS << INDEX_BITS | place as i32;
        }
        self.moves.swap_remove(place)
    }
}

/// Most valuable victim (MVV) first, with capture history in the place of LVA.
#[inline(always)]
fn noisy_score(position: &Position, histories: &Histories, mv: Move) -> i32 {
    order_victim_weight() * immediate_gain(position, mv) + histories.noisy(position, mv)
}

#[inline(always)]
fn is_sensible_promotion(mv: Move) -> bool {
    mv.promotion().is_none_or(|piece| piece == PieceKind::Queen)
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn every_legal_move_comes_once_whatever_the_table_suggests() {
        let mut rng = SmallRng::seed_from_u64(1);
        let histories: Box<Histories> = bytemuck::zeroed_box();
        let mut position = Position::default();
        for _ in 0..3000 {
            let mut legal = position.legal_moves().to_vec();
            let Some(&played) = legal.choose(&mut rng) else {
                position = Position::default();
                continue;
            };
            let context = Context::new(&position, [None; _]);
            legal.sort_by_key(|mv| mv.to_bits());
            for tt_move in [None, Some(played), Move::from_bits(rng.random())] {
                let mut picker = Picker::new(tt_move, Threshold::ByHistory);
                let mut picked: Vec<Move> =
                    std::iter::from_fn(|| picker.next(&position, &histories, Some(&context)))
                        .collect();
                assert!(tt_move != Some(played) || picked[0] == played);
                picked.sort_by_key(|mv| mv.to_bits());
                assert_eq!(picked, legal, "{position}");
            }
            position = position.play_unchecked(played);
        }
    }
}
