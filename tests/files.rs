//! Users' files: what may be replaced, what an interruption leaves, and the forms that they come in.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tempfile::TempDir;

use crate::harness::*;

const GAME: &str = "[White \"Ann\"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n";
const OTHER: &str = "[White \"Bob\"]\n\n1. d4 {mine} d5 *\n\n";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap_or_default()
    }

    fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = command();
        command
            .args(["annotate", "--nodes", "500"])
            .args(arguments.split(' '))
            .current_dir(self.path());
        command
    }

    /// What it prints.
    #[track_caller]
    fn annotate(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", text_of(&output));
        text_of(&output)
    }

    #[track_caller]
    fn refuse(&self, arguments: &str, name: &str) {
        let before = self.read(name);
        let output = self.command(arguments).output().unwrap();
        let text = text_of(&output);
        assert!(
            output.status.code() == Some(1) && text.contains(name) && text.contains("--force"),
            "{text}"
        );
        assert_eq!(self.read(name), before);
    }

    fn count(&self) -> usize {
        fs::read_dir(self.path()).unwrap().count()
    }
}

#[test]
fn an_output_replaces_no_file_of_somebody_elses() {
    let folder = Folder::with(&[("a1.pgn", GAME), ("a2.pgn", OTHER), ("copy.pgn", GAME)]);
    folder.write("notes.txt", "Buy milk\n");
    folder.write("index.html", "<!doctype html>\n<p>Mine</p>\n");
    folder.refuse("a1.pgn -o notes.txt", "notes.txt");
    folder.refuse("a1.pgn -o copy.pgn", "copy.pgn");
    folder.refuse("-o a1.pgn a2.pgn", "a1.pgn");
    let twice = text_of(&folder.command("a1.pgn a2.pgn -o a1.pgn").output().unwrap());
    assert!(twice.contains("a1.pgn is one of several inputs"), "{twice}");
    folder.refuse("a1.pgn --html index.html", "index.html");
    assert_eq!(folder.count(), 5);
    folder.annotate("a1.pgn -o notes.txt --html index.html --force");
    assert!(
        folder.read("notes.txt").contains("$4") && folder.read("index.html").contains("Blunder")
    );
}

#[test]
fn an_earlier_result_is_replaced_only_for_the_same_games_and_unedited() {
    let folder = Folder::with(&[("a.pgn", &format!("My games\n{GAME}")), ("b.pgn", OTHER)]);
    folder.write("odd.pgn", "[Result \"½-½\"]\n1. e4 {\u{7}} e5");
    (0..2).for_each(|_| drop(folder.annotate("odd.pgn -o odd-out.pgn")));
    for inputs in ["a.pgn", "a.pgn --player ann", "a.pgn b.pgn"] {
        folder.annotate(&format!("{inputs} -o out.pgn --html out.html"));
    }
    folder.refuse("a.pgn -o out.pgn", "out.pgn");
    folder.refuse("b.pgn --html out.html", "out.html");
    let [games, page] = ["out.pgn", "out.html"].map(|name| folder.read(name));
    let games = games.replace(")\n4.", ") 4.");
    for (old, new) in [
        ("2. Qh5", "2. Qh5 $1"),
        ("{mine}", "{mine too}"),
        ("Blunder.", "Blunder, alas."),
        ("it.}", "it. It is a mate.}"),
        ("{Cinto's line}", "{Cinto's line} {good}"),
        ("Better was", "Better was g6 and"),
        ("{[%eval #1]}", "{[%eval #2]}"),
        (") 4. Qxf7#", " --) 4. Qxf7#"),
        ("Ann", "Anne"),
        ("% My games", "% My games\n% of May"),
    ] {
        folder.write("out.pgn", games.replace(old, new));
        folder.refuse("a.pgn b.pgn -o out.pgn", "out.pgn");
    }
    for edited in [page.replace("Ann", "Anne"), page + "<p>Mine</p>"] {
        folder.write("out.html", edited);
        folder.refuse("a.pgn b.pgn --html out.html", "out.html");
    }
}

#[test]
fn what_the_last_release_wrote_is_annotated_again_and_not_twice_over() {
    let old = include_str!("fixtures/version-1/annotated.pgn");
    let folder = Folder::with(&[("in.pgn", old), ("out.pgn", old)]);
    folder.annotate("in.pgn -o out.pgn");
    let new = folder.read("out.pgn").replace('\n', " ");
    for kept in ["[%eval ", "{Cinto on White", "{My favourite.}", "{safer}", "[%clk 0:03:00]"] {
        assert_eq!(new.matches(kept).count(), old.matches(kept).count(), "{kept}");
    }
    assert_eq!(new.matches("{Cinto: Blunder. It allows a mate in 1: Qxf7#.").count(), 1);
}

#[test]
fn notes_are_known_by_the_checksums_that_they_were_released_with() {
    let old = include_str!("fixtures/version-1/data/reviews/4023310906924227/1.pgn");
    let folder = Folder::with(&[("in.pgn", old)]);
    folder.annotate("in.pgn -o out.pgn");
    let new = folder.read("out.pgn").replace('\n', " ");
    for kept in ["{Cinto on Black", "{My favourite.}", "{Cinto: Blunder.", "[%cinto "] {
        assert_eq!(new.matches(kept).count(), 1, "{kept}");
    }
}

#[test]
fn scores_and_words_that_cinto_did_not_write_stay() {
    let theirs = ["{[%eval 0.31,40]}", "{[%eval 310,40]}", "{[%eval 7.77]}", "{[%eval 0.5] hm}"];
    let [one, two, three, four] = theirs;
    let game = format!("1. e4 {one} e5 {two} 2. Qh5 {three} Nc6 {four} 3. Bc4 Nf6 4. Qxf7# 1-0");
    let folder = Folder::with(&[("games.pgn", &game)]);
    folder.annotate("games.pgn -o games.pgn");
    folder.write("games.pgn", folder.read("games.pgn").replace("it.}", "it. I knew!}"));
    folder.annotate("games.pgn -o games.pgn --html games.html");
    let text = folder.read("games.pgn");
    assert!(theirs.iter().all(|score| text.contains(score)) && text.contains("knew!}"), "{text}");
    assert_eq!(text.matches("[%eval").count(), 6, "{text}");
    folder.write("games.pgn", text.replace("#1]", "#7]"));
    assert!(folder.annotate("games.pgn -o -").contains("[%eval #7]"));
    assert!(folder.read("games.html").contains("\"score\":\"3.10\""));
}

#[test]
fn a_run_that_is_killed_goes_on_to_the_same_result() {
    let games: String = (0..16).map(|round| format!("[Round \"{round}\"]\n{GAME}Next\n")).collect();
    let folder = Folder::with(&[("games.pgn", &games)]);
    folder.annotate("games.pgn -o whole.pgn --html whole.html");
    for output in ["other.pgn", "games.pgn"] {
        let (arguments, journal) =
            (format!("games.pgn -o {output} --html {output}.html"), format!("{output}.unfinished"));
        let mut child = folder.command(&arguments).stderr(Stdio::null()).spawn().unwrap();
        while fs::metadata(folder.path().join(&journal)).map_or(0, |it| it.len()) < 1500 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(folder.read("games.pgn"), games);

        let finished = folder.read(&journal);
        folder.write(&journal, finished.replace("1. e4", "{Mine} 1. e4"));
        folder.refuse(&arguments, &journal);
        folder.write(&journal, finished + "[Event \"?\"]\n[Si");
        assert!(folder.annotate(&arguments).contains("going on after game "));
        assert_eq!(folder.read(output), folder.read("whole.pgn"));
        assert_eq!(folder.read(&format!("{output}.html")), folder.read("whole.html"));
    }
    assert_eq!(folder.count(), 6);
}

#[test]
fn a_fault_late_in_the_input_costs_no_finished_game_and_other_settings_need_force() {
    let folder = Folder::with(&[("games.pgn", &format!("{GAME}\0"))]);
    for (settings, is_reused) in [("", true), (" --player ann --force", false)] {
        folder.write("games.pgn", format!("{GAME}\0"));
        let text = text_of(&folder.command("games.pgn -o out.pgn --force").output().unwrap());
        assert!(
            text.contains("games finished: 1. They are in") && text.contains("out.pgn.unfinished"),
            "{text}"
        );
        folder.write("games.pgn", GAME);
        folder.refuse("games.pgn -o out.pgn --player nobody", "out.pgn.unfinished");
        assert!(
            !folder.command("out.pgn.unfinished -o out.pgn").output().unwrap().status.success()
        );
        let text = folder.annotate(&format!("games.pgn -o out.pgn{settings}"));
        assert_eq!(text.contains("going on after game 1"), is_reused);
        assert_eq!(folder.read("out.pgn").replace('\n', " ").contains("Cinto on Black"), is_reused);
    }
}

/// Two games in every form, by the file's name.
fn in_every_form(folder: &Folder) -> [&'static str; 5] {
    let create = |name| File::create(folder.path().join(name)).unwrap();
    let wide = format!("\u{feff}{OTHER}{GAME}");
    folder.write("wide.pgn", wide.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    folder.write("plain.pgn", [OTHER, GAME].concat());
    let (mut gzip, mut zstd, mut zip) =
        (create("a.pgn.GZ"), create("a.pgn.zst"), zip::ZipWriter::new(create("a.zip")));
    for (name, game) in [("1.pgn", OTHER), ("read me.txt", "1. a3 *"), ("2.PGN", GAME)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(game.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    for game in [OTHER, GAME] {
        flate2::write::GzEncoder::new(&mut gzip, Default::default())
            .write_all(game.as_bytes())
            .unwrap();
        // A frame to be skipped, as Lichess's files have.
        zstd.write_all(b"\x50\x2a\x4d\x18\x04\0\0\0size").unwrap();
        ruzstd::encoding::compress(
            game.as_bytes(),
            &mut zstd,
            ruzstd::encoding::CompressionLevel::Fastest,
        );
    }
    ["wide.pgn", "a.pgn.GZ", "a.pgn.zst", "a.zip", "'plain.pgn'"]
}

#[test]
fn every_command_reads_packed_files_utf_16_and_paths_in_quotes() {
    let folder = Folder::with(&[("1.pgn", OTHER), ("2.pgn", GAME)]);
    let (forms, expected) = (in_every_form(&folder), folder.annotate("1.pgn 2.pgn"));
    for name in forms {
        assert_eq!(folder.annotate(name), expected, "{name}");
        let run = |arguments: &[&str]| {
            text_of(&command().args(arguments).current_dir(folder.path()).output().unwrap())
        };
        let book = format!("setoption name BookFile value {name}");
        let text = run(&[
            "setoption name OwnBook value true",
            &book,
            "position startpos moves e2e4",
            "go depth 1",
        ]);
        assert!(
            text.starts_with("info string book move") && text.contains("bestmove e7e5"),
            "{text}"
        );
        let text = run(&[&format!("genfens 1 seed 1 book {name} plies 0")]);
        assert!(
            text.contains("genfens rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w"),
            "{text}"
        );
        if cfg!(feature = "play") {
            assert!(run(&["play", "--load", name]).contains("Last move: 4. Qxf7#"), "{name}");
            assert!(run(&["play", "--drill", name]).contains("Positions to answer: 4."), "{name}");
        }
    }
}

#[test]
fn a_packed_file_that_is_cut_short_is_an_error_and_none_is_written() {
    let folder = Folder::with(&[]);
    for name in &in_every_form(&folder)[1..4] {
        let text = text_of(&folder.command(&format!("{name} -o {name}")).output().unwrap());
        assert!(text.contains("the name says that it is packed"), "{text}");
        let whole = fs::read(folder.path().join(name)).unwrap();
        folder.write(name, &whole[..whole.len() - 12]);
        let output = folder.command(name).output().unwrap();
        assert!(
            output.status.code() == Some(1) && text_of(&output).contains("cannot read"),
            "{name}"
        );
    }
}

#[test]
fn a_path_in_latin_1_names_the_same_file() {
    let folder = Folder::with(&[("Eröffnung.pgn", GAME)]);
    let line = format!(
        "setoption name BookFile value {}\n",
        folder.path().join("Eröffnung.pgn").display()
    );
    let script = [
        &encoding_rs::mem::encode_latin1_lossy(&line)[..],
        b"setoption name OwnBook value true\ngo depth 1\n",
    ];
    assert_eq!(run_script(script.concat())[0], "info string book move");
}

#[cfg(feature = "play")]
#[test]
fn a_game_outlives_a_program_that_is_ended_without_warning() {
    let folder = Folder::with(&[]);
    let mut child = crate::play::start(folder.path(), &["--two-players"]);
    child.stdin.as_mut().unwrap().write_all(b"e4\ne5\n").unwrap();
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
    assert!(lines.any(|line| line.unwrap().starts_with("Last move: 1... e5")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(folder.read("cinto-game-1.pgn").contains("1. e4 e5 *") && folder.count() == 1);
}

#[cfg(feature = "play")]
#[test]
fn taking_over_another_programs_game_keeps_the_players_names_and_ratings() {
    use crate::play::{assert_says, play_in};
    let tags = ["[White \"Ann\"]", "[Black \"Bob\"]", "[WhiteElo \"1901\"]", "[BlackElo \"2105\"]"];
    let folder = Folder::with(&[("theirs.pgn", &format!("{}\n\n1. e4 e5 *\n", tags.join("\n")))]);
    play_in(folder.path(), &["--load", "theirs.pgn", "--elo", "900"], "Nf3\nsave ours.pgn");
    assert_says(
        &play_in(folder.path(), &["--load", "ours.pgn"], ""),
        "You play White against Cinto, rated 900.",
    );
    play_in(folder.path(), &["--load", "ours.pgn", "--color", "black"], "save");
    let saved = folder.read("ours.pgn");
    assert!(tags.iter().all(|tag| saved.matches(tag).count() == 1), "{saved}");
    assert_says(&saved, "{Cinto took over as Black.} 1. e4 e5 2. Nf3");
}
