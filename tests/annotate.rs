//! `cinto annotate`. `python/test_annotate.py` holds its output against python-chess and a browser.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::harness::*;

pub const LEGAL: &str = "[White \"Ann\"]\n[Black \"Bob\"]\n[BlackElo \"1100\"]\n\n\
                     1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0\n";

pub struct Annotated {
    pub bytes: Vec<u8>,
    pub messages: String,
    status: i32,
}

impl Annotated {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).replace('\n', " ")
    }
}

pub fn annotate(input: impl AsRef<[u8]>, arguments: &[&str]) -> Annotated {
    let mut command = command();
    command.args(["annotate", "-", "--nodes", "3000"]).args(arguments);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut pipe, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    std::thread::spawn(move || pipe.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    Annotated { bytes: output.stdout, messages, status: output.status.code().unwrap() }
}

#[test]
fn a_blunder_gets_its_mark_its_reason_and_the_better_line() {
    let annotated = annotate(LEGAL, &[]);
    let text = annotated.text();
    assert_eq!((annotated.status, text.matches("[%eval ").count()), (0, 12), "{text}");
    for expected in [
        "5... Bxd1 $4 {[%eval #2]} {Cinto: Blunder. It allows a mate in 2, beginning with Bxf7+.",
        "Better was dxe5; about ",
        "% of players rated 1100 would find it.} (5... dxe5 {Cinto's line} 6. Qxg4",
        "(5... Bxd1 {Cinto's refutation} 6. Bxf7+ Ke7 7. Nd5#)",
        "{Cinto on the opening: C41 Philidor Defense. The game leaves it with 3... Bg4.}",
        "{Cinto on Black: accuracy ",
        "7. Nd5# 1-0",
    ] {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
}

#[test]
fn the_output_depends_on_neither_the_threads_nor_an_earlier_run() {
    let noted = LEGAL.replace("Bxd1", "Bxd1?? {[%clk 0:01:02] greedy} (5... h6 {mine})");
    let games = [&noted[..], LEGAL, &noted].join("\n");
    let once = annotate(&games, &[]);
    assert_eq!(annotate(&games, &["--threads", "2"]).text(), once.text());
    assert_eq!(annotate(&once.bytes, &[]).text(), once.text());
    let kept = "Bxd1 $4 {[%eval #2]} {[%clk 0:01:02] greedy} {Cinto agrees: Blunder.";
    assert!(once.text().contains(kept) && once.text().contains("(5... h6 {mine}) (5... dxe5"));
}

#[test]
fn a_bad_game_is_named_and_copied_and_costs_no_other() {
    let long = format!("[Event \"long\"]\n\n1. e4 {{{}}} *\n", "and on\n".repeat(200_000));
    let bad = [
        ("[Variant \"Atomic\"]\n\n1. e4 *\n", "game 1, line 3: the variant Atomic is not chess"),
        (
            "[Event \"x\"]\n\n1. e4 e5\n2. Ke3 *\n",
            "game 2, line 10: White's move 2, Ke3: not a legal move",
        ),
        ("[Event \"x\"]\n\n1. e4 {oops e5 *\n", "game 3, line 14: a comment is never closed"),
        ("[Event \"x\"]\n\n1. e4 e5 2. Pf3 *\n", "game 4, line 16: its piece letters may be"),
        (&long, "game 5, line 20: a game may take at most 1 MiB"),
    ];
    let games = bad.map(|(game, _)| game).join("\n");
    let annotated =
        annotate(format!("My games\n\n{games}\n{}\nThe end", LEGAL.replace("1-0", "0-1")), &[]);
    let text = String::from_utf8(annotated.bytes).unwrap();
    for (game, cause) in bad {
        assert!(
            text.contains(game) && annotated.messages.contains(cause),
            "{cause}: {}",
            annotated.messages
        );
    }
    assert!(
        text.starts_with("% My games\n")
            && text.ends_with("0-1\n\n% The end\n")
            && text.contains("Bxd1 $4")
    );
    assert!(annotated.messages.contains("the result is 0-1, but Black is mated"));
    assert_eq!(annotated.status, 3);
}

#[test]
fn moves_that_cannot_be_played_beside_the_game_cost_it_no_note() {
    let game =
        LEGAL.replace("2. Nf3", "2. Nf3 (2... Nc6 3. Bb5) (2. Ke3)").replace("Nd5#", "Nd5# Ke5");
    let annotated = annotate(game, &[]);
    let text = annotated.text();
    for expected in ["(2. Nf3 Nc6 3. Bb5) ({Ke3})", "Bxd1 $4", "Nd5# {Ke5} 1-0"] {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
    assert!(
        annotated.status == 0 && annotated.messages.contains("Ke3: not a legal move; it is kept")
    );
    assert!(annotated.bytes.split(|&symbol| symbol == b'\n').all(|line| line.len() < 80));
}

#[test]
fn bytes_are_kept_unless_an_encoding_is_named() {
    let game = b"[White \"M\xfcller\"]\n\n1. e4 *";
    assert!(annotate(game, &[]).bytes.windows(6).any(|name| name == b"M\xfcller"));
    assert!(
        annotate(game, &["--encoding", "Latin1", "--player", "MÜLL"]).text().contains("Müller")
    );
    let wide: Vec<u8> =
        format!("\u{feff}{LEGAL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(annotate(wide, &[]).text(), annotate(LEGAL, &[]).text());
}

#[test]
fn only_the_named_player_is_judged() {
    let text = annotate(LEGAL, &["--player", "ann"]).text();
    assert!(
        text.contains("Cinto on White")
            && !text.contains("Cinto on Black")
            && !text.contains("Bxd1 $4")
    );
    let namesakes = annotate(LEGAL.replace("Bob", "Anna"), &["--player", "ann"]).text();
    assert!(!namesakes.contains("Cinto on Black"));
    let nobody = annotate(LEGAL, &["--player", "Zed"]);
    assert!(nobody.status == 1 && nobody.messages.contains("no player's name holds 'Zed'"));
}

#[test]
fn a_file_is_replaced_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    fs::write(&path, LEGAL).unwrap();
    let output = ["-o", path.to_str().unwrap()];
    for (input, cause) in [("milk", "holds no game"), (&format!("{LEGAL}\n\0"), "not text")] {
        let failed = annotate(input, &[&output[..], &["--force"]].concat());
        assert!(failed.status == 1 && failed.messages.contains(cause), "{}", failed.messages);
    }
    assert!(
        annotate(LEGAL, &[&output[..], &["--html", output[1]]].concat())
            .messages
            .contains("a file of its own")
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), LEGAL);

    assert!(
        command()
            .args(["annotate", output[1], "--nodes", "3000"])
            .args(output)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(fs::read(&path).unwrap(), annotate(LEGAL, &[]).bytes);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
