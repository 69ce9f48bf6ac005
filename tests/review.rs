//! What a review says: reasons, marks, accuracy and the report.

use crate::annotate::{LEGAL, annotate};

fn note(fen: &str, moves: &str) -> String {
    annotate(format!("[FEN \"{fen}\"]\n{moves} *"), &[]).text()
}

#[test]
fn each_kind_of_reason_is_given() {
    for (fen, moves, reason) in [
        (
            "4k3/pp3pp1/4p3/8/8/2N5/PP3PPP/4K3 w",
            "Nd5",
            "It leaves a hanging piece: exd5 takes the knight on d5",
        ),
        (
            "r3k3/1p3ppp/8/1N6/8/8/PP3PPP/4K3 b",
            "h6",
            "It allows a fork: Nc7+ attacks the king and the rook on a8",
        ),
        (
            "4k3/pp1q1ppp/8/8/8/8/PP3PPP/2R2K1R b",
            "Qe7",
            "It allows a pin: Re1 pins the queen on e7 to the king",
        ),
        (
            "7r/6pp/8/4k3/8/8/PP3PPP/4B1K1 b",
            "g5",
            "It allows a skewer: Bc3+ drives the king away from in front of the rook on h8",
        ),
        (
            "r4rk1/ppq2ppp/8/8/8/3B4/PP3PPP/3RR1K1 b",
            "Qd6",
            "It allows a discovered attack: Bxh7+ opens the line from the rook on d1 to the queen on d6",
        ),
        (
            "3r2k1/5ppp/8/8/8/8/5PPP/2R3K1 b",
            "Rd2",
            "It allows a back-rank mate in 2, beginning with Rc8+",
        ),
        ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w", "Kf1", "It misses a back-rank mate in 1: Ra8#"),
        (
            "r3k3/pp3ppp/8/3n4/8/8/PP2BPPP/3RK3 w",
            "h3",
            "It misses a hanging piece: Rxd5 takes the knight on d5",
        ),
        (
            "4k3/pp3ppp/4p3/3n4/8/8/PP3PPP/3RK3 w",
            "Rxd5",
            "It starts a losing exchange: after exd5, White loses a rook for a knight",
        ),
        (
            "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq -",
            "a6",
            "Qxf7#. This was coming before the move: an ignored threat",
        ),
        (
            "3qr1k1/ppb2ppp/2n5/3p4/3N4/8/PP3PPP/R1BQ1RK1 w",
            "f4",
            "after Nxd4 Qxd4, Bb6 pins the queen on d4",
        ),
        ("7k/8/8/6Q1/8/8/8/K7 w", "Qg6", "It gives stalemate"),
        ("8/4k3/8/3K4/4P3/8/8/8 w", "e5", "It turns a won ending into a drawn one"),
        ("4rQ1k/6pp/8/8/8/8/5R2/6K1 b", "Rxf8", "There follows a back-rank mate in 1: Rxf8#"),
    ] {
        let text = note(fen, moves);
        assert!(text.contains(reason), "no {reason:?} in {text}");
    }
}

#[test]
fn a_lost_mate_is_marked_and_a_queen_given_away_in_a_lost_game_is_pointed_out() {
    let text = note("6k1/5ppp/8/8/8/8/5PPP/R5K1 w", "Kf1");
    assert!(text.contains("Kf1 $"), "{text}");
    let text = note("rnbqkb1r/ppp2ppp/5n2/3pp3/8/4P3/PPPP1PPP/RNBQKB1R w KQkq - 0 4", "Qg4");
    assert!(
        text.contains("takes the queen on g4") && text.contains("Cinto's refutation"),
        "{text}"
    );
}

#[test]
fn a_move_never_gets_two_verdicts() {
    let once = annotate(LEGAL.replace("Bxd1", "Bxd1?"), &[]);
    let text = once.text();
    assert!(text.contains("Bxd1 $2 {[%eval #2]} {Cinto: Blunder."), "{text}");
    assert_eq!(annotate(&once.bytes, &[]).text(), text);
}

#[test]
fn a_mark_that_the_games_own_scores_contradict_comes_with_cintos() {
    let game = LEGAL.replace("Nxe5", "Nxe5 {[%eval 0.10]}").replace("Bxd1", "Bxd1 {[%eval 0.20]}");
    assert!(annotate(game, &[]).text().contains(" to #2.}"));
    assert!(!annotate(LEGAL, &[]).text().contains("Cinto's own score"));
}

#[test]
fn an_arrow_that_a_person_adds_to_cintos_line_is_kept() {
    let edited = annotate(LEGAL, &[]).text().replace("6. Qxg4", "6. Qxg4 {[%cal Gg4c8]}");
    assert!(annotate(edited, &[]).text().contains("[%cal Gg4c8]"));
}

#[test]
fn accuracy_is_that_of_lichess_for_the_games_scores() {
    // Worked out apart from Cinto. A plain mean of White's moves would give 82.
    let scores = [0.3, 0.3, 0.2, 0.4, -4.0, -3.8, -3.9, -1.0, -1.2, -1.1];
    let moves = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7".split(' ').zip(scores);
    let game: String = moves.map(|(mv, score)| format!("{mv} {{[%eval {score}]}} ")).collect();
    let text = annotate(game + "*", &[]).text();
    assert!(
        text.contains("on White: accuracy 45%") && text.contains("on Black: accuracy 61%"),
        "{text}"
    );
}

#[test]
fn the_report_names_kinds_openings_time_pressure_and_wins_thrown_away() {
    let hurried =
        LEGAL.replace("e5 2.", "e5 {[%clk 0:05:00]} 2.").replace("Bxd1", "Bxd1 {[%clk 0:00:09]}");
    let stalemate =
        "[White \"Bob\"]\n[Date \"2020.02.03\"]\n[FEN \"7k/8/8/6Q1/8/8/8/K7 w\"]\n\nQg6 1/2-1/2\n";
    let games = format!("[Date \"2020.01.31\"]\n{hurried}\n1. Ke2 *\n\n{stalemate}");
    let report = annotate(games, &["--player", "bob"]).messages;
    let rows: Vec<_> =
        report.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for expected in [
        "Practise these first",
        "Black 1 0, 0, 1 0%",
        "Philidor Defense, as Black 1",
        "2020-02-03 1 0, 1, 0 50%",
        "Endgame 1",
        "mate 1 0 game 1, 5... Bxd1",
        "stalemate 1 0 game 3, 1. Qg6",
        "Under 1/8 of the time left 1 1 100% game 1, 5... Bxd1",
        "Not converted: drawn 1 game 3, 1. Qg6",
    ] {
        assert!(rows.iter().any(|row| row.starts_with(expected)), "no {expected:?} in {report}");
    }
    assert!(!annotate(LEGAL, &[]).messages.contains("Report"));
}
