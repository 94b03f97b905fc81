//! Tygem's GIB and WBaduk's NGF, and files that are no record at all.

use encoding_rs::{EUC_KR, GBK, SHIFT_JIS};
use go_core::{Color, Game, Move, Size};
use go_oracle::arbitrary::for_all;
use go_sgf::Collection;
use proptest::collection::vec;

use crate::{clean, play, read};

const GIB: &str = include_str!("../cases/gib.gib");
const NGF: &str = include_str!("../cases/ngf.ngf");

fn error(bytes: impl AsRef<[u8]>) -> String {
    Collection::read(bytes.as_ref()).unwrap_err().to_string()
}

fn root_text(bytes: impl AsRef<[u8]>, name: &str) -> String {
    read(bytes).first().text(name).unwrap_or_default().into_owned()
}

#[test]
fn both_formats_become_sgf() {
    assert_eq!(
        clean(GIB),
        "(;GM[1]SZ[19]KM[6.5]RU[Korean]PB[one]BR[1D]PW[two]WR[2D]RE[B+R];B[qd];W[dp];B[pq];W[cd])"
    );
    assert_eq!(
        clean(NGF),
        "(;GM[1]SZ[19]KM[6.5]RU[Korean]PB[one]BR[1D*]PW[two]WR[2D*]DT[2020-01-01]EV[Friendly game]\
         PC[www.example.org]RE[B+R];B[qd];W[dp];B[pq])"
    );
    let moves = Vec::from_iter(play(&read(GIB)).game().moves().map(|(_, play)| play.to_string()));
    assert_eq!(moves, ["R16", "D4", "Q3", "C16"]);
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    for file in [GIB, NGF] {
        let unix = file.replace("\r\n", "\n");
        for text in [
            unix.clone(),
            unix.replace('\n', "\r"),
            unix.replace('\n', " \t\r\r\n"),
            unix.replace("\nSTO", "\rSTO").replace("\nPM", "\rPM"),
            unix.replace("wins by", "wins\u{a0}by").replace("Black wins", "Black\twins"),
            unix.trim_end().to_owned(),
            format!("\u{feff}{file}\n\n\x1a"),
            format!("Subject: our game\n\n{file}\nBye"),
        ] {
            assert_eq!(read(&text), read(file), "{text:?}");
            let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
            assert_eq!(read(wide), read(file), "{text:?}");
        }
    }
}

#[test]
fn joined_files_are_never_read_as_one_game() {
    assert_eq!(read(GIB.repeat(2)).games().count(), 2);
    assert!(error("\\GS\n\\GE\n".repeat(10_001)).starts_with("line 20001 of the GIB record"));
    let error = error(NGF.repeat(2));
    assert!(error.starts_with("line 28 of") && error.ends_with("not a second game"), "{error}");
}

#[test]
fn names_keep_their_letters_in_any_encoding() {
    for (encoding, black, white) in [
        (EUC_KR, "이세돌", "two"),
        (GBK, "柯洁", "围棋爱好者"),
        (SHIFT_JIS, "いやまゆうた", "ソ"),
        (encoding_rs::UTF_8, "Zoé [club\\]", "a (b) c"),
    ] {
        for file in [GIB, NGF] {
            let text = file.replace("one", black).replace("two", white);
            let bytes = encoding.encode(&text).0;
            assert_eq!([root_text(&bytes, "PB"), root_text(&bytes, "PW")], [black, white]);
        }
    }
}

#[test]
fn headers_give_komi_handicap_and_result() {
    let tag = "\\[GAMETAG=S1,R0,D0,G55,W1,Z25,T30-3-600,\t\tC2020:06:04:01:26,I:a\\]\n\\HE";
    let only_tag = &GIB.replace("GAMEINFOMAIN", "OTHER").replace("\\HE", tag);
    let handicap = &NGF.replace("org\r\n0\r\n0\r\n6", "org\r\n2\r\n0\r\n0");
    let old = "GITitle\nGI甲 初段\nGI乙 五段\nGI\nGI\nGI2006-9-5\nGI13\nGI0\nGI0\nGI6\nGI1\nPMABBEDDE\nGI1";
    let ngf_result = |words| NGF.replace("Black wins by resign!", words);
    for (file, name, expected) in [
        (&*GIB.replace("GONGJE:65", "GONGJE:0"), "KM", "0.0"),
        (&GIB.replace("GONGJE:65", "GONGJE:75"), "RU", "Chinese"),
        (&GIB.replace("GRLT:3,ZIPSU:0", "GRLT:0,ZIPSU:110"), "RE", "B+11"),
        (&GIB.replace("GRLT:3", "GRLT:8"), "RE", "W+T"),
        (&GIB.replace("GRLT:3", "GRLT:255"), "RE", ""),
        (&GIB.replace("INI 0 1 0", "INI 0 1 2"), "HA", "2"),
        (only_tag, "KM", "5.5"),
        (only_tag, "RE", "W+2.5"),
        (only_tag, "DT", "2020-06-04"),
        (handicap, "KM", "0.0"),
        (handicap, "HA", "2"),
        (&ngf_result("White wins by 0.5!"), "RE", "W+0.5"),
        (&ngf_result("White wins by 2,5!"), "RE", "W+2.5"),
        (&ngf_result("White loses on time."), "RE", "B+T"),
        (&ngf_result("흑 불계승"), "GC", "흑 불계승"),
        (old, "SZ", "13"),
        (old, "KM", "6.5"),
        (old, "BR", "五段"),
        (old, "DT", "2006-09-05"),
    ] {
        assert_eq!(root_text(file, name), expected, "{name} of {file}");
    }
}

/// Writes random games in each format, by its description and not by the readers' code.
#[test]
fn any_game_with_passes_and_a_handicap_reads_back() {
    for_all(4, 100, (0..=9_usize, vec(0..400_usize, 0..60)), |(handicap, picks)| {
        let sgf = read(format!("(;HA[{handicap}]PL[{}])", if handicap < 2 { "B" } else { "W" }));
        let mut game: Game = play(&sgf).into_game().with_rules(go_core::Ruleset::KOREAN);
        let (mut gib, mut ngf) = (String::new(), String::new());
        for pick in picks {
            let (color, point) = (game.position().to_move(), Size::NINETEEN.points().nth(pick));
            if game.play(color, point.map_or(Move::Pass, Move::Play)).is_err() {
                continue;
            }
            let (number, is_black) = (game.move_count(), color == Color::Black);
            let place = point.map(|point| [point.column(), 18 - point.row()]);
            gib += &place.map_or(format!("SKI 0 {}\n", number + 1), |[x, y]| {
                format!("STO 0 {} {} {x} {y}\n", number + 1, if is_black { 1 } else { 2 })
            });
            let letter = |index: usize| char::from(b'A' + index as u8);
            let [x, y] = place.map_or([0; 2], |place| place.map(|at| at + 1)).map(letter);
            let (high, low, side) =
                (letter(number / 26), letter(number % 26), if is_black { 'B' } else { 'W' });
            ngf += &format!("PM{high}{low}{side}{x}{y}{y}{x}\n");
        }
        let count = game.move_count();
        for file in [
            format!("\\HS\n\\HE\n\\GS\nINI 0 1 {handicap} &4\n{gib}\\GE\n"),
            format!(
                "Game\n19\na\nb\nsite\n{handicap}\n0\n6\n20200101\n5\nNo result\n{count}\n{ngf}"
            ),
        ] {
            let record = read(&file);
            assert_eq!(*play(&record).game(), game, "{file}");
            assert_eq!(play(&record).handicap_stones(), if handicap < 2 { 0 } else { handicap });
        }
    });
}

#[test]
fn a_damaged_record_is_refused_with_its_line() {
    for (file, from, to, message) in [
        (
            GIB,
            "1 16 3",
            "1 19 3",
            "line 11 of the GIB record has \"STO 0 2 1 19 3\", where it needs a move",
        ),
        (GIB, "1 16 3", "3 16 3", "line 11 of"),
        (GIB, "1 16 3", "1 16", "line 11 of"),
        (GIB, "STO 0 3", "ST0 0 3", "line 12 of"),
        (GIB, "INI 0 1 0", "INI 0 1 12", "line 10 of"),
        (GIB, "\\GE", "INI 0 1 2", "line 15 of"),
        (
            GIB,
            "GONGJE:65",
            "GONGJE:6x",
            "line 5 of the GIB record has \"6x\", where it needs a komi",
        ),
        (GIB, "\\GE\r\n", "", "the GIB record is cut short at line 14: it needs the \\GE"),
        (GIB, "\\GS", "", "it needs the \\GS"),
        (NGF, "PMACWEQQE", "PMACWEZZE", "line 14 of the NGF record has \"PMACWEZZE\""),
        (NGF, "PMACWEQQE", "PMACW", "line 14 of"),
        (NGF, "PMADBQRRQ\r\n", "", "the NGF record is cut short at line 14"),
        (
            NGF,
            "\n19\r",
            "\n21\r",
            "line 2 of the NGF record has \"21\", where it needs a board's size",
        ),
        (NGF, "\n19\r", "\nbig\r", "of the NGF record"),
        (NGF, "\n6\r", "\nsix\r", "line 8 of the NGF record has \"six\", where it needs a komi"),
        (NGF, "org\r\n0", "org\r\n10", "line 6 of"),
    ] {
        let error = error(file.replace(from, to));
        assert!(error.contains(message), "{to}: {error}");
    }
}

#[test]
fn no_start_of_a_file_is_read_as_a_shorter_game() {
    for (file, moves) in [(GIB, 4), (NGF, 3)] {
        for length in 0..file.len() {
            if let Ok(record) = Collection::read(&file.as_bytes()[..length]) {
                assert_eq!(play(&record).moves_played(), moves, "{}", &file[..length]);
            }
        }
    }
}

#[test]
fn a_file_in_an_unknown_format_is_refused_with_the_cause() {
    assert!(error("1. e4 e5").contains("it is not SGF, which starts with \"(;\", nor Tygem's GIB"));
    assert!(error(b"PK\x03\x04\x14\0\n(;\x07").starts_with("the file is a zip archive"));
    assert!(error("[Header]\nVer=UGF3,200\n").contains("Pandanet's UGF"));
    // SGF may quote either format.
    assert_eq!(root_text("\n(;C[\n\\HS\nPMABBREER\n]SZ[9])", "SZ"), "9");
}
