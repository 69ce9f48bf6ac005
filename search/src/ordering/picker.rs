//! Staged move generation: hands out a node's moves, likeliest to cut off first, as they are needed.

use cinto_movegen::{Move, MoveList, PieceKind, Position};

use super::history::{Context, Histories};
use super::kernels::RankingKernels;
use super::ranking::Ranking;
use super::scores::noisy_score;
use super::see::wins_at_least;
use super::threats::Threats;
use crate::base::params::*;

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

pub struct Picker<C> {
    cpu: C,
    stage: Stage,
    tt_move: Option<Move>,
    threshold: Threshold,
    /// The moves of this stage that are not yet handed out.
    ranking: Ranking,
    /// Noisy moves that were put off until last.
    losing: MoveList,
    next_losing: usize,
}

impl<C: RankingKernels> Picker<C> {
    /// `tt_move` may be illegal.
    #[inline(always)]
    pub fn new(cpu: C, tt_move: Option<Move>, threshold: Threshold) -> Self {
        Self {
            cpu,
            stage: Stage::TtMove,
            tt_move,
            threshold,
            ranking: Ranking::new(),
            losing: MoveList::new(),
            next_losing: 0,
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
            self.ranking.add_noisy(position, histories);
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
                self.ranking.add_quiet(self.cpu, position, histories, context);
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
            self.ranking.retain(|mv| threats.gives_check(position, mv));
        }
    }

    /// Whether only captures that lose, and under-promotions, are left.
    #[inline(always)]
    pub fn is_at_losing_moves(&self) -> bool {
        self.stage == Stage::LosingNoisy
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        loop {
            let mv = self.ranking.take_best(self.cpu)?;
            if Some(mv) != self.tt_move {
                return Some(mv);
            }
        }
    }
}

#[inline(always)]
fn is_sensible_promotion(mv: Move) -> bool {
    mv.promotion().is_none_or(|piece| piece == PieceKind::Queen)
}

#[cfg(test)]
mod tests {
    use cinto_movegen::cpu::Portable;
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
                let mut picker = Picker::new(Portable, tt_move, Threshold::ByHistory);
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
