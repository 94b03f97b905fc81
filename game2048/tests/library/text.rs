//! Boards as people type them, and batches as programs save them.

use std::io::{self, BufReader, Read};

use game2048::{Board, Boards};
use proptest::prelude::*;
use proptest::sample::select;

use crate::arbitrary;

const HEX: &str = "1000020000a0123f";
const ROWS: [&str; 4] = ["2 0 0 0", "0 4 0 0", "0 0 1024 0", "2 4 8 32768"];

/// Each board's digits, or its error. A buffer of one byte must read the same.
pub(crate) fn read(text: impl AsRef<[u8]>) -> Vec<String> {
    let show = |capacity| -> Vec<_> {
        let boards = Boards::new(BufReader::with_capacity(capacity, text.as_ref()));
        boards
            .map(|board| {
                board.unwrap().map_or_else(|error| error.to_string(), |board| board.to_string())
            })
            .collect()
    };
    assert_eq!(show(1), show(4096));
    show(4096)
}

proptest! {
    #![proptest_config(arbitrary::seeded(3000))]

    #[test]
    fn every_spelling_is_the_same_board(
        board in arbitrary::board(),
        gap in select(&[" ", "   ", "\t", ",", ", ", ";", " ; ", "\u{a0}", " | "][..]),
        (open, between, close) in select(&[
            ("", None, ""), ("", Some("/"), ""), ("", Some(" / "), ""), ("", Some("|"), ""),
            ("| ", Some(" |\n| "), " |"), ("[[", Some("], ["), "]]"), ("[", Some("]["), "]"),
            ("[\n [", Some("],\n ["), "]\n]"), ("((", Some("), ("), "))"), ("[", None, "]"),
            ("", Some("\n"), "\n"), ("\u{feff}", Some("\r\n"), "\r\n"), ("", Some("\r"), ""),
            ("\n", Some("\n\n"), "\n\n"), ("\"", None, "\""), (" ", Some(",\n"), ""),
        ][..]),
        empty in select(&["0", ".", "-", "_", "0.0"][..]),
    ) {
        let cells = board.tiles().map(|tile| if tile == 0 { empty.to_owned() } else { tile.to_string() });
        let rows: Vec<_> = cells.chunks(4).map(|row| row.join(gap)).collect();
        let text = format!("{open}{}{close}", rows.join(between.unwrap_or(gap)));
        prop_assert_eq!(text.parse(), Ok(board), "{:?}", text);
        prop_assert_eq!(read(format!("{text}\n\n{text}")), [board.to_string(), board.to_string()], "{:?}", text);
    }

    #[test]
    fn hex_is_read_in_either_case_with_or_without_its_prefix(board in arbitrary::board()) {
        let (bits, hex) = (board.bits(), board.to_string());
        let rows = [&hex[..4], &hex[4..8], &hex[8..12], &hex[12..]];
        for text in [format!("{bits:#018x}"), format!("0X{bits:016X}"), format!(" '{hex}',"), rows.join("/"), rows.join("_")] {
            prop_assert_eq!(text.parse(), Ok(board));
            prop_assert_eq!(read(text), [hex.as_str()]);
        }
    }

    #[test]
    fn any_text_gives_boards_or_printable_errors(text in "([0248 ,;./|\t\r\n\"x#\\[é\u{1b}-]|board|16){0,80}") {
        let answers = read(&text).into_iter().chain(text.parse::<Board>().err().map(|error| error.to_string()));
        prop_assert!(answers.into_iter().all(|answer| !answer.contains(char::is_control)));
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let ending = |last: &str| format!("2 2 2 2 / 2 2 2 2 / 2 2 2 2 / 2 2 2 {last}");
    for (text, message) in [
        (ending("3"), "\"3\" is not a tile: tiles are the powers of two from 2"),
        (ending("1"), "\"1\" is not a tile: tiles"),
        (ending("-2"), "\"-2\" is not a tile; write"),
        (ending("2.5"), "\"2.5\" is not a tile; write"),
        (ending("\u{1b}[2J"), "\"\\u{1b}\" is not a tile; write"),
        (ending("65536"), "\"65536\" is over 32768"),
        (ending(&"9".repeat(50)), "\"99999999999999999999...\" is over 32768"),
        (ending(""), "16 cells, not 15"),
        (ending("2 2"), "16 cells, not 17"),
        ("2 2 2 2 2 / 2 2 2 / 2 2 2 2 / 2 2 2 2".into(), "a row has 4 cells, not 5"),
        ("2,,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2".into(), "a cell is blank"),
        (format!("2\t\t{}", ["2"; 15].join("\t")), "a cell is blank"),
        (HEX[1..].into(), "16 hex digits, not 15"),
        (format!("0x{HEX}0"), "16 hex digits, not 17"),
        ("+000020000a0123f".into(), "is not a board"),
    ] {
        assert!(text.parse::<Board>().unwrap_err().to_string().contains(message), "{text}");
        let answers = read(format!("{HEX}\n{text}\n{HEX}"));
        assert!(answers[1].starts_with("line 2: ") && answers[1].contains(message), "{answers:?}");
        assert_eq!([&answers[..1], &answers[2..]], [[HEX]; 2]);
    }
}

#[test]
fn a_csv_file_may_have_a_header_a_bom_crlf_and_blank_lines() {
    let cells = ROWS.join(" ").replace(' ', ",");
    let named = |name: fn(usize) -> String| Vec::from_iter((0..16).map(name)).join(",");
    for (header, line) in [
        (named(|cell| format!("c{cell}")), cells.clone()),
        (
            named(|cell| format!("\"row {} col {}\"", cell / 4, cell % 4)),
            format!("\"{}\"", cells.replace(',', "\",\"")),
        ),
        (named(|cell| cell.to_string()), "2,,,,,4,,,,,1024,,2,4,8,32768".into()),
        ("a;b;c;d".into(), ROWS.join("\r\n").replace(' ', ";")),
        (format!("id,{},note", named(|cell| format!("c{cell}"))), format!("7,{cells},x")),
        (format!(",{},", named(|cell| cell.to_string())), format!("0,{cells},")),
        ("#,position,board".into(), format!("#1,3,{HEX}")),
        (named(|cell| format!("c{}", 15 - cell)), Vec::from_iter(cells.rsplit(',')).join(",")),
        ("Board".into(), HEX.into()),
        ("id,board,note".into(), format!("7,\"{cells}\",fine")),
        ("board\tdepth\tbest".into(), format!("{HEX}\t3\t")),
        ("# from a game".into(), format!("{HEX},,,")),
    ] {
        assert_eq!(
            read(format!("\u{feff}{header}\r\n{line}\r\n\r\n,,,\r\n{line}\r\n")),
            [HEX; 2],
            "{header}"
        );
    }
}

#[test]
fn a_first_line_that_is_no_header_is_not_dropped() {
    for first in [
        "hello",
        "a000020000a0123g",
        "x 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2",
        "not,a,tile",
        &["a000020000a0123f"; 4].join(","),
    ] {
        let answers = read(format!("{first}\n{HEX}"));
        assert!(answers[0].starts_with("line 1: ") && answers[1] == HEX, "{answers:?}");
    }
}

#[test]
fn a_bad_line_costs_its_own_board_and_no_other() {
    let (good, [a, b, c, d]) = (ROWS.join("\n"), ROWS);
    for (bad, error) in [
        (format!("{a}\n0 3 0 0\n{c}\n{d}"), "line 2: \"3\" is not a tile"),
        (format!("{a}\n{b}\n0 0 2\n{d}"), "line 3: a row has 4 cells, not 3"),
        (format!("2 0 0 0 0 0 0\n{b}\n{c}\n{d}"), "line 1: a board has 16 cells, not 7"),
        (format!("2...\n{b}\n{c}\n{d}"), "line 1: \"2...\" is not a board"),
        (format!("2,,4,0,0\n{b}\n{c}\n{d}"), "line 1: a cell is blank"),
        (format!("{a}\n{b}\n#REF! 0 0 0\n{d}"), "line 3: \"#REF!\" is not a tile"),
        (
            format!("{a}\n{b}\n{c}\n"),
            "line 1: a board has 4 rows, but the run of lines from here has 3",
        ),
        (format!("{a}\n"), "line 1: a board has 4 rows"),
        ("Move 2".into(), "line 1: \"Move\" is not a tile"),
    ] {
        let answers = read(format!("{bad}\n{good}\n{good}"));
        assert!(answers[0].starts_with(error) && answers[1..] == [HEX; 2], "{answers:?}");
    }
    assert_eq!(read(format!("{a} # the first\n# between\n{b}\n{c}\n{d}")), [HEX]);
}

#[test]
fn no_board_is_made_of_parts_of_two() {
    let (good, [a, b, ..]) = (ROWS.join("\n"), ROWS);
    for text in
        [format!("{a}\n{b}\noops\n{good}"), ",,,\n,,,\n2,,,\n4,8,,\n16,2,,\n2,,,\n,,,\n,,,".into()]
    {
        let answers = read(format!("{text}\n\n{good}"));
        let (last, others) = answers.split_last().unwrap();
        assert!(
            last == HEX && others.iter().all(|answer| answer.starts_with("line ")),
            "{answers:?}"
        );
    }
}

#[test]
fn hex_rows_are_told_from_a_row_of_large_tiles() {
    for gap in ["|", "\n", " / "] {
        assert_eq!(
            ["1000", "0200", "00a0", "123f"].join(gap).parse::<Board>().unwrap().to_string(),
            HEX
        );
    }
    assert_eq!(read("1024|2048|4096|8192\n".repeat(4)), ["abcd".repeat(4)]);
}

#[test]
fn a_drawn_table_is_a_board() {
    let rows = ROWS.map(|row| format!("+----+----+\n| {} |\n", row.replace(' ', " | ")));
    assert_eq!(read(rows.concat() + "+----+----+"), [HEX]);
}

#[test]
fn bytes_that_are_not_text_spoil_one_line() {
    let answers = read([b"\xff\xfe\x00\n", HEX.as_bytes()].concat());
    assert!(answers[0].starts_with("line 1: ") && answers[1] == HEX, "{answers:?}");
}

#[test]
fn a_line_may_fill_the_limit_and_a_longer_one_is_refused_at_once() {
    let padded = |length: usize| " ".repeat(length - 16) + HEX;
    let (full, over) = (padded(1 << 20), padded((1 << 20) + 1));
    let too_long = "the line is over the limit of 1 MiB";
    let answers = read(format!("{full}\r\n{over}\r\n{HEX}\n3"));
    assert_eq!(answers[..3], [HEX, &format!("line 2: {too_long}"), HEX]);
    assert!(answers[3].starts_with("line 4: "));

    let endless = BufReader::new(HEX.as_bytes().chain(io::repeat(b' ')));
    assert_eq!(
        Boards::new(endless).next().unwrap().unwrap().unwrap_err().cause.to_string(),
        too_long
    );
}
