//! `cinto play` as a place to practise.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use crate::harness::*;
use crate::play::{assert_says, play, play_in, run, start};

/// The moves of the game that is saved on leaving, on one line.
fn saved_moves(folder: &Path, number: usize) -> String {
    let text = fs::read_to_string(folder.join(format!("cinto-game-{number}.pgn"))).unwrap();
    text.split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

fn moves_after(typed: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    play_in(folder.path(), &["--two-players"], &typed.replace(", ", "\n"));
    saved_moves(folder.path(), 1)
}

#[test]
fn going_back_and_trying_again_lose_no_move() {
    assert_eq!(
        moves_after("e4, e5, Nf3, back 2, forward, forward 9, Nc6"),
        "1. e4 e5 2. Nf3 Nc6 *"
    );
    assert_eq!(moves_after("e4, e5, Nf3, back 2, c5"), "1. e4 c5 (1... e5 2. Nf3) *");
    assert_eq!(moves_after("e4, e5, retry, c5, retry, e6"), "1. e4 e6 (1... e5) (1... c5) *");
    assert_eq!(moves_after("e4, e5, Nf3, retry"), "1. e4 e5 (1... e5 2. Nf3) *");
    assert_eq!(moves_after("e4, retry, d4, retry"), "1. d4 (1. e4) *");
    assert_eq!(moves_after("e4, e5, Nf3, undo, Nc3"), "1. e4 e5 2. Nc3 *");
    let text = play(
        &[],
        "back\nforward\nretry\ne4\nback\ne5\nresign\nback x\nforward\nd3\nretry 1\nretry 7",
    );
    for expected in [
        "This is the start",
        "This is the latest position",
        "no such move of yours",
        "It was Cinto's turn here",
        "go 'forward' first",
        "'x' is not a number",
        "White 1. retry 7",
    ] {
        assert_says(&text, expected);
    }
}

#[test]
fn a_new_game_saves_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    play_in(folder.path(), &["--two-players", "--moves", "1.e4 c5"], "Nf3\nnew\nc3");
    assert_eq!(
        [1, 2].map(|number| saved_moves(folder.path(), number)),
        ["1. e4 c5 2. Nf3 *", "1. e4 c5 2. c3 *"]
    );
}

#[test]
fn the_clocks_are_kept_in_the_game_and_go_on_when_it_is_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let text = play_in(folder.path(), &["--clock", "600+3600"], "e4");
    assert_says(&text, "Clocks: White 659:5");
    assert!(saved_moves(folder.path(), 1).starts_with("1. e4 {[%clk 10:59:5"));
    assert_says(
        &play_in(folder.path(), &["--load", "cinto-game-1.pgn"], "d3"),
        "Clocks: White 719:5",
    );
}

#[test]
fn a_move_after_the_flag_has_fallen_loses_on_time() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = start(folder.path(), &["--two-players", "--clock", "0.02"]);
    let mut output = std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
    assert!(output.any(|line| line.unwrap().starts_with("Clocks")));
    std::thread::sleep(Duration::from_millis(1100));
    child.stdin.take().unwrap().write_all(b"e4\nboard\n").unwrap();
    assert!(output.any(|line| line.unwrap() == "Black wins on time (0-1)."));
    assert!(output.any(|line| line.unwrap().starts_with("Clocks: White 0:00")));
    child.wait().unwrap();
    assert_eq!(saved_moves(folder.path(), 1), "0-1");
}

#[test]
fn it_starts_from_a_repertoire_and_gives_odds() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("odd.pgn"), "1. e4 a5 2. d4 h5 *").unwrap();
    let text = play_in(folder.path(), &["--book", "odd.pgn"], "e4\nd4\nNc3");
    assert!(
        ["Cinto plays a5", "Cinto plays h5", "has left the book"]
            .iter()
            .all(|said| text.contains(said)),
        "{text}"
    );
    assert_says(&play(&["--odds", "Queen"], ""), " 8  r  n  b  .  k  b  n  r\n");
    assert_says(&play(&["--odds", "pawn", "--two-players"], ""), " 2  P  P  P  P  P  .  P  P\n");
    for (arguments, cause) in [
        ("--moves e4,e4", "Black's move 1, e4"),
        ("--clock 0", "as 5+3 is"),
        ("--pace", "needs a --clock"),
        ("--book nowhere", "nowhere"),
    ] {
        let (text, succeeded) = run(folder.path(), &arguments.split(' ').collect::<Vec<_>>(), "");
        assert!(!succeeded && text.contains(cause), "{arguments}: {text}");
    }
}

#[test]
fn a_hint_comes_in_three_steps() {
    let text = play(&["--fen", "r3k3/pp3ppp/8/1N6/8/8/PP3PPP/4K3 w"], "hint\nhint\nhint\nhint");
    let hints: Vec<_> = text
        .lines()
        .filter_map(|line| line.strip_prefix("Hint: ")?.split(['.', ',']).next())
        .collect();
    assert_eq!(hints, ["Look for a fork", "Move the knight on b5", "Nc7+", "Nc7+"]);
}

#[test]
fn the_coach_stops_a_blunder_and_offers_the_move_again() {
    let arguments = ["--moves", "f3 e5", "--elo", "2800"];
    let text = play(&arguments, "coach on\ng4\nd4\nyes\ng4\nno");
    assert_eq!(
        text.matches("Coach: g4 is a blunder. It allows a mate in 1: Qh4#.").count(),
        2,
        "{text}"
    );
    assert!(
        text.contains("Answer yes or no first") && text.contains("Black wins by checkmate"),
        "{text}"
    );
    assert!(!play(&[&arguments[..], &["--coach"]].concat(), "coach\ng4").contains("Coach:"));
}

#[test]
fn a_strong_player_resigns_where_a_beginner_plays_on() {
    let lost = |elo| {
        play(&["--elo", elo, "--fen", "7k/6pp/8/8/8/8/PPP5/KRR1Q3 w"], "a3\nb3\nc3\nundo\nc3")
    };
    assert_eq!(lost("2400").matches("Cinto resigns.\nWhite wins by resignation").count(), 1);
    assert!(!lost("800").contains("resigns"));
}

#[test]
fn it_offers_a_draw_in_a_dead_game() {
    let arguments = ["--fen", "8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 0 60", "--elo", "2000"];
    let text = play(&arguments, "Kb1\nKc1\nKd1\nKe1\nKf1\nyes");
    assert!(text.contains("Cinto offers a draw") && text.contains("Draw by agreement"), "{text}");
}

#[test]
fn a_drill_brings_back_what_was_missed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("white.pgn"),
        "1. e4 (1. g4? d5 2. Bg2) e5 (1... c5 2. c3 (2. Nf3)) 2. Nf3 *",
    )
    .unwrap();
    let text = play_in(
        folder.path(),
        &["--drill", "white.pgn"],
        "d4\nKe2x\nNf3\nhint\nNf3\nskip\ne4\nNf3\nNf3\nquit",
    );
    for expected in [
        "Positions to answer: 3.",
        "The answer is e4.",
        "Right: c3 or Nf3.",
        "Hint: Move the knight on g1.",
    ] {
        assert_says(&text, expected);
    }
    assert_eq!(text.matches("This one will come back").count(), 4, "{text}");
    assert_says(
        &play_in(folder.path(), &["--drill", "white.pgn", "--color", "black"], "e5"),
        "Last move: 1. e4\n",
    );

    fs::write(folder.path().join("game.pgn"), "[FEN \"6k1/5ppp/8/8/8/8/5PPP/R5K1 w\"] Kf1 *")
        .unwrap();
    command()
        .args(["annotate", "game.pgn", "-o", "game.pgn"])
        .current_dir(folder.path())
        .output()
        .unwrap();
    let text = play_in(folder.path(), &["--drill", "game.pgn"], "Ra8");
    assert!(
        text.contains("Kf1 was played here")
            && text.contains("Answered 1 of 1, and 1 at the first try"),
        "{text}"
    );
}

#[test]
fn the_coach_speaks_up_in_a_lopsided_game_too() {
    let fen = "rnbqkb1r/ppp2ppp/5n2/3pp3/8/4P3/PPPP1PPP/RNBQKB1R w KQkq - 0 4";
    assert_says(
        &play(&["--fen", fen, "--coach"], "Qg4"),
        "Coach: Qg4 is a blunder. It leaves a hanging piece",
    );
}

#[test]
fn a_threat_is_named_and_comes_first_in_a_hint() {
    let text = play(&["--moves", "e4 e5 Bc4 Nc6 Qh5"], "threat\nhint");
    assert_says(&text, "threat\nWhite threatens a mate in 1: Qxf7#.");
    assert_says(&text, "Hint: White threatens a mate in 1: Qxf7#.");
    assert_says(&play(&[], "threat"), "Black threatens neither mate nor to win material.");
}

#[test]
fn moves_can_be_typed_in_words_and_rules_come_by_topic() {
    assert_eq!(
        moves_after(
            "pawn to e4, e5, Knight f3, knight c6, bishop c4, Bc5, castle, knight g8 to f6, knight takes e5"
        ),
        "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O Nf6 5. Nxe5 *"
    );
    let text = play(
        &["--fen", "4k3/8/8/8/8/8/8/R3K2R w KQ -", "--two-players"],
        "castle\ncastle queenside\ncastle",
    );
    for expected in [
        "You can castle on either side",
        "Last move: 1. O-O-O",
        "Castling is illegal: Black has no right",
    ] {
        assert_says(&text, expected);
    }
    let text = play(&[], "rules\nrules EN PASSANT\nrules horse");
    for expected in
        ["'rules knight': board, setup", "only on the very next move", "no topic 'horse'"]
    {
        assert_says(&text.replace('\n', " "), expected);
    }
}

/// A folder with an annotated game whose one mistake has two mates as its answers.
fn with_a_missed_mate() -> tempfile::TempDir {
    let (folder, game) =
        (tempfile::tempdir().unwrap(), "[FEN \"6k1/5ppp/8/8/8/8/2r2PPP/RR4K1 w\"] h3 *");
    fs::write(folder.path().join("game.pgn"), crate::annotate::annotate(game, &[]).bytes).unwrap();
    folder
}

#[test]
fn a_drill_takes_any_move_that_is_as_good_and_refutes_a_wrong_one() {
    for mate in ["Ra8", "Rb8"] {
        let text =
            play_in(with_a_missed_mate().path(), &["--drill", "game.pgn"], &format!("h4\n{mate}"));
        assert_says(&text, "Not h4. It misses a back-rank mate in 2. The reply would be ");
        assert_says(&text, &format!("Right: {mate}"));
    }
}

#[test]
fn a_drill_remembers_between_runs_and_spares_a_store_that_it_cannot_read() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("white.pgn"), "1. e4 e5 2. Nf3 Nc6 3. Bb5 *").unwrap();
    let drill = |typed| play_in(folder.path(), &["--drill", "white.pgn"], typed);
    drill("e4\nNf3\nBc4");
    let text = drill("Bb5");
    assert_says(&text, "Positions to answer: 1.");
    assert_says(&text, "Answered 1 of 1");
    assert_says(&drill(""), "Nothing is due before");

    fs::write(folder.path().join("other.pgn"), "1. d4 d5 2. c4 *").unwrap();
    assert_says(&play_in(folder.path(), &["--drill", "other.pgn"], ""), "Positions to answer: 2.");

    let store = folder.path().join("data/progress.json");
    let overdue = fs::read_to_string(&store).unwrap().replacen("\"due\":\"2", "\"due\":\"1", 2);
    fs::write(&store, &overdue).unwrap();
    assert_says(&drill(""), "Positions to answer: 2.");
    let newer = overdue.replace("\"version\":1", "\"version\":2");
    fs::write(&store, &newer).unwrap();
    assert_says(&drill("e4"), "needs a newer Cinto");
    assert_eq!(fs::read_to_string(store).unwrap(), newer);
}
