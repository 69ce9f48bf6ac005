//! The two commands from end to end, with interruptions.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use bulletformat::{ChessBoard, DataLoader};
use cinto_search::Network;

fn trainer(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cinto-trainer"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

fn succeed(folder: &Path, arguments: &str) -> String {
    let output = trainer(folder, arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

fn fail(folder: &Path, arguments: &str, cause: &str) {
    let output = trainer(folder, arguments).output().unwrap();
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
        "{output:?}"
    );
}

fn kill_at(folder: &Path, arguments: &str, line_start: &str) {
    let mut child = trainer(folder, arguments).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with(line_start)));
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn what_is_missing_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fail(folder.path(), "generate data --teacher nobody", "cannot start the teacher nobody");
    fail(folder.path(), "train data -o net", "dataset.json");
    fail(folder.path(), "train data -o net --width 100", "multiple of 128");
}

#[test]
fn self_play_gives_scores_that_foretell_the_results_and_can_be_trained_on() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "generate data --self-play 200 --games 60 --shard-games 30");
    let mut agreements = Vec::new();
    let shard = DataLoader::<ChessBoard>::new(folder.path().join("data/000000.bin"), 1).unwrap();
    shard.map_batches(1024, |records| {
        let clear = records.iter().filter(|record| record.score.abs() > 400);
        agreements.extend(clear.map(|record| record.result == 2 * u8::from(record.score > 0)));
    });
    let agreeing = agreements.iter().filter(|&&agrees| agrees).count();
    assert!(
        agreeing > 100 && agreeing * 4 > agreements.len() * 3,
        "{agreeing} of {}",
        agreements.len()
    );

    succeed(folder.path(), "train data -o net --width 128 --samples 0.02 --result-percent 25");
    Network::open(&folder.path().join("net")).unwrap();
}

#[test]
#[ignore = "needs stockfish on PATH"]
fn a_run_that_is_killed_goes_on_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let read = |name: &str| fs::read(folder.join(name)).unwrap();

    let generate = |name| format!("generate {name} --games 80 --shard-games 10");
    succeed(folder, &generate("whole"));
    kill_at(folder, &generate("broken"), "shard");
    assert!(!succeed(folder, &generate("broken")).starts_with("8 of 8"));
    for shard in 0..8 {
        assert!(read(&format!("whole/{shard:06}.bin")) == read(&format!("broken/{shard:06}.bin")));
    }
    fail(folder, &generate("whole --seed 2"), "other settings");

    let train = |name| format!("train whole -o {name} --width 128 --samples 1 --batch-size 2000");
    succeed(folder, &train("whole.nnue"));
    kill_at(folder, &train("broken.nnue --interval 0"), "step 5 ");
    fail(folder, &train("broken.nnue --seed 2"), "other settings");
    assert!(!succeed(folder, &train("broken.nnue")).contains("from step 0 "));
    assert!(read("whole.nnue") == read("broken.nnue"));
    Network::open(&folder.join("whole.nnue")).unwrap();

    fs::write(folder.join("whole/000003.bin"), [7; 40]).unwrap();
    fail(folder, &train("other.nnue"), "000003.bin");
}
