//! Fortresses of locked pawns. The network counts the material, and cannot see that it has no way in.

use cinto_movegen::PieceKind::{Bishop, Pawn};
use cinto_movegen::{Bitboard, Color, Position, attacks};

/// No fewer pairs of pawns that block each other can shut out a king.
const LEAST_RAMS: usize = 3;

/// A quick test, which nearly every position fails.
#[inline(always)]
pub fn is_possible(position: &Position) -> bool {
    let [white, black] = Color::ALL.map(|color| position.pieces(color, Pawn));
    (step(Color::White, white) & black).len() >= LEAST_RAMS
        && (attacks::pawns(Color::White, white) & black).is_empty()
}

/// Whether a side can get at nothing while the other's pawns stay where they are, unless it gives
/// a piece for one. Whether that pays is for the search to see.
pub fn shuts_out(position: &Position, side: Color) -> bool {
    let (own, wall) = (position.pieces(side, Pawn), position.pieces(!side, Pawn));
    let paths = (0..6).fold(own, |paths, _| paths | step(side, paths) & !wall);
    let last_ranks = Bitboard::rank(0) | Bitboard::rank(7);
    if (paths & last_ranks | attacks::pawns(side, paths) & wall).any() {
        return false;
    }

    let blocked = own & step(!side, wall);
    let safe = !(blocked | attacks::pawns(!side, wall));
    (position.by_color(side) & !own).into_iter().all(|start| {
        let piece = position.piece_at(start).expect("it is one of the side's men");
        // A bishop that cannot touch a pawn has only checks, and the king steps off its colour.
        let king = Bitboard::of(position.king(!side));
        let prey = if piece.kind() == Bishop { wall } else { wall | king };
        let (mut reached, mut frontier) = (Bitboard::of(start), Bitboard::of(start));
        while let Some(from) = frontier.first().filter(|_| (reached & prey).is_empty()) {
            let new = attacks::of(piece, from, wall | blocked) & safe & !reached;
            (reached, frontier) = (reached | new, frontier ^ Bitboard::of(from) | new);
        }
        (reached & prey).is_empty()
    })
}

#[inline(always)]
fn step(side: Color, pawns: Bitboard) -> Bitboard {
    Bitboard(if side == Color::White { pawns.0 << 8 } else { pawns.0 >> 8 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_holds_until_some_man_can_get_through_it() {
        for (fen, expected) in [
            ("3kb3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2BQK3 w", [true, true]),
            // The queen is already inside.
            ("3kb3/Q7/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2B1K3 w", [false, true]),
            // Three pairs stop a king, but not a rook.
            ("4k3/8/8/1p2p2p/1P2P2P/8/8/4K3 w", [true, true]),
            ("4k3/8/8/1p2p2p/1P2P2P/8/8/R3K3 w", [false, true]),
            // Only one of the bishops can attack a pawn.
            ("4k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w", [true, true]),
            ("4k3/8/8/1p1p1p1p/1P1P1P1P/8/8/4KB2 w", [false, true]),
            // A spare move changes nothing, but a lever does.
            ("4k3/8/8/1p1p1p1p/1P1P1P1P/8/7P/4K3 w", [true, true]),
            ("4k3/8/8/1p1p1p1p/1P1P1P1P/8/2P5/4K3 w", [false, true]),
        ] {
            let position: Position = fen.parse().unwrap();
            assert!(is_possible(&position), "{fen}");
            assert_eq!(Color::ALL.map(|side| shuts_out(&position, side)), expected, "{fen}");
        }
    }
}
