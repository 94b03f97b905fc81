//! What the engine chooses and how it scores.

mod backends;
mod built_in;
mod device;
mod ending;
mod evaluator;
mod flat;
mod levels;
mod puct;
mod repeats;
mod review;
mod signature;
mod tactics;
mod team;
mod tree;

use go_core::{Color, Game, Komi, Position};
use go_engine::{
    Engine, Evaluation, Evaluator, EvaluatorError, Leaf, Level, NetworkEvaluator, Search, Settings,
};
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

/// An evaluator that answers each leaf with a closure.
struct Answers<F>(F);

impl<F: Fn(&Leaf<'_>, &mut Evaluation) + Send + Sync> Evaluator for Answers<F> {
    fn evaluate(&self, leaves: &[Leaf<'_>], out: &mut [Evaluation]) -> Result<(), EvaluatorError> {
        leaves.iter().zip(out).for_each(|(leaf, evaluation)| self.0(leaf, evaluation));
        Ok(())
    }
}

fn evaluating(
    visits: u64,
    answer: impl Fn(&Leaf<'_>, &mut Evaluation) + Send + Sync + 'static,
) -> Engine {
    Engine::new(Simd::widest(), settings(|s| s.visits = Some(visits)))
        .with_evaluator(Answers(answer))
}

fn built_in(level: u8, seed: u64) -> Engine {
    let settings = settings(|s| (s.level, s.seed) = (Level::new(level).unwrap(), seed));
    Engine::new(Simd::widest(), settings).with_evaluator(NetworkEvaluator::built_in())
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
