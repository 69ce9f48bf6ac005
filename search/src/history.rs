//! What a thread has learnt about which moves tend to be good.

use bytemuck::Zeroable;
use cinto_movegen::{Move, Piece, PieceKind, Position, Square};

use crate::threats::Threats;

/// A running score within `±LIMIT`. The nearer it is to a limit, the less a bonus moves it there.
#[derive(Clone, Copy, Zeroable)]
pub struct Counter<const LIMIT: i32>(i16);

impl<const LIMIT: i32> Counter<LIMIT> {
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub fn reward(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT, LIMIT);
        self.0 = (self.get() + bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

/// A piece and the square that it moves to.
#[derive(Clone, Copy)]
pub struct Arrival(pub Piece, pub Square);

impl Arrival {
    pub const COUNT: usize = 12 * 64;

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self(position.moved(mv), mv.to())
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.index() * 64 + self.1.index()
    }
}

/// How many plies back the moves are that a move is judged as a sequel to.
pub const SEQUEL_DISTANCES: [usize; 3] = [1, 2, 4];

/// What a quiet move's history depends on, beside the move.
#[derive(Clone, Copy)]
pub struct Context {
    pub threats: Threats,
    /// A hash of the pawns, below [`PAWN_SLOTS`].
    pub pawns: u16,
    /// The moves at [`SEQUEL_DISTANCES`].
    pub earlier: [Option<Arrival>; SEQUEL_DISTANCES.len()],
}

impl Context {
    #[inline(always)]
    pub fn new(position: &Position, earlier: [Option<Arrival>; SEQUEL_DISTANCES.len()]) -> Self {
        let mixed = position.by_kind(PieceKind::Pawn).0.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let pawns = (mixed >> (u64::BITS - PAWN_SLOTS.ilog2())) as u16;
        Self { threats: Threats::new(position), pawns, earlier }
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
    earlier: [Option<Arrival>; SEQUEL_DISTANCES.len()],
}

const OWN_KEYS: usize = 2 * 64 * 64 * 4;
const PAWN_SLOTS: usize = 512;

type MoveCounter = Counter<16_384>;

#[derive(Zeroable)]
pub struct Histories {
    quiet: [MoveCounter; OWN_KEYS],
    /// By an earlier move and this one.
    sequel: [[MoveCounter; Arrival::COUNT]; Arrival::COUNT],
    /// By where the pawns stand, and the move.
    by_pawns: [[MoveCounter; Arrival::COUNT]; PAWN_SLOTS],
    /// By the move and its victim. A promotion without one counts as taking a king.
    noisy: [[MoveCounter; 6]; Arrival::COUNT],
}

impl Histories {
    #[inline(always)]
    pub fn quiet(&self, key: QuietKey) -> i32 {
        let mut sum = self.quiet[usize::from(key.own) % OWN_KEYS].get();
        sum += self.by_pawns[usize::from(key.pawns) % PAWN_SLOTS][key.arrival.index()].get() / 2;
        for earlier in key.earlier.into_iter().flatten() {
            sum += self.sequel[earlier.index()][key.arrival.index()].get();
        }
        sum
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, key: QuietKey, bonus: i32) {
        self.reward_out_of_context(key, bonus);
        self.by_pawns[usize::from(key.pawns) % PAWN_SLOTS][key.arrival.index()].reward(bonus);
        for earlier in key.earlier.into_iter().flatten() {
            self.sequel[earlier.index()][key.arrival.index()].reward(bonus);
        }
    }

    /// Rewards a quiet move, but not as a sequel to the moves before it.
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
