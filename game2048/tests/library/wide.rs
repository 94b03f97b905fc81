//! Boards and games past 32768.

use game2048::{
    Board, Depth, Direction, Expectimax, FourOdds, Game, Mode, WideBoard, WideBoards, WideGame,
};
use proptest::prelude::*;

use crate::{arbitrary, naive};

/// Ranks up to 17, and often equal ones.
fn board() -> impl Strategy<Value = WideBoard> {
    (arbitrary::board(), 0..=16_u8).prop_map(|(board, raise)| {
        WideBoard::from_ranks(
            board.ranks().map(|rank| if rank > 1 { (rank + raise).min(17) } else { rank }),
        )
        .unwrap()
    })
}

proptest! {
    #![proptest_config(arbitrary::seeded(2000))]

    #[test]
    fn a_slide_equals_the_naive_one(board in board()) {
        for direction in Direction::ALL {
            let (slid, points) = naive::slide_up_to(17, board.ranks(), direction);
            prop_assert_eq!(board.slide(direction).map(WideBoard::ranks), (slid != board.ranks()).then_some(slid));
            prop_assert_eq!(board.points(direction), points);
        }
    }

    #[test]
    fn a_search_values_just_the_legal_moves(board in board()) {
        let found = Expectimax::new(Mode::Budget, &mut []).evaluate_wide(board, Depth::new(1).unwrap());
        prop_assert_eq!(found.values.map(|value| value.is_some()), Direction::ALL.map(|way| board.slide(way).is_some()));
    }

    #[test]
    fn narrowing_keeps_the_order_of_the_tiles(board in board()) {
        let (wide, narrow) = (board.ranks(), board.narrow().ranks());
        for (first, second) in (0..256).map(|pair| (pair / 16, pair % 16)) {
            prop_assert_eq!(wide[first].cmp(&wide[second]), narrow[first].cmp(&narrow[second]));
        }
        prop_assert!(board.max_tile() >= 32768 || wide == narrow);
    }

    #[test]
    fn its_digits_and_its_tiles_read_back(board in board()) {
        let tiles = board.tiles().map(|tile| tile.to_string()).join(",");
        prop_assert_eq!([board.to_string().parse(), tiles.parse()], [Ok(board), Ok(board)]);
        let read = WideBoards::new(format!("{board}\n{tiles}").as_bytes()).map(Result::unwrap).collect::<Vec<_>>();
        prop_assert_eq!(read, [Ok(board), Ok(board)]);
    }
}

proptest! {
    #![proptest_config(arbitrary::seeded(100))]

    #[test]
    fn a_wide_game_is_the_narrow_game_of_its_seed(seed: u64, start in arbitrary::board(), (odds, _) in arbitrary::four_odds()) {
        let start = Board::from_bits(start.bits() & 0x7777_7777_7777_7777);
        let (mut narrow, mut wide) = (Game::from_board(start, odds, seed), WideGame::from_board(start.into(), odds, seed));
        prop_assert!(start == Board::EMPTY || narrow.board() == start);
        for direction in Direction::ALL.into_iter().cycle().take(200) {
            prop_assert_eq!(narrow.play(direction), wide.play(direction));
            prop_assert_eq!((narrow.board().into(), narrow.score(), narrow.moves()), (wide.board(), wide.score(), wide.moves()));
        }
    }
}

#[test]
fn a_board_with_every_tile_still_has_its_own_moves() {
    let board: WideBoard = "ffed9abc87651324".parse().unwrap();
    let found = Expectimax::new(Mode::Budget, &mut []).evaluate_wide(board, Depth::new(2).unwrap());
    assert_eq!(found.values.map(|value| value.is_some()), [false, false, true, true]);
    let lost: WideBoard = "gfed9abc87654321".parse().unwrap();
    assert_eq!(
        Expectimax::new(Mode::Budget, &mut []).evaluate_wide(lost, Depth::new(2).unwrap()).best(),
        None
    );
}

#[test]
fn fours_come_as_often_as_their_odds_say() {
    let fours = |seed| {
        let game = WideGame::from_board(WideBoard::EMPTY, FourOdds::new(0.7).unwrap(), seed);
        game.board().tiles().iter().filter(|&&tile| tile == 4).count()
    };
    // The standard deviation is 46.
    assert!((6850..7150).contains(&(0..5000).map(fours).sum::<usize>()));
    assert_eq!([-0.1, 1.1, f64::NAN].map(FourOdds::new), [None; 3]);
}
