//! Expectimax on one thread.

use game2048::{Board, Depth, Direction, Expectimax, Mode, Slot, Value};
use proptest::prelude::*;

use crate::{arbitrary, naive};

fn slots(count: usize) -> Vec<Slot> {
    (0..count).map(|_| Slot::new()).collect()
}

proptest! {
    #![proptest_config(arbitrary::seeded(150))]

    #[test]
    fn values_equal_the_naive_search(board in arbitrary::board(), depth in 0..=3_u8, is_exact: bool) {
        let (mode, depth) = if is_exact { (Mode::Exact, depth.min(2)) } else { (Mode::Budget, depth) };
        let found = Expectimax::new(mode, &mut slots(1 << 16)).evaluate(board, Depth::new(depth).unwrap());
        let values = found.values.map(|value| value.map(Value::to_f64));
        prop_assert_eq!(values, naive::values(board.ranks(), depth, mode));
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
