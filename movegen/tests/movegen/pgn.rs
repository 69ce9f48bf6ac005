use cinto_movegen::pgn::{self, Line, PgnError, Reader, Record};
use proptest::prelude::*;

use crate::random::config;
use crate::{play, position};

fn read(bytes: &[u8]) -> Vec<Result<Record, PgnError>> {
    pgn::read(bytes).unwrap()
}

fn movetext(record: &Record) -> String {
    let text = String::from_utf8(record.to_bytes()).unwrap();
    text.split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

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
        assert_eq!((&record.game(), record.result()), (&expected, "1-0"), "{text}");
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
        only_game(&format!("{tags}\n\n{movetext}\n")).game().moves().len()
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
        ("1. e4 f6 2. Qh5 -- *", "Black's move 2, --: not a legal move"),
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
        (
            &format!("1. e4 {}{}", "(1. d4 ".repeat(101), ")".repeat(101)),
            "variations may be nested at most 100",
        ),
        (&format!("1. e4 {{{}}}", "long\n".repeat(300_000)), "a game may take at most 1 MiB"),
    ] {
        let error = read(text.as_bytes()).remove(0).expect_err(text).fault.to_string();
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn what_is_written_is_read_back() {
    let game = play(position("1r2k3/8/8/8/8/8/8/5KR1 b Gb - 0 12"), &"Ra8 Rg2 Rb8 Rg1 ".repeat(9));
    let mut record = Record::default();
    (record.start, record.line) = (*game.start(), Line::of(game.moves().to_vec()));
    record.set_tag("White", "O\"Neil \\\"] {é} 1-0\n[Result \"0-1\"]\\");
    let text = String::from_utf8(record.to_bytes()).unwrap();
    assert!(
        text.contains("\n\n12... Ra8 13. Rg2") && text.lines().all(|line| line.len() < 80),
        "{text}"
    );
    let again = only_game(&text);
    assert_eq!(
        (again.game(), again.tag("White"), again.is_chess960),
        (game, record.tag("White"), true)
    );
}

#[test]
fn notes_and_odd_notation_come_out_in_the_standard_form() {
    let promoting = "[FEN \"4k3/P7/8/8/8/8/8/4K3 w\"]";
    for (text, written) in [
        (
            "{first} 1. e4!? {a} {b} (1. d4 $14 (1. c4) {c}) e5 ± 1 - 0 {late}",
            "{first} 1. e4 $5 {a} {b} (1. d4 $14 {c} (1. c4)) 1... e5 $16 {late} 1-0",
        ),
        ("0. e4 Z0 1. ♘f3 -- 2. ♗e2 ♞c6 ½ - ½", "1. e4 -- 2. Nf3 -- 3. Be2 Nc6 1/2-1/2"),
        ("[FEN \"\"]\n1. e4 e6 2. e5 d5 3. exd6ep", "1. e4 e6 2. e5 d5 3. exd6 *"),
        (&format!("{promoting} 1. a8(Q)+ *"), "1. a8=Q+ *"),
        ("1. e4 ; a } brace\ne5", "1. e4 ; a } brace 1... e5 *"),
        ("1. e4 (1. d4 Zz9 2. c4 (2. g3)) e5", "1. e4 (1. d4 {Zz9 2. c4 ( 2. g3 )}) 1... e5 *"),
    ] {
        assert_eq!(movetext(&only_game(text)), written);
    }
}

#[test]
fn other_languages_are_read_where_only_one_game_is_meant() {
    let english = "1. d4 d5 2. Bf4 Nf6 3. Qd2 Kd7 4. h4 a6 5. Rh3 *";
    for letters in ["LSDKT", "FCDRT", "ACDRT", "LPDKT"] {
        let letter = |it| "BNQKR".find(it).map_or(it, |at| letters.as_bytes()[at].into());
        assert_eq!(movetext(&only_game(&english.chars().map(letter).collect::<String>())), english);
    }
    for (text, written) in [
        ("1. d4 d5 2. Ff4 e6", "1. d4 d5 2. Bf4 e6 *"),
        ("1. Cf3 d5 2. c3 d4 3. Cxd4", "1. Nf3 d5 2. c3 d4 3. Nxd4 *"),
        ("1. e4 d5 2. Exd5 Dxd5", ""),
        ("1. E4 D5 2. Exd5 Qxd5", "1. e4 d5 2. exd5 Qxd5 *"),
        ("1. Pe4 Pe5", "1. e4 e5 *"),
        ("1. e4 (1. Sf3) e5", "1. e4 (1. Nf3) 1... e5 *"),
        ("[FEN \"4k3/P7/8/8/8/8/8/4K3 w\"] 1. a8=D+ (1. a8(S))", "1. a8=Q+ (1. a8=N) *"),
        ("[FEN \"4k3/8/8/8/8/8/R7/4K3 w\"] 1. Rd2", "1. Rd2 *"),
    ] {
        assert_eq!(read(text.as_bytes())[0].as_ref().map(movetext).unwrap_or_default(), written);
    }
    for (text, cause) in [
        ("1. e4 e5 2. Pf3", "its piece letters may be English or Dutch"),
        ("1. e4 e5 2. Sf3 Sc6 3. Lb6", "White's move 3, Lb6: not a legal move"),
        ("1. d4 d5 2. Nf3 Ff5", "Black's move 2, Ff5: not a move"),
    ] {
        let error = read(text.as_bytes()).remove(0).expect_err(text).fault.to_string();
        assert!(error.starts_with(cause), "{error}");
    }
    let position = *play(Default::default(), "e4 d5 Nc3 e5 f4 a6 d4 b6").position();
    for text in ["Aa4", "Ff5", "Dxe5", "Fxe5", "Gg4", "Hh4", "gg4"] {
        assert!(position.parse_san(text).is_err(), "{text}");
    }
    assert_eq!(position.parse_san("bb5"), position.parse_san("Bb5"));
}

#[test]
fn odd_variations_and_surplus_moves_never_cost_the_main_line() {
    for (text, written, is_flawed) in [
        ("1. e4 e5 2. Nf3 (2... Nc6 3. Bb5) *", "1. e4 e5 2. Nf3 (2. Nf3 Nc6 3. Bb5) *", false),
        ("1. e4 e5 ({or} 2. f4) 2. d4", "1. e4 e5 (1... e5 {or} 2. f4) 2. d4 *", false),
        // Either side could play these, so the number decides.
        ("1. Nc3 Nf6 2. a3 (2... Ne4) (2. Ne4)", "1. Nc3 Nf6 2. a3 (2. a3 Ne4) (2. Ne4) *", false),
        ("1. e4 e5 (1... Ke7 2... d4)", "1. e4 e5 ({Ke7 2... d4}) *", true),
        ("1. e4 e5 2. Nf3 (1... c5) Nc6", "1. e4 e5 2. Nf3 ({c5}) 2... Nc6 *", true),
        ("1. e4 e5 2. d4 (2. d5)", "1. e4 e5 2. d4 ({d5}) *", true),
        ("1. e4 (see [1]) e5", "1. e4 ({see [1]}) 1... e5 *", true),
        ("[FEN \"6k1/8/8/8/8/8/8/R5K1 w\"] 1. Rf1 (1. Rh1)", "1. Rf1 ({Rh1}) *", true),
        ("1. e4 f6 2. d4 g5 3. Qh5# 4. Ke4 1-0", "1. e4 f6 2. d4 g5 3. Qh5# {Ke4} 1-0", true),
        ("(1. d4) 1. e4", "{1. d4} 1. e4 *", true),
        ("1. f3 e5 2. g4 Qh4# 3. Ke4 Ke5 0-1", "1. f3 e5 2. g4 Qh4# {Ke4 Ke5} 0-1", true),
        ("1. e4 e5 2. Qh5 Ke5 1-0", "1. e4 e5 2. Qh5 {Ke5} 1-0", true),
    ] {
        let text = format!("[Round \"1\"]\n{text}");
        let entry = Reader::new(text.as_bytes()).next().unwrap().unwrap();
        let found = movetext(&entry.game.unwrap().unwrap());
        assert_eq!((&found[..], entry.flaw.is_some()), (written, is_flawed));
    }
    for text in ["1. e4 e5 2. Ke4 *", "1. e4 e5 2. Ke4 d5 1-0"] {
        assert!(read(text.as_bytes())[0].is_err(), "{text}");
    }
}

#[test]
fn text_from_a_web_page_is_the_same_game() {
    let clean = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0";
    for text in [
        "1. e4\u{200b} e5\u{2009}2.\u{202f}N\u{ad}f3 \u{200e}Nc6 3. Bc4\u{3000}Bc5 4. O\u{2011}O 1\u{2010}0",
        &format!("[pgn]{clean}[/pgn]"),
        &clean.replace("5 ", "5\u{200b}"),
        &format!("Look: [PGN][Event \"x\"] {clean}\n[/PGN]\nWhat now?"),
        "[pgn]\n[Result \"1-0\"]\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O[/pgn]\nWhat now?",
    ] {
        assert_eq!(movetext(&only_game(text)), clean);
    }
    assert_eq!(read(b"[pgn]1. e4 e5[/pgn] and [pgn]1. d4 d5 1-0[/pgn]").len(), 2);
}

#[test]
fn what_is_written_keeps_to_the_export_format() {
    let long = "a long remark [%clk 0:03:00] [in brackets] 100 % sure ".repeat(7);
    let text = format!(
        "[Zed \"\u{9b}\"][FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"][Annotator \"a\"][Variant \"frc\"]\n\
         1. Ra2 {{{long}\u{1b}[2J}} (1. Ra3 ({{{long}}} 1. Ra4)) ; {long} }}\nKe7"
    );
    let written = String::from_utf8(only_game(&text).to_bytes()).unwrap();
    let tags = written.lines().take_while(|line| !line.is_empty()).skip(7).collect::<Vec<_>>();
    let fen = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]";
    assert_eq!(
        tags,
        ["[Annotator \"a\"]", fen, "[SetUp \"1\"]", "[Variant \"fischerandom\"]", "[Zed \" \"]"]
    );
    let is_sound =
        |line: &str| line.len() < 80 && !line.starts_with('%') && !line.contains(char::is_control);
    assert!(written.lines().all(is_sound), "{written}");
    assert_eq!(written.matches("[%clk 0:03:00]").count(), 21);
    let remark = only_game(&written).line.steps.remove(0).comments.remove(0);
    assert_eq!(String::from_utf8(remark).unwrap().replace('\n', " "), format!("{long} [2J"));
}

#[test]
fn the_bytes_of_a_name_survive_and_the_seven_tags_come_first() {
    let record = read(b"[ECO \"A00\"]\n[White \"M\xfcller\"]\n\n1. e4 {sch\xf6n \xc2\x85} *")
        .remove(0)
        .unwrap();
    let expected = b"[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"M\xfcller\"]\n\
                     [Black \"?\"]\n[Result \"*\"]\n[ECO \"A00\"]\n\n1. e4 {sch\xf6n \xc2\x85} *\n\n";
    assert_eq!(record.to_bytes(), expected);
}

#[test]
fn a_bad_game_is_placed_by_its_line_and_does_not_cost_the_next() {
    let text = "My games, 1. part\r\n\r\n[Event \"a\"]\r\n\r\n1. e4 {oops\r\ne5 *\r\n\r\n[Event \"b\"]\r\n\r\n1. d4\r\nKe7 *\r\n\
                [Event \"c\"]\r\n1. c4 *\r\nPage 1 of 1";
    let outcomes = read(text.as_bytes())
        .into_iter()
        .map(|game| game.map_or_else(|error| error.to_string(), |game| movetext(&game)));
    assert_eq!(
        outcomes.collect::<Vec<_>>(),
        [
            "line 5: a comment is never closed",
            "line 11: Black's move 1, Ke7: not a legal move",
            "1. c4 *"
        ]
    );
    assert!(pgn::read(b"1\0.\0 \0e\x004\0").unwrap_err().to_string().contains("not text"));
}

const PIECES: &str = "[Event \"x\"]|[FEN \"\"]|[A \"\\|[Result \"0-0\"]|\n|\n\n|\r| |1.|2.|0.|e4|e5|Nf3|d4|--|0-0|(|)|{|}|;|%|$1|!|±|1-0|*|é|Sf3|Pe4|Ke5|...|[pgn]|[/pgn]|\u{200b}|\"|]|\u{feff}";

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn any_text_is_kept_whole_and_any_game_reads_back(pieces in prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..24)) {
        let text = pieces.join(" ").into_bytes();
        let entries: Vec<_> = Reader::new(&text[..]).map(Result::unwrap).collect();
        prop_assert_eq!(entries.iter().flat_map(|entry| entry.text.clone()).collect::<Vec<_>>(), text);
        for record in entries.into_iter().filter_map(|entry| entry.game?.ok()) {
            let mut again = read(&record.to_bytes());
            prop_assert_eq!(again.len(), 1);
            let again = again.remove(0).unwrap();
            prop_assert_eq!(movetext(&again), movetext(&record));
        }
    }
}
