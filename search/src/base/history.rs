//! What history tables are made of, for moves and for evaluations alike.

use std::num::NonZeroU16;
use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};
use cinto_movegen::{Move, Piece, Position, Square};

/// History gravity: a score within `±LIMIT`. The nearer it is to a limit, the less it moves there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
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

/// A counter for all threads. If two reward it at once, one reward is lost, which does no harm.
#[derive(Zeroable)]
pub struct SharedCounter<const LIMIT: i32>(AtomicI16);

impl<const LIMIT: i32> SharedCounter<LIMIT> {
    #[inline(always)]
    pub fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    #[inline(always)]
    pub fn reward(&self, bonus: i32) {
        let mut counter = Counter::<LIMIT>(self.0.load(Relaxed));
        counter.reward(bonus);
        self.0.store(counter.0, Relaxed);
    }

    pub fn clear(&self) {
        self.0.store(0, Relaxed);
    }
}

/// A piece and the square that it moves to.
#[derive(Clone, Copy)]
pub struct PieceTo(NonZeroU16);

impl PieceTo {
    /// The indices begin a board late, which leaves zero for no move.
    pub const COUNT: usize = (1 + 12) * 64;

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        let index = (1 + piece.index()) * 64 + to.index();
        Self(NonZeroU16::new(index as u16).expect("it is 64 or more"))
    }

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.moved(mv), mv.to())
    }

    #[inline(always)]
    pub fn to(self) -> Square {
        Square::from_index(self.index() % 64)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.get().into()
    }

    /// Nothing is written at index zero, so a table can be read without asking if there was a move.
    #[inline(always)]
    pub fn index_or_zero(mv: Option<Self>) -> usize {
        mv.map_or(0, Self::index)
    }
}
