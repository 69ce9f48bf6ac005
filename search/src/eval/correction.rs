//! Correction history: what the search has learnt about the network's mistakes.
//!
//! Where searches keep disagreeing with the evaluation in positions that share their pawns, their
//! pieces or two of their last moves, the evaluation of such positions is moved their way.

use std::sync::Arc;

use bytemuck::Zeroable;
use cinto_movegen::{Color, PieceKind, Position};

use crate::base::params::*;
use crate::base::{Counter, PieceTo, SharedCounter};
use crate::system::{OutOfMemory, Pages, prefetch};

const LIMIT: i32 = 1024;
const SLOTS: usize = 1 << 14;
const PLACEMENTS: usize = 4;

/// Where its corrections are kept: hashes of what a position has in common with others.
#[derive(Clone, Copy)]
pub struct CorrectionKeys {
    side: usize,
    /// Hashes of the pawns, of White's pieces, of Black's, and of the kings and minor pieces.
    slots: [usize; PLACEMENTS],
    /// The last move is paired with each of the two before it.
    last_moves: [Option<PieceTo>; 3],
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
        Self { side: position.side_to_move().index(), slots, last_moves }
    }
}

/// Folding both halves of the product lets every bit reach the result.
#[inline(always)]
fn slot(bits: u64) -> usize {
    let product = u128::from(bits) * 0x9e37_79b9_7f4a_7c15;
    ((product as u64 ^ (product >> 64) as u64) >> 24) as usize % SLOTS
}

/// The corrections by where the men stand. These hold on any line, so all threads share them.
#[derive(Clone)]
pub struct PlacementCorrections(Arc<Pages<ByPlacement>>);

type ByPlacement = [[[SharedCounter<LIMIT>; 2]; SLOTS]; PLACEMENTS];

impl PlacementCorrections {
    pub fn new() -> Result<Self, OutOfMemory> {
        Ok(Self(Arc::new(Pages::zeroed(1)?)))
    }

    pub fn clear(&self) {
        self.0[0].as_flattened().as_flattened().iter().for_each(SharedCounter::clear);
    }
}

/// The corrections by the last moves, which each thread has for itself.
#[derive(Zeroable)]
pub struct MoveCorrections([[Counter<LIMIT>; PieceTo::COUNT]; PieceTo::COUNT]);

pub struct Corrections<'a> {
    by_placement: &'a ByPlacement,
    by_last_moves: &'a mut [[Counter<LIMIT>; PieceTo::COUNT]; PieceTo::COUNT],
}

impl<'a> Corrections<'a> {
    pub fn new(shared: &'a PlacementCorrections, own: &'a mut MoveCorrections) -> Self {
        Self { by_placement: &shared.0[0], by_last_moves: &mut own.0 }
    }

    /// Starts to fetch what `get` will read.
    #[inline(always)]
    pub fn prefetch(&self, keys: &CorrectionKeys) {
        for (table, slot) in self.by_placement.iter().zip(keys.slots) {
            prefetch(&table[slot]);
        }
        for counter in self.of_move_pairs(keys) {
            prefetch(counter);
        }
    }

    #[inline(always)]
    fn of_move_pairs(&self, keys: &CorrectionKeys) -> [&Counter<LIMIT>; 2] {
        let [last, second, third] = keys.last_moves.map(PieceTo::index_or_zero);
        [&self.by_last_moves[second][last], &self.by_last_moves[third][last]]
    }

    /// What to add to the evaluation.
    #[inline(always)]
    pub fn get(&self, keys: &CorrectionKeys) -> i32 {
        let weights =
            [correction_pawns(), correction_pieces(), correction_pieces(), correction_minors()];
        let [second, third] = self.of_move_pairs(keys);
        let mut sum = correction_moves() * (second.get() + third.get());
        for (table, weight) in weights.into_iter().enumerate() {
            sum += weight * self.by_placement[table][keys.slots[table]][keys.side].get();
        }
        sum / LIMIT
    }

    /// Notes that a search of this depth came out `error` above the corrected evaluation.
    #[inline(always)]
    pub fn learn(&mut self, keys: &CorrectionKeys, error: i32, depth: i32) {
        let bonus =
            (error * depth * correction_rate() / 128).clamp(-correction_step(), correction_step());
        for (table, slot) in self.by_placement.iter().zip(keys.slots) {
            table[slot][keys.side].reward(bonus);
        }
        let [last, earlier @ ..] = keys.last_moves;
        for earlier in earlier {
            if let Some((earlier, last)) = earlier.zip(last) {
                self.by_last_moves[earlier.index()][last.index()].reward(bonus);
            }
        }
    }
}
