//! Plays a game with an evaluation of your own: `cargo run --release -p game2048 --example closure`.

use std::sync::Arc;

use game2048::{Board, FromFn, Game, Settings, Solver};

/// Rewards tiles for lying in order along a snake from the top left corner.
fn snake(afterstate: Board) -> f64 {
    const PATH: [usize; 16] = [0, 1, 2, 3, 7, 6, 5, 4, 8, 9, 10, 11, 15, 14, 13, 12];
    let tiles = afterstate.tiles();
    PATH.iter().rev().fold(0.0, |rest, &cell| f64::from(tiles[cell]) + rest / 2.0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A lost game is worth the start of the range, so this one makes it much worse than any board.
    let evaluator = FromFn::new(-65_536.0..=65_536.0, snake);
    // The solver brings the threads and the cache.
    let solver = Solver::with_evaluator(Settings::default(), Arc::new(evaluator))?;
    let mut game = Game::new(1);
    while let Some((direction, _nodes)) = solver.choose(game.board()) {
        game.play(direction)?;
    }
    println!("score {}, largest tile {}", game.score(), game.board().max_tile());
    Ok(())
}
