//! Whatever is read can be written and read back the same, and is played or refused in one line.

#![no_main]

mod record;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    record::check(bytes);
});
