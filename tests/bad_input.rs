//! Input that is wrong, or merely untidy.

use crate::harness::*;

#[test]
fn a_bad_command_gets_its_cause_and_changes_nothing() {
    let mut cinto = Cinto::start();
    let before = cinto.search(KIWIPETE, "depth 6");
    for (line, cause) in [
        ("flarp", "unknown command 'flarp'"),
        ("perft 2", "'perft' belongs after 'go'"),
        ("set option name Debug Log File value x", "unknown command 'set option name"),
        ("go perft", "perft needs a depth"),
        ("go perft -1", "perft needs a depth"),
        ("go perft 9999", "from 0 to 64"),
        ("bench deep", "'deep'"),
        ("setoption", "setoption name NAME"),
        ("setoption name", "setoption name NAME"),
        ("setoption name Colour value red", "no option 'Colour'"),
        ("setoption name Hash", "from 1 to"),
        ("setoption name Hash value abc", "'abc'"),
        ("setoption name Hash value 0", "from 1 to"),
        ("setoption name Hash value 33554432", "no room"),
        ("setoption name Threads value 1025", "from 1 to 1024"),
        ("setoption name MultiPV value -1", "from 1 to 256"),
        ("setoption name UCI_Chess960 value maybe", "neither true nor false"),
    ] {
        cinto.refuse(line, cause);
    }
    cinto.send("ucinewgame\ngo depth 6");
    assert_eq!(cinto.answer(KIWIPETE), before);
}

#[test]
fn after_a_refused_position_go_repeats_the_error_and_does_not_search() {
    let mut cinto = Cinto::start();
    for (rest, cause) in [
        ("fen 4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "Black is in check"),
        ("fen 8/8/8/8/8/8/8/4K3 w - -", "Black has no king"),
        ("fen 4k3/8/8/8/8/8/8/K3K3 w - -", "more than one king"),
        ("fen P3k3/8/8/8/8/8/8/4K3 w - -", "a8"),
        ("fen 4k3/pppppppp/8/8/8/QQQQQQQQ/PPPPPPPP/K7 w - -", "more than 16"),
        ("fen", "two to six fields"),
        ("startpos moves d2d4 a1f8 e7e5", "a1f8"),
        ("startpos moves e2e4 e7e9", "e7e9"),
        ("startpos moves e2e4q", "e2e4q"),
        ("startpos moves 0000", "0000"),
        ("startpos moves O-O", "O-O"),
        ("fen 4k3/P7/8/8/8/8/8/4K3 w - - moves a7a8", "a7a8q"),
        ("startpos e2e4", "expected 'moves'"),
        ("", "position startpos"),
    ] {
        cinto.refuse(&format!("position {rest}"), cause);
        ["d", "eval", "go perft 1"].into_iter().for_each(|line| cinto.refuse(line, cause));
        let lines = cinto.ask("go infinite");
        assert!(lines[0].starts_with(ERROR) && lines[0].contains(cause), "{lines:#?}");
        assert_eq!(lines[1..], ["bestmove 0000"]);
        cinto.search(START, "depth 1");
    }
}

#[test]
fn a_misspelt_position_does_not_leave_the_old_one_to_be_searched() {
    for line in ["positon startpos moves e2e4", BACK_RANK] {
        let mut cinto = Cinto::start();
        cinto.refuse(line, "unknown command");
        assert_eq!(cinto.ask("go depth 1")[1], "bestmove 0000");
    }
}

#[test]
fn a_bad_word_in_go_is_named_and_the_rest_is_used() {
    let mut cinto = Cinto::start();
    for (limits, cause, depth) in [
        ("depth", "depth needs a number", 1),
        ("depth abc", "'abc'", 1),
        ("dpeth 3", "'dpeth'", 1),
        ("movetime NaN depth 3", "'NaN'", 3),
        ("nodes depth 3", "nodes needs a number", 3),
        ("searchmoves e2e5 a2a3 depth 3", "e2e5", 3),
        ("searchmoves knight a2a3 depth 3", "'knight'", 3),
    ] {
        cinto.send(&format!("go {limits}"));
        let (lines, start) = (cinto.until("bestmove"), game(START));
        assert!(lines[0].starts_with(ERROR) && lines[0].contains(cause), "{lines:#?}");
        let answer = Answer::check(&lines, &start);
        assert_eq!(
            (answer.last().depth, answer.best == "a2a3"),
            (depth, limits.contains("a2a3")),
            "{limits}"
        );
    }
}

#[test]
fn a_castling_right_that_is_not_taken_at_its_word_is_named() {
    let mut cinto = Cinto::start();
    assert_eq!(
        cinto.ask("position fen 6k1/8/8/8/8/8/8/R5K1 w Qk - 0 1"),
        [
            "info string castling right Q is read as in Chess960, for the king on g1 and the rook on a1",
            "info string castling right k is dropped, as no king and rook match it",
        ]
    );
    assert_eq!(
        cinto.ask(&format!("position fen {KIWIPETE} id \"two moves on\"; moves e1g1")),
        [""; 0]
    );
    assert_eq!(
        cinto.ask("setoption name UCI_Chess960 value true\nposition fen 6k1/8/8/8/8/8/8/R5K1 w Q"),
        [""; 0]
    );
}

#[test]
fn bad_input_is_refused_during_an_analysis_too() {
    let mut cinto = Cinto::start();
    assert!(cinto.ask("go infinite\nflarp").iter().any(|line| line.starts_with(ERROR)));
}

#[test]
fn unknown_words_are_passed_over() {
    let mut cinto = Cinto::start();
    assert_eq!(cinto.ask("joho debug on\nregister later\n# go away\n\n \t"), [""; 0]);
    cinto.send("joho go quickly depth 2");
    assert_eq!(cinto.until("info")[0], "info string 'go' ignores 'quickly'");
    assert_eq!(cinto.answer(START).last().depth, 2);
}

#[test]
fn what_is_quoted_back_stays_one_short_line_of_text() {
    let mut cinto = Cinto::start();
    cinto.write(b"\x1b[2J\xff\xfe\0bestmove");
    cinto.refuse("", r"\u{1b}[2J");
    cinto.refuse(
        "setoption name Hash value 1\u{2028}bestmove\u{b}e2e4",
        r"1\u{2028}bestmove\u{b}e2e4",
    );
    assert!(cinto.ask(&"é".repeat(100_000))[0].len() < 1000);
}

#[test]
fn a_line_may_be_one_mebibyte_and_no_longer() {
    let mut cinto = Cinto::start();
    let moves = " g1f3 g8f6 f3g1 f6g8".repeat(52_000);
    let mut longest = format!("position startpos moves{moves} e2e4");
    longest += &" ".repeat((1 << 20) - longest.len());
    cinto.accept(&format!("{longest}\r"));
    assert!(cinto.ask("d").concat().contains("4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 104001"));

    cinto.refuse(&format!("{longest} "), "1 MiB");
    assert_eq!(cinto.ask("go depth 1")[1], "bestmove 0000");
    cinto.refuse(&format!("{} quit", "x".repeat(5 << 20)), "1 MiB");
    cinto.search(START, "depth 1");
}

#[test]
fn a_script_gives_the_same_answers_however_it_was_saved() {
    let clean = "uci\nsetoption name Move Overhead value 30\nsetoption name MultiPV value 2\n\
                 position startpos moves e2e4 e7e5 g1f3\nd\ngo perft 2\n\
                 go depth 5 searchmoves b8c6 d7d6 f7f6\n";
    let answers = |script: &str| -> Vec<String> {
        let without_times = |line: String| match (line.find(" nps "), line.find(" pv ")) {
            (Some(speed), Some(moves)) => format!("{}{}", &line[..speed], &line[moves..]),
            _ => line,
        };
        run_script(script).into_iter().map(without_times).collect()
    };
    let expected = answers(clean);
    assert!(expected.last().unwrap().starts_with("bestmove") && !expected.concat().contains(ERROR));
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\n\u{feff}"),
        clean.replace(' ', "\t"),
        clean.replace(' ', " \u{a0} ").replace('\n', " \n\n  "),
        clean.to_uppercase(),
        clean.trim_end().to_owned(),
    ] {
        assert_eq!(answers(&saved), expected, "{saved:?}");
    }
}

#[test]
fn perft_without_a_depth_does_not_cost_a_search_its_move() {
    for (limits, ending) in
        [("depth 2 perft", "64"), ("perft x depth 2", "not 'x'"), ("depth 2 perft 99", "not '99'")]
    {
        let lines = run_script(format!("go {limits}\n"));
        assert!(lines[0].starts_with(ERROR) && lines[0].ends_with(ending), "{lines:#?}");
        assert_eq!(Answer::check(&lines[1..], &game(START)).last().depth, 2);
    }
}
