//! The commands from end to end, with interruptions.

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
fn a_run_that_is_killed_goes_on_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let read = |name: &str| fs::read(folder.join(name)).unwrap();

    let generate = |name| format!("generate {name} --self-play 30 --games 24 --shard-games 3");
    succeed(folder, &generate("whole"));
    kill_at(folder, &generate("broken"), "shard");
    assert!(!succeed(folder, &generate("broken")).starts_with("8 of 8"));
    for shard in 0..8 {
        assert!(read(&format!("whole/{shard:06}.bin")) == read(&format!("broken/{shard:06}.bin")));
    }
    fail(folder, &generate("whole --seed 2"), "other settings");

    let train = |name| format!("train whole -o {name} --width 128 --samples 0.02 --batch-size 200");
    succeed(folder, &train("whole.nnue"));
    kill_at(folder, &train("broken.nnue --interval 0"), "step 5 ");
    fail(folder, &train("broken.nnue --seed 2"), "other settings");
    assert!(!succeed(folder, &train("broken.nnue")).contains("from step 0 "));
    assert!(read("whole.nnue") == read("broken.nnue"));
    Network::open(&folder.join("whole.nnue")).unwrap();

    fs::write(folder.join("whole/000003.bin"), [7; 40]).unwrap();
    fail(folder, &train("other.nnue"), "000003.bin");
}

fn fixture(name: &str) -> String {
    format!("{}/../../tests/fixtures/version-1/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn copy_dataset(folder: &Path) {
    fs::create_dir(folder.join("dataset")).unwrap();
    for name in ["dataset.json", "000000.bin", "000001.bin"].map(|name| format!("dataset/{name}")) {
        fs::copy(fixture(&name), folder.join(name)).unwrap();
    }
}

fn unpacked(version: u32, name: &str) -> Vec<u8> {
    let file = fs::File::open(fixture(&format!("../version-{version}/{name}.gz"))).unwrap();
    let mut bytes = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(file), &mut bytes).unwrap();
    bytes
}

#[test]
fn the_sparring_models_of_released_versions_give_the_logits_that_their_formats_say() {
    use cinto_search::sparring::{Sparse, model::Model};
    // The files have weights in these rows alone.
    let [position, mv] = [[0, 1, 700], [1280, 1290, 2244]].map(|rows| {
        let mut inputs = Sparse::default();
        inputs.active = rows.map(|row| (row, 1.0)).into();
        inputs
    });
    let start = cinto_movegen::Position::default();
    let openings = ["e4", "d4"].map(|text| start.parse_san(text).unwrap());
    for (version, logit, chance_of_e4) in [(1, -0.50006, 0.5), (2, -0.01803, 0.7491)] {
        let old = Model::from_bytes(&unpacked(version, "sparring.model")).unwrap();
        for Model { policy, book } in [Model::from_bytes(&old.to_bytes()).unwrap(), old] {
            let mut chances = [0.5; 2];
            book.blend(&start, &openings, 1200, &mut chances);
            let found = [policy.run(&policy.sum(&position), &mv).logit, chances[0]];
            assert!((found[0] - logit).abs() + (found[1] - chance_of_e4).abs() < 1e-4, "{found:?}");
        }
    }
}

#[test]
fn a_data_set_and_the_checkpoints_of_released_versions_go_on() {
    for (version, loss) in [(1, "0.124593"), (2, "0.124601"), (3, "0.124601")] {
        let folder = tempfile::tempdir().unwrap();
        copy_dataset(folder.path());
        let name = "resumed.nnue.checkpoint";
        fs::write(folder.path().join(name), unpacked(version, name)).unwrap();
        let settings =
            "--from network.nnue --width 128 --king-buckets 1 --samples 0.0002 --batch-size 2";
        let log = succeed(folder.path(), &format!("train dataset -o resumed.nnue {settings}"));
        assert!(log.contains(&format!("from step 5 of 100: validation {loss}")), "{log}");
        assert!(log.contains("wrote resumed.nnue"), "{log}");
    }
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let folder = tempfile::tempdir().unwrap();
    copy_dataset(folder.path());
    let games = "[WhiteElo \"1500\"]\n\n1. e4 e5 *\n\n".repeat(2);
    fs::write(folder.path().join("games.pgn"), games).unwrap();
    fail(folder.path(), "sparring games.pgn -o games.pgn", "would be lost");
    let train =
        |name| format!("train dataset -o {name} --width 128 --samples 0.0001 --batch-size 50");
    for name in ["dataset/000001.bin", "dataset/dataset"] {
        fail(folder.path(), &train(name), "would be lost");
    }
    for arguments in [&train("net"), "sparring games.pgn -o model"].repeat(2) {
        succeed(folder.path(), arguments);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in ["--help", &format!("misses {}", fixture("games.pgn"))] {
        let full = fs::File::create("/dev/full").unwrap();
        let output = trainer(folder.path(), arguments).stdout(full).output().unwrap();
        assert!(output.stderr.starts_with(b"error: cannot write the output"), "{output:?}");
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
fn a_checkpoint_refuses_other_data() {
    let folder = tempfile::tempdir().unwrap();
    copy_dataset(folder.path());
    let train = "train dataset -o net --width 128 --king-buckets 1 --batch-size 2";
    kill_at(folder.path(), train, "from step");
    fs::copy(fixture("dataset/000000.bin"), folder.path().join("dataset/000001.bin")).unwrap();
    fail(folder.path(), train, "it was trained on other data");
}

/// A teacher's file whose only weights count the pawns: 6,400 for each more than the opponent has.
fn pawn_counter() -> Vec<u8> {
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let packed =
        |block: Vec<u8>| [b"COMPRESSED_LEB128", &words(&[block.len() as u32])[..], &block].concat();
    let mut material = Vec::new();
    for index in 0..22_528 * 8 {
        let value = [6400, -6400].get(index / 8 % 704 / 64).copied().unwrap_or(0);
        leb128::write::signed(&mut material, value).unwrap();
    }
    let stacks = vec![0; 8 * (4 + 16 * (4 + 3072) + 33 * (4 + 32))];
    let blocks = [vec![0; 3072], vec![0; 22_528 * 3072], material].map(packed);
    [words(&[0x7af3_2f20, 0x1c10_20f2, 0, 0]), blocks.concat(), stacks].concat()
}

#[test]
fn the_stream_learns_from_a_teacher_and_goes_on_after_a_kill_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, teacher) = (folder.path(), pawn_counter());
    let stream = |name: &str| {
        let shape = "--width 128 --king-buckets 1 --batch-size 100 --buffer 100 --samples 0.03";
        format!("stream --teacher teacher {shape} --candidates 2 --learning-rate 0.01 -o {name}")
    };
    for (bytes, cause) in
        [(&teacher[..5000], "it is truncated"), (&teacher[1..], "its version is 0xf27af32f")]
    {
        fs::write(folder.join("teacher"), bytes).unwrap();
        fail(folder, &stream("net"), cause);
    }
    fs::write(folder.join("teacher"), teacher).unwrap();
    let log = succeed(folder, &stream("whole --threads 1"));
    let losses: Vec<f64> =
        log.lines().filter_map(|line| line.rsplit(' ').next()?.parse().ok()).collect();
    assert!(losses[1] < losses[0] / 10.0, "{log}");

    kill_at(folder, &stream("broken --interval 0"), "step 100 ");
    fail(folder, &stream("broken --walk 3"), "other settings");
    assert!(!succeed(folder, &stream("broken")).contains("from step 0 "));
    assert!(fs::read(folder.join("whole")).unwrap() == fs::read(folder.join("broken")).unwrap());
    fail(folder, &stream("again --from whole"), "has seen the games of seed 1");

    fs::create_dir(folder.join("games")).unwrap();
    fail(folder, &stream("near --games games"), "it holds no PGN file");
    let game = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 *\n\n";
    fs::write(folder.join("games/a.PGN"), [game, "1. d4 Ke3 *\n\n", game].concat()).unwrap();
    // One game does not have positions enough, so this also shows that the run still ends.
    let log = succeed(folder, &stream("near --games games --walk 1 --unsettled-percent 50"));
    assert!(log.contains("faulty or set up: 1"), "{log}");
    assert!(fs::read_to_string(folder.join("near.json")).unwrap().contains("\"games\": 1,"));
}
