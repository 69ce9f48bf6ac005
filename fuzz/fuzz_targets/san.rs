//! A move that is read is legal, and is written so that it reads back.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: (&[u8], &str)| {
    let position = cinto_fuzz::position(input.0).unwrap_or_default();
    for mv in [position.parse_san(input.1), position.parse_uci(input.1)].into_iter().flatten() {
        assert_eq!(position.parse_san(&position.san(mv).unwrap()), Ok(mv));
    }
});
