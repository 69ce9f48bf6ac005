//! What history tables are made of, for moves and for evaluations alike.

use bytemuck::Zeroable;
use cinto_movegen::{Move, Piece, Position, Square};

/// History gravity: a score within `±LIMIT`. The nearer it is to a limit, the less it moves there.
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

    pub fn age(&mut self) {
        self.0 -= self.0 / 4;
    }
}

/// A piece and the square that it moves to.
#[derive(Clone, Copy)]
pub struct PieceTo(pub Piece, pub Square);

impl PieceTo {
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
