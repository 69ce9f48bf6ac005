//! The history heuristic: what a thread has learnt about which moves tend to be good.
//!
//! There is no countermove table, as continuation history does its work.

use bytemuck::Zeroable;
use cinto_movegen::{Move, Piece, PieceKind, Position};

use super::threats::Threats;
use crate::base::{Arrival, Counter};
use crate::system::prefetch;

/// How many plies back the moves are that continuation history looks at.
pub const CONTINUATION_PLIES: [usize; 3] = [1, 2, 4];

/// What a quiet move's history and rank depend on, beside the move.
#[derive(Clone, Copy)]
pub struct Context {
    pub threats: Threats,
    /// A hash of the pawns, below [`PAWN_SLOTS`].
    pub pawns: u16,
    pub killer: Option<Move>,
    /// The moves at [`CONTINUATION_PLIES`].
    pub earlier: [Option<Arrival>; CONTINUATION_PLIES.len()],
}

impl Context {
    #[inline(always)]
    pub fn new(position: &Position, earlier: [Option<Arrival>; CONTINUATION_PLIES.len()]) -> Self {
        let mixed = position.by_kind(PieceKind::Pawn).0.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let pawns = (mixed >> (u64::BITS - PAWN_SLOTS.ilog2())) as u16;
        Self { threats: Threats::new(position), pawns, killer: None, earlier }
    }

    #[inline(always)]
    pub fn key(&self, position: &Position, mv: Move) -> QuietKey {
        let squares = mv.to().index() * 64 + mv.from().index();
        let own =
            (position.side_to_move().index() * 64 * 64 + squares) * 4 + self.threats.situation(mv);
        QuietKey {
            own: own as u16,
            pawns: self.pawns,
            arrival: Arrival::of(position, mv),
            earlier: self.earlier,
        }
    }
}

/// Where the history of one quiet move in one context is kept.
#[derive(Clone, Copy)]
pub struct QuietKey {
    /// By side, both squares, and which of them are attacked.
    own: u16,
    pawns: u16,
    arrival: Arrival,
    earlier: [Option<Arrival>; CONTINUATION_PLIES.len()],
}

const OWN_KEYS: usize = 2 * 64 * 64 * 4;
const PAWN_SLOTS: usize = 512;

type MoveCounter = Counter<16_384>;

#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct Histories {
    /// Butterfly history.
    quiet: [MoveCounter; OWN_KEYS],
    /// Continuation history: by an earlier move and this one.
    continuation: [[MoveCounter; Arrival::COUNT]; Arrival::COUNT],
    /// Pawn history: by where the pawns stand, and the move.
    by_pawns: [[MoveCounter; Arrival::COUNT]; PAWN_SLOTS],
    /// Capture history: by the move and its victim. A promotion without one counts as taking a king.
    noisy: [[MoveCounter; 6]; Arrival::COUNT],
}

impl Histories {
    /// Butterfly history knows least about the position, so it dates fastest as the game moves on.
    pub fn age(&mut self) {
        self.quiet.iter_mut().for_each(Counter::age);
    }

    /// Starts to fetch the rows that [`quiet`](Self::quiet) is least likely to find in the cache.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, context: &Context) {
        let fetch = |row: &[MoveCounter; Arrival::COUNT]| {
            for kind in PieceKind::ALL {
                let first = Piece::new(position.side_to_move(), kind).index() * 64;
                prefetch(&row[first]);
                prefetch(&row[first + 32]);
            }
        };
        fetch(&self.by_pawns[usize::from(context.pawns) % PAWN_SLOTS]);
        if let Some(last) = context.earlier[0] {
            fetch(&self.continuation[last.index()]);
        }
    }

    #[inline(always)]
    pub fn quiet(&self, key: QuietKey) -> i32 {
        let mut sum = self.quiet[usize::from(key.own) % OWN_KEYS].get();
        sum += self.by_pawns[usize::from(key.pawns) % PAWN_SLOTS][key.arrival.index()].get();
        for earlier in key.earlier.into_iter().flatten() {
            sum += self.continuation[earlier.index()][key.arrival.index()].get();
        }
        sum
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, key: QuietKey, bonus: i32) {
        self.reward_out_of_context(key, bonus);
        self.by_pawns[usize::from(key.pawns) % PAWN_SLOTS][key.arrival.index()].reward(bonus);
        for earlier in key.earlier.into_iter().flatten() {
            self.continuation[earlier.index()][key.arrival.index()].reward(bonus);
        }
    }

    /// Rewards a quiet move, but only in the butterfly history.
    #[inline(always)]
    pub fn reward_out_of_context(&mut self, key: QuietKey, bonus: i32) {
        self.quiet[usize::from(key.own) % OWN_KEYS].reward(bonus);
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[Arrival::of(position, mv).index()][victim_index(position, mv)].get()
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        self.noisy[Arrival::of(position, mv).index()][victim_index(position, mv)].reward(bonus);
    }
}

#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.captured(mv).unwrap_or(PieceKind::King).index()
}
