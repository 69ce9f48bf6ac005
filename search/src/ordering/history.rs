//! The history heuristic: what a thread has learnt about which moves tend to be good.
//!
//! There is no countermove table, as continuation history does its work.

use bytemuck::Zeroable;
use cinto_movegen::{Bitboard, Color, Move, Piece, PieceKind, Position, Square};

use super::threats::Threats;
use crate::base::{Counter, PieceTo};
use crate::system::prefetch;

/// How many plies back the moves are that continuation history looks at, the farthest last.
pub const CONTINUATION_PLIES: [usize; 3] = [1, 2, 4];

/// What a quiet move's history and rank depend on, beside the move.
#[derive(Clone, Copy)]
pub struct Context {
    pub threats: Threats,
    /// A hash of the pawns, below [`PAWN_SLOTS`].
    pub pawns: u16,
    pub killer: Option<Move>,
    /// The moves at [`CONTINUATION_PLIES`].
    pub earlier: [Option<PieceTo>; CONTINUATION_PLIES.len()],
}

impl Context {
    #[inline(always)]
    pub fn new(position: &Position, earlier: [Option<PieceTo>; CONTINUATION_PLIES.len()]) -> Self {
        let mixed = position.by_kind(PieceKind::Pawn).0.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let pawns = (mixed >> (u64::BITS - PAWN_SLOTS.ilog2())) as u16;
        Self { threats: Threats::new(position), pawns, killer: None, earlier }
    }

    #[inline(always)]
    pub fn key(&self, position: &Position, mv: Move) -> QuietKey {
        let own = butterfly_key(position.side_to_move(), mv, self.threats.all);
        QuietKey {
            own: own as u16,
            pawns: self.pawns,
            piece_to: PieceTo::of(position, mv),
            earlier: self.earlier,
        }
    }
}

/// Where the history of one quiet move in one context is kept.
#[derive(Clone, Copy)]
pub struct QuietKey {
    /// Its [`butterfly_key`].
    own: u16,
    pawns: u16,
    piece_to: PieceTo,
    earlier: [Option<PieceTo>; CONTINUATION_PLIES.len()],
}

/// By side, both squares, and which of them are attacked. A piece's moves share cache lines.
#[inline(always)]
fn butterfly_key(side: Color, mv: Move, attacked: Bitboard) -> usize {
    (side.index() * PLACES + place(mv.from(), attacked)) * PLACES + place(mv.to(), attacked)
}

#[inline(always)]
fn place(square: Square, attacked: Bitboard) -> usize {
    square.index() * 2 + usize::from(attacked.contains(square))
}

const PLACES: usize = 2 * 64;
const OWN_KEYS: usize = 2 * PLACES * PLACES;
const PAWN_SLOTS: usize = 512;

pub type MoveCounter = Counter<16_384>;

#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct Histories {
    /// Butterfly history.
    quiet: [MoveCounter; OWN_KEYS],
    /// Continuation history: by an earlier move and this one.
    continuation: [[MoveCounter; PieceTo::COUNT]; PieceTo::COUNT],
    /// Pawn history: by where the pawns stand, and the move.
    by_pawns: [[MoveCounter; PieceTo::COUNT]; PAWN_SLOTS],
    /// Capture history: by the move and its victim. A promotion without one counts as taking a king.
    noisy: [[MoveCounter; 6]; PieceTo::COUNT],
}

impl Histories {
    /// Butterfly history knows least about the position, so it dates fastest as the game moves on.
    pub fn age(&mut self) {
        self.quiet.iter_mut().for_each(Counter::age);
    }

    /// Starts to fetch the rows that [`quiet`](Self::quiet) is least likely to find in the cache.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, context: &Context) {
        let fetch = |row: &[MoveCounter; PieceTo::COUNT]| {
            for kind in PieceKind::ALL {
                let first =
                    PieceTo::new(Piece::new(position.side_to_move(), kind), Square::A1).index();
                prefetch(&row[first]);
                prefetch(&row[first + 32]);
            }
        };
        fetch(&self.by_pawns[usize::from(context.pawns) % PAWN_SLOTS]);
        fetch(&self.continuation[PieceTo::index_or_zero(context.earlier[0])]);
    }

    #[inline(always)]
    pub fn quiet(&self, key: QuietKey) -> i32 {
        let mut sum = self.quiet[usize::from(key.own) % OWN_KEYS].get();
        sum += self.by_pawns[usize::from(key.pawns) % PAWN_SLOTS][key.piece_to.index()].get();
        for earlier in key.earlier {
            sum += self.continuation[PieceTo::index_or_zero(earlier)][key.piece_to.index()].get();
        }
        sum
    }

    /// [`quiet`](Self::quiet) for the moves of one piece, with what they share looked up once.
    #[inline(always)]
    pub fn quiet_of(&self, piece: Piece, context: &Context) -> PieceHistory<'_> {
        let board = PieceTo::new(piece, Square::A1).index() / 64;
        let mut boards =
            [&self.by_pawns[usize::from(context.pawns) % PAWN_SLOTS].as_chunks().0[board]; _];
        for (row, earlier) in boards.iter_mut().zip(context.earlier) {
            *row = &self.continuation[PieceTo::index_or_zero(earlier)].as_chunks().0[board];
        }
        let butterfly = &self.quiet.as_chunks().0.as_chunks().0[piece.color().index()];
        PieceHistory { boards, butterfly, attacked: context.threats.all }
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, key: QuietKey, bonus: i32) {
        self.reward_out_of_context(key, bonus);
        self.by_pawns[usize::from(key.pawns) % PAWN_SLOTS][key.piece_to.index()].reward(bonus);
        for earlier in key.earlier.into_iter().flatten() {
            self.continuation[earlier.index()][key.piece_to.index()].reward(bonus);
        }
    }

    /// Rewards a quiet move, but only in the butterfly history.
    #[inline(always)]
    pub fn reward_out_of_context(&mut self, key: QuietKey, bonus: i32) {
        self.quiet[usize::from(key.own) % OWN_KEYS].reward(bonus);
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[PieceTo::of(position, mv).index()][victim_index(position, mv)].get()
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        self.noisy[PieceTo::of(position, mv).index()][victim_index(position, mv)].reward(bonus);
    }
}

/// The histories of one piece's quiet moves.
pub struct PieceHistory<'a> {
    /// The continuation histories and the pawn history, by target square.
    pub boards: [&'a [MoveCounter; 64]; CONTINUATION_PLIES.len() + 1],
    butterfly: &'a [[MoveCounter; PLACES]; PLACES],
    pub attacked: Bitboard,
}

impl PieceHistory<'_> {
    /// The butterfly history, by the [`place`] of the target.
    #[inline(always)]
    pub fn butterfly(&self, from: Square) -> &[MoveCounter; PLACES] {
        &self.butterfly[place(from, self.attacked)]
    }

    #[inline(always)]
    pub fn get(&self, mv: Move) -> i32 {
        let mut sum = self.butterfly(mv.from())[place(mv.to(), self.attacked)].get();
        for board in self.boards {
            sum += board[mv.to().index()].get();
        }
        sum
    }
}

#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.captured(mv).unwrap_or(PieceKind::King).index()
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn a_move_has_the_same_history_alone_and_among_its_pieces_moves() {
        let mut rng = SmallRng::seed_from_u64(1);
        let mut histories: Box<Histories> = bytemuck::zeroed_box();
        let (mut position, mut earlier) = (Position::default(), [None; _]);
        for _ in 0..100 {
            let (context, quiet) = (Context::new(&position, earlier), position.quiet_moves());
            for &mv in &quiet {
                histories.reward_quiet(context.key(&position, mv), rng.random_range(-2000..2000));
            }
            for &mv in &quiet {
                let alone = histories.quiet(context.key(&position, mv));
                assert_eq!(histories.quiet_of(position.moved(mv), &context).get(mv), alone);
            }
            let played = *position.legal_moves().choose(&mut rng).unwrap();
            earlier = [Some(PieceTo::of(&position, played)), earlier[0], earlier[1]];
            position = position.play_unchecked(played);
        }
    }
}
