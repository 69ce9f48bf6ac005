//! Options that involve files or many threads.

use std::fs;

use crate::harness::*;

const NETWORK: &[u8] = include_bytes!("../search/nets/evaluation.nnue");

#[test]
fn names_and_values_are_read_in_any_case() {
    let mut cinto = Cinto::with(&["multipv VALUE 2", "uci_showwdl value TRUE", "CLEAR   hash"]);
    let answer = cinto.search(START, "depth 2");
    assert!(answer.last_set().len() == 2 && answer.last().wdl.is_some());
}

#[test]
fn a_refused_or_unchanged_hash_keeps_the_table() {
    let mut cinto = Cinto::start();
    let mut twin = Cinto::start();
    assert_eq!(cinto.search(KIWIPETE, "depth 8"), twin.search(KIWIPETE, "depth 8"));
    cinto.refuse("setoption name Hash value 30000000", "no room");
    cinto.accept("setoption name Hash value 16\nsetoption name EvalFile value <empty>");
    assert_eq!(cinto.search(KIWIPETE, "depth 8"), twin.search(KIWIPETE, "depth 8"));
}

#[test]
fn the_number_of_threads_can_go_up_and_down() {
    let mut cinto = Cinto::start();
    for threads in [3, 1024, 2, 1] {
        cinto.accept(&format!("setoption name Threads value {threads}"));
        assert_eq!(cinto.search(BACK_RANK, "movetime 20").best, "a1a8");
        cinto.search(KIWIPETE, "nodes 20000");
    }
}

/// A network of format 1, written out by hand, that gives every position the same score.
fn constant_network() -> Vec<u8> {
    let mut bytes = [b"CINTONET".as_slice(), &[1, 0, 0, 0], &[128, 0, 0, 0], &[0; 32]].concat();
    bytes.extend(vec![0; 2 * 128 * (768 + 1) + 8 * 128 * 16]);
    let head = [&[0; 4 * (2 * 16 + 32 * 32 + 2 * 32)][..], &4.0_f32.to_le_bytes()].concat();
    bytes.extend(head.repeat(8));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn a_network_is_loaded_and_a_bad_one_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let option = |name: &str| {
        format!("setoption name EvalFile value {}", folder.path().join(name).display())
    };
    let mut cinto = Cinto::start();
    let built_in = cinto.ask("eval");
    fs::write(folder.path().join("my  value net.nnue"), constant_network()).unwrap();
    cinto.accept(&option("my  value net.nnue"));
    let loaded = (cinto.ask("eval"), cinto.search(START, "depth 1").verdict());
    assert_ne!(loaded.0, built_in);
    assert!(loaded.1.contains("cp -"), "every move hands the advantage over: {loaded:?}");

    let altered = |index: usize| {
        let mut bytes = NETWORK.to_vec();
        bytes[index] ^= 3;
        bytes
    };
    for (name, bytes, cause) in [
        ("empty", Vec::new(), "not a Cinto network"),
        ("text", b"This is something else altogether.".to_vec(), "not a Cinto network"),
        ("header", NETWORK[..20].to_vec(), "the network is truncated"),
        ("short", NETWORK[..NETWORK.len() - 1].to_vec(), "the network is truncated"),
        ("long", [NETWORK, b"\n"].concat(), "the network is damaged"),
        ("future", [&NETWORK[..8], &[9], &NETWORK[9..]].concat(), "network format 9 is unknown"),
        ("shape", altered(12), "the network is damaged"),
        ("flipped", altered(5000), "the network is damaged"),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
        cinto.refuse(&option(name), &format!("{name}': {cause}"));
    }
    cinto.refuse(&option("missing"), "missing");
    cinto.refuse(&option(""), "not a Cinto network");
    assert_eq!(cinto.ask("eval"), loaded.0);
    assert_eq!(cinto.ask("setoption name EvalFile value\neval"), built_in);
}

#[test]
fn the_log_has_both_directions_with_times_and_keeps_what_was_there() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("engine log.txt");
    fs::write(&path, "earlier\n").unwrap();
    let option = "setoption name Debug Log File value";
    let mut cinto = Cinto::start();
    cinto.accept(&format!("{option} {}", path.display()));
    cinto.refuse(&format!("{option} {}", folder.path().join("no/log").display()), "no/log");
    cinto.refuse(&format!("{option} {}", folder.path().display()), "not a regular file");
    cinto.search(BACK_RANK, "depth 1");
    cinto.accept(&format!("{option} <empty>\nuci"));

    let log = fs::read_to_string(&path).unwrap();
    let entries =
        log.strip_prefix("earlier\n").unwrap().lines().map(|line| line.split_once(' ').unwrap());
    let (times, texts): (Vec<&str>, Vec<&str>) = entries.unzip();
    assert!(times.iter().all(|time| humantime::parse_rfc3339(time).is_ok()), "{log}");
    assert_eq!(texts[..2], ["> isready", "< readyok"]);
    assert!(texts.contains(&"> go depth 1") && texts.contains(&"< bestmove a1a8"), "{log}");
    assert!(!log.contains("uciok"));
}

#[test]
fn the_log_spoils_no_network_or_book() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in
        [("network", NETWORK), ("book.PGN", b"1. e4 *"), ("book.epd", START.as_bytes())]
    {
        let path = folder.path().join(name);
        fs::write(&path, content).unwrap();
        Cinto::start()
            .refuse(&format!("setoption name Debug Log File value {}", path.display()), "spoilt");
        assert!(fs::read(path).unwrap() == content);
    }
}

#[test]
fn the_manual_lists_the_options_as_uci_declares_them() {
    let manual = include_str!("../docs/commands.md");
    let table = manual.split("\n## Options").nth(1).unwrap().split("## Commands").next().unwrap();
    let declaration = |row: &str| {
        let cells: Vec<&str> = row.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
        let details = match (cells[2], cells[4].split_once(" to ")) {
            ("button", _) => String::new(),
            ("string", _) => " default <empty>".to_owned(),
            (_, Some((min, max))) => format!(" default {} min {min} max {max}", cells[3]),
            (_, None) => format!(" default {}", cells[3]),
        };
        format!("option name {} type {}{details}", cells[1], cells[2])
    };
    let is_built = |row: &&str| cfg!(feature = "syzygy") || !row.starts_with("| `Syzygy");
    let rows = table.lines().filter(|row| row.starts_with("| `")).filter(is_built);
    let mut declared = run_script("uci");
    // The parameters of the `tune` feature are in lower case.
    let is_listed = |name: &str| name.starts_with(char::is_uppercase);
    declared.retain(|line| line.strip_prefix("option name ").is_some_and(is_listed));
    assert_eq!(rows.map(declaration).collect::<Vec<_>>(), declared);
}
