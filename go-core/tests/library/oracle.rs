//! The board and the scalar playout equal the naive oracle.

use std::cell::Cell;

use go_core::{
    Batch, Color, Game, IllegalMove, Job, KoRule, Policy, Position, Scalar, Size, lanes,
};
use go_oracle::arbitrary::{self, for_all, for_all_batches_in_parallel};
use go_oracle::{NaivePosition, check_actions, check_game, check_position, conformance};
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

/// Boards this small repeat all the time. The counts show that the rules were put to the test.
#[test]
fn games_agree_under_every_ko_and_suicide_rule() {
    for rules in arbitrary::ko_and_suicide_rules() {
        let (superkos, suicides) = (Cell::new(0), Cell::new(0));
        for (side, cases) in [(2, 40), (3, 20), (4, 5), (7, 2)] {
            let start = arbitrary::position(Size::new(side).unwrap());
            for_all(6, cases, (start, vec(any::<[u8; 2]>(), 0..200)), |(start, actions)| {
                let game = check_game(start, rules, &actions);
                let mut replay = Game::from_position(start).with_rules(rules);
                for ((color, next), before) in game.moves().zip(game.positions()) {
                    // A change of turn may have lifted a ko.
                    if before.ko().is_none() {
                        replay.set_to_move(!color);
                    }
                    let is_superko = replay.after(color, next) == Err(IllegalMove::Superko);
                    let removed = replay.play_allowing_repetition(color, next);
                    let is_suicide = next.point().is_some_and(|p| removed.unwrap().contains(p));
                    superkos.set(superkos.get() + u32::from(is_superko));
                    suicides.set(suicides.get() + u32::from(is_suicide));
                }
            });
        }
        assert_eq!(superkos.get() > 0, rules.ko != KoRule::Simple, "{rules}");
        assert_eq!(suicides.get() > 0, rules.suicide, "{rules}");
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
    for_all_batches_in_parallel(6, 3, |batch| conformance::check_runners(&[&Scalar], batch));
}

#[test]
fn draw_order_is_as_documented() {
    for size in Size::all() {
        assert_eq!(lanes::draw_order(size).collect::<Vec<_>>(), go_oracle::draw_order(size));
    }
}

#[test]
fn arbitrary_positions_include_kos() {
    let kos = Cell::new(0);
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
    let fitting = Cell::new(0);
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
