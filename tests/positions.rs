//! Positions on which other engines have gone wrong, and their relatives.

use crate::harness::*;

const MOST_MOVES: &str = "3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -";

const CROWDED: &str = "nnnnknnn/nnnnnnnn/nnnnnnnn/8/8/NNNNNNNN/NNNNNNNN/NNNNKNNN w - -";

#[test]
fn odd_positions_have_the_right_moves() {
    let mut cinto = Cinto::start();
    for (position, moves) in [
        ("4k3/8/8/8/8/8/8/4K3 w KQkq - 0 1", 5),
        ("4k3/8/8/8/8/8/8/R2K3R w KQ - 0 1", 26),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", 5),
        ("8/8/8/K2pP2r/8/8/8/7k w - d6 0 1", 6),
        ("4r2k/8/8/8/1b6/5n2/8/4K3 w - -", 3),
        (MOST_MOVES, 218),
        (CROWDED, 40),
    ] {
        assert_eq!(cinto.perft(position, 1), moves, "{position}");
    }
}

#[test]
fn mates_are_found_and_scored() {
    let mut cinto = Cinto::start();
    for (position, verdict) in [
        ("5Q2/8/8/4K2k/4P2P/3b4/8/6R1 b - - 0", "d3e4 mate -2"),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "a1a8 mate 1"),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 120 80", "a1a8 mate 1"),
        ("6rk/6pp/8/6N1/8/8/8/K7 w - -", "g5f7 mate 1"),
        (&format!("{START} moves f2f3 e7e5 g2g4 d8h4"), "0000 mate 0"),
        ("7k/8/5KQ1/8/8/8/8/8 b - -", "0000 cp 0"),
    ] {
        assert_eq!(cinto.search(position, "depth 10").verdict(), verdict, "{position}");
    }
    assert_eq!(cinto.search(CROWDED, "depth 3 nodes 900000").last().mate(), None);
    assert_eq!(cinto.search(MOST_MOVES, "depth 3").last().score, "mate 1");
}

#[test]
fn a_mate_keeps_its_distance_from_move_to_move() {
    let mut cinto = Cinto::start();
    let mut position = "r1b3kr/ppp1Bp1p/1b6/n2P4/2p3q1/2Q2N2/P4PPP/RN2R1K1 w - - moves".to_owned();
    for expected in [3, -2, 2, -1, 1, 0] {
        let answer = cinto.search(&position, "depth 16");
        assert_eq!(answer.last().mate(), Some(expected), "{position}");
        position += &format!(" {}", answer.best);
    }
}

#[test]
fn draws_by_rule_are_seen_in_the_tree_and_across_the_game() {
    let mut cinto = Cinto::start();
    let never_en_passant = "6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1 \
                            moves h7h5 e6h6 g7h7 h6e6 h7g7 e6h6 g7h7 h6e6";
    assert_eq!(cinto.search(never_en_passant, "depth 8 searchmoves h7g7").verdict(), "h7g7 cp 0");
    for drawn in [
        "6k1/6p1/8/7Q/8/8/qrr5/7K w - - 0 1",
        "8/8/8/4k3/8/8/8/R3K3 w - - 96 90",
        "7k/8/8/8/8/8/r7/K6N w - - 0 1",
    ] {
        assert_eq!(cinto.search(drawn, "depth 12").last().score, "cp 0", "{drawn}");
    }
}

#[test]
fn a_draw_that_nobody_has_claimed_still_gets_a_sensible_move() {
    let mut cinto = Cinto::start();
    for clock in [100, 101, 255, 70000] {
        let fork = format!("q3k3/8/8/3N4/8/8/7P/4K2R w - - {clock} 200");
        assert_eq!(cinto.search(&fork, "depth 8").best, "d5c7");
    }
    let repeated = format!("{BACK_RANK} moves{}", " e1d1 g8h8 d1e1 h8g8".repeat(3));
    assert_eq!(cinto.search(&repeated, "depth 4").best, "a1a8");
    cinto.search("7k/8/8/8/8/8/8/K7 w - -", "depth 20");
}

#[test]
fn in_chess960_a_king_may_castle_without_moving() {
    let mut cinto = Cinto::with(&["UCI_Chess960 value true"]);
    assert_eq!(cinto.perft("6kr/8/8/8/8/8/8/R5K1 b Ah - 0 1 moves g8h8", 2), 229);
    assert_eq!(
        cinto.search("6kr/8/8/8/8/8/8/R5K1 b Ah -", "depth 5 searchmoves g8h8").best,
        "g8h8"
    );
}

#[test]
fn a_game_of_six_thousand_plies_gets_a_move() {
    let position = format!("{START} moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(1500));
    assert_eq!(Cinto::start().search(&position, "depth 8").last().depth, 8);
}

#[test]
fn d_shows_the_position_and_eval_scores_it_for_the_mover() {
    let mut cinto = Cinto::start();
    let lines = cinto.ask("position fen 4k3/8/8/8/8/8/PPP5/QR2K3 w - - moves a2a4\nd\neval");
    assert_eq!(lines[0], "8  . . . . k . . .");
    assert!(lines.contains(&"Fen: 4k3/8/8/8/P7/8/1PP5/QR2K3 b - - 0 1".to_owned()), "{lines:#?}");
    let evaluation = lines.last().unwrap();
    assert!(evaluation.starts_with("Evaluation: cp -") && evaluation.ends_with(" for Black"));
}

#[test]
fn every_file_of_positions_is_read_as_a_pasted_one_is_and_gets_the_same_notes() {
    let folder = tempfile::tempdir().unwrap();
    let fen = "6k1/8/8/8/8/8/8/R5K1 w Qk";
    std::fs::write(
        folder.path().join("a.epd"),
        format!("{fen} bm Ra8+; hmvc \"30\"; fmvn 44; D1 18"),
    )
    .unwrap();
    std::fs::write(folder.path().join("a.pgn"), format!("[FEN \"{fen}\"]\n\n1. Ra7 *")).unwrap();
    let mut runs = vec![
        (vec!["perft", "--suite", "a.epd"], "1 right"),
        (vec!["genfens 1 seed 1 book a.epd plies 0"], "w A - 30 44"),
        (vec!["annotate", "a.pgn", "--nodes", "1"], "1 annotated"),
        (vec!["setoption name BookFile value a.pgn", "isready"], "readyok"),
    ];
    if cfg!(feature = "play") {
        runs.extend(
            ["--load", "--drill", "--book"]
                .map(|flag| (vec!["play", flag, "a.pgn"], "Type a move")),
        );
    }
    for (arguments, result) in runs {
        let output = command().args(&arguments).current_dir(&folder).output().unwrap();
        let text = text_of(&output);
        let expected = ["right k is dropped", "right Q is read as in Chess960", result];
        assert!(
            output.status.success() && expected.iter().all(|part| text.contains(part)),
            "{arguments:?}: {text}"
        );
    }
}
