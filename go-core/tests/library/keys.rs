//! Keys of boards and positions, and indices of moves.

use std::collections::HashMap;

use go_core::{Board, Color, Generator, Move, Point, Position, Size};
use go_oracle::arbitrary::{self, for_all};

/// Users store keys, so these values must never change. They were computed in Python from the formulas
/// in the docs.
#[test]
fn keys_are_as_documented() {
    let empty = Position::new(Size::NINE);
    assert_eq!(empty.board().key(), 0xb6cd_90c6_2694_e46c);
    assert_eq!(empty.key(), 0xd4ed_da03_768f_fedb);
    assert_eq!(empty.with_to_move(Color::White).key(), 0x646a_582e_394d_0a89);

    let board: Board = ". X O .\nX . X O\n. X O .\n. . . .".parse().unwrap();
    let ko = Position::from_board(board, Color::White).with_ko("B3".parse().unwrap()).unwrap();
    assert_eq!([board.key(), ko.key()], [0x0146_313c_f1b1_3ade, 0x98e0_4303_5772_232a]);

    let mut corners = Board::new(Size::NINETEEN);
    corners.place(Color::Black, "A1".parse().unwrap()).unwrap();
    corners.place(Color::White, "T19".parse().unwrap()).unwrap();
    assert_eq!(corners.key(), 0x93ca_a3d9_4de9_3f65);
}

#[test]
fn a_key_does_not_depend_on_the_way_to_its_position() {
    for size in crate::boundary_sizes() {
        for_all(1, 10, arbitrary::position(size), |position| {
            let set_up = Position::from_board(*position.board(), position.to_move());
            let set_up = position.ko().map_or(set_up, |ko| set_up.with_ko(ko).unwrap());
            assert_eq!(set_up.key(), position.key());
        });
    }
}

/// Random games on small boards meet many positions again, and on large ones many that differ little.
#[test]
fn keys_are_equal_exactly_when_positions_are() {
    let (mut by_key, mut by_state, mut transpositions) = (HashMap::new(), HashMap::new(), 0);
    for (side, games) in [(2, 50), (3, 200), (4, 200), (9, 20), (19, 4)] {
        let size = Size::new(side).unwrap();
        for game in 0..games {
            let (mut position, mut random) = (Position::new(size), Generator::new(2, game));
            for _ in 0..size.move_limit() {
                let state = (*position.board(), position.to_move(), position.ko());
                assert_eq!(*by_key.entry(position.key()).or_insert(state), state);
                let first = *by_state.entry(state).or_insert(position);
                assert_eq!(first.key(), position.key());
                transpositions += usize::from(first != position);
                let next = random.choose(position.legal_points()).map_or(Move::Pass, Move::Play);
                position.play(next).unwrap();
            }
        }
    }
    assert!(transpositions > 500 && by_key.len() > 10_000);
}

#[test]
fn indices_run_in_reading_order_and_end_with_the_pass() {
    for size in Size::all() {
        let lines = 0..size.get();
        let row =
            |row| lines.clone().map(move |column| Move::Play(Point::new(column, row).unwrap()));
        for (index, next) in lines.clone().rev().flat_map(row).chain([Move::Pass]).enumerate() {
            assert_eq!((next.index(size), next.checked_index(size)), (index, Some(index)));
            assert_eq!(Move::from_index(index, size), Some(next));
            assert_eq!(Point::from_index(index, size), next.point());
        }
        assert_eq!(Move::from_index(size.area() + 1, size), None);
        assert_eq!(Move::from_index(usize::MAX, size), None);
        for point in Size::MAX.points() {
            assert_eq!(point.checked_index(size).is_some(), size.contains(point));
        }
    }
}

#[test]
#[should_panic = "K9 is off the 9x9 board"]
fn a_point_off_the_board_has_no_index() {
    "K9".parse::<Move>().unwrap().index(Size::NINE);
}
