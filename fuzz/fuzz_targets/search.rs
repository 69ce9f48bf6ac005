//! Any position that is accepted is counted correctly, and played on with legal lines.

#![no_main]

use std::sync::{LazyLock, Mutex};

use cinto_movegen::{Game, perft};
use cinto_search::{Engine, Limits, Score, Sparring};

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
        let mut limits = Limits::depth(7);
        limits.nodes = Some(2500);
        let analysis = engine.search(&game, limits);
        for line in &analysis.lines {
            let mut end = game.clone();
            line.moves.iter().for_each(|&mv| end.play(mv).unwrap());
            assert!(!matches!(line.score, Score::Mate(_)) || end.position().is_checkmate());
        }
        match analysis.best_move() {
            Some(mv) => game.play(mv).unwrap(),
            None => return assert!(game.position().legal_moves().is_empty()),
        }
    }
});
