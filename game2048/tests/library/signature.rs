//! The search signature: fixed searches give these moves, values and node counts on every CPU.
//!
//! A refactoring or an optimisation must leave them alone. A change to the heuristic, the search or
//! the cache's replacement policy records the new ones.

use game2048::{
    Board, Depth, Evaluation, Expectimax, Game, Mode, Settings, Slot, Solver, Strategy,
};

fn describe(evaluation: &Evaluation) -> String {
    let values = evaluation.values.map(|value| value.map_or("-".into(), |value| value.to_string()));
    format!("{} {} nodes {}", evaluation.best().unwrap(), values.join(" "), evaluation.nodes)
}

#[test]
fn early_middle_and_late_boards() {
    let searches = [
        (0x1000_0000_0022_1346, Mode::Budget, 4),
        (0x1000_2100_3210_6541, Mode::Exact, 3),
        (0xba73_5431_1421_1211, Mode::Budget, 6),
    ];
    let signature = searches.map(|(bits, mode, depth)| {
        let mut slots: Vec<_> = (0..1 << 18).map(|_| Slot::new()).collect();
        let search = Expectimax::new(mode, &mut slots);
        describe(&search.evaluate(Board::from_bits(bits), Depth::new(depth).unwrap()))
    });
    assert_eq!(
        signature,
        [
            "right 1574320.71875 1589497.25 1588512.03125 1589526.46875 nodes 118100",
            "right 1569167.34375 - - 1582610.15625 nodes 53392",
            "right 1399002.0625 854753.625 1399749.28125 1400059.3125 nodes 1197080"
        ]
    );
}

#[test]
fn the_first_moves_of_a_game() {
    let mut settings = Settings::default();
    (settings.strategy, settings.memory) = (Strategy::Sequential, 4 << 20);
    let (solver, mut game, mut nodes) = (Solver::new(settings).unwrap(), Game::new(1), 0);
    for _ in 0..200 {
        let (direction, searched) = solver.choose(game.board()).unwrap();
        game.play(direction).unwrap();
        nodes += searched;
    }
    assert_eq!(
        (&*game.board().to_string(), game.score(), nodes),
        ("8200720053101000", 2648, 11940184)
    );
}
