//! Endings that theory knows better than the network does.

mod kpk;
mod mop_up;
mod wall;

use cinto_movegen::PieceKind::{Bishop, King, Pawn, Queen, Rook};
use cinto_movegen::{Bitboard, Color, Position, Square};

pub use mop_up::is_mop_up;

use crate::base::Value;
use crate::base::params::*;

/// What theory says of a position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndgameEval {
    /// A certain draw, which needs no search.
    Draw,
    /// This takes the place of the network's value.
    Exactly(Value),
    /// By colour, whether that side can hardly win. A lead for it shrinks to next to nothing.
    Drawish([bool; 2]),
}

/// A verdict, and the name of the rule behind it.
pub type Rule = (EndgameEval, &'static str);

/// Interior node recognition: whether the position is drawn whatever is played.
#[inline(always)]
pub fn is_dead_draw(position: &Position) -> bool {
    has_bare_king(position) && matches!(against_bare_king(position), Some((EndgameEval::Draw, _)))
}

#[inline(always)]
pub fn rule(position: &Position) -> Option<Rule> {
    if has_bare_king(position) {
        return against_bare_king(position);
    }
    match position.occupied().len() {
        4 => queen_against_rook(position),
        5 => drawish(position, is_vancura, "the Vančura defence holds a rook's pawn"),
        _ if wall::is_possible(position) => {
            drawish(position, wall::shuts_out, "locked pawns leave no way in")
        }
        _ => None,
    }
}

/// The network's value, brought into line with theory and with the fifty-move count.
#[inline(always)]
pub fn finish(network: i32, verdict: Option<EndgameEval>, position: &Position) -> Value {
    let value = verdict.map_or(Value::evaluation(network), |verdict| {
        verdict.apply(network, position.side_to_move())
    });
    if let Some(EndgameEval::Exactly(_)) = verdict { value } else { fade(value, position) }
}

/// An advantage that makes no progress fades: gently at first, and to a tenth at the draw.
#[inline(always)]
fn fade(value: Value, position: &Position) -> Value {
    let clock = position.halfmove_clock().min(100) as i32;
    let late = (clock - 40).max(0);
    Value(value.0 * (fade_plies() - clock - late * late / 37) / fade_plies())
}

impl EndgameEval {
    /// The verdict's value, given the network's.
    #[inline(always)]
    fn apply(self, network: i32, us: Color) -> Value {
        let leader = if network > 0 { us } else { !us };
        Value::evaluation(match self {
            Self::Draw => 0,
            Self::Exactly(value) => value.0,
            // Not to nothing, or the leader would give a queen for the least hope.
            Self::Drawish(sides) if sides[leader.index()] => {
                (network / drawish_divisor()).clamp(-drawish_limit(), drawish_limit())
            }
            Self::Drawish(_) => network,
        })
    }
}

#[inline(always)]
fn has_bare_king(position: &Position) -> bool {
    Color::ALL.into_iter().any(|color| !position.by_color(color).several())
}

fn drawish(
    position: &Position,
    is_held: fn(&Position, Color) -> bool,
    name: &'static str,
) -> Option<Rule> {
    let sides = Color::ALL.map(|color| is_held(position, color));
    sides.contains(&true).then_some((EndgameEval::Drawish(sides), name))
}

fn against_bare_king(position: &Position) -> Option<Rule> {
    let strong = Color::ALL.into_iter().find(|&color| !position.by_color(!color).several())?;
    let sign = if strong == position.side_to_move() { 1 } else { -1 };
    let pawns = position.by_kind(Pawn);
    if let Some(value) = mop_up::value(position, strong) {
        Some((EndgameEval::Exactly(Value(sign * value)), "mating a bare king"))
    } else if is_rook_pawn_fortress(position, strong) {
        Some((EndgameEval::Draw, "rook's pawns cannot drive the king from the corner"))
    } else if position.occupied().len() == 3
        && let Some(pawn) = pawns.first()
    {
        // Every step of the pawn counts, and promoting it counts for more.
        let value = sign * (won_ending_bonus() + 100 * i32::from(pawn.relative_to(strong).rank()));
        let is_won = kpk::is_won(position, strong);
        Some((
            if is_won { EndgameEval::Exactly(Value(value)) } else { EndgameEval::Draw },
            "king and pawn against king",
        ))
    } else {
        None
    }
}

/// Only pawns on one edge, and no bishop that could attack the corner which the bare king holds.
fn is_rook_pawn_fortress(position: &Position, strong: Color) -> bool {
    let (pawns, bishops) = (position.by_kind(Pawn), position.by_kind(Bishop));
    let Some(file @ (0 | 7)) = pawns.first().map(Square::file) else { return false };
    let corner = Square::new(file, 7).relative_to(strong);
    let shade = if Bitboard::DARK.contains(corner) { Bitboard::DARK } else { !Bitboard::DARK };
    let useless = pawns & Bitboard::file(file) | bishops & !shade | position.by_kind(King);
    position.occupied() == useless && position.king(!strong).distance(corner) <= 1
}

fn queen_against_rook(position: &Position) -> Option<Rule> {
    let (queen, rook) = (position.by_kind(Queen).first()?, position.by_kind(Rook).first()?);
    let strong = position.piece_at(queen)?.color();
    let sign = if strong == position.side_to_move() { 1 } else { -1 };
    let value = Value(sign * mop_up::against_rook(position, strong, rook));
    Some((EndgameEval::Exactly(value), "a queen beats a rook"))
}

/// A rook in front of its rook's pawn, against a rook and a king that is safe from a skewer. To
/// win, the rook must step aside and keep the pawn, and the search sees whether it can.
fn is_vancura(position: &Position, strong: Color) -> bool {
    let squares = [(strong, Pawn), (strong, Rook), (!strong, Rook)]
        .map(|(color, kind)| position.pieces(color, kind).first());
    let ([Some(pawn), Some(rook), Some(_)], 5) = (squares, position.occupied().len()) else {
        return false;
    };
    let [pawn, rook, king] =
        [pawn, rook, position.king(!strong)].map(|square| square.relative_to(strong));
    matches!((pawn.file(), king.file()), (0, 6 | 7) | (7, 0 | 1))
        && (rook.file() == pawn.file() && rook.rank() > pawn.rank())
        && (king.rank() == 6 || king.rank() == 5 && pawn.rank() < 6)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// White's value, if the network gave White 400.
    fn judged(fen: &str) -> Option<i32> {
        let position: Position = fen.parse().unwrap();
        let us = position.side_to_move();
        let sign = if us == Color::White { 1 } else { -1 };
        rule(&position).map(|(verdict, _)| sign * verdict.apply(sign * 400, us).0)
    }

    #[test]
    fn textbook_draws_are_level_and_their_neighbours_are_not() {
        for (fen, is_drawn) in [
            ("7k/8/6KP/8/8/8/4B3/8 w - -", true),
            ("7k/8/6KP/8/8/8/3B4/8 w - -", false),
            ("6k1/8/8/7P/7P/5K2/4B3/8 w - -", true),
            ("8/8/8/2k4P/7P/5K2/4B3/8 w - -", false),
            ("6k1/8/8/7P/6P1/5K2/4B3/8 w - -", false),
            ("8/4k3/8/4K3/4P3/8/8/8 w - -", true),
            ("8/4k3/8/4K3/4P3/8/8/8 b - -", false),
            ("8/8/8/8/4p3/4k3/8/4K3 w - -", false),
            ("8/1P6/k7/8/1K6/8/8/8 w - -", false),
            ("4k3/8/4r3/8/8/8/8/Q2K4 w - -", false),
            ("R7/6k1/P4r2/8/8/8/8/6K1 w - -", true),
            ("R7/P5k1/8/8/8/8/r7/6K1 w - -", true),
            ("R7/P4k2/8/8/8/8/r7/6K1 w - -", false),
            ("3R4/6k1/P4r2/1K6/8/8/8/8 w - -", false),
            ("1R6/6k1/1P3r2/8/8/8/8/6K1 w - -", false),
        ] {
            assert_eq!(judged(fen).is_some_and(|value| value.abs() <= 50), is_drawn, "{fen}");
        }
    }

    #[test]
    fn the_vancura_defence_shrinks_only_the_lead_of_the_side_with_the_pawn() {
        let position: Position = "1k6/8/8/8/8/2R4p/1K6/7r b - -".parse().unwrap();
        let (verdict, _) = rule(&position).unwrap();
        assert_eq!([360, -360].map(|lead| verdict.apply(lead, Color::Black).0), [30, -360]);
    }

    #[test]
    fn no_lead_counts_for_much_behind_a_wall() {
        let position: Position = "3k4/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/RR1QK3 w".parse().unwrap();
        let (verdict, _) = rule(&position).unwrap();
        assert_eq!(verdict.apply(9000, Color::White).0, drawish_limit());
    }

    #[test]
    fn bishop_and_knight_want_the_bishops_corner() {
        assert!(judged("7k/8/8/3K4/8/BN6/8/8 w - -") > judged("k7/8/8/4K3/8/BN6/8/8 w - -"));
        assert!(judged("7k/8/8/3K4/8/BN6/8/8 b - -") > Some(1000));
    }
}
