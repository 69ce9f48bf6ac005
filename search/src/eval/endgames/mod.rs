//! Endings that theory knows better than the network does.

mod kpk;
mod mop_up;

use cinto_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use cinto_movegen::{Bitboard, Color, Position, Square};

pub use mop_up::is_mop_up;

use crate::base::params::*;
use crate::base::{Value, piece_value};

/// With more men than this, and no king bare, no rule applies.
const MOST_MEN: usize = 7;

/// What theory says of a position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndgameEval {
    /// A certain draw, which needs no search.
    Draw,
    /// This takes the place of the network's value.
    Exactly(Value),
    /// Won but for tactics: this is added to the network's value.
    Bonus(i32),
    /// By colour, whether that side can hardly win. A lead for it shrinks.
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
    let may_apply = position.occupied().len() <= MOST_MEN || has_bare_king(position);
    if may_apply { against_bare_king(position).or_else(|| by_material(position)) } else { None }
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
        Value::evaluation(match self {
            Self::Draw => 0,
            Self::Exactly(value) => value.0,
            Self::Bonus(bonus) => network + bonus,
            Self::Drawish(sides) => {
                let leader = if network > 0 { us } else { !us };
                if sides[leader.index()] { network / drawish_divisor() } else { network }
            }
        })
    }
}

#[inline(always)]
fn has_bare_king(position: &Position) -> bool {
    Color::ALL.into_iter().any(|color| !position.by_color(color).several())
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

fn by_material(position: &Position) -> Option<Rule> {
    let us = position.side_to_move();
    for (strong, sign) in [(us, 1), (!us, -1)] {
        let is_queen_against_piece = position.occupied().len() == 4
            && position.pieces(strong, Queen).any()
            && (300..=500).contains(&piece_material(position, !strong));
        if is_queen_against_piece {
            let bonus = won_ending_bonus() + mop_up::drive(position, strong);
            return Some((EndgameEval::Bonus(sign * bonus), "a queen beats a lesser piece"));
        }
    }
    let held = Color::ALL.map(|color| is_vancura(position, color));
    if held.contains(&true) {
        return Some((EndgameEval::Drawish(held), "the Vančura defence holds a rook's pawn"));
    }
    let sides = Color::ALL.map(|color| can_hardly_win(position, color));
    sides
        .contains(&true)
        .then_some((EndgameEval::Drawish(sides), "without pawns, a minor piece more does not win"))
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

fn can_hardly_win(position: &Position, side: Color) -> bool {
    let (ours, theirs) = (piece_material(position, side), piece_material(position, !side));
    let has_only_knights = ours == 600 && position.pieces(side, Knight).several();
    // Two bishops beat a knight, and with a queen beside another piece there is play to the end.
    let bishops_hunt_knight = position.pieces(side, Bishop).several()
        && position.pieces(!side, Knight).any()
        && theirs == 300;
    position.pieces(side, Pawn).is_empty()
        && (ours <= 300
            || position.by_kind(Pawn).is_empty()
                && ours <= 1000
                && !bishops_hunt_knight
                && (has_only_knights || ours - theirs <= 300))
}

fn piece_material(position: &Position, side: Color) -> i32 {
    let worth = |kind| piece_value(kind) * position.pieces(side, kind).len() as i32;
    [Knight, Bishop, Rook, Queen].into_iter().map(worth).sum()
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
            ("4k3/8/4b3/8/8/8/8/R3K3 w - -", true),
            ("4k3/8/4r3/8/8/8/8/RB1K4 w - -", true),
            ("4k3/8/4r3/8/8/8/8/Q2K4 w - -", false),
            ("4k3/8/8/8/8/8/8/NN2K3 w - -", true),
            ("4k3/7p/8/8/8/8/8/NN2K3 w - -", false),
            ("4k3/7p/8/8/8/8/8/B3K3 w - -", true),
            ("4k3/7n/8/8/8/8/8/BB2K3 w - -", false),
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
    fn bishop_and_knight_want_the_bishops_corner() {
        assert!(judged("7k/8/8/3K4/8/BN6/8/8 w - -") > judged("k7/8/8/4K3/8/BN6/8/8 w - -"));
        assert!(judged("7k/8/8/3K4/8/BN6/8/8 b - -") > Some(1000));
    }
}
