//! Saving the transposition table and loading it again.

use std::fs;
use std::path::Path;

use crate::harness::*;

const SAVE: &str = "setoption name SaveHashToFile";
const LOAD: &str = "setoption name LoadHashFromFile";

fn using(path: &Path) -> Cinto {
    Cinto::with(&["Hash value 2", &format!("HashFile value {}", path.display())])
}

#[test]
fn an_analysis_goes_on_where_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my analysis");
    let mut cinto = using(&path);
    let first = cinto.search(START, "depth 15");
    cinto.accept(SAVE);

    let mut cinto = using(&path);
    cinto.accept(&format!(
        "setoption name Hash value 1\nsetoption name NeverClearHash value true\n{LOAD}\nucinewgame"
    ));
    let again = cinto.search(START, "depth 16");
    let restored = &again.sets[0][0];
    assert_eq!(
        (restored.depth, &restored.score, &restored.pv[0]),
        (15, &first.last().score, &first.best)
    );
    assert_eq!(again.last().depth, 16);

    // The position after the best move was never the root, and still comes cheaper than afresh.
    let next = format!("{START} moves {}", first.best);
    cinto.accept(LOAD);
    let nodes = [cinto, using(&path)].map(|mut cinto| cinto.search(&next, "depth 12").last().nodes);
    assert!(10 * nodes[0] < nodes[1], "{nodes:?}");
}

#[test]
fn a_bad_file_is_refused_by_name_and_the_table_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let (mut cinto, mut twin) = (using(&path), using(&path));
    cinto.refuse(LOAD, "cannot load");
    assert_eq!(cinto.search(KIWIPETE, "depth 8"), twin.search(KIWIPETE, "depth 8"));
    cinto.accept(SAVE);
    let whole = fs::read(&path).unwrap();
    let altered =
        |index: usize| [&whole[..index], &[whole[index] ^ 2], &whole[index + 1..]].concat();
    let mut foreign = altered(12);
    let checksum = crc32fast::hash(&foreign[..24]);
    foreign[24..28].copy_from_slice(&checksum.to_le_bytes());
    for (bytes, cause) in [
        (altered(8), "hash file format 3 is unknown"),
        (foreign, "the hash file was made with another network"),
        (altered(19), "the hash file is damaged"),
        (altered(5000), "the hash file is damaged"),
        (whole[..whole.len() / 2].to_vec(), "the hash file is damaged"),
        ([&whole[..], b"\n"].concat(), "the hash file is damaged"),
        (b"1. e4 e5".to_vec(), "not a Cinto hash file"),
    ] {
        fs::write(&path, bytes).unwrap();
        cinto.refuse(LOAD, &format!("table': {cause}"));
    }
    cinto.refuse(SAVE, "it holds something else");
    assert_eq!(fs::read(&path).unwrap(), b"1. e4 e5");
    assert_eq!(cinto.search(KIWIPETE, "depth 8"), twin.search(KIWIPETE, "depth 8"));
    assert!(Cinto::start().ask(SAVE)[0].ends_with("HashFile names no file"));
}
