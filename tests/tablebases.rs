//! Syzygy tables. `python/test_tablebases.py` holds the moves against an independent reader.

use std::fs;
use std::path::Path;

use cinto_movegen::{Color, Outcome};
use cinto_search::{Engine, Tablebases};

use crate::harness::*;

const ROOK: &str = "8/8/8/4k3/8/8/8/R3K3 w - -";

fn with_tables(folder: &Path) -> Cinto {
    Cinto::with(&[&format!("SyzygyPath value {}", folder.display())])
}

fn all_tables() -> Cinto {
    with_tables(&test_data("syzygy/tables"))
}

fn copy_tables(names: &[&str], folder: &Path) {
    for name in names {
        fs::write(folder.join(name), fs::read(test_data("syzygy/tables").join(name)).unwrap())
            .unwrap();
    }
}

#[test]
fn a_missing_folder_is_reported_and_the_engine_plays_on() {
    let mut cinto = Cinto::start();
    let lines = cinto.ask("setoption name SyzygyPath value ./no such folder/");
    assert!(lines[0].starts_with(ERROR) && lines[0].contains("no such folder"), "{lines:#?}");
    assert_eq!(cinto.search(ROOK, "depth 4").last().tbhits, 0);
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn the_root_minds_the_fifty_move_clock() {
    let mut cinto = all_tables();
    let in_time = cinto.search(&format!("{ROOK} 73 90"), "depth 4");
    assert!(
        ["e1e2 cp 19973", "a1a5 cp 19973"].contains(&in_time.verdict().as_str()),
        "{in_time:?}"
    );
    assert_eq!(cinto.search(&format!("{ROOK} 75 90"), "depth 4").last().score, "cp 0");
    cinto.accept("setoption name Syzygy50MoveRule value false");
    assert_eq!(cinto.search(&format!("{ROOK} 75 90"), "depth 4").last().score, "cp 19973");
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn the_root_minds_repetitions() {
    let mut cinto = all_tables();
    let twice = format!("{ROOK} moves a1a5 e5e6 a5a1 e6e5 a1a5 e5e6 a5a1");
    assert_eq!(cinto.search(&twice, "depth 4").verdict(), "e6e5 cp 0");
    let winner_to_move = format!("{twice} e6e5");
    assert_ne!(cinto.search(&winner_to_move, "depth 4").best, "a1a5");
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn lines_are_ordered_by_what_the_tables_say_and_mates_still_show() {
    let mut cinto = all_tables();
    cinto.accept("setoption name MultiPV value 50");
    let answer = cinto.search("8/1P6/k7/8/1K6/8/8/8 w - -", "depth 4");
    assert_eq!((answer.best.as_str(), answer.last_set()[1].score.as_str()), ("b7b8r", "cp 0"));
    assert_eq!(cinto.search("k7/8/1K6/8/8/8/8/7R w - -", "depth 4").verdict(), "h1h8 mate 1");
    assert_eq!(cinto.search(ROOK, "depth 3 searchmoves a1a2").best, "a1a2");
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn the_tree_probes_within_the_limits_that_are_set() {
    let five_men = "8/8/4k3/3r4/8/3R4/3P4/4K3 w - -";
    let hits = |option: &str| {
        let mut cinto = all_tables();
        cinto.accept(&format!("setoption name {option}"));
        cinto.search(five_men, "depth 10").last().tbhits
    };
    assert!(hits("SyzygyProbeLimit value 7") > 0);
    assert_eq!(hits("SyzygyProbeLimit value 0"), 0);
    assert_eq!(hits("SyzygyPath value <empty>"), 0);
    let four_men = "SyzygyProbeLimit value 4\nsetoption name SyzygyProbeDepth value";
    assert!(hits(&format!("{four_men} 100")) < hits(&format!("{four_men} 1")));
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn a_failed_probe_falls_back_to_the_search() {
    let folder = tempfile::tempdir().unwrap();
    copy_tables(&["KPvK.rtbw", "KPvK.rtbz"], folder.path());
    assert_eq!(
        with_tables(folder.path()).search("8/1P6/k7/8/1K6/8/8/8 w - -", "depth 12").best,
        "b7b8r"
    );
    all_tables().search("4k3/8/8/8/8/8/8/4K2R w K -", "depth 6");
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn what_is_usable_is_used_and_the_rest_is_reported() {
    let folder = tempfile::Builder::new().prefix("my  tables").tempdir().unwrap();
    let file = |name| folder.path().join(name);
    copy_tables(&["KRvK.rtbw", "KRvK.rtbz", "KQvK.rtbw", "KQvKR.rtbw"], folder.path());
    let whole = fs::read(file("KQvKR.rtbw")).unwrap();
    fs::write(file("KPvK.rtbw"), &whole[..1000]).unwrap();
    fs::write(file("KBvK.rtbw"), [0; 80]).unwrap();
    fs::write(file("notes.txt"), "not a table").unwrap();
    // Cut at a length that a table could have, so that it fails only when it is probed.
    fs::write(file("KQvKR.rtbw"), &whole[..64 * 20 + 16]).unwrap();

    let path = std::env::join_paths([&file("missing"), Path::new(""), folder.path()]).unwrap();
    let mut cinto = Cinto::start();
    let report = cinto.ask(&format!("setoption name SyzygyPath value {}", path.display()));
    for (line, name) in report.iter().zip(["missing", "KBvK.rtbw", "KPvK.rtbw"]) {
        assert!(line.starts_with(ERROR) && line.contains(name), "{report:#?}");
    }
    assert_eq!(report[3..], ["info string found 4 Syzygy files, for up to 4 men"]);
    assert_eq!(cinto.search(ROOK, "depth 3").last().score, "cp 19973");
    cinto.send("position fen 8/8/4k3/3r4/8/3Q4/3p4/3K4 w - -\ngo depth 8");
    let named = cinto
        .until("bestmove")
        .into_iter()
        .filter(|line| line.contains("'KQvKR.rtbw' is not used"));
    assert_eq!(named.count(), 1);
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn a_lost_position_is_still_defended() {
    let mut cinto = all_tables();
    let doomed = "7Q/8/8/8/8/3K4/k7/1R6 b - -";
    assert_eq!(cinto.search(doomed, "depth 3").best, "a2b1");
    cinto.accept("setoption name MultiPV value 2");
    for clock in [0, 90] {
        cinto.search(&format!("{doomed} {clock} 99"), "depth 3");
    }
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn a_mate_that_passes_into_the_tables_is_seen() {
    let mut cinto = all_tables();
    let five_men = "7k/n7/8/8/8/8/1R6/R3K3 w - -";
    assert_eq!(cinto.search(five_men, "mate 2").verdict(), "a1a7 mate 2");
    assert_eq!(cinto.search(&format!("{ROOK} 100 90"), "depth 3").last().score, "cp 0");
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn a_rounded_distance_does_not_pass_for_a_win_at_the_limit() {
    let score = |clock| {
        all_tables()
            .search(&format!("8/8/8/7N/1k6/8/4KB2/8 w - - {clock} 1"), "depth 3")
            .last()
            .worth()
    };
    assert_eq!([score(47) > 19_000, score(48) == 0], [true; 2]);
}

/// White's answers against the tables' defence, until the game ends.
fn play_out(white: &mut Cinto, fen: &str, limits: &str) -> (Vec<Answer>, Option<Outcome>) {
    let (mut black, mut text, mut answers) = (all_tables(), format!("{fen} moves"), Vec::new());
    while game(&text).outcome().is_none() {
        let is_white = game(&text).moves().len().is_multiple_of(2);
        let answer =
            if is_white { white.search(&text, limits) } else { black.search(&text, "depth 8") };
        text = format!("{text} {}", answer.best);
        answers.extend(is_white.then_some(answer));
    }
    (answers, game(&text).outcome())
}

const WHITE_MATES: Option<Outcome> = Some(Outcome::Checkmate { winner: Color::White });

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn a_win_shows_progress_with_every_move_and_ends_as_a_mate_score() {
    let (answers, outcome) = play_out(&mut all_tables(), "8/8/8/7N/1k6/8/4KB2/8 w - -", "depth 8");
    let scores: Vec<i32> = answers.iter().map(|answer| answer.last().worth()).collect();
    assert!(scores.is_sorted_by(|earlier, later| earlier < later), "{scores:?}");
    assert!(outcome == WHITE_MATES && answers[answers.len() - 3].last().mate() == Some(3));
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn results_alone_are_enough_to_win() {
    let folder = tempfile::tempdir().unwrap();
    copy_tables(&["KRvKN.rtbw", "KRvK.rtbw", "KNvK.rtbw"], folder.path());
    let (_, outcome) =
        play_out(&mut with_tables(folder.path()), "8/5K2/8/4R3/7k/8/8/n7 w - -", "nodes 50000");
    assert_eq!(outcome, WHITE_MATES);
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn king_and_pawn_against_king_is_judged_as_the_tables_do() {
    let (mut engine, mut positions) = (Engine::new().unwrap(), 0);
    engine.set_tablebases(Tablebases::open([test_data("syzygy/tables")]).0);
    for code in (0..64 * 64 * 64 * 2).step_by(37) {
        let mut board = [b'1'; 64];
        for (shift, letter) in [(1, b'K'), (7, b'k'), (13, b'P')] {
            board[code >> shift & 63] = letter;
        }
        let ranks: Vec<_> = board.chunks(8).map(String::from_utf8_lossy).collect();
        if let Ok(position) = format!("{} {} - -", ranks.join("/"), ["w", "b"][code % 2]).parse() {
            let explanation = engine.explain(&position);
            assert_eq!(
                explanation.tablebase.map(|result| result.is_eq()),
                Some(explanation.wdl.draw == 1000),
                "{position}"
            );
            positions += 1;
        }
    }
    assert!(positions > 8000);
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn a_table_that_is_damaged_inside_is_named_and_play_goes_on_without_it() {
    for name in ["KRvK.rtbw", "KRvK.rtbz", "KQvKR.rtbw"] {
        let folder = tempfile::tempdir().unwrap();
        let names =
            ["KRvK.rtbw", "KRvK.rtbz", "KQvK.rtbw", "KQvK.rtbz", "KQvKR.rtbw", "KQvKR.rtbz"];
        copy_tables(&names, folder.path());
        let mut bytes = fs::read(folder.path().join(name)).unwrap();
        let length = bytes.len();
        bytes[length * 3 / 5..length - 16].iter_mut().for_each(|byte| *byte ^= 0x5a);
        fs::write(folder.path().join(name), bytes).unwrap();

        let (mut cinto, mut errors) = (with_tables(folder.path()), Vec::new());
        let defender = if name.starts_with("KQ") { ["7r", "Q7"] } else { ["8", "R7"] };
        for (ours, theirs) in (0..64).map(|index| (index % 8, index / 8)) {
            let rank = |file: usize, king| format!("{file}{king}{}", 7 - file).replace('0', "");
            let [rook, piece] = defender;
            let fen = format!("{rook}/8/{}/8/8/{}/8/{piece} w", rank(theirs, 'k'), rank(ours, 'K'));
            if fen.parse::<cinto_movegen::Position>().is_err() {
                continue;
            }
            cinto.send(&format!("position fen {fen}\ngo depth 2"));
            let lines = cinto.until("bestmove");
            assert!(name.starts_with("KQ") || !lines.concat().contains("score cp 0 "), "{lines:?}");
            errors.extend(lines.into_iter().filter(|line| line.starts_with(ERROR)));
        }
        assert!(matches!(&errors[..], [error] if error.contains(name)), "{name}: {errors:?}");
    }
}
