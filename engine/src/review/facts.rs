//! What differs on the board between the ends of two lines, for a mistake that no tactic explains.

use cinto_movegen::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use cinto_movegen::{Bitboard, Color, Position, Square, attacks};

use super::accuracy::Phase;
use super::tactics::reach;
use super::variation::{self, Variation, lead};

/// Things are counted between these plies of a line. What shows later has little to do with the move.
const PLIES: std::ops::RangeInclusive<usize> = 3..=9;
/// If nothing else differs, material is followed this far. By then a pawn means little.
const LATE_PLY: usize = 12;
/// A pawn that the better line picks up after this is a fruit of its advantage, and not the cause.
const WINDFALL_PLY: usize = 4;

/// Something about one side that can be counted. More is better for that side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// The lead, in pawns.
    Material,
    /// The lead in the number of pieces, whatever they are. Two are worth more than a rook and pawn.
    Pieces,
    /// One while both sides have a queen.
    QueensOn,
    /// One once neither has.
    QueensOff,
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
    /// The knights and bishops that are lodged in the other side's half.
    Outposts,
    /// The pawns on the sixth rank of the four middle files, which split the other side's position.
    Wedge,
    /// The rooks on the seventh rank.
    SeventhRank,
    /// Less the king's steps from the centre, in an ending.
    ActiveKing,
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

impl Fact {
    pub fn is_slight(&self) -> bool {
        self.feature != Feature::Material || self.counts[1] - self.counts[0] < 2
    }
}

impl Feature {
    const ALL: [Self; 16] = {
        use Feature::*;
        [
            Material,
            Pieces,
            QueensOn,
            QueensOff,
            Castling,
            PawnShield,
            PassedPawn,
            KingAttack,
            Development,
            BishopPair,
            PawnStructure,
            Outposts,
            Wedge,
            SeventhRank,
            ActiveKing,
            Mobility,
        ]
    };

    pub fn is_material(self) -> bool {
        matches!(self, Self::Material | Self::Pieces)
    }

    /// `None` where it does not matter.
    fn count(self, position: &Position, side: Color) -> Option<i32> {
        let (king, pawns) = (position.king(side), position.pieces(side, Pawn));
        let queens = Color::ALL.map(|color| position.pieces(color, Queen).any());
        let has_attack =
            |side| position.pieces(side, Queen).any() && Phase::of(position) != Phase::Endgame;
        let count = match self {
            Self::Material => return Some(lead(position, side) / 100),
            Self::Pieces => {
                let [own, other] = [side, !side].map(|side| pieces(position, side).len() as i32);
                return Some(own - other);
            }
            Self::QueensOn => (queens[0] == queens[1]).then_some(usize::from(queens[0]))?,
            Self::QueensOff => (queens[0] == queens[1]).then_some(usize::from(!queens[0]))?,
            Self::Outposts => {
                (Phase::of(position) != Phase::Endgame).then(|| outposts(position, side).len())?
            }
            Self::Wedge => {
                (Phase::of(position) != Phase::Endgame).then(|| wedge(position, side).len())?
            }
            Self::SeventhRank => {
                let seventh = Bitboard::rank(Square::A7.relative_to(side).rank());
                (position.pieces(side, Rook) & seventh).len()
            }
            Self::ActiveKing => {
                let centre = [Square::D4, Square::E4, Square::D5, Square::E5];
                let steps = centre.map(|square| king.distance(square)).into_iter().min()?;
                let is_ending = Phase::of(position) == Phase::Endgame && queens == [false; 2];
                return is_ending.then_some(-i32::from(steps));
            }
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
                has_attack(side)
                    .then(|| pieces(position, side).into_iter().filter(bears).count())?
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
                let squares = |piece| (reach(position, piece) & !barred).len();
                pieces(position, side).into_iter().map(squares).sum()
            }
        };
        Some(count as i32)
    }

    /// How much a difference matters, where 1 is just worth a word.
    fn weight(self, [fewer, more]: [i32; 2]) -> f32 {
        let difference = (more - fewer) as f32;
        match self {
            Self::Material => 2.2 * difference,
            Self::Pieces => 2.1 * difference.min(1.0),
            Self::QueensOn | Self::QueensOff => 1.9 * difference,
            Self::Wedge => 1.8 * difference.min(1.0),
            Self::Outposts | Self::SeventhRank => 1.4 * difference.min(1.0),
            Self::ActiveKing => 0.6 * difference,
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
        let moves_queen = |line: &Variation| line.at(0).moved(line.moves[0]).kind() == Queen;
        let takes = |line: &Variation| line.at(0).is_noisy(line.moves[0]);
        let (gains, loses) = if side == us { (better, played) } else { (played, better) };
        match self {
            Self::Pieces => side == us && (after(played, 4) < start || after(better, 4) > start),
            Self::QueensOn => {
                side == us && (moves_queen(played) || takes(played)) && after(played, 3) == Some(0)
            }
            Self::QueensOff => side == us && moves_queen(better) && after(better, 3) == Some(1),
            Self::SeventhRank => after(gains, 4) > start,
            Self::Outposts | Self::Wedge => after(gains, 2) > start,
            Self::ActiveKing => {
                let drifts_back = after(loses, *PLIES.end()) < start;
                after(gains, 4) > start && !drifts_back || after(loses, 2) < start
            }
            Self::Castling if side == us => {
                let is_forced = played.cut(2).end().in_check();
                after(played, if is_forced { 3 } else { 1 }) < start
                    || better.moves[0].is_castling()
            }
            Self::Castling => after(better, 2) < start,
            Self::PawnShield if side == us => after(played, 2) < start && keeps_king(better),
            Self::PawnShield => after(better, 2) < start && keeps_king(played),
            Self::BishopPair | Self::PawnStructure if side == us => after(played, 3) < start,
            Self::BishopPair => after(better, 1) < start,
            Self::PawnStructure => after(better, 2) < start,
            // Among many pieces, one that is not far yet may never get anywhere.
            Self::PassedPawn => {
                Phase::of(played.cut(4).end()) == Phase::Endgame || after(gains, 4) >= Some(6)
            }
            Self::Mobility => after(gains, 2) > after(loses, 2).map(|squares| squares + 3),
            Self::Material | Self::KingAttack | Self::Development => true,
        }
    }
}

/// The weightiest way in which the side that starts stands worse after `played` than after
/// `better`, if it has at least this weight.
pub fn find(played: &Variation, better: &Variation, least_weight: f32) -> Option<Fact> {
    let us = played.starter();
    let compare = |(feature, side): (Feature, Color), last_ply| {
        // Our own count must stay low in the line that was played, and theirs must stay high.
        let sign = if side == us { 1 } else { -1 };
        let (count, plies) = settle(played, last_ply, |it| Some(sign * feature.count(it, side)?))?;
        let (other, other_plies) =
            settle(better, last_ply, |it| Some(-sign * feature.count(it, side)?))?;
        let (counts, plies) = ([sign * count, -sign * other], [plies, other_plies]);
        let weight = feature.weight(if side == us { counts } else { [counts[1], counts[0]] });
        // Development is a race, and lines of unlike length would not be a fair one.
        let is_race = matches!(feature, Feature::Development | Feature::Mobility);
        let is_fair = !is_race || plies[0].abs_diff(plies[1]) <= 4;
        // Fewer pieces reach fewer squares.
        let [here, there] = [played.at(plies[0]), better.at(plies[1])]
            .map(|position| Color::ALL.map(|color| pieces(position, color).len()));
        let is_fair = is_fair && (feature != Feature::Mobility || here == there);
        // Where only one line gives or wins a piece, that is the point.
        let is_side_effect = matches!(feature, Feature::BishopPair | Feature::PawnStructure)
            && here[0] + there[1] != here[1] + there[0];
        let is_windfall = feature == Feature::Material
            && (counts[1] - counts[0]).abs() == 1
            && played.gain(plies[0]) >= 0
            && plies[1] > WINDFALL_PLY;
        let holds = weight >= least_weight
            && !is_windfall
            && !is_side_effect
            && is_fair
            && feature.follows_from(side, [played, better]);
        holds.then_some((weight, Fact { feature, side, counts, plies }))
    };
    // Of two that weigh the same, the last is taken, and that is the mover's own.
    let features = Feature::ALL.into_iter().flat_map(|it| [(it, !us), (it, us)]);
    let facts = features.filter_map(|feature| compare(feature, *PLIES.end()));
    let weightiest = facts.max_by(|one, other| one.0.total_cmp(&other.0));
    let is_plain = |(_, fact): &(f32, Fact)| fact.counts[1] - fact.counts[0] >= 2;
    let late = || compare((Feature::Material, us), LATE_PLY).filter(is_plain);
    weightiest.or_else(late).map(|(_, fact)| fact)
}

/// The highest count near the end of a line, and the first ply from which it stays there or below.
fn settle(
    line: &Variation,
    last_ply: usize,
    count: impl Fn(&Position) -> Option<i32>,
) -> Option<(i32, usize)> {
    let mut rests = line.rests();
    rests.retain(|ply| (*PLIES.start()..=last_ply).contains(ply));
    let counts: Vec<_> = rests.iter().map(|&ply| count(line.at(ply))).collect::<Option<_>>()?;
    let highest = *counts.iter().rev().take(2).max()?;
    let from = counts.iter().rposition(|&count| count > highest).map_or(0, |last| last + 1);
    let place = from + counts[from..].iter().position(|&count| count == highest)?;
    Some((highest, rests[place]))
}

fn pieces(position: &Position, side: Color) -> Bitboard {
    variation::pieces(position) & position.by_color(side)
}

/// Knights and bishops on the fifth or sixth rank, away from the edge, that no pawn can drive off
/// with its next move.
pub fn outposts(position: &Position, side: Color) -> Bitboard {
    let is_lodged = |square: &Square| {
        let is_near = |pawn: Square| pawn.file() != square.file() && pawn.distance(*square) <= 2;
        matches!((square.file(), square.relative_to(side).rank()), (2..=5, 4) | (1..=6, 5))
            && !(ahead(*square, side) & position.pieces(!side, Pawn)).into_iter().any(is_near)
    };
    let minors = position.pieces(side, Knight) | position.pieces(side, Bishop);
    minors.into_iter().filter(is_lodged).collect()
}

pub fn wedge(position: &Position, side: Color) -> Bitboard {
    let squares = [Square::C6, Square::D6, Square::E6, Square::F6].map(|it| it.relative_to(side));
    position.pieces(side, Pawn) & Bitboard::from_iter(squares)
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
                "rnbq1rk1/ppp1bppp/3p1n2/4p1N1/2B1P3/8/PPPP1PPP/RNBQK2R w",
                "Nxf7 Rxf7 Bxf7 Kxf7 d3 Kg8",
                "Nf3 Kh8 d3 a6",
                Some((Feature::Pieces, Color::White, [-1, 0])),
            ),
            (
                "r2q1rk1/ppp2ppp/8/8/8/8/PPP2PPP/R2Q1RK1 w",
                "Qxd8 Raxd8 h3 h6",
                "Qf3 c6 h3 h6",
                Some((Feature::QueensOn, Color::White, [0, 1])),
            ),
            (
                "rnbq1rk1/pp3ppp/8/8/3p4/8/PPPP1PPP/RNBQ1RK1 w",
                "h3 d3 a3 a6",
                "d3 a6 a3 h6",
                Some((Feature::Wedge, Color::Black, [1, 0])),
            ),
            (
                "r2q1rk1/pp3ppp/2nb4/4p3/2P1P3/8/PP1B1PPP/RN1Q1RK1 w",
                "a3 Nd4 h3 h6",
                "Be3 a6 h3 h6",
                Some((Feature::Outposts, Color::Black, [1, 0])),
            ),
            (
                "r2k1bnr/ppp1q1pp/4pp2/4Nb2/Q2PN3/P5P1/1P1K1PBP/n1B4R w",
                "Nc4 Qe8 Qxe8 Kxe8",
                "Nc5 fxe5 Nxb7 Kc8",
                None,
            ),
            ("8/3R1pkp/6p1/8/8/8/Pb3PPP/6K1 w", "Rb7 Bd4 Rc7 Kf6", "a3 h5 h3 Kg8", None),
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
