//! Arguments and the environment.

use std::process::Output;

use cinto_movegen::cpu::InstructionSet;

use crate::harness::*;

fn run(arguments: &[&str]) -> Output {
    command().args(arguments).output().unwrap()
}

#[test]
fn help_and_version() {
    assert!(text_of(&run(&["--help"])).contains("Usage: cinto"));
    assert!(text_of(&run(&["help"])).contains("go perft N"));
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(text_of(&run(&["--version"])).trim(), format!("cinto {version}"));
    let name = run_script("uci").remove(0);
    assert_eq!(name.split('+').next().unwrap(), format!("id name Cinto {version}"));
}

#[test]
fn each_argument_is_a_command_that_finishes_before_the_next() {
    let output = run(&["position startpos moves e2e4", "go perft 2", "go depth 9", "quit", "uci"]);
    let text = text_of(&output);
    assert!(output.status.success() && text.contains("d7d5: 31\n"), "{text}");
    assert!(text.contains("\n\nNodes searched: 600\n") && text.contains("info depth 9 "), "{text}");
    assert!(text.lines().last().unwrap().starts_with("bestmove"), "{text}");
    assert!(text_of(&run(&["go infinite"])).contains("bestmove"));
}

#[test]
fn a_refused_command_fails_the_run() {
    assert_eq!(run(&["position fen nonsense"]).status.code(), Some(1));
}

#[test]
fn forgotten_quotes_are_pointed_out() {
    assert!(text_of(&run(&["go", "depth", "3"])).contains("quote them"));
    assert!(!text_of(&run(&["isready", "go depth x"])).contains("quote them"));
    let unquoted: Vec<&str> =
        ["perft", "1"].into_iter().chain(KIWIPETE.split(' ')).take(4).collect();
    assert!(text_of(&run(&unquoted)).contains("put it in quotes"));
}

#[test]
fn bench_gives_one_count_on_every_instruction_set() {
    let count = |set: &InstructionSet| {
        let text =
            text_of(&command().env("CINTO_CPU", set.name()).arg("bench 6").output().unwrap());
        assert!(text.contains(set.name()), "{text}");
        match text.lines().last().unwrap().split(' ').collect::<Vec<_>>()[..] {
            [nodes, "nodes", _, "nps"] => nodes.parse::<u64>().unwrap(),
            _ => panic!("{text}"),
        }
    };
    let sets = InstructionSet::available();
    assert_eq!(sets.iter().map(count).collect::<Vec<_>>(), vec![count(&sets[0]); sets.len()]);
}

/// The signature of playing behaviour. Change it only together with a match result.
const BENCH_NODES: u64 = 2_512_132;

#[test]
fn the_bench_has_its_known_count() {
    let text = text_of(&run(&["bench"]));
    assert!(text.lines().last().unwrap().starts_with(&format!("{BENCH_NODES} nodes ")), "{text}");
}

#[test]
fn an_unknown_instruction_set_is_refused() {
    let output = command().env("CINTO_CPU", "abacus").arg("uci").output().unwrap();
    assert!(!output.status.success() && text_of(&output).contains("\"abacus\""));
}

#[test]
fn diagnostics_go_only_to_standard_error() {
    let output = command().env("RUST_LOG", "debug").arg("isready").output().unwrap();
    assert_eq!(output.stdout, b"readyok\n");
    assert!(text_of(&output).contains("instruction set"));
}
