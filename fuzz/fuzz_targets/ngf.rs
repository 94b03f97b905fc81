//! Any NGF record is refused or is as sound as SGF, and no line that holds a move is lost.

#![no_main]

mod record;

const HEADER: &str = "Game\n19\none 1D\ntwo 2D\nsite\n0\n0\n6\n20200101\n5\nWhite wins\n0\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    record::check(bytes);
    record::check(&[bytes, b"\nPMABBREER"].concat());

    let Ok(body) = str::from_utf8(bytes) else { return };
    if !body.contains(['\\', '\0', '\u{feff}'])
        && let Some(game) = record::check(format!("{HEADER}{body}").as_bytes())
    {
        let is_move = |line: &&str| line.trim().to_ascii_uppercase().starts_with("PM");
        assert_eq!(game.move_count(), body.split(['\n', '\r']).filter(is_move).count());
    }
});
