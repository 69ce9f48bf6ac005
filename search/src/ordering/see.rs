//! Static exchange evaluation (SEE): who wins the captures on one square, without searching.

use cinto_movegen::{Bitboard, Move, PieceKind, Position, attacks};

pub use crate::base::piece_value as value;

/// The material that a move wins before any reply.
#[inline(always)]
pub fn immediate_gain(position: &Position, mv: Move) -> i32 {
    let promotion = mv.promotion().map_or(0, |piece| value(piece) - value(PieceKind::Pawn));
    position.captured(mv).map_or(0, value) + promotion
}

/// Whether a move wins at least `threshold`, when the sides then take turns to capture on its
/// square with their cheapest piece, and each may stop when it likes.
#[inline(always)]
pub fn wins_at_least(position: &Position, mv: Move, threshold: i32) -> bool {
    if mv.is_castling() {
        return threshold <= 0;
    }
    let surplus = immediate_gain(position, mv) - threshold;
    if surplus < 0 {
        return false;
    }
    // A pawn that takes on the last rank gains a promotion, and then has a queen to lose.
    let is_last_rank = matches!(mv.to().rank(), 0 | 7);
    let promotion = i32::from(is_last_rank) * (value(PieceKind::Queen) - value(PieceKind::Pawn));
    // What the side that captured last would still have in hand if it lost the capturing piece.
    let mut cushion = surplus - value(mv.promotion().unwrap_or(position.moved(mv).kind()));
    if cushion >= promotion {
        return true;
    }

    let (us, square) = (position.side_to_move(), mv.to());
    let mut occupied = position.occupied() ^ Bitboard::of(mv.from());
    if mv.is_en_passant() {
        occupied ^= Bitboard::file(square.file()) & Bitboard::rank(mv.from().rank());
    }
    let mut attackers = position.attackers(square, occupied) & occupied;
    let mut last_capturer = us;
    while let Some((kind, from)) = cheapest(position, attackers & position.by_color(!last_capturer))
    {
        let gain = if kind == PieceKind::Pawn { promotion } else { 0 };
        let is_illegal =
            kind == PieceKind::King && (attackers & position.by_color(last_capturer)).any();
        if cushion >= gain || is_illegal {
            break;
        }
        last_capturer = !last_capturer;
        // The opponent must pass the threshold that we only have to reach, hence the one.
        cushion = -cushion - 1 - value(kind);
        if cushion >= promotion {
            break;
        }
        occupied ^= from;
        attackers |= attacks::bishop(square, occupied) & position.diagonal_sliders()
            | attacks::rook(square, occupied) & position.straight_sliders();
        attackers &= occupied;
    }
    last_capturer == us
}

/// The least valuable of these pieces, and its square.
#[inline(always)]
fn cheapest(position: &Position, pieces: Bitboard) -> Option<(PieceKind, Bitboard)> {
    if pieces.is_empty() {
        return None;
    }
    for kind in PieceKind::ALL {
        if let Some(square) = (pieces & position.by_kind(kind)).first() {
            return Some((kind, Bitboard::of(square)));
        }
    }
    None
}
