//! `go perft` and `cinto perft`. `python/test_perft_against.py` covers `--against`.

use std::fs;
use std::process::Output;

use crate::harness::*;

fn perft(arguments: &[&str]) -> Output {
    command().arg("perft").args(arguments).output().unwrap()
}

fn suite(content: &str, arguments: &[&str]) -> (bool, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    let output = perft(&[&["--suite", file.path().to_str().unwrap()], arguments].concat());
    (output.status.success(), text_of(&output))
}

#[test]
fn threads_and_the_table_leave_the_counts_alone() {
    for options in [
        &["Threads value 3"][..],
        &["PerftHash value 1"],
        &["Threads value 4", "PerftHash value 8"],
    ] {
        let mut cinto = Cinto::with(options);
        for (depth, count) in [(0, 1), (6, 119_060_324), (5, 4_865_609), (6, 119_060_324)] {
            assert_eq!(cinto.perft(START, depth), count, "{options:?}");
        }
        cinto.refuse("setoption name PerftHash value 30000000", "no room");
        assert_eq!(cinto.perft("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 6), 11_030_083);
    }
}

#[test]
fn a_total_may_pass_64_bits_and_one_that_passes_128_is_refused() {
    let mut cinto = Cinto::with(&["PerftHash value 64"]);
    assert_eq!(cinto.perft("k7/8/8/8/8/8/8/K7 w - -", 30), lone_kings(30));
    assert!(lone_kings(30) > u64::MAX.into());
    cinto.refuse("go perft 60", "does not fit");
}

/// Counts for two kings that start on a1 and a8, by adding up the ways to reach each placement.
fn lone_kings(depth: u32) -> u128 {
    let touch = |a: i32, b: i32| (a % 8 - b % 8).abs() <= 1 && (a / 8 - b / 8).abs() <= 1;
    let mut ways = std::collections::HashMap::from([((0, 56), 1_u128)]);
    for _ in 0..depth {
        for ((mover, other), count) in std::mem::take(&mut ways) {
            for to in (0..64).filter(|&to| to != mover && touch(to, mover) && !touch(to, other)) {
                *ways.entry((other, to)).or_default() += count;
            }
        }
    }
    ways.values().sum()
}

#[test]
fn the_division_has_the_form_that_perftree_reads() {
    for options in [&[][..], &["--plain"], &["--threads", "2", "--hash", "1"]] {
        let output =
            perft(&[&["2", "4k3/8/8/8/8/8/8/4K2R b K -", "e8d8 h1h2 d8c8 h2a2"], options].concat());
        let text = text_of(&output);
        let (moves, total) = text.split_once("\n\n").unwrap();
        let mut moves: Vec<&str> = moves.lines().collect();
        moves.sort_unstable();
        assert_eq!(moves, ["c8b7 19", "c8b8 19", "c8c7 19", "c8d7 19", "c8d8 19"]);
        assert_eq!(total, "95\n");
    }
    assert!(text_of(&perft(&["3"])).ends_with("\n\n8902\n"));
    assert!(text_of(&perft(&["3", START, ""])).ends_with("\n\n8902\n"));
    assert!(text_of(&perft(&["1", KIWIPETE])).contains("e1g1 1\n"));
    assert!(text_of(&perft(&["1", KIWIPETE, "--chess960"])).contains("e1h1 1\n"));
}

#[test]
fn bad_arguments_are_named() {
    for (arguments, cause) in [
        (&["65"][..], "65 is not in 0..=64"),
        (&["2", "8/8/8/8/8/8/8/8 w - -"], "White has no king"),
        (&["2", "startpos", "e2e4", "e2e4"], "'e2e4'"),
        (&["--suite", "no such file"], "no such file"),
        (&["2", "--against", "no such engine"], "no such engine"),
    ] {
        let output = perft(arguments);
        assert!(!output.status.success() && text_of(&output).contains(cause), "{output:?}");
    }
}

#[test]
fn stats_has_a_row_for_each_depth() {
    let text = text_of(&perft(&["5", "--stats", "--threads", "2"]));
    let rows: Vec<String> =
        text.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        rows[0],
        "depth nodes captures en_passant castles promotions checks discovered double mates"
    );
    assert_eq!(rows[5..], ["5 4865609 82719 258 0 0 27351 6 0 347"]);
}

#[test]
fn a_suite_names_each_bad_line_and_runs_the_rest() {
    let content = format!(
        "{START} ;D1 20 ;D2 400\n\n# a comment\n{START} ;D2 401\nnonsense ;D1 1\n\
         {START} ;D1 twenty\n{START}\n{KIWIPETE} ;D1 48 ;D9 99999999999\n{START} ;D9 99999999999\n"
    );
    let (success, text) = suite(&content, &["--max-nodes", "1000"]);
    let lines: Vec<&str> = text.lines().collect();
    assert!(!success);
    assert_eq!(lines.len(), 5, "{text}");
    for (line, start) in lines.iter().zip([
        "line 4: depth 2 has 400, but the file says 401",
        "line 5: bad FEN",
        "line 6: 'D1 twenty'",
        "line 7: there is no count",
    ]) {
        assert!(line.starts_with(start), "{text}");
    }
    assert_eq!(lines[4..], ["positions: 2 right, 4 wrong, 1 too large"]);
    assert!(matches!(suite("\n", &[]), (false, text) if text.contains("it holds no position")));
    assert!(suite("4\0k\x003\0", &[]).1.contains("not text in UTF-8"));
}

#[test]
fn a_suite_reads_the_same_however_it_was_saved() {
    let clean = format!("{START} ;D1 20 ;D2 400\n{KIWIPETE} ;D1 48\n");
    for saved in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(' ', " \t "),
        clean.replace(" ;D", "; d").replace('\n', "; id \"x\";\n"),
        clean.replace(" 0 1 ;", " "),
        clean.replace('\n', " # once ;D1 7\n"),
        clean.replace(" ;D1", " ;bm #3; bm Qh4#; id \"no # comment\" ;D1"),
    ] {
        assert_eq!(
            suite(&saved, &[]),
            (true, "positions: 2 right, 0 wrong, 0 too large\n".to_owned())
        );
    }
}

#[test]
#[ignore = "needs CINTO_TEST_DATA"]
fn the_public_suites_are_right() {
    for (name, too_large) in
        [("standard", 1), ("chess960", 0), ("tricky", 0), ("tricky960", 0), ("constructed", 0)]
    {
        let path = test_data(&format!("perft/{name}.epd"));
        let output =
            perft(&["--suite", path.to_str().unwrap(), "--max-nodes", "1000000", "--chess960"]);
        let lines = fs::read_to_string(&path).unwrap();
        let right = lines.lines().filter(|line| line.contains(";D")).count() - too_large;
        let expected = format!("positions: {right} right, 0 wrong, {too_large} too large\n");
        assert_eq!((output.status.success(), text_of(&output)), (true, expected), "{name}");
    }
}
