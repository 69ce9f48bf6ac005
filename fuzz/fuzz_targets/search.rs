//! Any position that is accepted is counted correctly, and played on with legal lines.

#![no_main]

use std::sync::{LazyLock, Mutex};

use cinto_movegen::{Game, perft};
use cinto_search::{Engine, Sparring};

static ENGINE: LazyLock<Mutex<Engine>> = LazyLock::new(|| {
    let mut engine = Engine::new().unwrap();
    engine.set_hash(1).unwrap();
    Mutex::new(engine)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(position) = cinto_fuzz::position(bytes) else { return };
    assert_eq!(perft::count(&position, 2), perft::count_plain(&position, 2), "{position}");

    let mut engine = ENGINE.lock().unwrap();
    engine.clear();
    engine.settings_mut().lines = 1 + bytes.len() % 2;
    let mut sparring = Sparring::new(600 + 100 * bytes.len() as u32);
    sparring.seed = Some(1);
    engine.settings_mut().sparring = bytes.len().is_multiple_of(3).then_some(sparring);
    let mut game = Game::new(position);
    for _ in 0..3 {
        match cinto_fuzz::best_move(&mut engine, &game) {
            Some(mv) => game.play(mv).unwrap(),
            None => return assert!(game.position().legal_moves().is_empty()),
        }
    }
});
