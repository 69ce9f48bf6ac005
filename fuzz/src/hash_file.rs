//! A hash file is refused, or leaves the engine playing legal lines, whatever its entries say.

use std::sync::{LazyLock, Mutex};

use cinto_movegen::Game;
use cinto_search::{Engine, Limits};

const HEADER: usize = 28;
/// Two bytes of key, and then the data.
const ENTRY: usize = 10;
const POSITIONS: [&str; 2] =
    ["r3k2r/pP3ppp/2n5/3pP3/8/5N2/P4PPP/R3K2R w KQkq d6", "8/8/8/8/8/2k5/1q6/4K2R b K -"];

static ENGINE: LazyLock<Mutex<Engine>> = LazyLock::new(|| Mutex::new(Engine::new().unwrap()));
static SOUND: LazyLock<[Saved; 2]> = LazyLock::new(|| POSITIONS.map(Saved::after_searching));

struct Saved {
    game: Game,
    file: Vec<u8>,
    /// Where the data of each entry in use begins, the deepest first.
    places: Vec<usize>,
}

impl Saved {
    fn after_searching(fen: &str) -> Self {
        let (mut engine, game) = (Engine::new().unwrap(), Game::new(fen.parse().unwrap()));
        let mut file = Vec::new();
        engine.set_hash(1).unwrap();
        engine.search(&game, Limits::depth(5));
        engine.save_hash(&mut file).unwrap();
        let depth = |place: usize| file[place + 6];
        let mut places: Vec<_> = (HEADER + 2..file.len() - ENTRY).step_by(ENTRY).collect();
        places.retain(|&place| depth(place) != 0);
        places.sort_by_key(|&place| std::cmp::Reverse(depth(place)));
        Self { game, file, places }
    }
}

/// Returns how many files were loaded.
pub fn check(bytes: &[u8]) -> usize {
    let Some((&[choice, place, flip], patches)) = bytes.split_first_chunk() else { return 0 };
    let Saved { game, file, places } = &SOUND[usize::from(choice % 2)];

    // A checksum cannot be guessed, so the bytes also alter a sound file, which is then signed.
    let mut file = file.clone();
    for &[index, offset, byte] in patches.as_chunks().0 {
        file[places[usize::from(index) % places.len()] + usize::from(offset % 8)] = byte;
    }
    if let Some(byte) = file[..HEADER].get_mut(usize::from(place)) {
        *byte ^= flip;
    }
    for signed in [0..HEADER - 4, HEADER..file.len() - 4] {
        let checksum = crc32fast::hash(&file[signed.clone()]);
        file[signed.end..][..4].copy_from_slice(&checksum.to_le_bytes());
    }

    let mut engine = ENGINE.lock().unwrap();
    let mut loads = |file: &[u8]| {
        engine.clear();
        engine.load_hash(file).map(|_| crate::best_move(&mut engine, game).unwrap()).is_ok()
    };
    usize::from(loads(bytes)) + usize::from(loads(&file))
}
