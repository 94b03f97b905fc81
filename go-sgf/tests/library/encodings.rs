//! The same record in every encoding.

use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, ISO_2022_JP, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use go_sgf::Collection;

use crate::{clean, play, read, stones};

fn record(charset: &str, name: &str) -> String {
    format!("(;PB[{name}]{charset}SZ[9];B[aa]C[{name}];W[bb]C[{name} {name}])")
}

fn utf_16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

/// Each name but the last two ends in the byte for `\` or `]`, or before a `]` that would pair with it.
#[test]
fn text_is_the_same_whatever_ca_says() {
    for (encoding, name) in [
        (SHIFT_JIS, "これは第一回の対局です、能"),
        (SHIFT_JIS, "これはとても良い手ですゾ"),
        (GBK, "这是第一届围棋比赛的棋谱誠"),
        (GBK, "这是第一届围棋比赛的棋谱廬"),
        (BIG5, "這是第一屆圍棋比賽的成功"),
        (BIG5, "這是第一屆圍棋比賽的棋譜也"),
        (WINDOWS_1252, "Zoé"),
        (EUC_KR, "이것은 바둑 대국의 기보입니다"),
        (EUC_JP, "これはとても良い手です"),
    ] {
        let right = format!("CA[{}]", encoding.name());
        for charset in [&right, "", "CA[UTF-8]", "CA[nonsense]", "CA[Latin1]", "CA[UTF-16]"] {
            let text = record(charset, name);
            assert_eq!(clean(encoding.encode(&text).0), record("", name), "{right} as {charset}");
            assert_eq!(clean(&text), record("", name), "UTF-8 as {charset}");
        }
        // The text may then be lost, but not the game.
        for charset in ["CA[GBK]", "CA[Shift_JIS]", "CA[Big5]"] {
            let game = read(encoding.encode(&record(charset, name)).0);
            assert_eq!(stones(play(&game).game()), ["A9", "B8"], "{right} as {charset}");
        }
    }
}

#[test]
fn no_character_of_any_encoding_swallows_a_move() {
    for encoding in [SHIFT_JIS, GBK, BIG5] {
        for pair in (0x81..=0xfe).flat_map(|lead| [[lead, b'\\'], [lead, b']']]) {
            if encoding.decode_without_bom_handling_and_without_replacement(&pair).is_some() {
                let game = read([b"(;SZ[9];B[aa]C[", &pair[..], b"];W[bb];B[cc])"].concat());
                assert_eq!(stones(play(&game).game()), ["A9 C7", "B8"], "{pair:x?}");
            }
        }
    }
}

#[test]
fn ca_decides_what_the_bytes_cannot() {
    for (encoding, name) in
        [(GBK, "谢谢"), (ISO_2022_JP, "ぽぼ"), (WINDOWS_1251, "Ян"), (SHIFT_JIS, "ソ")]
    {
        let text = record(&format!("CA[{}]", encoding.name()), name);
        assert_eq!(clean(encoding.encode(&text).0), record("", name));
    }
}

#[test]
fn utf_16_and_byte_order_marks() {
    let plain = record("", "碁 Zoé 🙂");
    for mark in ["", "\u{feff}"] {
        let text = format!("{mark}{}", record("CA[Latin1]", "碁 Zoé 🙂"));
        assert_eq!(clean(&text), plain);
        assert_eq!(clean(utf_16(&text, u16::to_le_bytes)), plain);
        assert_eq!(clean(utf_16(&text, u16::to_be_bytes)), plain);
    }
}

#[test]
fn a_character_cut_in_half_does_not_spoil_the_others() {
    let bytes =
        ["(;C[这是第一届围棋比赛的棋谱]PB[".as_bytes(), &"棋".as_bytes()[..2], b"])"].concat();
    assert_eq!(clean(b"(;CA[UTF-8]PB[\xe6\x9f\xaf\xe6\xb4\x81\xe5\x8a])"), "(;PB[柯洁\u{fffd}])");
    assert_eq!(clean(bytes), "(;C[这是第一届围棋比赛的棋谱]PB[\u{fffd}])");
}

#[test]
fn a_fault_is_placed_in_the_files_own_bytes() {
    let text = "(;CA[Shift_JIS]C[これは対局です];B;W[aa])";
    let marked = format!("\u{feff}{text}");
    let shift_jis = SHIFT_JIS.encode(text).0.into_owned();
    for (bytes, unit) in
        [(shift_jis, 1), (utf_16(&marked, u16::to_le_bytes), 2), (marked.into(), 1)]
    {
        let (error, place) = (Collection::read(&bytes).unwrap_err(), bytes.len() - 7 * unit);
        assert!(error.to_string().starts_with(&format!("byte {place} (line 1) is ';'")), "{error}");
    }
}
