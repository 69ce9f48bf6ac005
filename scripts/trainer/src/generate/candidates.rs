//! Drawing plausible moves without a search.

use cinto_movegen::{Move, PieceKind, Position};
use cinto_search::exchange::{value, wins_at_least};
use rand::prelude::*;

use super::Rng;

/// Up to `count` different legal moves. A move that wins or saves material is likely among them.
pub fn draw(position: &Position, count: usize, rng: &mut Rng) -> Vec<Move> {
    let moves = position.legal_moves();
    let drawn = moves.sample_weighted(rng, count, |&mv| weight(position, mv));
    drawn.expect("every weight is positive").copied().collect()
}

fn weight(position: &Position, mv: Move) -> f64 {
    if mv.promotion().is_some_and(|piece| piece != PieceKind::Queen) {
        0.05
    } else if !wins_at_least(position, mv, 0) {
        0.15
    } else if wins_at_least(position, mv, 1) {
        50.0
    } else if mv.is_castling() || position.is_noisy(mv) || moves_threatened_piece(position, mv) {
        5.0
    } else {
        1.0
    }
}

/// Whether the piece is attacked and either undefended or worth more than an attacker.
fn moves_threatened_piece(position: &Position, mv: Move) -> bool {
    let attackers = position.attackers(mv.from(), position.occupied());
    let enemies = attackers & position.by_color(!position.side_to_move());
    let worth = value(position.moved(mv).kind());
    let mut kinds = enemies.into_iter().filter_map(|square| position.piece_at(square));
    kinds.any(|enemy| {
        enemies == attackers || enemy.kind() != PieceKind::King && value(enemy.kind()) < worth
    })
}
