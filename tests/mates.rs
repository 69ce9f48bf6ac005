//! `go mate`, and mates in an ordinary analysis. `Answer::check` plays out every line.

use cinto_movegen::Position;
use rand::prelude::*;

use crate::harness::*;

const QUIET_KEY: &str = "5K2/p2p2pp/2pQ4/rp4pr/4k1B1/n1b5/1R3P2/2n3N1 w - - 0 1";

/// The mate that is found, or `None` if it says that there is none.
fn ask(cinto: &mut Cinto, position: &str, moves: i32) -> Option<i32> {
    cinto.send(&format!("position fen {position}\ngo mate {moves}"));
    let lines = cinto.until("bestmove");
    let found =
        Answer::check(&lines, &game(position)).last().mate().filter(|mate| mate.abs() <= moves);
    let is_refuted = lines.contains(&format!("info string there is no mate in {moves}"));
    assert_ne!(found.is_some(), is_refuted, "{lines:#?}");
    found
}

#[test]
fn a_mate_is_proved_at_its_length_and_refuted_below_it() {
    for (position, moves) in [
        (QUIET_KEY, 4),
        // Zugzwang, underpromotion, castling, and being mated.
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", 2),
        ("8/k1P5/2K5/8/8/8/8/8 w - -", 2),
        ("8/8/8/8/8/8/7R/1k2K2R w K -", 1),
        ("8/8/3K1p1p/2N2pbr/2B1k2p/2P2p1P/2P2P2/8 b - -", -2_i32),
    ] {
        assert_eq!(ask(&mut Cinto::start(), position, moves.abs()), Some(moves), "{position}");
        if moves.abs() > 1 {
            assert_eq!(ask(&mut Cinto::start(), position, moves.abs() - 1), None, "{position}");
        }
    }
}

#[test]
fn a_draw_by_rule_comes_before_the_mate() {
    let ladder = "7k/8/8/8/8/8/1R6/R3K3 w - -";
    assert_eq!(ask(&mut Cinto::start(), &format!("{ladder} 97 90"), 2), Some(2));
    assert_eq!(ask(&mut Cinto::start(), &format!("{ladder} 98 90"), 2), None);
}

/// By plain minimax.
fn mates_within(position: &Position, moves: i32) -> bool {
    let is_lost = |position: Position| {
        let replies = position.legal_moves();
        let loses = |&mv: &_| mates_within(&position.play_unchecked(mv), moves - 1);
        if replies.is_empty() { position.in_check() } else { replies.iter().all(loses) }
    };
    moves > 0 && position.legal_moves().iter().any(|&mv| is_lost(position.play_unchecked(mv)))
}

#[test]
fn the_answers_agree_with_plain_minimax() {
    let (mut cinto, mut rng, mut found) = (Cinto::start(), SmallRng::seed_from_u64(1), 0);
    for _ in 0..150 {
        let mut position: Position = "6k1/5p2/6n1/8/2B5/8/1Q3P2/R3K3 w Q -".parse().unwrap();
        for _ in 0..2 * rng.random_range(0..8) {
            position = position
                .legal_moves()
                .choose(&mut rng)
                .map_or(position, |&mv| position.play_unchecked(mv));
        }
        if !position.legal_moves().is_empty() {
            let mates = ask(&mut cinto, &position.to_string(), 2).is_some_and(|moves| moves > 0);
            assert_eq!(mates, mates_within(&position, 2), "{position}");
            found += usize::from(mates);
        }
    }
    assert!((10..140).contains(&found), "{found}");
}

#[test]
fn an_ordinary_search_finds_a_problems_mate_and_never_lengthens_it() {
    let answer = Cinto::start().search(QUIET_KEY, "nodes 400000");
    let mates: Vec<_> = answer.sets.iter().filter_map(|set| set[0].mate()).collect();
    assert!(mates.is_sorted_by(|earlier, later| earlier >= later), "{mates:?}");
    assert_eq!(answer.last().mate(), Some(4));
}

#[test]
fn a_mate_that_has_been_announced_is_delivered_with_no_time_to_find_it_again() {
    let problem = "5B2/2p2N1p/4Bk2/3K1P2/2P1P3/2pPp1Pp/p4Pb1/n2n1r1r w - - 0 1";
    for (fen, limits) in [(problem, "mate 12"), (QUIET_KEY, "nodes 400000")] {
        let (mut cinto, mut rng) = (Cinto::start(), SmallRng::seed_from_u64(1));
        let announced = cinto.search(fen, limits).last().mate().unwrap();
        for _ in 0..5 {
            let mut text = format!("{fen} moves");
            for _ in 0..announced {
                if game(&text).outcome().is_none() {
                    text = format!("{text} {}", cinto.search(&text, "depth 1").best);
                }
                let defences = game(&text).position().legal_moves();
                text.extend(defences.choose(&mut rng).map(|mv| format!(" {mv}")));
            }
            assert!(game(&text).position().is_checkmate(), "{text}");
        }
    }
}
