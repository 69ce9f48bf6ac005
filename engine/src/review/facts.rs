//! What differs on the board between the ends of two lines, for a mistake that no tactic explains.

use cinto_movegen::PieceKind::{Bishop, King, Knight, Pawn, Queen};
use cinto_movegen::{Bitboard, Color, Position, Square, attacks};

use super::accuracy::Phase;
use super::tactics::reach;
use super::variation::{Variation, lead};

/// Things are counted between these plies of a line. What shows later has little to do with the move.
const PLIES: std::ops::RangeInclusive<usize> = 3..=9;

/// Something about one side that can be counted. More is better for that side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// The lead, in pawns.
    Material,
    /// Two for a king that has left the centre, and one for a king that may still castle.
    Castling,
    /// The pawns in front of the king.
    PawnShield,
    /// The rank of the furthest passed pawn, counted from the side's own.
    PassedPawn,
    /// The pieces that bear on the other king.
    KingAttack,
    /// Less the knights and bishops that are still at home.
    Development,
    /// One for having both bishops.
    BishopPair,
    /// Less the pawns that are doubled or isolated.
    PawnStructure,
    /// The squares that the pieces can go to without a pawn taking them.
    Mobility,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub feature: Feature,
    pub side: Color,
    /// After the line of the move that was played, and after the better line.
    pub counts: [i32; 2],
    /// How much of each line it takes to see that.
    pub plies: [usize; 2],
}

impl Feature {
    const ALL: [Self; 9] = {
        use Feature::*;
        [
            Material,
            Castling,
            PawnShield,
            PassedPawn,
            KingAttack,
            Development,
            BishopPair,
            PawnStructure,
            Mobility,
        ]
    };

    /// `None` where it does not matter.
    fn count(self, position: &Position, side: Color) -> Option<i32> {
        let (king, pawns) = (position.king(side), position.pieces(side, Pawn));
        let pieces = position.by_color(side) & !pawns & !position.by_kind(King);
        let has_attack =
            |side| position.pieces(side, Queen).any() && Phase::of(position) != Phase::Endgame;
        let count = match self {
            Self::Material => return Some(lead(position, side) / 100),
            Self::Castling => {
                let may = (position.castling_rooks() & position.by_color(side)).any();
                let is_away = !(3..=5).contains(&king.file());
                has_attack(!side).then_some(if is_away { 2 } else { usize::from(may) })?
            }
            Self::PawnShield => {
                let near =
                    (ahead(king, side) & pawns).into_iter().filter(|it| it.distance(king) <= 2);
                has_attack(!side).then(|| near.count())?
            }
            Self::PassedPawn => furthest_passed_pawn(position, side)
                .map_or(0, |pawn| usize::from(pawn.relative_to(side).rank()) + 1),
            Self::KingAttack => {
                let zone = attacks::king(position.king(!side));
                let bears = |&piece: &Square| (reach(position, piece) & zone).any();
                has_attack(side).then(|| pieces.into_iter().filter(bears).count())?
            }
            Self::Development => {
                let minors = position.pieces(side, Knight) | position.pieces(side, Bishop);
                let home = Bitboard::rank(Square::A1.relative_to(side).rank());
                return (position.fullmove_number() <= 20).then(|| -((minors & home).len() as i32));
            }
            Self::BishopPair => usize::from(position.pieces(side, Bishop).several()),
            Self::PawnStructure => {
                let is_weak = |pawn: &Square| {
                    let has_twin = (ahead(*pawn, side) & Bitboard::file(pawn.file()) & pawns).any();
                    has_twin
                        || pawns.into_iter().all(|other| other.file().abs_diff(pawn.file()) != 1)
                };
                return Some(-(pawns.into_iter().filter(is_weak).count() as i32));
            }
            Self::Mobility => {
                let barred =
                    position.by_color(side) | attacks::pawns(!side, position.pieces(!side, Pawn));
                pieces.into_iter().map(|piece| (reach(position, piece) & !barred).len()).sum()
            }
        };
        Some(count as i32)
    }

    /// How much a difference matters, where 1 is just worth a word.
    fn weight(self, [fewer, more]: [i32; 2]) -> f32 {
        let difference = (more - fewer) as f32;
        match self {
            Self::Material => 2.2 * difference,
            Self::Castling if fewer > 0 => 1.2 * difference,
            Self::Castling => 2.0 * difference.min(1.0),
            Self::PawnShield => 1.3 * difference,
            Self::PassedPawn if more < 4 => 0.0,
            Self::PassedPawn => difference.min(3.0) * more as f32 / 10.0,
            Self::KingAttack => difference * more as f32 / 3.0,
            Self::Development => 0.6 * difference,
            Self::BishopPair => 1.25 * difference,
            Self::PawnStructure => 0.6 * difference,
            Self::Mobility => (difference / 8.0).min(1.1),
        }
    }

    /// Whether a difference comes straight from the two moves, and not by the way.
    fn follows_from(self, side: Color, [played, better]: [&Variation; 2]) -> bool {
        let (us, start) = (played.starter(), self.count(played.at(0), side));
        let after = |line: &Variation, plies| self.count(line.cut(plies).end(), side);
        let keeps_king =
            |line: &Variation| line.cut(*PLIES.end()).end().king(side) == line.at(0).king(side);
        match self {
            Self::Castling if side == us => {
                after(played, 1) < start || better.moves[0].is_castling()
            }
            Self::Castling => after(better, 4) < start,
            Self::PawnShield if side == us => after(played, 2) < start && keeps_king(better),
            Self::PawnShield => after(better, 2) < start && keeps_king(played),
            Self::BishopPair | Self::PawnStructure if side == us => after(played, 3) < start,
            Self::BishopPair | Self::PawnStructure => after(better, 3) < start,
            _ => true,
        }
    }
}

/// The weightiest way in which the side that starts stands worse after `played` than after
/// `better`, if it has at least this weight.
pub fn find(played: &Variation, better: &Variation, least_weight: f32) -> Option<Fact> {
    let us = played.starter();
    let compare = |(feature, side): (Feature, Color)| {
        // Our own count must stay low in the line that was played, and theirs must stay high.
        let sign = if side == us { 1 } else { -1 };
        let (count, plies) = settle(played, |it| Some(sign * feature.count(it, side)?))?;
        let (other, other_plies) = settle(better, |it| Some(-sign * feature.count(it, side)?))?;
        let (counts, plies) = ([sign * count, -sign * other], [plies, other_plies]);
        let weight = feature.weight(if side == us { counts } else { [counts[1], counts[0]] });
        // Development is a race, and lines of unlike length would not be a fair one.
        let is_race = matches!(feature, Feature::Development | Feature::Mobility);
        let is_fair = !is_race || plies[0].abs_diff(plies[1]) <= 4;
        let holds =
            weight >= least_weight && is_fair && feature.follows_from(side, [played, better]);
        holds.then_some((weight, Fact { feature, side, counts, plies }))
    };
    // Of two that weigh the same, the last is taken, and that is the mover's own.
    let facts = Feature::ALL.into_iter().flat_map(|it| [(it, !us), (it, us)]).filter_map(compare);
    facts.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, fact)| fact)
}

/// The highest count near the end of a line, and the first ply from which it stays there or below.
fn settle(line: &Variation, count: impl Fn(&Position) -> Option<i32>) -> Option<(i32, usize)> {
    let mut rests = line.rests();
    rests.retain(|ply| PLIES.contains(ply));
    let counts: Vec<_> = rests.iter().map(|&ply| count(line.at(ply))).collect::<Option<_>>()?;
    let highest = *counts.iter().rev().take(2).max()?;
    let from = counts.iter().rposition(|&count| count > highest).map_or(0, |last| last + 1);
    let place = from + counts[from..].iter().position(|&count| count == highest)?;
    Some((highest, rests[place]))
}

pub fn furthest_passed_pawn(position: &Position, side: Color) -> Option<Square> {
    let is_passed = |&pawn: &Square| (ahead(pawn, side) & position.pieces(!side, Pawn)).is_empty();
    let passed = position.pieces(side, Pawn).into_iter().filter(is_passed);
    passed.max_by_key(|pawn| pawn.relative_to(side).rank())
}

/// The squares further up the board, on the same file and those beside it.
fn ahead(from: Square, side: Color) -> Bitboard {
    let is_ahead = |square: &Square| {
        square.file().abs_diff(from.file()) <= 1
            && square.relative_to(side).rank() > from.relative_to(side).rank()
    };
    Bitboard::ALL.into_iter().filter(is_ahead).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_difference_between_two_lines_is_found_and_a_likeness_is_not() {
        let open = "rnbqk2r/pppp1ppp/5n2/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq -";
        let ending = "6k1/8/1p6/2P5/8/8/6PP/6K1 b";
        for (fen, played, better, expected) in [
            (open, "Ke2 d6 d3", "O-O d6 d3", Some((Feature::Castling, Color::White, [0, 2]))),
            (open, "a3 d6 d3", "h3 d6 d3", None),
            (
                ending,
                "b5 c6 Kf7",
                "bxc5 Kf2 Kf7",
                Some((Feature::Material, Color::Black, [-2, -1])),
            ),
        ] {
            let fact = find(&Variation::parse(fen, played), &Variation::parse(fen, better), 1.0);
            assert_eq!(fact.map(|it| (it.feature, it.side, it.counts)), expected, "{played}");
        }
    }
}
