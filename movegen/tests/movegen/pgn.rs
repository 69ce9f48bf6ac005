use cinto_movegen::pgn::{Record, read};

use crate::{play, position};

fn only_game(text: &str) -> Record {
    let mut games = read(text.as_bytes());
    assert_eq!(games.len(), 1, "{text}: {games:?}");
    games.remove(0).unwrap_or_else(|cause| panic!("{text}: {cause}"))
}

#[test]
fn games_load_as_programs_and_people_write_them() {
    let expected = play(Default::default(), "e4 e6 e5 d5 exd6 Bxd6 Nf3 Ne7 Bb5+ c6 O-O");
    for text in [
        // Lichess
        "[Event \"Rated blitz game\"]\n[Variant \"Standard\"]\n\n1. e4 { [%eval 0.2] [%clk 0:03:00] } \
         1... e6 2. e5?! { (0.3 → 0.0) Inaccuracy. d4 was best. } (2. d4 d5 (2... Zz9) 3. Nc3) 2... d5 \
         3. exd6 Bxd6 4. Nf3 Ne7 5. Bb5+ c6 6. O-O { Black resigns. } 1-0\n\n\n",
        // Arena
        "[Event \"Computer chess game\"]\r\n[WhiteType \"human\"]\r\n\r\n1. e4 e6 {(e7-e6 d2-d4) -0.21/12\r\n\
         1} 2. e5 d5 3. exd6 {ep} Bxd6 4. Nf3 $1 Ne7 5.\r\nBb5+ c6 6. O-O {Black resigns} 1-0\r\n",
        // Scid
        "[Event \"The \"Big\" one\"]\n; a remark\n[Site “Here”]\n[My-Tag 7\n1.e4 e6 += 2.e5 N (2.d4 d5 0-1) \
         2...d5 3.exd6 Bxd6 4.Nf3 ± Ne7 5.Bb5+ c6 6.00 1–0 1-0 Black resigns",
        // Cute Chess
        "[Result \"1-0\"]\n\n1. e4 {book} e6 {book} 2. e5 {+0.31/14 0.12s} d5 3. exd6 Bxd6 4. Nf3 Ne7\n\
         5. Bb5+ c6 6. O-O {+M9/20 0.1s, White wins by adjudication} 1-0\n\n",
        "\u{feff}  [ event  \"Typed\" ]  \n\n\n[Site \"?\"]\n1.e4 e6\n\n2.E5 d5 3. e5xd6 e.p. bxd6 ; why not\n\
         \t4. g1f3 4… ne7\r\r5. Bf1-b5+ c6 6. 0-0 1-0\u{1a}",
    ] {
        let record = only_game(text);
        assert_eq!((&record.game, record.result()), (&expected, "1-0"), "{text}");
    }
    assert_eq!(read(b"1. e4 1-0 1. d4 *\n[Event \"?\"]\n1. c4\n[Event \"?\"]\n1. g3").len(), 4);
    assert_eq!(read(b"[Event \"a\"]\n[Site \"?\"]\n\n[Event \"b\"]\n\n1. g3").len(), 2);
    assert_eq!(
        only_game("[FEN \"4k3/8/8/8/8/8/8/4K2R w K -\"] 40. 0-0 Kd7 41. Rf2 1/2").result(),
        "1/2-1/2"
    );
}

#[test]
fn a_double_forfeit_is_not_castling() {
    let moves = |result: &str, movetext: &str| {
        let tags = format!("[Result \"{result}\"]\n[FEN \"4k2r/8/8/8/8/8/8/4K2R w Kk -\"]");
        only_game(&format!("{tags}\n\n{movetext}\n")).game.moves().len()
    };
    assert_eq!(moves("0-0", "0-0"), 0);
    assert_eq!(moves("0-0", "1. 0-0 Kd7 0-0"), 2);
    assert_eq!(moves("*", "0-0"), 1);
}

#[test]
fn a_bad_move_is_named_by_its_number() {
    for (text, cause) in [
        ("1. e4 e5 2. Ke3 *", "White's move 2, Ke3: not a legal move"),
        ("1. e4 e5 2. Nf3 Zz9 *", "Black's move 2, Zz9: not a move"),
        ("1. e4 e5 2. Nf3x9 Nc6 *", "White's move 2, Nf3x9: not a move"),
        ("1. e4 -- 2. d4 *", "Black's move 1, --: not a move"),
        (
            "[FEN \"4k3/8/8/8/8/5N2/8/1N2K3 w - - 0 40\"]\n40. Nd2",
            "White's move 40, Nd2: ambiguous",
        ),
        ("[FEN \"8/8\"]\n*", "the FEN tag is wrong"),
        ("[Variant \"Atomic\"]\n1. e4 *", "the variant Atomic is not chess"),
        ("1. e4 {and so on", "a comment is never closed"),
        ("1. e4 (1. d4 e5 2. Nf3 1-0", "a variation is never closed"),
        ("1. e4 e5 {good 2. Nf3 Nc6 {also} 3. d4", "move number 3 stands where 2 is due"),
        ("1. e4 e5\n\n1. d4 d5", "move number 1 stands where 2 is due"),
        ("1\0.\0 \0e\x004\0", "it is not text in UTF-8"),
    ] {
        let error = read(text.as_bytes()).remove(0).expect_err(text).to_string();
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn what_is_written_is_read_back() {
    let mut record = Record::default();
    record.game =
        play(position("1r2k3/8/8/8/8/8/8/5KR1 b Gb - 0 12"), &"Ra8 Rg2 Rb8 Rg1 ".repeat(9));
    record.is_chess960 = true;
    record.set_tag("White", "O\"Neil \\\"] {é} 1-0\n[Result \"0-1\"]\\");
    let text = record.to_string();
    assert!(
        text.contains("\n\n12... Ra8 13. Rg2") && text.lines().all(|line| line.len() < 80),
        "{text}"
    );
    assert_eq!(only_game(&text), record);
}
