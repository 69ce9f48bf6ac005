//! What OpenBench asks of an engine, beside `bench`.

use std::collections::HashSet;
use std::fs;

use crate::harness::*;

fn openings(request: &str) -> Vec<String> {
    let output = command().args([&format!("genfens {request}"), "quit"]).output().unwrap();
    let fen = |line: &str| line.strip_prefix("info string genfens ").expect(line).to_owned();
    text_of(&output).lines().map(fen).collect()
}

#[test]
fn a_seed_gives_the_same_playable_openings() {
    let fens = openings("20 seed 18446744073709551615 book None ");
    assert_eq!(fens.iter().collect::<HashSet<_>>().len(), 20);
    assert!(fens.iter().all(|fen| fen.split(' ').count() == 6 && game(fen).outcome().is_none()));
    assert!(
        fens.iter().any(|fen| fen.contains(" w ")) && fens.iter().any(|fen| fen.contains(" b "))
    );
    assert_eq!(fens, openings("20 SEED 18446744073709551615  BOOK none"));
    assert_ne!(fens, openings("20 seed 2 book None"));
}

#[test]
fn openings_start_from_a_book() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my  book.epd");
    let request = format!("3 seed 1 book {}", path.display());
    fs::write(&path, "\u{feff}\r\n4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - # pawns\r\n").unwrap();
    assert_eq!(
        openings(&format!("{request} plies 0")),
        ["4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 1"; 3]
    );
    assert!(openings(&request).iter().all(|fen| game(fen).position().fullmove_number() == 2));

    // No opening from here is fair, and yet some must be given.
    fs::write(&path, "4k3/8/8/8/8/8/8/QQQ1K3 w - - hmvc 0;").unwrap();
    assert_eq!(openings(&request).len(), 3);

    let mut cinto = Cinto::start();
    for (book, cause) in
        [("4k3/8/8/8/8/8/8/4K3 w - -", "is over"), ("\n1. e4", "line 2"), ("", "no position")]
    {
        fs::write(&path, book).unwrap();
        cinto.refuse(&format!("genfens {request}"), cause);
    }
    for request in ["", "x seed 1 book None", "3 seed 1 book", "3 seed 1 book None plies 999"] {
        cinto.refuse(&format!("genfens {request}"), "expected 'genfens COUNT");
    }
}

#[cfg(feature = "tune")]
#[test]
fn every_tuned_parameter_is_an_option_and_the_search_survives_its_limits() {
    let input = text_of(&command().arg("spsa").output().unwrap());
    // As OpenBench does, to which a last newline is one more parameter.
    let lines: Vec<Vec<&str>> = input.split('\n').map(|line| line.split(", ").collect()).collect();
    let nodes = |column: usize| {
        let mut cinto = Cinto::start();
        for line in &lines {
            cinto.accept(&format!("setoption name {} value {}", line[0], line[column]));
        }
        cinto.search(START, "wtime 1000 btime 1000");
        cinto.accept("ucinewgame");
        cinto.search(KIWIPETE, "depth 8").last().nodes
    };
    let untouched = Cinto::start().search(KIWIPETE, "depth 8").last().nodes;
    assert_eq!([2, 3, 4].map(|column| nodes(column) == untouched), [true, false, false]);
}
