//! FEN, SAN and UCI notation.

use cinto_movegen::{Color, FenError, MoveError, Position, PositionError, Square, Variant};

use crate::position;

#[test]
fn a_fen_is_tidied() {
    for (given, tidy) in [
        ("  4k3/8/8/8/8/8/8/4K3 \t W - -\r\n", "4k3/8/8/8/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/8/8/8/8/4K3 b - - 7", "4k3/8/8/8/8/8/8/4K3 b - - 7 1"),
        ("4k3/8/8/8/8/8/8/4K3 w KQkq e6 0 0", "4k3/8/8/8/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 999 99999999999", "4k3/8/8/8/8/8/8/4K3 w - - 255 4294967295"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w HAha -", "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"),
        ("rr2k3/8/8/8/8/8/8/1K3RR1 w Kb -", "rr2k3/8/8/8/8/8/8/1K3RR1 w Gb - 0 1"),
        ("r6k/8/8/8/8/8/4K2P/R6R w KQq -", "r6k/8/8/8/8/8/4K2P/R6R w a - 0 1"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - D6", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1"),
        ("4k3/8/8/3nP3/8/8/8/4K3 w - d6", "4k3/8/8/3nP3/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/3pP3/8/8/8/4K3 b - d6", "4k3/8/8/3pP3/8/8/8/4K3 b - - 0 1"),
    ] {
        assert_eq!(position(given).to_string(), tidy);
    }
}

#[test]
fn a_bad_fen_names_its_fault() {
    use PositionError::*;
    for (fen, fault) in [
        ("", FenError::FieldCount(0)),
        ("4k3/8/8/8/8/8/8/4K3", FenError::FieldCount(1)),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 a b", FenError::FieldCount(8)),
        ("4k3/8/8/8/8/8/4K3 w - -", FenError::RankCount(7)),
        ("4k4/8/8/8/8/8/8/4K3 w - -", FenError::RankLength(8)),
        ("4k3/8/8/8/8/8/7/4K3 w - -", FenError::RankLength(2)),
        ("4k3/8/8/8/8/8/8p/4K3 w - -", FenError::RankLength(2)),
        ("4k3/8/8/8/8/8/é7/4K3 w - -", FenError::Piece('é')),
        ("4k3/8/8/8/8/8/8/4K3 x - -", FenError::SideToMove),
        ("4k3/8/8/8/8/8/8/4K3 w Kz -", FenError::Castling('z')),
        ("4k3/8/8/8/8/8/8/4K3 w - e9", FenError::EnPassant),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1", FenError::HalfmoveClock),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 x", FenError::MoveNumber),
        ("8/8/8/8/8/8/8/4K3 w - -", MissingKing(Color::Black).into()),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", ExtraKing(Color::White).into()),
        ("4k3/8/8/8/8/8/8/p3K3 w - -", PawnOnBackRank(Square::A1).into()),
        ("4k3/pppppppp/8/8/8/QQQQQQQQ/PPPPPPPP/K7 w - -", TooManyMen(Color::White).into()),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", WaitingSideInCheck(Color::Black).into()),
        ("8/8/8/8/8/8/4k3/4K3 b - -", WaitingSideInCheck(Color::White).into()),
    ] {
        assert_eq!(fen.parse::<Position>(), Err(fault), "{fen}");
    }
}

#[test]
fn san_says_no_more_than_is_needed() {
    let queens = "1k6/8/8/8/4Q2Q/8/8/K6Q w - -";
    for (fen, uci, san) in [
        (queens, "h4e1", "Qh4e1"),
        (queens, "e4e1", "Qee1"),
        (queens, "h1e1", "Q1e1"),
        (queens, "e4b7", "Qb7#"),
        ("4k3/8/8/b7/8/2N5/8/4K1N1 w - -", "g1e2", "Ne2"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", "exd6"),
        ("r6k/1P4pp/8/8/8/8/8/4K3 w - -", "b7a8q", "bxa8=Q#"),
        ("5k2/8/8/8/8/8/8/4K2R w K -", "e1g1", "O-O+"),
    ] {
        let position = position(fen);
        assert_eq!(position.san(position.parse_uci(uci).unwrap()).unwrap(), san);
    }
}

#[test]
fn san_is_read_as_people_type_it() {
    let position = position("k7/4P3/8/8/8/2n5/1P1B4/4K1NR w - -");
    let read = |text| position.parse_san(text).map(|mv| mv.to_string());
    for (texts, uci) in [
        (["Nf3", "nf3", "NF3", "Ng1-f3", "g1f3", " Nf3!? "], "g1f3"),
        (["e8=Q+", "e8q", "E8Q", "e7e8q", "e8=q", "Pe8Q"], "e7e8q"),
        (["bxc3", "bc3", "b2c3", "b2xc3", "bXc3", "b:c3"], "b2c3"),
        (["Bxc3", "Bc3", "bd2c3", "d2c3", "BXC3", "Bdc3"], "d2c3"),
        (["Be3", "be3", "BE3", "d2e3", "B2e3", "Bd2-e3"], "d2e3"),
    ] {
        for text in texts {
            assert_eq!(read(text).as_deref(), Ok(uci), "{text}");
        }
    }
    assert!(matches!(read("e8"), Err(MoveError::Ambiguous(choices)) if choices.len() == 4));
    for illegal in ["Nf4", "c3", "O-O", "Qd1", "e8=K"] {
        assert_eq!(read(illegal), Err(MoveError::Illegal), "{illegal}");
    }
    for malformed in ["", "N", "Nf9", "Zf3", "é4", "e2e4e6"] {
        assert_eq!(read(malformed), Err(MoveError::Malformed), "{malformed}");
    }
}

#[test]
fn castling_is_read_either_way_and_written_by_variant() {
    let standard = position("4k3/8/8/8/8/8/8/R3K3 w Q -");
    let castling = standard.parse_uci("e1c1").unwrap();
    assert_eq!(standard.parse_uci("E1A1"), Ok(castling));
    assert_eq!(standard.parse_san("0-0-0"), Ok(castling));
    assert_eq!(castling.uci(Variant::Standard).to_string(), "e1c1");
    assert_eq!(castling.uci(Variant::Chess960).to_string(), "e1a1");

    let beside_its_goal = position("4k3/8/8/8/8/8/8/5K1R w H -");
    assert!(!beside_its_goal.parse_uci("f1g1").unwrap().is_castling());
    assert!(beside_its_goal.parse_uci("f1h1").unwrap().is_castling());
}

#[test]
fn a_short_fen_and_a_line_of_epd_mean_what_they_say() {
    for (rest, meant) in [
        ("b", "b - - 0 1"),
        ("w K", "w K - 0 1"),
        ("w bm Rh8+;", "w - - 0 1"),
        ("w K - bm O-O; id \"moves; 3 4\";", "w K - 0 1"),
        ("w K - hmvc 7; fmvn 30;", "w K - 7 30"),
        ("w K - 3 9 ;D1 15", "w K - 3 9"),
        ("w K - 3 9 c0 \"a game\"", "w K - 3 9"),
    ] {
        let board = "4k3/8/8/8/8/8/8/4K2R";
        assert_eq!(position(&format!("{board} {rest}")).to_string(), format!("{board} {meant}"));
    }
}

#[test]
fn a_counter_of_epd_that_is_no_number_is_passed_over() {
    let position = position("4k3/8/8/8/8/8/8/4K3 w - - hmvc -1; fmvn 7 id x;");
    assert_eq!((position.halfmove_clock(), position.fullmove_number()), (0, 7));
}
