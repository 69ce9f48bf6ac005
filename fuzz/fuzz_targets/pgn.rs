//! A game that is read can be written and read again.

#![no_main]

use cinto_movegen::pgn::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for record in read(bytes).into_iter().flatten() {
        let again = read(record.to_string().as_bytes()).pop().transpose().unwrap();
        assert_eq!(again.unwrap_or_default().game, record.game);
    }
});
