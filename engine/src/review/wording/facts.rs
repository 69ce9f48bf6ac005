//! A fact about two lines, in words.

use cinto_movegen::Color;

use super::{counted, moves, name, number};
use crate::review::facts::{Fact, Feature, furthest_passed_pawn, outposts, wedge};
use crate::review::tactics::Man;
use crate::review::variation::Variation;

pub fn describe(fact: &Fact, us: Color, played: &Variation, better: &Variation) -> String {
    let Fact { feature, side, counts: [here, there], .. } = *fact;
    let (is_ours, line) = (side == us, moves(played, 1..played.moves.len()));
    let passer =
        |line: &Variation| furthest_passed_pawn(line.end(), side).map(|it| format!("on {it}"));
    let (topic, state, other) = match feature {
        Feature::Material => (
            "It costs material",
            format!("{side} is {}", standing(here)),
            format!("{side} is {}", standing(there)),
        ),
        Feature::Pieces => {
            let state = |lead: i32| match lead {
                0 => format!("{side} has as many pieces as {}", !side),
                1.. => format!("{side} has {} more", counted(lead, "piece")),
                _ => format!("{side} has {} fewer", counted(-lead, "piece")),
            };
            ("It costs material, if pawns are set aside", state(here), state(there))
        }
        Feature::QueensOn => (
            "It is the wrong time for a queen trade",
            "the queens are gone".to_owned(),
            "they are still on the board".to_owned(),
        ),
        Feature::QueensOff => (
            "It passes up a queen trade",
            "the queens are still on the board".to_owned(),
            "they are gone".to_owned(),
        ),
        Feature::Outposts => {
            let state = |line: &Variation| {
                let men = outposts(line.end(), side).into_iter();
                let men: Vec<_> = men.map(|it| name(&Man::on(line.end(), it))).collect();
                format!(
                    "{side} has {} lodged in {}'s half",
                    if men.is_empty() { "no piece".to_owned() } else { men.join(" and ") },
                    !side
                )
            };
            (
                if is_ours { "It misses an outpost" } else { "It gives away an outpost" },
                state(played),
                state(better),
            )
        }
        Feature::Wedge => {
            let state = |line: &Variation| match wedge(line.end(), side).first() {
                Some(square) => format!("{side} has a pawn on {square}"),
                None => format!("{side} has no pawn so far up the middle"),
            };
            (
                if is_ours { "It misses a pawn wedge" } else { "It allows a pawn wedge" },
                state(played),
                state(better),
            )
        }
        Feature::SeventhRank => (
            if is_ours { "It costs activity" } else { "It gives the other side activity" },
            format!("{side} has {} on the seventh rank", counted(here, "rook")),
            format!("{side} has {}", number(there)),
        ),
        Feature::ActiveKing => (
            if is_ours { "It costs the king activity" } else { "It gives the other king activity" },
            format!("{side}'s king is on {}", played.end().king(side)),
            format!("it is on {}", better.end().king(side)),
        ),
        Feature::Castling => {
            let state = |count| {
                ["stuck in the centre", "still in the centre", "out of the centre"][count as usize]
            };
            let topic = match (is_ours, here) {
                (true, 0) => "It gives up castling",
                (true, _) => "It puts off castling",
                _ => "It misses a chance to stop castling",
            };
            let other = if there == 1 {
                "it can still castle".to_owned()
            } else {
                format!("it is {}", state(there))
            };
            (topic, format!("{side}'s king is {}", state(here)), other)
        }
        Feature::BishopPair => (
            if is_ours {
                "It gives up the bishop pair"
            } else {
                "It misses a chance to break up the bishop pair"
            },
            format!("{side} {} both bishops", if is_ours { "no longer has" } else { "still has" }),
            format!("{side} {}", if is_ours { "has" } else { "does not" }),
        ),
        Feature::PawnStructure => (
            if is_ours {
                "It spoils the pawn structure"
            } else {
                "It spares the other side's pawn structure"
            },
            format!("{side} has {} doubled or isolated", counted(-here, "pawn")),
            format!("{side} has {}", number(-there)),
        ),
        Feature::PawnShield => (
            if is_ours {
                "It weakens the king's shelter"
            } else {
                "It spares the other king's shelter"
            },
            format!("{side} has {} in front of the king", counted(here, "pawn")),
            format!("{side} has {}", number(there)),
        ),
        Feature::KingAttack => (
            if is_ours {
                "It eases the attack on the other king's shelter"
            } else {
                "It lets pieces gather against the king's shelter"
            },
            format!(
                "{side} has {} aimed at the squares beside {}'s king",
                counted(here, "piece"),
                !side
            ),
            format!("{side} has {}", number(there)),
        ),
        Feature::PassedPawn => (
            match (is_ours, here, there) {
                (true, 0, _) => "It goes without a passed pawn",
                (true, ..) => "It holds back a passed pawn",
                (false, _, 0) => "It allows a passed pawn",
                (false, ..) => "It lets a passed pawn run",
            },
            format!(
                "{side} has {}",
                passer(played).map_or("none".to_owned(), |it| format!("one {it}"))
            ),
            passer(better).map_or("there is none".to_owned(), |it| format!("{side} has one {it}")),
        ),
        Feature::Development => (
            if is_ours { "It costs development" } else { "It helps the other side's development" },
            format!("{side} has {} still at home", counted(-here, "minor piece")),
            format!("{side} has {}", number(-there)),
        ),
        Feature::Mobility => (
            if is_ours { "It costs activity" } else { "It gives the other side activity" },
            format!("{side}'s pieces reach {here} squares that no enemy pawn guards"),
            format!("they reach {there}"),
        ),
    };
    format!("{topic}: after {line}, {state}. At the end of the better line {other}.")
}

/// For a lead in pawns.
fn standing(lead: i32) -> String {
    match lead {
        0 => "level".to_owned(),
        _ => format!(
            "{} {}",
            counted(lead.abs(), "point"),
            if lead > 0 { "ahead" } else { "behind" }
        ),
    }
}
