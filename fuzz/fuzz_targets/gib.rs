//! Any GIB record is refused or is as sound as SGF, and no line that holds a move is lost.

#![no_main]

mod record;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    record::check(&[b"\\HS\n", bytes].concat());

    let Ok(body) = str::from_utf8(bytes) else { return };
    if !body.contains(['\\', '\0', '\u{feff}'])
        && let Some(game) = record::check(format!("\\GS\n{body}\n\\GE").as_bytes())
    {
        let is_move = |line: &&str| matches!(line.split_whitespace().next(), Some("STO" | "SKI"));
        assert_eq!(game.move_count(), body.split(['\n', '\r']).filter(is_move).count());
    }
});
