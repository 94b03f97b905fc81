//! What the engine chooses and how it scores.

mod ending;
mod flat;
mod repeats;
mod signature;
mod tactics;
mod team;
mod tree;

use go_core::{Color, Game, Komi, Position};
use go_engine::{Engine, Search, Settings};
use go_simd::Simd;

const SEARCHES: [Search; 2] = [Search::Mcts, Search::Flat];

fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

fn engine(search: Search, per_candidate: u64) -> Engine {
    let settings =
        settings(|s| (s.search, s.playouts_per_candidate) = (search, Some(per_candidate)));
    Engine::new(Simd::widest(), settings)
}

fn game(diagram: &str) -> Game {
    Game::from_position(Position::from_board(diagram.parse().unwrap(), Color::Black))
}

fn komi(points: f64) -> Komi {
    Komi::new(points).unwrap()
}

/// What each search does.
fn choices(diagram: &str, color: Color, points: f64) -> [String; 2] {
    let choose = |search| engine(search, 300).choose(&game(diagram), color, komi(points));
    SEARCHES.map(|search| choose(search).unwrap().choice.to_string())
}
