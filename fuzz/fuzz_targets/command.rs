//! Any input is split into lines, parsed, and held against a position, without a panic.

#![no_main]

use cinto::fuzzing::{Command, read_lines};
use cinto_movegen::Position;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let check = |command| match command {
        Some(Command::Position(Ok(text))) => {
            assert!(text.to_game().iter().all(|game| game.moves().len() == text.moves.len()));
        }
        Some(Command::Go(go)) => {
            let (limits, _) = go.to_limits(&Position::default());
            assert!(limits.infinite || limits.is_bounded());
        }
        _ => {}
    };
    read_lines(bytes, |input| check(input.command)).unwrap();
});
