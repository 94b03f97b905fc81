//! Expectimax on one thread.

use game2048::{Board, Depth, Direction, Expectimax, Heuristic, Mode, Slot, Spawn, Value};
use proptest::prelude::*;

use crate::{arbitrary, naive};

fn slots(count: usize) -> Vec<Slot> {
    (0..count).map(|_| Slot::new()).collect()
}

proptest! {
    #![proptest_config(arbitrary::seeded(150))]

    #[test]
    fn values_equal_the_naive_search(board in arbitrary::board(), depth in 0..=3_u8, is_exact: bool, (odds, hundredths) in arbitrary::four_odds()) {
        let (mode, depth) = if is_exact { (Mode::Exact, depth.min(2)) } else { (Mode::Budget, depth) };
        let found = Expectimax::with_evaluator(mode, odds, &Heuristic, &mut slots(1 << 16)).evaluate(board, Depth::new(depth).unwrap());
        let values = found.values.map(|value| value.map(Value::to_f64));
        prop_assert_eq!(values, naive::Search::with_heuristic(mode, hundredths).values(board.ranks(), depth));
    }

    /// Most of these boards are worth less than nothing to the heuristic.
    #[test]
    fn certain_death_is_never_chosen_over_a_move_that_may_live(
        ranks in prop::array::uniform16(2..=15_u8), empty in 0..16_usize, depth in 1..=3_u8, is_exact: bool,
    ) {
        let board = naive::pack(std::array::from_fn(|cell| if cell == empty { 0 } else { ranks[cell] }));
        let may_live = |direction| board.slide(direction).is_some_and(|slid| {
            slid.empty_cells().any(|cell| [Spawn::Two, Spawn::Four].iter().any(|&spawn| !slid.with_spawn(cell, spawn).unwrap().is_over()))
        });
        let mode = if is_exact { Mode::Exact } else { Mode::Budget };
        let found = Expectimax::new(mode, &mut []).evaluate(board, Depth::new(depth).unwrap());
        prop_assert_eq!(may_live(found.best().unwrap()), Direction::ALL.into_iter().any(may_live));
    }

    #[test]
    fn turning_the_board_turns_the_values(board in arbitrary::board()) {
        let cells = board.ranks();
        let clockwise = naive::pack(std::array::from_fn(|cell| cells[4 * (3 - cell % 4) + cell / 4]));
        let mut slots = slots(1 << 16);
        let search = Expectimax::new(Mode::Budget, &mut slots);
        let [up, down, left, right] = search.evaluate(board, Depth::new(3).unwrap()).values;
        prop_assert_eq!(search.evaluate(clockwise, Depth::new(3).unwrap()).values, [left, right, down, up]);
    }
}

#[test]
fn a_tie_goes_to_the_first_legal_direction() {
    let best = |bits| {
        Expectimax::new(Mode::Budget, &mut [])
            .evaluate(Board::from_bits(bits), Depth::new(2).unwrap())
            .best()
    };
    assert_eq!(best(0x0000_0110_0110_0000), Some(Direction::Up));
    assert_eq!(best(0x1000_0000_0000_0000), Some(Direction::Down));
    // Both moves lose, and one must still be played.
    assert_eq!(best(0x3456_6543_3456_8790), Some(Direction::Down));
    assert_eq!(best(0x1212_2121_1212_2121), None);
}

#[test]
fn slots_from_another_mode_are_emptied() {
    let (board, depth, mut slots) =
        (Board::from_bits(0x1000_2100_3210_6541), Depth::new(2).unwrap(), slots(1 << 16));
    let budget = Expectimax::new(Mode::Budget, &mut slots).evaluate(board, depth).values;
    let exact = Expectimax::new(Mode::Exact, &mut slots).evaluate(board, depth).values;
    assert_ne!(exact, budget);
    assert_eq!(exact, Expectimax::new(Mode::Exact, &mut []).evaluate(board, depth).values);
}

#[test]
fn the_cache_saves_slides_within_a_search_and_between_searches() {
    let (board, depth, mut slots) =
        (Board::from_bits(0x1000_2100_3210_6541), Depth::new(4).unwrap(), slots(1 << 16));
    let uncached = Expectimax::new(Mode::Budget, &mut []).evaluate(board, depth).nodes;
    let search = Expectimax::new(Mode::Budget, &mut slots);
    assert!(10 * search.evaluate(board, depth).nodes < uncached);
    assert_eq!(search.evaluate(board, depth).nodes, 0);
}

#[test]
fn a_bad_live_board_beats_a_dead_one() {
    let board: Board =
        "32 8 32 16 / 128 256 16 8 / 1024 2048 32 . / 128 32 64 512".parse().unwrap();
    for depth in 1..=6 {
        let search = |mode| {
            Expectimax::new(mode, &mut slots(1 << 17)).evaluate(board, Depth::new(depth).unwrap())
        };
        let (budget, exact) = (search(Mode::Budget), search(Mode::Exact));
        assert!(budget.value(Direction::Down) > budget.value(Direction::Up));
        assert!(depth > 2 || exact.value(Direction::Down) == Some(Value::default()));
        assert_eq!([budget.best(), exact.best()], [Some(Direction::Down); 2], "{depth}");
    }
}
