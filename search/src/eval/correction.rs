//! Correction history: what a thread has learnt about the network's mistakes.
//!
//! Where searches keep disagreeing with the evaluation in positions that share their pawns, their
//! pieces or two of their last moves, the evaluation of such positions is moved their way.

use bytemuck::Zeroable;
use cinto_movegen::{Color, PieceKind, Position};

use crate::base::params::*;
use crate::base::{Counter, PieceTo};
use crate::system::prefetch;

const LIMIT: i32 = 1024;
const SLOTS: usize = 1 << 14;
const PLACEMENTS: usize = 4;

/// Where its corrections are kept: hashes of what a position has in common with others.
#[derive(Clone, Copy)]
pub struct CorrectionKeys {
    side: usize,
    /// Hashes of the pawns, of White's pieces, of Black's, and of the kings and minor pieces.
    slots: [usize; PLACEMENTS],
    /// The last move, with each of the two before it.
    move_pairs: [Option<(PieceTo, PieceTo)>; 2],
}

impl CorrectionKeys {
    /// `last_moves` has the latest first.
    #[inline(always)]
    pub fn new(position: &Position, last_moves: [Option<PieceTo>; 3]) -> Self {
        let [white, black] = Color::ALL.map(|color| position.pieces(color, PieceKind::Pawn).0);
        let pawns = white ^ black.rotate_left(29);
        let mix = |mixed: u64, board: u64| mixed.rotate_left(13) ^ board;
        let army = |color| {
            PieceKind::ALL[1..].iter().map(|&kind| position.pieces(color, kind).0).fold(0, mix)
        };
        let [kings, knights, bishops] = [PieceKind::King, PieceKind::Knight, PieceKind::Bishop]
            .map(|kind| position.by_kind(kind).0);
        let whites = (kings | knights | bishops) & position.by_color(Color::White).0;
        let minors = [kings, knights, bishops, whites].into_iter().fold(0, mix);
        let slots = [slot(pawns), slot(army(Color::White)), slot(army(Color::Black)), slot(minors)];
        let [last, second, third] = last_moves;
        let move_pairs = [second.zip(last), third.zip(last)];
        Self { side: position.side_to_move().index(), slots, move_pairs }
    }
}

/// Folding both halves of the product lets every bit reach the result.
#[inline(always)]
fn slot(bits: u64) -> usize {
    let product = u128::from(bits) * 0x9e37_79b9_7f4a_7c15;
    ((product as u64 ^ (product >> 64) as u64) >> 24) as usize % SLOTS
}

#[derive(Zeroable)]
pub struct Corrections {
    by_placement: [[[Counter<LIMIT>; 2]; SLOTS]; PLACEMENTS],
    by_last_moves: [[Counter<LIMIT>; PieceTo::COUNT]; PieceTo::COUNT],
}

impl Corrections {
    /// Starts to fetch what `get` will read.
    #[inline(always)]
    pub fn prefetch(&self, keys: &CorrectionKeys) {
        for (table, slot) in self.by_placement.iter().zip(keys.slots) {
            prefetch(&table[slot]);
        }
        for (a, b) in keys.move_pairs.into_iter().flatten() {
            prefetch(&self.by_last_moves[a.index()][b.index()]);
        }
    }

    /// What to add to the evaluation.
    #[inline(always)]
    pub fn get(&self, keys: &CorrectionKeys) -> i32 {
        let [pawns, white, black, minors] =
            [0, 1, 2, 3].map(|table| self.by_placement[table][keys.slots[table]][keys.side].get());
        let [second, third] = keys
            .move_pairs
            .map(|pair| pair.map_or(0, |(a, b)| self.by_last_moves[a.index()][b.index()].get()));
        (correction_pawns() * pawns
            + correction_pieces() * (white + black)
            + correction_minors() * minors
            + correction_moves() * (second + third))
            / LIMIT
    }

    /// Notes that a search of this depth came out `error` above the corrected evaluation.
    #[inline(always)]
    pub fn learn(&mut self, keys: &CorrectionKeys, error: i32, depth: i32) {
        let bonus =
            (error * depth * correction_rate() / 128).clamp(-correction_step(), correction_step());
        for (table, slot) in self.by_placement.iter_mut().zip(keys.slots) {
            table[slot][keys.side].reward(bonus);
        }
        for (a, b) in keys.move_pairs.into_iter().flatten() {
            self.by_last_moves[a.index()][b.index()].reward(bonus);
        }
    }
}
