//! Reading and writing names, numbers and diagrams.

use std::num::NonZeroUsize;

use go_core::lanes::Solo;
use go_core::{BackendError, BatchError, Color, IllegalMove, Score};
use go_core::{Batch, Job, LabelGrid, PointTotals, Position, Runner, Scalar, ThreadTeam};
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

#[test]
fn errors_and_values_print_for_people() {
    let (a1, komi) = (Point::new(0, 0).unwrap(), Komi::default());
    for (text, expected) in [
        ("".parse::<Color>().unwrap_err().to_string(), "black"),
        ("".parse::<Point>().unwrap_err().to_string(), "a letter from A to T"),
        ("".parse::<Size>().unwrap_err().to_string(), "from 2 to 19"),
        ("".parse::<Komi>().unwrap_err().to_string(), "from -1000 to 1000"),
        (DiagramError::RowCount(1).to_string(), "2 to 19 rows, not 1"),
        (SetupError::NoKo(a1).to_string(), "no ko at A1"),
        (IllegalMove::Suicide.to_string(), "suicide"),
        (BatchError::MixedSizes { job: 3 }.to_string(), "job 3"),
        (BackendError::Length { jobs: 2, places: 1 }.to_string(), "2 jobs"),
        (
            format!("{:>6}{:>6}{:>8}", Color::Black, Move::Pass, Policy::Pattern),
            " black  pass pattern",
        ),
        (
            format!("{a1:?} {komi:?} {:?} {}", Score::new(9, komi), Size::NINE),
            "A1 Komi(7.5) B+1.5 9",
        ),
    ] {
        assert!(text.contains(expected), "{text}");
    }
    assert_eq!(["B", "white"].map(str::parse), [Ok(Color::Black), Ok(Color::White)]);
    assert_eq!(("liberty".parse(), "19".parse()), (Ok(Policy::Liberty), Ok(Size::NINETEEN)));
}

#[test]
fn large_values_debug_briefly() {
    let board: Board = "X .\n. .".parse().unwrap();
    let jobs = [Job::new(Position::from_board(board, Color::White), 1)];
    let mut playout = String::new();
    Scalar.for_each(&Batch::new(&jobs).unwrap(), &mut |one| playout = format!("{one:?}"));
    for (text, expected) in [
        (format!("{board:?}"), "2 X . 2"),
        (format!("{:?}", LabelGrid::new(&board)), "[-48, 0, "),
        (format!("{:?}", PointTotals::default()), "playouts: 0"),
        (
            format!("{:?}", ThreadTeam { runner: &Scalar, threads: NonZeroUsize::MIN }),
            "scalar on 1",
        ),
        (format!("{:?}", Solo::small(Size::NINE)), "size: Size(9)"),
        (playout, "job: 0, index: 0"),
    ] {
        assert!(text.contains(expected), "{text}");
    }
}
