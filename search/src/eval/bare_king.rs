//! Mop-up evaluation against a bare king. The network knows that it is won, not how to finish it.

use cinto_movegen::{Bitboard, Color, PieceKind, Position};

use crate::base::params::*;
use crate::base::{Value, piece_value};

/// The value for the side to move, if one king is bare and the other side's pieces can force mate.
#[inline(always)]
pub fn value(position: &Position) -> Option<Value> {
    let us = position.side_to_move();
    match [us, !us].map(|color| position.by_color(color).several()) {
        [true, false] => progress(position, us),
        [false, true] => progress(position, !us).map(|value| -value),
        _ => None,
    }
}

/// Higher as the bare king nears a corner in which it can be mated, and the other king nears it.
fn progress(position: &Position, hunter: Color) -> Option<Value> {
    let bishops = position.by_kind(PieceKind::Bishop);
    let (dark, light) = ((bishops & Bitboard::DARK).any(), (bishops & !Bitboard::DARK).any());
    let prey = position.king(!hunter);
    let (file, rank) = (i32::from(prey.file()), i32::from(prey.rank()));
    // How far the king is from each long diagonal, at most seven: in the corners of the other one.
    let (to_dark_corner, to_light_corner) = ((7 - file - rank).abs(), (file - rank).abs());

    let cornered = if position.straight_sliders().any() || dark && light {
        bare_king_corner() * to_dark_corner.max(to_light_corner)
    } else if bishops.any() && position.by_kind(PieceKind::Knight).any() {
        bare_king_bishop_corner() * if dark { to_dark_corner } else { to_light_corner }
    } else {
        return None;
    };
    let apart = i32::from(prey.distance(position.king(hunter)));
    let worth = |kind| piece_value(kind) * position.by_kind(kind).len() as i32;
    let material: i32 = PieceKind::ALL.into_iter().map(worth).sum();
    Some(Value::evaluation(bare_king_base() + material + cornered - bare_king_approach() * apart))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(fen: &str) -> Option<Value> {
        value(&fen.parse().unwrap())
    }

    #[test]
    fn only_material_that_forces_mate_counts() {
        for (rank, forces_mate) in [
            ("R7", true),
            ("BB6", true),
            ("BN6", true),
            ("1B1B4", false),
            ("NN6", false),
            ("BP6", false),
            ("Qp6", false),
        ] {
            assert_eq!(
                of(&format!("7k/8/8/8/8/{rank}/8/7K w - -")).is_some(),
                forces_mate,
                "{rank}"
            );
        }
    }

    #[test]
    fn bishop_and_knight_want_the_bishops_corner() {
        assert!(of("7k/8/8/3K4/8/BN6/8/8 w - -") > of("k7/8/8/4K3/8/BN6/8/8 w - -"));
        assert!(of("7k/8/8/3K4/8/BN6/8/8 b - -") < Some(Value::DRAW));
    }
}
