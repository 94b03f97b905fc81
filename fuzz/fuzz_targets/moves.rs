//! Arbitrary moves and undos give the same game on `go-core` and on the oracle.

#![no_main]

use go_core::Size;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [side, actions @ ..] = input else { return };
    let Ok(size) = Size::new(usize::from(side % 20)) else { return };
    go_oracle::check_actions(size, actions.as_chunks().0);
});
