//! Batches as spreadsheets save them.

use game2048::Board;
use proptest::prelude::*;
use proptest::sample::select;

use crate::arbitrary;
use crate::text::read;

const HEX: &str = "1000000000221346";
const CELLS: &str = "2,0,0,0,0,0,0,0,0,0,4,4,2,8,16,64";
const BY_COLUMN: &str = "2,0,0,2,0,0,0,8,0,0,4,16,0,0,4,64";

/// Names for the cells, a column after another.
fn by_column(name: fn(usize, usize) -> String) -> String {
    Vec::from_iter((0..16).map(|cell| name(cell % 4, cell / 4))).join(",")
}

/// As a spreadsheet shows it, with empty cells blank.
fn grid(board: Board, delimiter: &str) -> String {
    let cells = board.tiles().map(|tile| if tile == 0 { String::new() } else { tile.to_string() });
    String::from_iter(cells.chunks(4).map(|row| row.join(delimiter) + "\n"))
}

#[test]
fn a_header_may_name_cells_by_column_and_row_in_either_order() {
    for header in [
        by_column(|row, column| format!("{}{}", ["a", "b", "c", "d"][column], row + 1)),
        by_column(|row, column| format!("{}{}", row + 1, ["B", "C", "D", "E"][column])),
        by_column(|row, column| format!("c{column}r{row}")),
        by_column(|row, column| format!("r{row}c{column}")),
        by_column(|row, column| format!("\"Col {column}, Row {row}\"")),
        by_column(|row, column| format!("x{column}_y{row}")),
        by_column(|row, column| format!("cell_{row}_{column}")),
    ] {
        assert_eq!(read(format!("{header}\n{BY_COLUMN}\n")), [HEX], "{header}");
        assert_eq!(read(format!("id,{header},score\n7,{BY_COLUMN},128\n")), [HEX], "{header}");
    }
}

#[test]
fn a_row_with_more_or_fewer_fields_than_its_header_is_refused_with_its_line() {
    let header = Vec::from_iter((0..16).map(|cell| format!("c{cell}"))).join(",");
    assert_eq!(
        read(format!("{header},score\n{},128\n{CELLS},128\n7,{CELLS},128\n", &CELLS[2..])),
        [
            "line 2: the row has 16 fields, but its header has 17",
            HEX,
            "line 4: the row has 18 fields, but its header has 17"
        ]
    );
    assert!(
        read(format!("{header}\n\"2,4\",{},\n", &CELLS[4..]))[0]
            .starts_with("line 2: \"2,4\" is not a tile")
    );
}

#[test]
fn a_quoted_note_may_hold_anything() {
    for note in ["was\n0000000000000011\nbefore", "a \"\"b\"\", c\r\n\r\n# d", "\n"] {
        let answers = read(format!("board,note\n{HEX},\"{note}\"\n{HEX},5\" tall\nbad,\n"));
        let line = 4 + note.matches('\n').count();
        assert!(
            answers[..2] == [HEX; 2]
                && answers[2].starts_with(&format!("line {line}: "))
                && answers.len() == 3,
            "{answers:?}"
        );
    }
    assert_eq!(
        read(format!("board,note\n{HEX},\"open\n{HEX},\n")),
        ["line 2: a quote is never closed"]
    );
}

#[test]
fn a_quote_that_is_cut_off_leaves_nothing_in_the_next_record() {
    let (long, too_long) = ("é".repeat(1000), "x".repeat(1 << 20));
    assert_eq!(
        read(format!("note,board\n{long},{HEX}\n\"open\n{too_long}\n\"{long}\",{HEX}")),
        [HEX, "line 3: a quote is never closed", HEX]
    );
}

#[test]
fn a_title_or_a_sep_line_may_stand_above_the_header() {
    for top in [
        "sep=,",
        "\"sep=,\"",
        "\u{feff}SEP=,,",
        "My hard positions",
        "2048 games in May,\n,",
        "Boards,",
        "sep=,\nBoards\nby Zoé",
    ] {
        assert_eq!(read(format!("{top}\r\nid,board\r\n1,{HEX}\r\n")), [HEX], "{top}");
    }
    assert_eq!(read(format!("sep=|\nnote, long|board\na, b|{HEX}")), [HEX]);
    assert_eq!(read(format!("note, if any;board\na, b;{CELLS}")), [HEX]);
    assert_eq!(read(format!("sep=,\n{CELLS}")), [HEX]);
}

#[test]
fn a_pasted_grid_may_have_blank_cells_and_blank_rows() {
    assert_eq!(read("2\t\t\t\n\t\t\t\n\t\t4\t4\n2\t8\t16\t64\n"), [HEX]);
    // A fifth row leaves it unclear which four are the board.
    assert!(
        read("\t\t\t\n2\t\t\t\n\t\t4\t4\n2\t8\t16\t64\n\t\t\t\n")[0]
            .starts_with("line 1: the blank rows")
    );
}

proptest! {
    #![proptest_config(arbitrary::seeded(500))]

    #[test]
    fn grids_with_a_row_between_them_are_read_whatever_is_blank(
        boards in prop::collection::vec(arbitrary::board().prop_filter("it has a tile", |&board| board != Board::EMPTY), 1..6),
        delimiter in select(&["\t", ",", ";"][..]),
        is_gap_empty: bool,
    ) {
        let gap = if is_gap_empty { "\n".into() } else { delimiter.repeat(3) + "\n" };
        let text = Vec::from_iter(boards.iter().map(|&board| grid(board, delimiter))).join(&gap);
        prop_assert_eq!(read(&text), Vec::from_iter(boards.iter().map(Board::to_string)), "{:?}", text);
    }

    #[test]
    fn stacked_grids_are_read_or_refused_but_not_misread(boards in prop::collection::vec(arbitrary::board(), 1..4)) {
        let text = String::from_iter(boards.iter().map(|&board| grid(board, ",")));
        for answer in read(&text) {
            prop_assert!(answer.starts_with("line ") || boards.iter().any(|board| board.to_string() == answer), "{:?}", text);
        }
    }
}

#[test]
fn a_row_with_only_a_note_is_no_board() {
    let header = Vec::from_iter((0..16).map(|cell| format!("c{cell}"))).join(",");
    assert_eq!(
        read(format!("{header},note\n{}total", ",".repeat(16))),
        ["line 2: a board has 16 cells, not 0"]
    );
}

#[test]
fn tiles_may_have_exponents_as_numpy_saves_them() {
    let cells = Vec::from_iter(
        CELLS
            .split(',')
            .map(|cell| format!("{:.18e}", cell.parse::<f64>().unwrap()).replace('e', "e+0")),
    );
    assert_eq!(read(cells.join(" ")), [HEX]);
    assert!(read(CELLS.replace("64", "1.02E+03"))[0].contains("is not a tile"));
}
