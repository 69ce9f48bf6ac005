//! Opening books and contempt. `python/test_book.py` holds Polyglot books against python-chess.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::harness::*;

const REPERTOIRE: &str =
    "1. e4 (1. d4 d5) (1. g4? d5) e5 (1... c5 2. Nf3) 2. Nf3 *\n\n1. e4 e6 *\n";

fn with_book(path: &Path) -> Cinto {
    Cinto::with(&["OwnBook value true", &format!("BookFile value {}", path.display())])
}

fn book_move(cinto: &mut Cinto, position: &str, limits: &str) -> Option<String> {
    cinto.send(&format!("position fen {position}\ngo {limits}"));
    let lines = cinto.until("bestmove");
    (lines[0] == "info string book move").then_some(Answer::check(&lines, &game(position)).best)
}

#[test]
fn a_repertoire_is_drawn_from_by_weight_and_repeats_under_a_seed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my openings.PGN");
    fs::write(&path, REPERTOIRE).unwrap();
    let mut cinto = with_book(&path);
    let mut draws = |position: &str| -> Vec<_> {
        (0..300).filter_map(|_| book_move(&mut cinto, position, "nodes 1")).collect()
    };
    let firsts = draws(START);
    assert!((160..240).contains(&firsts.iter().filter(|mv| *mv == "e2e4").count()));
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(firsts)), ["d2d4", "e2e4"]);
    assert_eq!(
        Vec::from_iter(BTreeSet::from_iter(draws(&format!("{START} moves e2e4")))),
        ["c7c5", "e7e5", "e7e6"]
    );
    assert_eq!(draws(KIWIPETE), [""; 0]);

    cinto.accept("setoption name Seed value 5");
    assert_eq!(
        (0..20).map(|_| book_move(&mut cinto, START, "nodes 1")).collect::<BTreeSet<_>>().len(),
        1
    );
    for analysis in ["infinite\nstop", "mate 1", "depth 2 searchmoves a2a3 e2e4"] {
        assert_eq!(book_move(&mut cinto, START, analysis), None, "{analysis}");
    }
    cinto.send("position startpos\ngo ponder wtime 900 btime 900");
    cinto.hold_until("ponderhit", START);
    cinto.accept("setoption name BookDepth value 1");
    assert!(book_move(&mut cinto, START, "depth 9").is_some());
    assert_eq!(book_move(&mut cinto, &format!("{START} moves e2e4"), "depth 1"), None);
    cinto.accept("setoption name OwnBook value false");
    assert_eq!(book_move(&mut cinto, START, "depth 1"), None);
}

#[test]
fn a_polyglot_move_is_played_only_if_it_is_legal_and_has_weight() {
    const START_KEY: u64 = 0x463b_9618_1691_fc9c;
    let entry = |from: u16, to: u16, weight: u16| {
        [
            &START_KEY.to_be_bytes()[..],
            &(from << 6 | to).to_be_bytes(),
            &weight.to_be_bytes(),
            &[0; 4],
        ]
        .concat()
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(
        &file,
        [entry(12, 36, 9000), entry(11, 27, 0), entry(6, 21, 1), entry(0, 0, 7)].concat(),
    )
    .unwrap();
    let mut cinto = with_book(file.path());
    assert!((0..20).all(|_| book_move(&mut cinto, START, "nodes 1").as_deref() == Some("g1f3")));
}

#[test]
fn a_missing_or_damaged_book_is_named_and_play_goes_on() {
    let (folder, mut cinto) = (tempfile::tempdir().unwrap(), Cinto::with(&["OwnBook value true"]));
    let unsorted: Vec<u8> = (0..160).rev().collect();
    for (name, content, cause) in [
        ("missing.bin", None, "missing.bin"),
        ("short.bin", Some(&[0; 17][..]), "neither a whole Polyglot book"),
        ("unsorted.bin", Some(&unsorted), "neither a whole Polyglot book"),
        ("empty.pgn", Some(b"\n"), "it holds no move"),
        ("bad.pgn", Some(b"1. e4 e4 *"), "game 1, line 1: Black's move 1, e4"),
    ] {
        content.inspect(|content| fs::write(folder.path().join(name), content).unwrap());
        cinto.refuse(
            &format!("setoption name BookFile value {}", folder.path().join(name).display()),
            cause,
        );
        assert_eq!(book_move(&mut cinto, START, "depth 2"), None);
    }
}

#[test]
fn contempt_decides_whether_a_level_game_is_repeated() {
    let repeatable = format!("{START} moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1");
    let search = |contempt: i32| {
        Cinto::with(&[&format!("Contempt value {contempt}")]).search(&repeatable, "depth 8")
    };
    assert_eq!(search(-150).verdict(), "f6g8 cp 150");
    assert_ne!(search(150).best, "f6g8");
}

#[test]
fn a_book_never_repeats_a_position() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("circle.pgn");
    fs::write(&path, "1. Nf3 Nf6 2. Ng1 Ng8 *").unwrap();
    let mut cinto = with_book(&path);
    let mut after = |moves| book_move(&mut cinto, &format!("{START} moves {moves}"), "nodes 1");
    assert_eq!(after("g1f3 g8f6").unwrap(), "f3g1");
    assert_eq!([after("g1f3 g8f6 f3g1"), after("g1f3 g8f6 f3g1 f6g8")], [None, None]);
}

#[test]
fn an_opening_is_asked_for_by_name_and_a_wrong_name_changes_nothing() {
    let mut cinto = Cinto::start();
    cinto.send("setoption name Opening value  caro-kann DEFENCE");
    let note = "info string Opening: B10 Caro-Kann Defense, 1. e4 c6";
    assert_eq!(cinto.until("info string"), [note]);
    cinto.refuse("setoption name Opening value Klingon", "knows no opening 'Klingon'");
    let after_e4 = format!("{START} moves e2e4");
    assert_eq!(book_move(&mut cinto, &after_e4, "depth 5").unwrap(), "c7c6");
    assert_eq!(book_move(&mut cinto, &format!("{after_e4} c7c6 d2d4"), "depth 1"), None);
    cinto.accept("setoption name Opening value <empty>");
    assert_eq!(book_move(&mut cinto, &after_e4, "depth 1"), None);
}
