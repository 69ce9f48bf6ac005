//! How promising each move is.

use cinto_movegen::{Bitboard, Move, Piece, Position};

use super::history::{Context, Histories, PieceHistory};
use super::see::{immediate_gain, value};
use crate::base::params::*;

/// Most valuable victim (MVV) first, with capture history in the place of LVA.
#[inline(always)]
pub fn noisy_score(position: &Position, histories: &Histories, mv: Move) -> i32 {
    order_victim_weight() * immediate_gain(position, mv) + histories.noisy(position, mv)
}

/// The scores of one piece's quiet moves.
pub struct QuietScores<'a> {
    pub history: PieceHistory<'a>,
    /// Where a cheaper piece could take it.
    pub danger: Bitboard,
    /// What leaving such a square is worth, and what entering one costs.
    pub danger_weight: i32,
    pub safe_checks: Bitboard,
    pub killer: Option<Move>,
}

impl<'a> QuietScores<'a> {
    #[inline(always)]
    pub fn new(piece: Piece, histories: &'a Histories, context: &Context) -> Self {
        let (Context { threats, killer, .. }, kind) = (context, piece.kind());
        Self {
            history: histories.quiet_of(piece, context),
            danger: threats.danger_to(kind),
            danger_weight: order_threat_weight() * value(kind),
            safe_checks: threats.safe_checks(kind),
            killer: *killer,
        }
    }

    #[inline(always)]
    pub fn get(&self, mv: Move) -> i32 {
        let danger = self.danger;
        let relief = i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()));
        self.history.get(mv)
            + self.danger_weight * relief
            + order_check_bonus() * i32::from(self.safe_checks.contains(mv.to()))
            + order_killer_bonus() * i32::from(self.killer == Some(mv))
    }
}
