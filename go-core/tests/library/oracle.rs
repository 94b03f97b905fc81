//! The board and the scalar playout equal the naive oracle.

use go_core::{Batch, Color, Job, Policy, Position, Scalar, Size, lanes};
use go_oracle::arbitrary::{self, for_all, for_all_batches};
use go_oracle::{NaivePosition, check_actions, check_position, conformance};
use proptest::{collection::vec, prelude::*};

#[test]
fn arbitrary_moves_and_undos_agree() {
    for size in Size::all() {
        let actions = vec(any::<[u8; 2]>(), 0..8 * size.area().max(30));
        for_all(1, 2000 / size.area() as u32, actions, |actions| {
            check_actions(size, &actions);
        });
    }
}

#[test]
fn fills_labels_eyes_and_scores_agree() {
    for size in Size::all() {
        for_all(2, 12, arbitrary::position(size), |position| {
            check_position(&position);
            assert_eq!(
                position.board().ownership().balance(),
                NaivePosition::new(&position).balance()
            );
        });
    }
}

#[test]
fn scalar_playouts_agree() {
    for_all_batches(6, 3, |batch| conformance::check_runners(&[&Scalar], batch));
}

#[test]
fn draw_order_is_as_documented() {
    for size in Size::all() {
        assert_eq!(lanes::draw_order(size).collect::<Vec<_>>(), go_oracle::draw_order(size));
    }
}

#[test]
fn arbitrary_positions_include_kos() {
    let kos = std::cell::Cell::new(0);
    for_all(3, 300, arbitrary::position(Size::NINETEEN), |position| {
        kos.set(kos.get() + u32::from(position.ko().is_some()));
    });
    assert!(kos.get() > 0);
}

/// On 9x9 the last point of a row and the first of the row three above are packed side by side.
/// An empty point at A5 must not pass for a liberty of the stones around J2.
#[test]
fn a_liberty_does_not_leak_between_packed_rows() {
    let board = "
        O O O O O O O O O
        O . O O O O O O O
        O O O O O O O O O
        O O O O O O O O O
        . O O O O O O O O
        O O O O O O O O O
        O O O O O O O X X
        O O O O O O O X .
        O O O O O O O X X";
    let jobs = [Job::new(Position::from_board(board.parse().unwrap(), Color::Black), 4)];
    conformance::check_runners(&[&Scalar], &Batch::new(&jobs).unwrap());
}

#[test]
fn shapes_fit_where_their_pictures_do() {
    let fitting = std::cell::Cell::new(0);
    for size in Size::all() {
        for_all(4, 20, arbitrary::position(size), |position| {
            let naive = go_oracle::NaivePosition::new(&position);
            let expected = naive.points_where(|point| go_oracle::fits_shape(&naive, point));
            assert_eq!(go_core::shapes::points(position.board(), position.to_move()), expected);
            fitting.set(fitting.get() + expected.len());
        });
    }
    assert!(fitting.get() > 1000);
}

/// Late in a game on a small board, every rule of a policy is soon met.
#[test]
fn many_short_playouts_agree() {
    for (side, cases) in [(4, 20), (7, 10)] {
        for &policy in Policy::ALL {
            let case = arbitrary::case(Size::new(side).unwrap(), policy, 2);
            for_all(5, cases, case, |case| conformance::check_runners(&[&Scalar], &case.batch()));
        }
    }
}
