//! Perft with the last moves sorted into kinds, which narrows down a wrong count.

use std::ops::Add;

use crate::bitboard::Bitboard;
use crate::moves::Move;
use crate::position::Position;

/// How many sequences there are, and how many end in each kind of move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// All the sequences.
    pub nodes: u64,
    /// Captures, including en passant.
    pub captures: u64,
    /// Captures en passant.
    pub en_passant: u64,
    /// Castlings.
    pub castles: u64,
    /// Promotions.
    pub promotions: u64,
    /// Checks of every kind, including mates.
    pub checks: u64,
    /// Checks by one piece that has not moved.
    pub discovered_checks: u64,
    /// Checks by two pieces.
    pub double_checks: u64,
    /// Checkmates.
    pub checkmates: u64,
}

impl Stats {
    fn of_move(position: &Position, mv: Move) -> Self {
        let after = position.play_unchecked(mv);
        let moved = mv.castle().map_or(mv.to(), |castle| castle.destination().rook);
        Self {
            nodes: 1,
            captures: position.captured(mv).is_some().into(),
            en_passant: mv.is_en_passant().into(),
            castles: mv.is_castling().into(),
            promotions: mv.promotion().is_some().into(),
            checks: after.in_check().into(),
            discovered_checks: (after.checkers().len() == 1
                && after.checkers() != Bitboard::of(moved))
            .into(),
            double_checks: after.checkers().several().into(),
            checkmates: after.is_checkmate().into(),
        }
    }
}

impl Add for Stats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            captures: self.captures + other.captures,
            en_passant: self.en_passant + other.en_passant,
            castles: self.castles + other.castles,
            promotions: self.promotions + other.promotions,
            checks: self.checks + other.checks,
            discovered_checks: self.discovered_checks + other.discovered_checks,
            double_checks: self.double_checks + other.double_checks,
            checkmates: self.checkmates + other.checkmates,
        }
    }
}

/// The sequences of `depth` legal moves, by the kind of their last move.
pub fn stats(position: &Position, depth: u32) -> Stats {
    if depth == 0 {
        return Stats { nodes: 1, ..Stats::default() };
    }
    let below = |&mv: &Move| match depth {
        1 => Stats::of_move(position, mv),
        _ => stats(&position.play_unchecked(mv), depth - 1),
    };
    position.legal_moves().iter().map(below).fold(Stats::default(), Add::add)
}
