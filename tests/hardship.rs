//! Full disks, limits, rivals for a file, and floods of input. `sh` sets the limits.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::*;

/// What a script says, and whether it succeeds. `$CINTO` is the engine.
fn shell(folder: &Path, script: &str) -> (String, bool) {
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).env("CINTO", command().get_program()).current_dir(folder);
    let output = shell.output().unwrap();
    (text_of(&output), output.status.success())
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_quiet() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.pgn"), "1. e4 e5 *\n".repeat(200)).unwrap();
    let mut runs = vec!["uci", "--help", "'go perft 2'", "perft 2", "annotate game.pgn --nodes 1"];
    runs.extend(cfg!(feature = "play").then_some("play"));
    for arguments in runs {
        let (text, succeeded) =
            shell(folder.path(), &format!("$CINTO {arguments} </dev/null >/dev/full"));
        assert!(
            !succeeded && text.contains("error: cannot write the output: "),
            "{arguments}: {text}"
        );
        assert_eq!(
            shell(folder.path(), &format!("(sleep 0.2; $CINTO {arguments} </dev/null) | true")).0,
            "",
            "{arguments}"
        );
    }
}

#[cfg(feature = "play")]
#[test]
fn under_a_limit_on_file_size_the_old_file_stays_and_the_game_goes_on() {
    let (folder, old) =
        (tempfile::tempdir().unwrap(), "[White \"Ann\"]\n\n1. d4 *\n\n".repeat(100));
    fs::write(folder.path().join("games.pgn"), &old).unwrap();
    let (text, _) = shell(
        folder.path(),
        "ulimit -f 2; printf 'e4\nsave games.pgn\ne5\n' | $CINTO play --two-players",
    );
    assert!(
        text.contains("Cannot save to games.pgn: File too large")
            && text.contains("Last move: 1... e5"),
        "{text}"
    );
    assert_eq!(fs::read_to_string(folder.path().join("games.pgn")).unwrap(), old);
}

#[cfg(feature = "play")]
#[test]
fn players_who_save_to_one_file_at_once_lose_no_game() {
    let folder = tempfile::tempdir().unwrap();
    let save =
        "printf 'e4\nsave games.pgn\ne5\n' | $CINTO play --two-players --white \"$round$player\"";
    shell(
        folder.path(),
        &format!(
            "for round in 1 2 3 4 5 6; do for player in a b c d; do {save} & done; wait; done"
        ),
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("games.pgn")).unwrap().matches("1. e4 *").count(),
        24
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 25);
}

#[test]
fn with_little_address_space_the_old_settings_stay_and_shrinking_works() {
    let options = [
        "Hash value 4000",
        "Hash value 600",
        "Hash value 599",
        "Hash value 700",
        "Threads value 500",
    ];
    let options = options.map(|option| format!("'setoption name {option}'")).join(" ");
    let (text, _) =
        shell(Path::new("."), &format!("ulimit -v 1300000; $CINTO {options} 'go depth 3'"));
    let errors: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix(ERROR)?.split(':').next()).collect();
    assert!(errors == ["Hash '4000'", "Threads '500'"] && text.contains("bestmove"), "{text}");
}

#[test]
fn a_flood_behind_an_endless_search_is_refused_and_stop_is_still_heard() {
    let mut cinto = Cinto::start();
    cinto.send(&format!(
        "go infinite{}",
        format!("\nucinewgame{}", " ".repeat(1_000_000)).repeat(24)
    ));
    assert!(cinto.until(ERROR).pop().unwrap().contains("too many wait"));
    cinto.send("stop");
    cinto.until("bestmove");
    cinto.search(KIWIPETE, "depth 2");
}

#[test]
fn an_input_file_that_is_too_large_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("huge.pgn")).unwrap().set_len(1 << 32).unwrap();
    for arguments in [
        "perft --suite huge.pgn",
        "'genfens 1 seed 1 book huge.pgn'",
        "'setoption name BookFile value huge.pgn'",
    ] {
        let (text, succeeded) = shell(folder.path(), &format!("$CINTO {arguments}"));
        assert!(!succeeded && text.contains("it is larger than"), "{arguments}: {text}");
    }
}

#[test]
fn too_little_address_space_to_start_in_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), "1. e4 e5 *\n".repeat(4)).unwrap();
    let mut runs =
        vec!["'go depth 1' 'go perft 1'", "perft 1", "annotate games.pgn --nodes 1 --threads 2"];
    runs.extend(cfg!(feature = "play").then_some("play --coach"));
    for arguments in runs {
        let status = |mebibytes: u32| {
            let script =
                format!("ulimit -v {}; $CINTO {arguments} </dev/null; echo $?", mebibytes << 10);
            let (text, _) = shell(folder.path(), &script);
            let has_failed = text.lines().any(|line| line == "1");
            assert!(
                if has_failed {
                    text.contains("no room") || text.contains("cannot start a thread")
                } else {
                    text.lines().any(|line| line == "0")
                },
                "{arguments} in {mebibytes} MiB: {text}"
            );
            has_failed
        };
        let failures: Vec<_> = (80..500).step_by(30).chain([2000]).map(status).collect();
        assert!(failures[0] && failures.ends_with(&[false]), "{arguments}");
    }
}

#[test]
fn a_large_file_that_is_no_book_is_refused_by_its_first_line() {
    let folder = tempfile::tempdir().unwrap();
    for (text, cause) in [("x\n", "line 1: a FEN has"), ("x ", "line 1 is longer than 1 MiB")] {
        fs::write(folder.path().join("book.epd"), text.repeat(20_000_000)).unwrap();
        let (text, _) =
            shell(folder.path(), "ulimit -v 1000000; $CINTO 'genfens 1 seed 1 book book.epd'");
        assert!(text.contains(cause), "{text}");
    }
}

#[test]
fn annotate_lets_no_output_destroy_the_input_or_the_other() {
    let (folder, game) = (tempfile::tempdir().unwrap(), "1. e4 e5 *\n");
    fs::write(folder.path().join("games.pgn"), game).unwrap();
    for (arguments, cause) in [
        ("games.pgn --html ./games.pgn", "a file of its own"),
        ("- --html games.pgn <games.pgn", "a file of its own"),
        ("games.pgn -o new --html ./new", "a file of its own"),
        ("games.pgn --html printed >printed", "a file of its own"),
        ("- --html games.pgn </dev/null", "would be lost"),
        ("games.pgn -o folder/", "not a file name"),
        ("games.pgn >>games.pgn", "added to the input"),
        ("- <games.pgn >>games.pgn", "added to the input"),
    ] {
        let (text, succeeded) = shell(folder.path(), &format!("$CINTO annotate {arguments}"));
        assert!(!succeeded && text.contains(cause), "{arguments}: {text}");
        assert_eq!(fs::read_to_string(folder.path().join("games.pgn")).unwrap(), game);
    }
}

#[test]
fn annotate_keeps_what_is_saved_meanwhile_and_leaves_nothing_else_behind() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    // The pipe opens only once the outputs have.
    let script = "mkfifo pipe; $CINTO annotate pipe -o games.pgn --nodes 1 & \
                  { echo '1. d4 *' >games.pgn; echo '1. e4 *' >&3; } 3>pipe; wait $!";
    let (text, succeeded) = shell(folder.path(), script);
    assert!(!succeeded && text.contains("games.2.pgn"), "{text}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    assert!(read("games.pgn") == "1. d4 *\n" && read("games.2.pgn").contains("{[%eval"));
}

#[test]
fn a_link_to_a_new_file_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        "ln -s new link; echo '1. e4 *' | $CINTO annotate - -o link && test -L link && cat new";
    let (text, succeeded) = shell(folder.path(), script);
    assert!(succeeded && text.contains("{[%eval"), "{text}");
}

#[cfg(feature = "play")]
#[test]
fn a_drill_on_a_large_file_takes_little_memory_or_is_refused() {
    use rand::prelude::*;
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), SmallRng::seed_from_u64(1));
    let mut text = Vec::new();
    while text.len() < 3 << 20 {
        let (mut record, mut game) = (cinto_movegen::pgn::Record::default(), game(START));
        while let Some(&mv) =
            game.position().legal_moves().choose(&mut rng).filter(|_| game.moves().len() < 100)
        {
            game.play(mv).unwrap();
        }
        record.line = cinto_movegen::pgn::Line::of(game.moves().to_vec());
        text.extend(record.to_bytes());
    }
    fs::write(folder.path().join("games.pgn"), text).unwrap();
    let drill = |mebibytes: u32| {
        let limit = format!("ulimit -d {}", mebibytes << 10);
        shell(folder.path(), &format!("{limit}; $CINTO play --drill games.pgn </dev/null")).0
    };
    // A thread's stack counts for 32 of them.
    assert!(drill(70).contains("Positions to answer: 2"), "{}", drill(70));
    assert!(drill(42).contains("it does not fit in memory"), "{}", drill(42));
}

#[test]
fn a_hash_save_that_is_killed_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = format!("HashFile value {}", folder.path().join("table").display());
    let mut cinto = Cinto::with(&["Hash value 256", &file]);
    cinto.send("setoption name SaveHashToFile");
    std::thread::sleep(std::time::Duration::from_millis(50));
    drop(cinto);
    assert!(
        fs::read_dir(folder.path()).unwrap().all(|entry| entry.unwrap().file_name() == "table")
    );
}
