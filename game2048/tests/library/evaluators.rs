//! A search with a user's evaluator.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use game2048::{
    Board, Depth, Direction, Evaluator, Expectimax, FourOdds, FromFn, Mode, Settings, Slot, Solver,
    SolverError, Value,
};
use proptest::prelude::*;

use crate::{arbitrary, naive};

/// Prunes the slides that are more than a margin below the best.
struct Pruning<E>(E, f64);

impl<E: Evaluator> Evaluator for Pruning<E> {
    fn value(&self, afterstate: Board) -> f64 {
        self.0.value(afterstate)
    }

    fn range(&self) -> RangeInclusive<f64> {
        self.0.range()
    }

    fn rewards_merges(&self) -> bool {
        self.0.rewards_merges()
    }

    fn least_worth_searching(&self, best: f64) -> f64 {
        best - self.1
    }
}

proptest! {
    #![proptest_config(arbitrary::seeded(150))]

    #[test]
    fn values_equal_the_naive_search(
        board in arbitrary::board(), depth in 0..=3_u8, is_exact: bool, rewards_merges: bool,
        (odds, four_odds) in arbitrary::four_odds(), margin in prop::sample::select(&[0.0, 30_000.0, f64::INFINITY][..]),
    ) {
        let (mode, depth) = if is_exact { (Mode::Exact, depth.min(2)) } else { (Mode::Budget, depth) };
        // This range has steps of a 32nd, and room for the rewards.
        let lost = -5000.0;
        let closure = FromFn::new(lost..=2e6, arbitrary::noise);
        let evaluator = Pruning(if rewards_merges { closure.with_rewards() } else { closure }, margin);
        let mut slots: Vec<_> = (0..1 << 17).map(|_| Slot::new()).collect();
        let found = Expectimax::with_evaluator(mode, odds, &evaluator, &mut slots).evaluate(board, Depth::new(depth).unwrap());
        let margin = if is_exact { f64::INFINITY } else { margin };
        let plain = naive::Search { mode, four_odds, leaf: &arbitrary::noise, floor: lost, lost, rewards_merges, always_spawns_both: true, margin };
        prop_assert_eq!(found.values.map(|value| value.map(Value::to_f64)), plain.values(board.ranks(), depth));
    }
}

#[test]
fn a_value_outside_the_range_is_clamped_and_still_beats_a_lost_game() {
    let board = Board::from_bits(0x5354_7843_ab50_7569);
    for (value, least, most) in
        [(f64::NAN, 1e-9, 1e-7), (-7.0, 1e-9, 1e-7), (f64::INFINITY, 1.0, 2.0)]
    {
        let evaluator = FromFn::new(0.0..=1.0, move |_| value);
        let found =
            Expectimax::with_evaluator(Mode::Exact, FourOdds::default(), &evaluator, &mut [])
                .evaluate(board, Depth::new(1).unwrap());
        assert_eq!(
            (found.best(), found.value(Direction::Up)),
            (Some(Direction::Down), Some(Value::default()))
        );
        assert!(
            (least..=most).contains(&found.value(Direction::Down).unwrap().to_f64()),
            "{found:?}"
        );
    }
}

#[test]
fn a_range_without_steps_is_an_error() {
    for (lost, highest) in [(1.0, 1.0), (1.0, 0.0), (0.0, f64::INFINITY), (f64::NAN, 1.0)] {
        let solver = Solver::with_evaluator(
            Settings::default(),
            Arc::new(FromFn::new(lost..=highest, |_| 0.0)),
        );
        assert!(matches!(solver, Err(SolverError::Range)));
    }
}

#[test]
fn a_timed_search_gives_the_values_of_the_depth_that_it_names() {
    let (board, evaluator) =
        (Board::from_bits(0xba73_5431_1421_1211), FromFn::new(-1000.0..=1e6, arbitrary::noise));
    let mut slots: Vec<_> = (0..1 << 20).map(|_| Slot::new()).collect();
    let plain =
        Expectimax::with_evaluator(Mode::Budget, FourOdds::default(), &evaluator, &mut slots);
    let mut settings = Settings::default();
    settings.time = Some(Duration::from_millis(1));
    let solver = Solver::with_evaluator(settings, Arc::new(evaluator.clone())).unwrap();
    for _ in 0..10 {
        let found = solver.evaluate(board);
        assert_eq!(found.values, plain.evaluate(board, found.depth).values);
    }
}

#[test]
fn a_clear_move_ends_a_timed_choice_but_not_an_evaluation() {
    let (board, mut settings) = (Board::from_bits(0x5354_7843_ab50_7569), Settings::default());
    (settings.time, settings.depth) = (Some(Duration::MAX), Depth::new(6));
    (settings.strategy, settings.memory) = (game2048::Strategy::Sequential, 0);
    let solver = Solver::with_evaluator(
        settings,
        Arc::new(Pruning(
            FromFn::new(0.0..=1.0, |board: Board| board.empty_cells().count() as f64 / 16.0),
            0.0,
        )),
    )
    .unwrap();
    let ((direction, nodes), found) = (solver.choose(board).unwrap(), solver.evaluate(board));
    assert!(Some(direction) == found.best() && found.depth.get() == 6 && 10 * nodes < found.nodes);
}
