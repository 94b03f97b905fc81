//! Searches with an evaluator of your own. This one likes the centre, and counts the board as it stands.

use go_core::{Color, Game, Komi, Size};
use go_engine::{Builder, Evaluation, Evaluator, EvaluatorError, Leaf};

struct Toy;

impl Evaluator for Toy {
    fn evaluate(&self, leaves: &[Leaf<'_>], out: &mut [Evaluation]) -> Result<(), EvaluatorError> {
        for (leaf, evaluation) in leaves.iter().zip(out) {
            let (size, middle) = (leaf.game.size(), leaf.game.size().get() / 2);
            for point in size.points() {
                let distance = point.row().abs_diff(middle) + point.column().abs_diff(middle);
                evaluation.priors[point.index(size)] = 20.0 / (1 + distance) as f32;
            }
            evaluation.score = leaf.game.board().score(leaf.komi).lead(Color::Black) as f32;
            evaluation.win_rate = 0.5 + 0.5 * (evaluation.score / 20.0).tanh();
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut engine = Builder::default().build()?.with_evaluator(Toy);
    engine.settings_mut().visits = Some(2000);
    let mut game = Game::new(Size::NINE);
    for color in [Color::Black, Color::White, Color::Black, Color::White] {
        let decision = engine.choose(&game, color, Komi::default())?;
        println!("{decision}");
        game.play(color, decision.best)?;
    }
    println!("{:#}", game.board());
    Ok(())
}
