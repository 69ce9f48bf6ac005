//! Every byte belongs to an entry, and a game that is read can be written and read again.

#![no_main]

use cinto_movegen::pgn::{Reader, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(entries) = Reader::new(bytes).collect::<Result<Vec<_>, _>>() else { return };
    assert!(entries.iter().flat_map(|entry| &entry.text).eq(bytes));
    for record in entries.into_iter().filter_map(|entry| entry.game?.ok()) {
        // Writing may add the tags that take a game past the limit, but changes no move.
        if let [Ok(again)] = &read(&record.to_bytes()).unwrap()[..] {
            assert_eq!(again.game(), record.game());
        } else {
            assert!(record.to_bytes().split(|&byte| byte == b'[').count() > 200);
        }
    }
});
