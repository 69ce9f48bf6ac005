//! `cinto play`, through a pipe.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Stdio};

use crate::harness::*;

const FOOLS_MATE: &str = "f3\ne5\ng4\nQh4\n";

pub fn start(folder: &Path, arguments: &[&str]) -> Child {
    let mut command = command();
    command.arg("play").args(arguments).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// What it says, and whether it succeeds.
pub fn run(folder: &Path, arguments: &[&str], typed: &str) -> (String, bool) {
    let mut child = start(folder, arguments);
    // It may have refused its arguments and gone already.
    let _ = child.stdin.take().unwrap().write_all(typed.as_bytes());
    let output = child.wait_with_output().unwrap();
    (text_of(&output), output.status.success())
}

pub fn play_in(folder: &Path, arguments: &[&str], typed: &str) -> String {
    let (text, succeeded) = run(folder, arguments, typed);
    assert!(succeeded, "{text}");
    text
}

pub fn play(arguments: &[&str], typed: &str) -> String {
    play_in(tempfile::tempdir().unwrap().path(), arguments, typed)
}

/// Two people play from a FEN. Spaces separate the lines that they type.
fn play_from(fen: &str, typed: &str) -> String {
    play(&["--two-players", "--fen", fen], &typed.replace(' ', "\n"))
}

#[track_caller]
pub fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "no {expected:?} in:\n{text}");
}

#[test]
fn every_kind_of_ending_is_named_and_saved() {
    let stalemate = "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7 Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6";
    for (fen, typed, ending) in [
        (START, "f3 e5 g4 Qh4", "Black wins by checkmate (0-1)"),
        (START, stalemate, "Draw by stalemate (1/2-1/2)"),
        (START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "Draw by threefold repetition (1/2-1/2)"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 98 90", "Ra2 Kd8", "Draw by the fifty-move rule (1/2-1/2)"),
        ("4k3/8/8/8/8/8/3r4/4KN2 w - -", "Nxd2", "Draw by too little material to mate (1/2-1/2)"),
        (START, "e4 draw no e5 draw yes", "Draw by agreement (1/2-1/2)"),
        (START, "e4 resign", "White wins by resignation (1-0)"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let typed = format!("{typed} a3").replace(' ', "\n");
        let text = play_in(folder.path(), &["--two-players", "--fen", fen], &typed);
        assert_eq!(text.matches(ending).count(), 1, "{text}");
        assert_says(&text, "The game is over");
        assert_says(&play_in(folder.path(), &["--load", "cinto-game-1.pgn"], ""), ending);
    }
}

#[test]
fn an_illegal_move_gets_the_rule_that_forbids_it() {
    let castles = |rank: &str| format!("{rank}/8/8/8/8/8/8/R3K2R w KQ -");
    let free = castles("r3k2r");
    let passing = "4k3/3p4/8/4P3/8/8/8/4K3 b - -";
    let promoting = "4k3/1P6/8/8/8/8/P7/4K2R w - -";
    for (fen, typed, rule) in [
        (START, "Be3", "the bishop on c1 is blocked by the pawn on d2"),
        (START, "be3", "the bishop on c1 is blocked by the pawn on d2"),
        (START, "Bc3", "the bishop on c1 cannot reach c3: a bishop moves only along diagonals"),
        (START, "Ng3", "the knight on g1 cannot reach g3: a knight jumps two squares"),
        (START, "Rb3", "a rook moves only along ranks and files"),
        (START, "Qe3", "a queen moves only along ranks, files and diagonals"),
        (START, "Ke3", "a king moves only one square"),
        (START, "Ke1", "the king on e1 is there already"),
        (START, "Ne2", "the knight on g1 cannot take the pawn on e2, which is on its own side"),
        (START, "e5", "a pawn moves one square, or two from its starting square"),
        (START, "e4 e6 e3", "a pawn moves only forward"),
        (START, "e2g4", "a pawn captures one square diagonally forward"),
        (START, "exd3", "a pawn moves diagonally only to capture, and d3 is empty"),
        (START, "e4 e5 e5", "is blocked by the pawn on e5, and a pawn captures only diagonally"),
        (START, "e4 d5 xd5", "a pawn's capture begins with the file that it leaves, as in exd5"),
        ("4k3/8/8/KPp4r/8/8/8/8 w - c6", "bxc6", "en passant would leave the king in check"),
        ("4k3/8/8/8/8/8/8/R5K1 w - -", "Kc1", "a king moves only one square"),
        ("1r2k3/8/8/8/8/2p5/1P1B4/1K6 w - -", "bxc3", "the pawn on b2 is pinned"),
        (START, "Nf3 e5 f4", "the pawn on f2 is blocked by the knight on f3"),
        (START, "e3e4", "there is no piece on e3"),
        (START, "e7e5", "the pawn on e7 is Black's, and it is White's turn"),
        (START, "Ne2e4", "the pawn on e2 is not a knight"),
        (START, "N3d4", "White has no knight on rank 3"),
        (&free, "Qd4", "White has no queen"),
        (&free, "e4", "White has no pawn on the e-file"),
        ("4k3/8/8/8/8/8/8/2B1K2R w - -", "b1a3", "there is no piece on b1"),
        (passing, "d5 Kd1 Kd8 exd6", "en passant only straight after a step of two squares"),
        ("7k/3p4/8/K3P2r/8/8/8/8 b - -", "d5 exd6", "en passant would leave the king in check"),
        (promoting, "b8=K", "a pawn is promoted to a queen, rook, bishop or knight"),
        (promoting, "a3=Q", "a pawn is promoted only on the last rank"),
        (promoting, "Rh8=Q", "only a pawn is promoted"),
        (
            START,
            "e4 e5 Nc3 Bb4 d3 a6 Nd5",
            "the knight on c3 is pinned: the king would be in check",
        ),
        (START, "e4 f6 Qh5 a6", "the king would still be in check from the queen on h5"),
        (&castles("1k3r2"), "Kf2", "the king would be in check on f2 from the rook on f8"),
        ("8/8/8/8/8/4k3/7P/4K3 w - -", "Ke2", "the king may not stand next to the king on e3"),
        ("3rk3/8/8/8/8/8/3p4/4K3 w - -", "Kxd2", "the pawn on d2, which the rook on d8 protects"),
        (START, "0-0", "castling is blocked by the bishop on f1"),
        (&castles("1k3r2"), "O-O", "the king would pass through f1, which the rook on f8 attacks"),
        (&castles("1k4r1"), "e1g1", "the king would land on g1, which the rook on g8 attacks"),
        (&castles("1k2r3"), "O-O-O", "may not castle while in check from the rook on e8"),
        (&free, "Kd1 Kd8 Ke1 Ke8 O-O", "the king has moved"),
        (&free, "Rg1 Kd8 Rh1 Ke8 O-O", "the rook from h1 has moved"),
        (&free, "Rb1 Rxh1+ Ke2 Rh8 O-O", "the rook on h1 was captured"),
        (&free, "Kg1", "to castle, type O-O"),
        (promoting, "O-O", "White has no right to castle on that side"),
        ("4k3/8/8/8/8/8/8/rR1K4 w B -", "O-O-O", "would land on c1, which the rook on a1 attacks"),
    ] {
        let text = play_from(fen, typed);
        assert_eq!(text.matches(" is illegal: ").count(), 1, "{text}");
        assert_says(&text, rule);
    }
}

#[test]
fn moves_are_read_as_people_type_them() {
    let fen = "3k4/6P1/8/8/8/5N2/8/1N2K2R w K -";
    for (typed, played) in [
        ("Nc3", "Nc3"),
        ("\u{feff}  nc3 \r", "Nc3"),
        ("B1 C3", "Nc3"),
        ("1. Nb1-c3", "Nc3"),
        ("0-0", "O-O"),
        ("e1g1", "O-O"),
        ("g8=Q", "g8=Q+"),
        ("g8n", "g8=N"),
    ] {
        let text = play(&["--two-players", "--fen", fen], typed);
        assert_says(&text, &format!("Last move: 1. {played}\n"));
    }
    assert_says(&play_from(fen, "Nd2"), "Nd2 is ambiguous. Type one of Nbd2, Nfd2.");
    assert_says(&play_from(fen, "g8"), "Type one of g8=B, g8=N, g8=Q+, g8=R+.");
    assert_says(&play_from(fen, "\u{1b}[2J"), "'\\u{1b}[2J' is neither a move nor a command");
    let text = play_from(fen, &format!("{} Nc3", "e".repeat(100_000)));
    assert!(text.contains("longer than 8192 bytes") && text.contains("1. Nc3"), "{text}");
}

#[test]
fn the_board_marks_the_last_move_a_check_and_where_a_piece_can_go() {
    let text = play(&["--two-players"], "moves g1\ne4\nf6\nQh5\nflip\nmoves a7\nmoves e4\n");
    for expected in [
        " 3  .  .  .  .  . (.) . (.)\n",
        "Legal moves: Nf3, Nh3.",
        " 8  r  n  b  q !k! b  n  r\n",
        " 5  .  .  .  .  .  .  . [Q]\n",
        "Black is in check.",
        " 8  r  n  b !k! q  b  n  r\n    h  g  f  e  d  c  b  a\n",
        "the pawn on a7 cannot move now",
        "the pawn on e4 is White's",
    ] {
        assert_says(&text, expected);
    }
    assert!(!text.contains('\u{1b}'));
}

#[test]
fn the_board_is_shown_again_on_request() {
    let shown = |typed| play(&["--two-players"], typed).matches("a  b  c  d  e  f  g  h").count();
    assert_eq!([shown(""), shown("board\n")], [1, 2]);
}

#[test]
fn cinto_plays_either_side_and_a_seed_repeats_its_moves() {
    let arguments = ["--color", "Black", "--elo", "1500", "--seed", "7"];
    let text = play(&arguments, "a6\nundo\nundo\na6\n");
    let moves: Vec<&str> = text.lines().filter(|line| line.starts_with("Cinto plays")).collect();
    assert!(moves.len() == 3 && moves[1] == moves[2], "{text}");
    assert_says(&text, "There is no move to take back.");
    assert_eq!(text, play(&arguments, "a6\nundo\nundo\na6\n"));

    let text = play(&["--fen", BACK_RANK, "--color", "black", "--elo", "2800"], "");
    assert_says(&text, "White wins by checkmate");
    assert_says(&play(&["--chess960", "0"], ""), " 1  B  B  Q  N  N  R  K  R\n");
}

#[test]
fn cinto_helps_and_takes_a_draw_only_when_it_suits_it() {
    assert_says(
        &play(&["--fen", BACK_RANK], "hint\nhint\nhint"),
        "Hint: Ra8#, which moves the rook on a1 to a8.",
    );
    assert_says(&play(&["--fen", BACK_RANK], "draw"), "Draw by agreement");
    assert_says(&play(&[], "draw"), "Cinto declines");
    assert_says(&play(&[], "resign\nundo\ne4"), "Cinto plays");
    let text = play(&[], "RULES\nhelp");
    assert!(text.contains("rules knight") && text.contains("moves e2"), "{text}");

    let text = play(&["--two-players"], &format!("{FOOLS_MATE}review"));
    assert_says(&text, "White's worst moves:\n  2. g4 took the winning chances from ");
    assert_says(&text, "to 0%, after Qh4#. Better was ");
    assert_says(&text, "Black made no mistake");
}

#[test]
fn saving_keeps_what_a_file_holds() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, read) =
        (folder.path(), |name| fs::read_to_string(folder.path().join(name)).unwrap());
    let older = "[Event \"Older\"]\r\n\r\n1. d4 {a comment} *";
    fs::write(folder.join("my games.pgn"), older).unwrap();
    fs::write(folder.join("notes"), "milk").unwrap();
    let typed = "e4\nsave notes\nsave no/folder\nsave my games.pgn\ne5\nsave\nundo\nc5\nsave\n";
    let text = play_in(folder, &["--two-players"], typed);
    assert_says(&text, "Cannot save to notes: it holds something other than chess games");
    assert_says(&text, "Cannot save to no/folder");
    assert_eq!((read("notes").as_str(), fs::read_dir(folder).unwrap().count()), ("milk", 2));

    let games = read("my games.pgn");
    let moves: Vec<&str> = games.lines().filter(|line| line.starts_with("1.")).collect();
    assert!(games.starts_with(older) && moves[1..] == ["1. e4 e5 *", "1. e4 c5 *"], "{games}");
    assert_says(&play_in(folder, &["--load", "my games.pgn"], ""), "Last move: 1... c5");
    assert_says(&play_in(folder, &["--load", "my games.pgn", "--game", "2"], ""), "1... e5");

    // Another game with the same moves is not this one, but a game that is loaded is.
    let text = play_in(folder, &["--two-players"], "e4\nc5\nNf3\nsave my games.pgn\n");
    assert_says(&text, "my games.pgn, as game 4.");
    assert_says(
        &play_in(folder, &["--load", "my games.pgn"], "d6\nsave"),
        "my games.pgn, as game 4.",
    );
}

#[test]
fn a_game_is_saved_in_its_place_with_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("games.pgn"));
    for first in ["e4", "d4", "c4"] {
        play_in(folder, &["--two-players"], &format!("{first}\nsave games.pgn"));
    }
    let saved = fs::read_to_string(&path).unwrap();
    let go_on = |content: &str| {
        fs::write(&path, content).unwrap();
        let text = play_in(folder, &["--load", "games.pgn", "--game", "2"], "d5\nsave");
        (text, fs::read_to_string(&path).unwrap())
    };
    for before in [saved.clone(), format!("\u{feff}{}", saved.trim().replace('\n', "\r\n"))] {
        let (text, after) = go_on(&before);
        assert_says(&text, "as game 2.");
        assert_eq!(after, before.replace("1. d4 *", "1. d4 d5 *"));
    }
    let edited = saved.replace("1. d4 *", "1. d4 {my favourite} *");
    let (text, after) = go_on(&edited);
    assert_says(&text, "as game 2.");
    assert_eq!(after, edited.replace("} *", "} 1... d5 *"));
    assert_says(&go_on(&saved.replace("1. c4", "1. c5")).0, "White's move 1, c5");
}

#[test]
fn the_bytes_of_a_name_survive_a_save() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.pgn"), b"[White \"M\xfcller\"]\n\n1. e4 e5 *").unwrap();
    play_in(folder.path(), &["--load", "game.pgn"], "Nf3");
    let saved = fs::read(folder.path().join("cinto-game-1.pgn")).unwrap();
    assert!(saved.windows(6).any(|name| name == b"M\xfcller"));
}

#[test]
fn a_capture_on_an_empty_square_is_not_played() {
    let text = play_from(START, "e4 a6 Nxf3 e5 d5 exd6");
    assert_says(&text, "There is nothing to capture on f3. To move there anyway, type Nf3.");
    assert_says(&text, "Last move: 3. exd6");
}

#[test]
fn a_game_goes_on_where_the_input_ended() {
    let folder = tempfile::tempdir().unwrap();
    play_in(folder.path(), &["--color", "black", "--elo", "1234"], "a6\n");
    let text = play_in(folder.path(), &["--load", "cinto-game-1.pgn"], "");
    assert_says(&text, "You play Black against Cinto, rated 1234.");
    assert_says(&text, "Last move: 2. ");
    assert!(!text.contains("saved"), "nothing has changed: {text}");
    assert_says(&play_in(folder.path(), &[], "e4\nquit\n"), "saved in cinto-game-2.pgn");
}

#[test]
fn somebody_elses_game_keeps_its_result_and_cinto_takes_no_ones_name() {
    let folder = tempfile::tempdir().unwrap();
    let tags =
        "[White \"Ann\"]\n[Black \"Bob\"]\n[BlackElo \"1620\"]\n[Termination \"Time forfeit\"]\n";
    let games = format!("{tags}Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 1-0\n{tags}e4 e5 *");
    fs::write(folder.path().join("games"), games).unwrap();
    let text = play_in(folder.path(), &["--load", "games", "--game", "1"], "");
    assert_says(&text, "White wins: 'Time forfeit' (1-0).");
    play_in(folder.path(), &["--load", "games"], "Nf3");
    let saved = fs::read_to_string(folder.path().join("cinto-game-1.pgn")).unwrap();
    assert!(
        saved.contains("[White \"Ann\"]\n[Black \"Bob\"]\n") && saved.contains("1620"),
        "{saved}"
    );
}

#[cfg(unix)]
#[test]
fn a_signal_does_not_lose_the_game() {
    for signal in ["-INT", "-TERM", "-HUP"] {
        let folder = tempfile::tempdir().unwrap();
        let mut child = start(folder.path(), &["--two-players"]);
        child.stdin.as_mut().unwrap().write_all(b"e4\n").unwrap();
        let mut lines =
            std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
        assert!(lines.any(|line| line.unwrap() == "Last move: 1. e4"));
        let (_input, id) = (child.stdin.take(), child.id().to_string());
        assert!(std::process::Command::new("kill").args([signal, &id]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_says(
            &fs::read_to_string(folder.path().join("cinto-game-1.pgn")).unwrap(),
            "1. e4 *",
        );
    }
}

#[test]
fn what_cannot_be_played_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.pgn"), "1. e4 e5 2. Nf3 Nf3 *").unwrap();
    fs::write(folder.path().join("empty.pgn"), "\n").unwrap();
    fs::write(folder.path().join("huge.pgn"), vec![b' '; 9 << 20]).unwrap();
    for (arguments, cause) in [
        ("--load bad.pgn", "cannot load bad.pgn: line 1: Black's move 2, Nf3: not a legal move"),
        ("--load bad.pgn --game 2", "numbered from 1 to 1"),
        ("--load empty.pgn", "it holds no game"),
        ("--load huge.pgn", "larger than 8 MiB"),
        ("--load .", "not a regular file"),
        ("--fen 8/8", "bad FEN"),
        ("--elo 599", "600..=2800"),
        ("--chess960 960", "0..=959"),
    ] {
        let (text, succeeded) = run(folder.path(), &arguments.split(' ').collect::<Vec<_>>(), "");
        assert!(!succeeded && text.contains(cause), "{arguments}: {text}");
    }
}

#[test]
fn an_opening_that_is_asked_for_is_played_in_every_game_and_in_a_saved_one() {
    let folder = tempfile::tempdir().unwrap();
    let typed = "e4\nundo\nsave game.pgn\nnew\ne4\nnew\nd4";
    let text = play_in(folder.path(), &["--opening", "Owen’s Defence"], typed);
    assert_says(&text, "Cinto heads for B00 Owen Defense, 1. e4 b6.");
    assert!(text.matches("Cinto plays b6.").count() >= 2, "{text}");
    assert_says(&text, "That leads to another opening.");
    assert_says(&play_in(folder.path(), &["--load", "game.pgn"], "e4"), "Cinto plays b6.");
    assert_says(&run(folder.path(), &["--opening", "Klingon"], "").0, "knows no opening");
}
