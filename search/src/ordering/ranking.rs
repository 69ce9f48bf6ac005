//! How promising each move is, and a list that gives up its most promising move first.

use arrayvec::ArrayVec;
use cinto_movegen::{
    Bitboard, MAX_MOVES, Move, MoveList, MoveSink, Piece, PieceKind, Position, Square, Stage,
};

use super::history::{Context, Histories};
use super::see::{immediate_gain, value};
use crate::base::params::*;

/// A rank holds a move's score above its index, so that one `max` finds the best move.
const INDEX_BITS: u32 = MAX_MOVES.ilog2() + 1;

pub struct Ranking {
    moves: MoveList,
    ranks: ArrayVec<i32, MAX_MOVES>,
}

impl Ranking {
    #[inline(always)]
    pub fn new() -> Self {
        Self { moves: MoveList::new(), ranks: ArrayVec::new() }
    }

    #[inline(always)]
    pub fn add_noisy(&mut self, position: &Position, histories: &Histories) {
        position.generate(Stage::Noisy, &mut NoisyRanker { ranking: self, position, histories });
    }

    #[inline(always)]
    pub fn add_quiet(&mut self, position: &Position, histories: &Histories, context: &Context) {
        histories.prefetch(position, context);
        let mut ranker = QuietRanker { ranking: self, position, histories, context };
        position.generate(Stage::Quiet, &mut ranker);
    }

    /// Most nodes need only a few moves, so selecting beats sorting.
    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Move> {
        let best = self.ranks.iter().copied().max()?;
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
pub fn noisy_score(position: &Position, histories: &Histories, mv: Move) -> i32 {
    order_victim_weight() * immediate_gain(position, mv) + histories.noisy(position, mv)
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
struct QuietRanker<'a> {
    ranking: &'a mut Ranking,
    position: &'a Position,
    histories: &'a Histories,
    context: &'a Context,
}

impl QuietRanker<'_> {
    #[inline(always)]
    fn rank(&mut self, piece: Piece, targets: Bitboard, move_to: impl Fn(Square) -> Move) {
        let Context { threats, killer, .. } = self.context;
        let history = self.histories.quiet_of(piece, self.context);
        let kind = piece.kind();
        let (danger, safe_checks) = (threats.danger_to(kind), threats.safe_checks(kind));
        for to in targets {
            let mv = move_to(to);
            let relief = i32::from(danger.contains(mv.from())) - i32::from(danger.contains(to));
            let score = history(mv)
                + order_threat_weight() * value(kind) * relief
                + order_check_bonus() * i32::from(safe_checks.contains(to))
                + order_killer_bonus() * i32::from(*killer == Some(mv));
            self.ranking.add(mv, score);
        }
    }
}

impl MoveSink for QuietRanker<'_> {
    #[inline(always)]
    fn push(&mut self, mv: Move) {
        self.rank(self.position.moved(mv), Bitboard::of(mv.to()), |_| mv);
    }

    #[inline(always)]
    fn push_piece_moves(&mut self, from: Square, targets: Bitboard) {
        let piece = self.position.piece_at(from).expect("moves start from a piece");
        self.rank(piece, targets, |to| Move::plain(from, to));
    }

    #[inline(always)]
    fn push_pawn_moves(&mut self, targets: Bitboard, delta: i8) {
        let pawn = Piece::new(self.position.side_to_move(), PieceKind::Pawn);
        let from = |to: Square| Square::from_index(to.index().wrapping_add_signed((-delta).into()));
        self.rank(pawn, targets, |to| Move::plain(from(to), to));
    }
}
