//! No strategy, thread count or cache size changes a value.

use std::sync::Arc;
use std::time::Duration;

use game2048::{
    Board, Depth, Evaluator, Expectimax, FromFn, Game, Heuristic, Mode, Settings, Solver,
    SolverError, Strategy,
};
use proptest::prelude::*;

use crate::{arbitrary, network};

fn settings(strategy: Strategy, threads: usize) -> Settings {
    let mut settings = Settings::default();
    (settings.strategy, settings.threads) = (strategy, threads.try_into().unwrap());
    settings
}

proptest! {
    #![proptest_config(arbitrary::seeded(150))]

    /// The second board meets whatever the first left in the cache.
    #[test]
    fn every_strategy_gives_the_values_of_the_uncached_search(
        board in arbitrary::board(),
        depth in 0..=4_u8,
        is_exact: bool,
        threads in 1..=12_usize,
        memory in prop_oneof![0..2_usize << 20, 0..64_usize << 20],
        [reuses_threads, pads_results] in any::<[bool; 2]>(),
        (four_odds, _) in arbitrary::four_odds(),
        kind in 0..5,
    ) {
        let noise = FromFn::new(-1000.0..=1e6, arbitrary::noise);
        let evaluator: Arc<dyn Evaluator + Send> = match kind {
            0 => Arc::new(noise),
            1 => Arc::new(noise.with_rewards()),
            2 => network::built_in(),
            _ => Arc::new(Heuristic),
        };
        // Without the heuristic's kernel, an uncached search is slow.
        let depth = if kind < 3 { depth.min(if is_exact { 2 } else { 3 }) } else { depth };
        let (mode, depth) = if is_exact { (Mode::Exact, depth.min(3)) } else { (Mode::Budget, depth) };
        let depth = Depth::new(depth).unwrap();
        let next = board.legal_moves().next().and_then(|way| board.slide(way)).unwrap_or(board);
        let answer = |found: game2048::Evaluation| (found.values, found.best());
        let wanted = [board, next].map(|board| answer(Expectimax::with_evaluator(mode, four_odds, &*evaluator, &mut []).evaluate(board, depth)));
        for &strategy in Strategy::ALL {
            let mut settings = settings(strategy, threads);
            (settings.mode, settings.depth, settings.memory) = (mode, Some(depth), memory);
            (settings.reuses_threads, settings.pads_results) = (reuses_threads, pads_results);
            settings.four_odds = four_odds;
            let solver = Solver::with_evaluator(settings, evaluator.clone()).unwrap();
            prop_assert_eq!([board, next].map(|board| answer(solver.evaluate(board))), wanted, "{}", strategy);
        }
    }
}

/// Deep enough that `auto` shares every table, and that a small cache loses values all the time.
#[test]
fn a_deep_search_is_the_same_under_pressure() {
    let values = |mut settings: Settings, memory: usize| {
        (settings.depth, settings.memory) = (Depth::new(7), memory << 20);
        Solver::new(settings).unwrap().evaluate(Board::from_bits(0xba73_5431_1421_1211)).values
    };
    let wanted = values(settings(Strategy::Sequential, 1), 256);
    for &strategy in Strategy::ALL {
        for (threads, memory) in [(2, 4), (5, 16)] {
            assert_eq!(values(settings(strategy, threads), memory), wanted, "{strategy} {threads}");
        }
    }
    assert_eq!(values(settings(Strategy::Auto, 32), 2), wanted);
}

/// Deep enough that `auto` splits its nodes, and loses values from the leaves' table.
#[test]
fn a_deep_search_with_the_network_is_the_same_under_pressure() {
    let values = |mut settings: Settings, memory: usize| {
        (settings.depth, settings.memory) = (Depth::new(5), memory << 20);
        let solver = Solver::with_evaluator(settings, network::built_in()).unwrap();
        solver.evaluate(Board::from_bits(0xba73_5431_1421_1211)).values
    };
    let wanted = values(settings(Strategy::Sequential, 1), 256);
    for &strategy in Strategy::ALL {
        assert_eq!(values(settings(strategy, 3), 8), wanted, "{strategy}");
    }
}

#[test]
fn a_board_whose_leaves_are_all_negative_is_worth_nothing_in_the_exact_mode() {
    for &strategy in Strategy::ALL {
        let mut settings = settings(strategy, 2);
        (settings.depth, settings.mode) = (Depth::new(1), Mode::Exact);
        let found =
            Solver::new(settings).unwrap().evaluate(Board::from_bits(0x0f0e_e0f0_0f0e_e0f0));
        assert_eq!(found.values, [Some(game2048::Value::default()); 4], "{strategy}");
    }
}

#[test]
fn one_seed_gives_one_game() {
    let play = |settings| {
        let (solver, mut game) = (Solver::new(settings).unwrap(), Game::new(9));
        solver.run(|| {
            (0..200).for_each(|_| game.play(solver.choose(game.board()).unwrap().0).unwrap())
        });
        game
    };
    let wanted = play(settings(Strategy::Sequential, 1));
    for &strategy in Strategy::ALL {
        assert_eq!(play(settings(strategy, 3)), wanted, "{strategy}");
    }
}

/// A search that is cut off must leave nothing half done in the cache, so it searches again.
#[test]
fn a_timed_search_gives_the_values_of_the_depth_that_it_names() {
    let board = Board::from_bits(0x1000_2100_3210_6541);
    let mut slots: Vec<_> = (0..1 << 20).map(|_| game2048::Slot::new()).collect();
    let plain = Expectimax::new(Mode::Budget, &mut slots);
    for &strategy in Strategy::ALL {
        let mut settings = settings(strategy, 2);
        settings.time = Some(Duration::from_millis(2));
        let solver = Solver::new(settings).unwrap();
        for _ in 0..10 {
            let found = solver.evaluate(board);
            assert_eq!(found.values, plain.evaluate(board, found.depth).values, "{strategy}");
        }
    }
}

#[test]
fn a_timed_search_goes_from_depth_one_to_the_depth_given() {
    let depth = |time| {
        let mut settings = Settings::default();
        (settings.time, settings.depth) = (Some(time), Depth::new(4));
        Solver::new(settings).unwrap().evaluate(Game::new(1).board()).depth.get()
    };
    assert_eq!([Duration::ZERO, Duration::MAX].map(depth), [1, 4]);
}

#[test]
fn impossible_memory_is_an_error() {
    let mut settings = Settings::default();
    settings.memory = usize::MAX;
    assert!(matches!(Solver::new(settings), Err(SolverError::Memory(usize::MAX))));
}
