//! A list that gives up its most promising move first.

use arrayvec::ArrayVec;
use cinto_movegen::{
    Bitboard, MAX_MOVES, Move, MoveSink, Piece, PieceKind, Position, Square, Stage,
};

use super::history::{Context, Histories};
use super::kernels::{LANES, RankingKernels};
use super::scores::{QuietScores, noisy_score};

/// A rank holds a move's score above its index, so that one `max` finds the best move.
const INDEX_BITS: u32 = MAX_MOVES.ilog2() + 1;
/// Whole vectors are written, so the last may reach past the moves.
const ROOM: usize = MAX_MOVES + LANES;

pub struct Ranking {
    moves: ArrayVec<Move, ROOM>,
    ranks: ArrayVec<i32, ROOM>,
}

impl Ranking {
    #[inline(always)]
    pub fn new() -> Self {
        Self { moves: ArrayVec::new(), ranks: ArrayVec::new() }
    }

    #[inline(always)]
    pub fn add_noisy(&mut self, position: &Position, histories: &Histories) {
        position.generate(Stage::Noisy, &mut NoisyRanker { ranking: self, position, histories });
    }

    #[inline(always)]
    pub fn add_quiet(
        &mut self,
        cpu: impl RankingKernels,
        position: &Position,
        histories: &Histories,
        context: &Context,
    ) {
        histories.prefetch(position, context);
        let mut ranker = QuietRanker { cpu, ranking: self, position, histories, context };
        position.generate(Stage::Quiet, &mut ranker);
    }

    /// Most nodes need only a few moves, so selecting beats sorting.
    #[inline(always)]
    pub fn take_best(&mut self, cpu: impl RankingKernels) -> Option<Move> {
        let best = cpu.highest(&self.ranks)?;
        Some(self.remove((best & ((1 << INDEX_BITS) - 1)) as usize))
    }

    #[inline(always)]
    pub fn retain(&mut self, keep: impl Fn(Move) -> bool) {
        for place in (0..self.moves.len()).rev() {
            if !keep(self.moves[place]) {
                self.remove(place);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, mv: Move, score: i32) {
        self.ranks.push(score << INDEX_BITS | self.moves.len() as i32);
        self.moves.push(mv);
    }

    /// Adds the first `count` of these.
    #[inline(always)]
    fn add_first(&mut self, count: usize, moves: &[Move; LANES], mut scores: [i32; LANES]) {
        let length = self.moves.len();
        for (lane, score) in scores.iter_mut().enumerate() {
            *score = *score << INDEX_BITS | (length + lane) as i32;
        }
        self.ranks.try_extend_from_slice(&scores).expect("there is room");
        self.moves.try_extend_from_slice(moves).expect("there is room");
        self.ranks.truncate(length + count);
        self.moves.truncate(length + count);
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

struct NoisyRanker<'a> {
    ranking: &'a mut Ranking,
    position: &'a Position,
    histories: &'a Histories,
}

impl MoveSink for NoisyRanker<'_> {
    #[inline(always)]
    fn push(&mut self, mv: Move) {
        self.ranking.add(mv, noisy_score(self.position, self.histories, mv));
    }
}

/// Scores quiet moves as they are generated, so that what a piece's moves share is looked up once.
struct QuietRanker<'a, C> {
    cpu: C,
    ranking: &'a mut Ranking,
    position: &'a Position,
    histories: &'a Histories,
    context: &'a Context,
}

impl<'a, C> QuietRanker<'a, C> {
    #[inline(always)]
    fn scores(&self, piece: Piece) -> QuietScores<'a> {
        QuietScores::new(piece, self.histories, self.context)
    }
}

impl<C: RankingKernels> MoveSink for QuietRanker<'_, C> {
    #[inline(always)]
    fn push(&mut self, mv: Move) {
        self.ranking.add(mv, self.scores(self.position.moved(mv)).get(mv));
    }

    #[inline(always)]
    fn push_piece_moves(&mut self, from: Square, targets: Bitboard) {
        let scores = self.scores(self.position.piece_at(from).expect("moves start from a piece"));
        if let Some((moves, scores)) = self.cpu.score_at_once(&scores, from, targets) {
            return self.ranking.add_first(targets.len(), &moves, scores);
        }
        for to in targets {
            let mv = Move::plain(from, to);
            self.ranking.add(mv, scores.get(mv));
        }
    }

    #[inline(always)]
    fn push_pawn_moves(&mut self, targets: Bitboard, delta: i8) {
        let scores = self.scores(Piece::new(self.position.side_to_move(), PieceKind::Pawn));
        for to in targets {
            let from = Square::from_index(to.index().wrapping_add_signed((-delta).into()));
            let mv = Move::plain(from, to);
            self.ranking.add(mv, scores.get(mv));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::iter::from_fn;

    use cinto_movegen::cpu::{InstructionSet, Portable};
    use cinto_movegen::dispatch;
    use rand::prelude::*;

    use super::*;
    use crate::base::PieceTo;

    fn order(
        cpu: impl RankingKernels,
        position: &Position,
        histories: &Histories,
        context: &Context,
    ) -> Vec<Move> {
        let mut ranking = Ranking::new();
        ranking.add_quiet(cpu, position, histories, context);
        from_fn(|| ranking.take_best(cpu)).collect()
    }

    #[test]
    fn every_instruction_set_gives_the_portable_order() {
        let mut rng = SmallRng::seed_from_u64(1);
        let mut histories: Box<Histories> = bytemuck::zeroed_box();
        let most_moves = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w";
        let castling = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq";
        for fen in [most_moves, castling].repeat(5) {
            let (mut position, mut earlier): (Position, _) = (fen.parse().unwrap(), [None; _]);
            for _ in 0..60 {
                let quiet = position.quiet_moves();
                let Some(&killer) = quiet.choose(&mut rng) else { break };
                let context = Context { killer: Some(killer), ..Context::new(&position, earlier) };
                for &mv in &quiet {
                    let key = context.key(&position, mv);
                    histories.reward_quiet(key, rng.random_range(-16_384..=16_384));
                }
                let expected = order(Portable, &position, &histories, &context);
                assert_eq!(expected.len(), quiet.len());
                for set in InstructionSet::available() {
                    let found = dispatch!(set, |cpu| order(cpu, &position, &histories, &context));
                    assert_eq!(found, expected, "{position} on {set:?}");
                }
                earlier = [Some(PieceTo::of(&position, killer)), earlier[0], earlier[1]];
                position = position.play_unchecked(killer);
            }
        }
    }

    #[test]
    fn every_instruction_set_finds_the_highest_rank_and_reads_no_further() {
        let mut rng = SmallRng::seed_from_u64(2);
        for length in 0..=MAX_MOVES {
            let mut ranks = vec![i32::MAX; length + 1];
            ranks[..length].fill_with(|| rng.random_range(i32::MIN..0));
            for set in InstructionSet::available() {
                let found = dispatch!(set, |cpu| cpu.highest(&ranks[..length]));
                assert_eq!(found, ranks[..length].iter().copied().max(), "{length} on {set:?}");
            }
        }
    }
}
