//! MultiPV and win-draw-loss. `Answer::check` sees to it that every set is complete and ordered.

use crate::harness::*;

#[test]
fn there_are_as_many_lines_as_are_asked_for_or_possible() {
    let mut cinto = Cinto::with(&["MultiPV value 4"]);
    for (position, limits, lines) in [
        (KIWIPETE, "depth 7", 4),
        (KIWIPETE, "nodes 9000", 4),
        (KIWIPETE, "nodes 1", 4),
        (START, "depth 6 searchmoves e2e4 a2a3 e2e4", 2),
        ("7k/8/8/8/8/8/8/KR6 b - -", "depth 6", 3),
        ("7k/8/5KQ1/8/8/8/8/8 b - -", "depth 6", 1),
    ] {
        assert_eq!(cinto.search(position, limits).last_set().len(), lines, "{position} {limits}");
    }
    cinto.accept("setoption name MultiPV value 256\nsetoption name Threads value 3");
    assert_eq!(cinto.search(KIWIPETE, "depth 3").last_set().len(), 48);
    assert_eq!(cinto.search(START, "movetime 100").last_set().len(), 20);
}

#[test]
fn each_line_has_its_own_score() {
    let answer = Cinto::with(&["MultiPV value 2"]).search(BACK_RANK, "depth 6");
    assert_eq!(answer.last_set().iter().map(Info::mate).collect::<Vec<_>>(), [Some(1), None]);
}

#[test]
fn win_draw_loss_is_shown_on_request_and_follows_the_score() {
    let mut cinto = Cinto::start();
    assert_eq!(cinto.search(START, "depth 3").last().wdl, None);
    cinto.accept("setoption name UCI_ShowWDL value true");
    let mut wdl = |position: &str| cinto.search(position, "depth 6").last().wdl.unwrap();
    assert_eq!(wdl(BACK_RANK), [1000, 0, 0]);
    assert_eq!(wdl(&format!("{BACK_RANK} moves a1a8")), [0, 0, 1000]);
    assert_eq!(wdl("7k/8/5KQ1/8/8/8/8/8 b - -"), [0, 1000, 0]);
    assert!(wdl(&START.replace("BQK", "B1K"))[2] > 950);
    assert!(wdl(START)[1] > 333);
}

#[test]
fn a_long_search_says_which_move_it_is_on() {
    let mut cinto = Cinto::start();
    cinto.send("go infinite");
    let mut lines = Vec::new();
    while !lines.last().is_some_and(|line: &String| line.contains(" currmove ")) {
        lines.extend(cinto.until("info"));
    }
    let words: Vec<&str> = lines.last().unwrap().split(' ').collect();
    assert!(matches!(words[..], ["info", "depth", _, "currmove", _, "currmovenumber", _]));
    assert!(game(START).position().parse_uci(words[4]).is_ok());
    cinto.send("stop");
    lines.extend(cinto.until("bestmove"));
    Answer::check(&lines, &game(START));
}
