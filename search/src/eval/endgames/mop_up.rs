//! Mop-up evaluation against a bare king or a rook. The network knows that it is won, not how to
//! finish it.

use cinto_movegen::{Bitboard, Color, PieceKind, Position, Square};

use crate::base::params::*;
use crate::base::piece_value;

/// Whether one king is bare, and the other side's pieces can force mate.
pub fn is_mop_up(position: &Position) -> bool {
    let hunts = |&color: &Color| !position.by_color(!color).several();
    Color::ALL.into_iter().find(hunts).and_then(|hunter| value(position, hunter)).is_some()
}

/// The hunter's value, if its pieces can force mate.
pub fn value(position: &Position, hunter: Color) -> Option<i32> {
    let bishops = position.by_kind(PieceKind::Bishop);
    let (dark, light) = ((bishops & Bitboard::DARK).any(), (bishops & !Bitboard::DARK).any());
    let knight = position.by_kind(PieceKind::Knight).first();
    let progress = if position.straight_sliders().any() || dark && light {
        drive(position, hunter)
    } else if let Some(knight) = knight.filter(|_| bishops.any()) {
        // Only the corners that the bishop attacks will do, and the knight must come along.
        let prey = position.king(!hunter);
        let apart = 2 * prey.distance(position.king(hunter)) + prey.distance(knight);
        mop_up_bishop_corner() * cornered(position, hunter)[usize::from(light)]
            - mop_up_approach() * i32::from(apart)
    } else {
        return None;
    };
    let worth = |kind| piece_value(kind) * position.by_kind(kind).len() as i32;
    Some(mop_up_base() + PieceKind::ALL.into_iter().map(worth).sum::<i32>() + progress)
}

/// The value for a queen against this rook, which falls once its king is at the edge and cannot
/// guard it. This stays below a known win, so that the search prunes and gets deep.
pub fn against_rook(position: &Position, hunter: Color, rook: Square) -> i32 {
    let prey = position.king(!hunter);
    let outwards = |line: u8| i32::from(3 - line.min(7 - line)).pow(2);
    won_ending_bonus() + rook_hunt_edge() * (outwards(prey.file()) + outwards(prey.rank()))
        - rook_hunt_approach() * i32::from(prey.distance(position.king(hunter)))
        + rook_hunt_parting() * i32::from(prey.distance(rook))
}

/// Higher as the hunted king nears any corner, and the other king nears it.
fn drive(position: &Position, hunter: Color) -> i32 {
    let [dark, light] = cornered(position, hunter);
    let apart = position.king(!hunter).distance(position.king(hunter));
    mop_up_corner() * dark.max(light) - mop_up_approach() * i32::from(apart)
}

/// How far the hunted king is from each long diagonal: seven in a dark corner, and in a light one.
fn cornered(position: &Position, hunter: Color) -> [i32; 2] {
    let prey = position.king(!hunter);
    let (file, rank) = (i32::from(prey.file()), i32::from(prey.rank()));
    [(7 - file - rank).abs(), (file - rank).abs()]
}
