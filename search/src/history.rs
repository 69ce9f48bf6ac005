//! What a thread has learnt about which moves tend to be good.

use bytemuck::Zeroable;
use cinto_movegen::{Move, Piece, Position, Square};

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
    /// The moves at [`SEQUEL_DISTANCES`].
    pub earlier: [Option<Arrival>; SEQUEL_DISTANCES.len()],
}

type MoveCounter = Counter<16_384>;

#[derive(Zeroable)]
pub struct Histories {
    /// By side, both squares, and which of them are attacked.
    quiet: [[[MoveCounter; 4]; 64 * 64]; 2],
    /// By an earlier move and this one.
    sequel: [[MoveCounter; Arrival::COUNT]; Arrival::COUNT],
}

impl Histories {
    #[inline(always)]
    pub fn quiet(&self, position: &Position, context: &Context, mv: Move) -> i32 {
        let arrival = Arrival::of(position, mv);
        let side = &self.quiet[position.side_to_move().index()];
        let mut sum = side[squares_index(mv)][context.threats.situation(mv)].get();
        for earlier in context.earlier.into_iter().flatten() {
            sum += self.sequel[earlier.index()][arrival.index()].get();
        }
        sum
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, position: &Position, context: &Context, mv: Move, bonus: i32) {
        let arrival = Arrival::of(position, mv);
        let side = &mut self.quiet[position.side_to_move().index()];
        side[squares_index(mv)][context.threats.situation(mv)].reward(bonus);
        for earlier in context.earlier.into_iter().flatten() {
            self.sequel[earlier.index()][arrival.index()].reward(bonus);
        }
    }
}

#[inline(always)]
fn squares_index(mv: Move) -> usize {
    mv.to().index() * 64 + mv.from().index()
}
