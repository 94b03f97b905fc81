//! Reading and writing names, numbers and diagrams.

use go_core::{Board, DiagramError, Komi, Move, Point, Policy, SetupError, Size};
use go_oracle::arbitrary::{self, for_all};

#[test]
fn points_and_boards_read_back() {
    for point in Size::MAX.points() {
        assert_eq!(point.to_string().to_lowercase().parse(), Ok(point));
    }
    for size in Size::all() {
        for_all(1, 8, arbitrary::position(size), |position| {
            let text = position.board().to_string();
            let from_windows = format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n"));
            assert_eq!(text.parse().as_ref(), Ok(position.board()));
            assert_eq!(from_windows.parse().as_ref(), Ok(position.board()));
        });
    }
}

#[test]
fn bad_names_and_numbers_are_refused() {
    let huge = "A99999999999999999999999";
    for text in ["", "A", "1", "A0", "A20", "I3", "U1", "A+1", "A-1", "A 1", "é1", "Aé", huge] {
        assert!(text.parse::<Move>().is_err(), "{text}");
    }
    for text in ["", "0", "1", "20", "25", "-9", "9.0", "265"] {
        assert!(text.parse::<Size>().is_err(), "{text}");
    }
    for text in ["", "nan", "inf", "-inf", "1e9", "1000.5", "6,5"] {
        assert!(text.parse::<Komi>().is_err(), "{text}");
    }
    let error = "heavy".parse::<Policy>().unwrap_err();
    assert_eq!(error.to_string(), "a policy is one of: uniform liberty pattern");
}

#[test]
fn komi_prints_as_it_was_written() {
    for text in ["7.5", "0", "-6.5", "0.1", "2.75", "-1000"] {
        assert_eq!(text.parse::<Komi>().unwrap().to_string(), text);
    }
}

#[test]
fn bad_diagrams_name_the_cause() {
    let error = |text: &str| text.parse::<Board>().unwrap_err();
    assert_eq!(error(""), DiagramError::RowCount(0));
    assert_eq!(error("\n. .\n. . ."), DiagramError::NotSquare { line: 3, points: 3, rows: 2 });
    assert_eq!(error(". .\n. é"), DiagramError::Symbol { line: 2, symbol: 'é' });
    let corner = Point::new(0, 1).unwrap();
    assert_eq!(error("X O\nO ."), DiagramError::Setup(SetupError::NoLiberty(corner)));
}

#[test]
fn the_alternate_form_has_coordinates() {
    let board: Board = "X .\n. O".parse().unwrap();
    assert_eq!(format!("{board:#}"), "   A B\n 2 X . 2\n 1 . O 1\n   A B");
}
