#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    cinto_fuzz::polyglot::check(bytes);
});
