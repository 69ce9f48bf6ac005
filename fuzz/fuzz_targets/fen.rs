//! A FEN that is accepted is written so that it reads back, and is counted alike in both ways.

#![no_main]

use cinto_movegen::{Position, perft};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(position) = Position::from_fen(text) {
        assert_eq!(Position::from_fen(&position.to_string()), Ok(position));
        assert_eq!(perft::count(&position, 2), perft::count_plain(&position, 2));
    }
});
