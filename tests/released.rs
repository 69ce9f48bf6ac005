//! What released versions wrote and printed. `scripts/trainer/tests` opens the trainer's own files.

use std::fs::File;
use std::path::{Path, PathBuf};

use cinto_search::nnue::{Evaluator, Network};

use crate::harness::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/version-1").join(name)
}

fn unpacked(name: &str) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let mut packed = flate2::read::GzDecoder::new(File::open(fixture(name)).unwrap());
    std::io::copy(&mut packed, &mut file).unwrap();
    file
}

#[test]
fn a_network_of_version_2_gives_the_values_that_it_gave() {
    let network = Network::open(unpacked("../version-2/network.nnue.gz").path()).unwrap();
    let value = |fen| Evaluator::new(network.clone()).evaluate_alone(game(fen).position());
    assert_eq!([KIWIPETE, "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"].map(value), [7, 174]);
}

#[test]
fn a_network_of_version_1_gives_the_value_that_it_gave() {
    let network = Network::open(&fixture("network.nnue")).unwrap();
    assert_eq!(Evaluator::new(network).evaluate_alone(game(KIWIPETE).position()), 150);
    Cinto::with(&[&format!("EvalFile value {}", fixture("network.nnue").display())])
        .search(START, "depth 3");
}

#[cfg(feature = "play")]
#[test]
fn saved_games_of_version_1_go_on_and_are_saved_in_their_place() {
    use crate::play::{assert_says, play_in};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    std::fs::copy(fixture("games.pgn"), &path).unwrap();
    let text = play_in(folder.path(), &["--load", "games.pgn", "--game", "1"], "h6\nsave");
    assert_says(&text, "You play Black against Cinto, rated 1234.");
    assert_says(&play_in(folder.path(), &["--load", "games.pgn"], "Kd7\nsave"), "as game 2.");
    let saved = std::fs::read_to_string(path).unwrap();
    assert!(
        saved.contains("[Black \"Zoë \\\"Z\\\"\"]") && saved.ends_with("1. O-O Kd7 *\n\n"),
        "{saved}"
    );
    assert_eq!(saved.matches("[Event ").count(), 2);
}

#[cfg(all(unix, feature = "play"))]
#[test]
fn a_script_for_the_first_release_prints_what_it_printed() {
    let (folder, mut shell) = (tempfile::tempdir().unwrap(), std::process::Command::new("sh"));
    shell.arg(fixture("script.sh")).arg(command().get_program()).current_dir(&folder);
    let output = shell.output().unwrap();
    // The changelog has both: tags come in the standard's order, and Chess960 as Cute Chess spells it.
    let with_sorted_tags = |text: &str| {
        let mut lines: Vec<_> = text.lines().map(String::from).collect();
        lines
            .chunk_by_mut(|one, next| one.starts_with('[') && next.starts_with('['))
            .for_each(<[_]>::sort);
        lines
    };
    let old = std::fs::read_to_string(fixture("script.txt")).unwrap();
    let old = old.replace("[Variant \"Chess960\"]", "[Variant \"fischerandom\"]");
    assert_eq!(with_sorted_tags(&text_of(&output)), with_sorted_tags(&old));
}

#[test]
fn a_hash_file_of_version_1_loads_with_its_own_network_and_with_no_other() {
    let file = unpacked("table.hash.gz");
    let mut cinto = Cinto::with(&[&format!("HashFile value {}", file.path().display())]);
    let load = "setoption name LoadHashFromFile";
    let name = file.path().file_name().unwrap().display();
    cinto.refuse(load, &format!("{name}': the hash file was made with another network"));
    let network = fixture("network.nnue");
    cinto.accept(&format!("setoption name EvalFile value {}\n{load}", network.display()));
    let restored = &cinto.search(START, "depth 7").sets[0][0];
    assert_eq!((restored.depth, &restored.pv[0][..]), (6, "g1h3"));
}
