//! Slides, scores, spawns and the heuristic.

use game2048::{Board, Direction, Game, IllegalMove, Spawn};
use proptest::prelude::*;

use crate::{arbitrary, naive};

fn check_slides(board: Board) {
    for direction in Direction::ALL {
        let (slid, points) = naive::slide(board.ranks(), direction);
        let slid = Some(naive::pack(slid)).filter(|&slid| slid != board);
        assert_eq!(
            (board.slide(direction), board.points(direction)),
            (slid, points),
            "{board} {direction}"
        );
        assert_eq!(board.can_slide(direction), slid.is_some(), "{board} {direction}");
    }
}

/// Each of 32 uses of a cell is rounded to the nearest 32nd.
fn check_heuristic(board: Board) {
    let error = board.heuristic().to_f64() - naive::heuristic(board.ranks());
    assert!(error.abs() <= 0.5, "{board} is off by {error}");
}

#[test]
fn every_line_slides_and_is_valued_as_the_naive_one() {
    for line in 0..=0xffff {
        check_slides(Board::from_bits(line << 16));
        check_heuristic(Board::from_bits(line << 16));
    }
}

proptest! {
    #![proptest_config(arbitrary::seeded(5000))]

    #[test]
    fn any_board_slides_and_is_valued_as_the_naive_one(board in arbitrary::board()) {
        check_slides(board);
        check_heuristic(board);
    }
}

#[test]
fn two_32768s_do_not_merge() {
    let board = Board::from_bits(0xf0f0_0000_0000_0ee0);
    assert_eq!(board.slide(Direction::Left), Some(Board::from_bits(0xff00_0000_0000_f000)));
    assert_eq!(board.points(Direction::Left), 32768);
    assert!(Board::from_bits(u64::MAX).is_over());
}

#[test]
fn a_tile_falls_only_on_an_empty_cell() {
    let board = Board::from_bits(0x3000_0000_0000_0000);
    assert_eq!(board.with_spawn(15, Spawn::Four), Some(Board::from_bits(0x3000_0000_0000_0002)));
    assert_eq!([0, 16, usize::MAX].map(|cell| board.with_spawn(cell, Spawn::Two)), [None; 3]);
}

#[test]
fn a_move_slides_scores_and_spawns_once_or_changes_nothing() {
    let (mut game, mut refusals) = (Game::new(3), 0);
    for direction in Direction::ALL.into_iter().cycle() {
        let before = game.clone();
        let (slid, points) = naive::slide(game.board().ranks(), direction);
        if slid == before.board().ranks() {
            assert_eq!((game.play(direction), &game), (Err(IllegalMove(direction)), &before));
            refusals += 1;
        } else {
            game.play(direction).unwrap();
            let changes =
                slid.into_iter().zip(game.board().ranks()).filter(|(old, new)| old != new);
            assert!(matches!(Vec::from_iter(changes)[..], [(0, 1 | 2)]));
            assert_eq!(
                (game.score(), game.moves()),
                (before.score() + u64::from(points), before.moves() + 1)
            );
        }
        if game.board().is_over() {
            break;
        }
    }
    assert!(refusals > 0);
}

#[test]
fn spawns_are_even_over_the_cells_and_one_in_ten_is_a_four() {
    let (mut cells, mut fours) = ([0_u32; 16], 0_u32);
    for seed in 0..40_000 {
        for (count, rank) in cells.iter_mut().zip(Game::new(seed).board().ranks()) {
            *count += u32::from(rank > 0);
            fours += u32::from(rank == 2);
        }
    }
    // Four standard deviations each.
    assert!(cells.iter().all(|count| count.abs_diff(5000) < 265), "{cells:?}");
    assert!(fours.abs_diff(8000) < 340, "{fours}");
    assert_eq!(cells.iter().sum::<u32>(), 80_000);
}

#[test]
fn a_board_tells_its_tiles_and_its_moves() {
    let board = Board::from_bits(0x0000_0000_0100_31f2);
    assert_eq!(
        (board.bits(), &board.tiles()[8..]),
        (0x0100_31f2, &[0, 2, 0, 0, 8, 2, 32768, 4][..])
    );
    assert_eq!((board.max_tile(), board.distinct_tiles(), board.is_over()), (32768, 4, false));
    assert_eq!(format!("{board:?}"), "Board(00000000010031f2)");
    let moves = Vec::from_iter(Board::from_bits(1).legal_moves());
    assert_eq!(moves, [Direction::Up, Direction::Left]);
    assert_eq!(Direction::ALL.map(|way| way.to_string()), ["up", "down", "left", "right"]);
}
