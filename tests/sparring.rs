//! Limited strength.

use std::collections::HashSet;

use cinto_movegen::{Color, Outcome};

use crate::harness::*;

fn limited(rating: u32, seed: u32) -> Cinto {
    let [rating, seed] = [format!("UCI_Elo value {rating}"), format!("Seed value {seed}")];
    Cinto::with(&[&rating, &seed, "UCI_LimitStrength value true"])
}

/// The sides take turns, White first. Returns the text for `position fen`.
fn play(sides: &mut [(&mut Cinto, &str)], fen: &str, plies: usize) -> String {
    let mut text = format!("{fen} moves");
    for ply in 0..plies {
        if game(&text).outcome().is_some() {
            break;
        }
        let (cinto, limits) = &mut sides[ply % sides.len()];
        text = format!("{text} {}", cinto.search(&text, limits).best);
    }
    text
}

#[test]
fn a_seed_repeats_a_game_whatever_the_threads_the_table_and_the_past() {
    let mut other = limited(1500, 5);
    other.accept("setoption name Threads value 3\nsetoption name Hash value 1");
    other.search(KIWIPETE, "movetime 60000");
    let game = play(&mut [(&mut limited(1500, 5), "movetime 60000")], START, 40);
    assert_eq!(game, play(&mut [(&mut other, "wtime 9000000 btime 9000000")], START, 40));
    assert_ne!(game, play(&mut [(&mut limited(1500, 6), "movetime 60000")], START, 40));
}

#[test]
fn without_a_seed_the_openings_vary() {
    let mut cinto = limited(1500, 0);
    let openings: HashSet<_> =
        (0..20).map(|_| play(&mut [(&mut cinto, "depth 9")], START, 10)).collect();
    assert!(openings.len() >= 10, "{openings:#?}");
}

#[test]
fn with_the_limit_off_nothing_changes() {
    let mut cinto = limited(600, 1);
    cinto.search(START, "depth 8");
    cinto.accept("setoption name UCI_LimitStrength value false\nucinewgame");
    assert_eq!(cinto.search(KIWIPETE, "depth 8"), Cinto::start().search(KIWIPETE, "depth 8"));
}

#[test]
fn the_score_is_that_of_the_move_that_is_played() {
    let queen_hangs = "rnb1kbnr/pppp1ppp/8/4p1q1/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3";
    let mut cinto = limited(600, 1);
    let mut worth =
        |mv| cinto.search(queen_hangs, &format!("depth 9 searchmoves {mv}")).last().worth();
    assert!(worth("f3g5") > 300 && worth("f3h4") < 0);
}

#[test]
fn the_limits_and_signals_still_apply() {
    let mut cinto = limited(2800, 1);
    for limits in ["movetime 0", "nodes 1", "depth 0", "wtime 1 btime 1"] {
        assert!(cinto.search(KIWIPETE, limits).last().nodes <= 3000, "{limits}");
    }
    cinto.send(&format!("position fen {KIWIPETE}\ngo infinite"));
    cinto.hold_until("stop", KIWIPETE);
    cinto.send("go ponder wtime 1000 btime 1000");
    cinto.hold_until("ponderhit", KIWIPETE);
    assert_eq!(cinto.search(&format!("{BACK_RANK} moves a1a8"), "depth 3").best, "0000");

    cinto.send("setoption name MultiPV value 3\nposition startpos\ngo depth 9");
    let lines = cinto.until("bestmove");
    assert_eq!(Answer::check(&lines[3..], &game(START)).sets.len(), 1, "{lines:#?}");
    assert!(lines[2].contains("multipv 3"), "{lines:#?}");
}

#[test]
fn it_mates_with_a_queen_at_1200_and_with_a_rook_at_1400() {
    for (rating, piece) in [(1200, 'Q'), (1400, 'R')] {
        let fen = format!("8/8/8/3k4/8/8/8/{piece}3K3 w - - 0 1");
        let mates = |&seed: &u32| {
            let sides = &mut [
                (&mut limited(rating, seed), "depth 99"),
                (&mut Cinto::start(), "nodes 5000"),
            ];
            game(&play(sides, &fen, 100)).outcome()
                == Some(Outcome::Checkmate { winner: Color::White })
        };
        assert!((1..=5).filter(mates).count() >= 4, "{piece}");
    }
}

#[test]
fn a_much_higher_rating_wins() {
    let wins = |&seed: &u32| {
        let sides =
            &mut [(&mut limited(700, seed), "depth 99"), (&mut limited(1900, seed), "depth 99")];
        game(&play(sides, START, 400)).outcome()
            == Some(Outcome::Checkmate { winner: Color::Black })
    };
    assert!((1..=5).filter(wins).count() >= 4);
}

#[test]
fn a_strong_player_takes_the_queen_back_even_in_a_lost_game() {
    let position = "4Qqk1/2p5/p7/1p4p1/3P4/2P1B2P/PP4P1/7K w - - 0 1 moves e8f8";
    let mut cinto = limited(2200, 1);
    let overlooks = |seed: &u32| {
        cinto.accept(&format!("setoption name Seed value {seed}"));
        cinto.search(position, "movetime 60000").best != "g8f8"
    };
    // The move is drawn, so no chance is quite zero.
    let misses: Vec<_> = (1..=300).filter(overlooks).collect();
    assert!(misses.len() <= 2, "{misses:?}");
}

/// How long it takes is tested where that is worked out, in `sparring/pace.rs`.
#[test]
fn at_a_human_pace_it_waits_and_stop_still_answers() {
    let mut cinto = limited(1500, 1);
    cinto.send(&format!(
        "setoption name HumanPace value true\nposition fen {KIWIPETE}\ngo wtime 99999999"
    ));
    cinto.hold_until("stop", KIWIPETE);
}

#[test]
fn it_answers_the_kings_pawn_in_peoples_proportions() {
    let (mut cinto, position) = (limited(1800, 1), format!("{START} moves e2e4"));
    let mut answer = |seed| {
        cinto.accept(&format!("setoption name Seed value {seed}"));
        cinto.search(&position, "depth 1").best
    };
    let answers: Vec<_> = (1..=1000).map(&mut answer).collect();
    // The percentages among players of that rating on lichess.org.
    for (mv, percent) in [("e7e5", 40), ("c7c5", 28), ("e7e6", 14)] {
        let count = answers.iter().filter(|answer| *answer == mv).count();
        assert!((count / 10).abs_diff(percent) <= 8, "{mv}: {count}");
    }
}
