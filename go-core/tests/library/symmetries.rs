//! The eight symmetries.

use std::collections::HashSet;

use go_core::{Move, Point, Size, Symmetry};
use go_oracle::arbitrary::{self, for_all};

#[test]
fn a_symmetry_commutes_with_play() {
    for size in crate::boundary_sizes() {
        for_all(1, 600 / size.area() as u32 + 2, arbitrary::position(size), |position| {
            for symmetry in Symmetry::ALL {
                let image = position.transformed(symmetry);
                assert_eq!(image.transformed(symmetry.inverse()), position);
                assert_eq!(image.legal_points(), position.legal_points().transformed(symmetry));
                for next in size.points().map(Move::Play).chain([Move::Pass]) {
                    let expected = position.after(next).map(|after| after.transformed(symmetry));
                    assert_eq!(image.after(next.transformed(symmetry, size)), expected);
                }
            }
        });
    }
}

#[test]
fn a_symmetry_moves_the_ko() {
    let board = ". X O .\nX O . O\n. X O .\n. . . .".parse().unwrap();
    let start = go_core::Position::from_board(board, go_core::Color::Black);
    let ko = start.after("C3".parse::<Move>().unwrap()).unwrap();
    let images = Symmetry::ALL.map(|symmetry| ko.transformed(symmetry).ko().unwrap().to_string());
    assert_eq!(images, ["B3", "C3", "B2", "C2", "C2", "C3", "B2", "B3"]);
}

#[test]
fn the_eight_differ_and_begin_with_the_identity() {
    let point: Point = "B1".parse().unwrap();
    let images = Symmetry::ALL.map(|symmetry| point.transformed(symmetry, Size::NINETEEN));
    assert_eq!((HashSet::from(images).len(), images[0]), (8, point));
    assert_eq!([Symmetry::IDENTITY, Symmetry::default()], [Symmetry::ALL[0]; 2]);
    assert_eq!(Symmetry::ALL.map(Symmetry::index), [0, 1, 2, 3, 4, 5, 6, 7]);
}

#[test]
#[should_panic = "A10 is off the 9x9 board"]
fn a_point_off_the_board_has_no_image() {
    let _ = "A10".parse::<Point>().unwrap().transformed(Symmetry::IDENTITY, Size::NINE);
}
