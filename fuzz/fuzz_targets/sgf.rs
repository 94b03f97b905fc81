//! Whatever is read can be written and read back the same, and is played or refused in one line.

#![no_main]

use go_sgf::{Collection, Replay};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let outcome = Collection::read(bytes).map_err(|error| error.to_string()).and_then(|record| {
        let copy = Collection::read(record.to_string().as_bytes()).unwrap();
        assert_eq!(copy, record);
        let played = play(&record);
        assert_eq!(play(&copy), played);
        played
    });
    assert!(!outcome.is_err_and(|message| message.contains(char::is_control)));
});

fn play(record: &Collection) -> Result<go_core::Game, String> {
    let mut replay = Replay::new(record.first()).map_err(|error| error.to_string())?;
    replay.advance_to(usize::MAX).map_err(|error| error.to_string())?;
    Ok(replay.into_game())
}
