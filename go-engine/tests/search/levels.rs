//! The weaker opponents.

use go_core::{Color, Game, Komi, Ruleset, Size};
use go_engine::{Choice, Engine, EngineError, Level, Settings};
use go_simd::Simd;

use crate::{built_in, komi};

/// A whole game of 9x9 between Black's level and White's, which no one resigns.
fn played(levels: [u8; 2], rules: Ruleset, seed: u64) -> Game {
    let mut engines = levels.map(|level| built_in(level, seed));
    let mut game = Game::new(Size::NINE).with_rules(rules);
    while !game.is_over() {
        let color = game.position().to_move();
        let decision = engines[color.index()].choose(&game, color, komi(6.5)).unwrap();
        assert!(decision.choice == Choice::Move(decision.best) || levels[color.index()] > 6);
        game.play(color, decision.best).unwrap();
        assert!(game.move_count() < 200, "the game drags on:\n{}", game.board());
    }
    game
}

#[test]
fn the_weakest_level_finishes_its_games() {
    for seed in 0..4 {
        let rules = [Ruleset::JAPANESE, Ruleset::CHINESE][seed as usize % 2];
        let game = played([1, 1], rules, seed);
        let mut judge = built_in(10, seed);
        judge.settings_mut().visits = Some(20);
        let analysis = judge.analyze(&game, game.position().to_move(), komi(6.5)).unwrap();
        let ownership = analysis.ownership.unwrap().mean;
        let open = ownership.iter().filter(|owner| owner.abs() < 0.5).count();
        assert!(game.move_count() > 30 && open < 12, "{open} open points:\n{}", game.board());
    }
}

#[test]
fn a_much_higher_level_wins_with_either_colour() {
    for (levels, winner) in [([1, 7], Color::White), ([7, 1], Color::Black)] {
        for seed in 0..3 {
            let game = played(levels, Ruleset::CHINESE, seed);
            let count = built_in(10, 0).final_count(&game, komi(6.5)).unwrap();
            assert_eq!(count.score.winner(), Some(winner), "seed {seed}:\n{}", game.board());
        }
    }
}

#[test]
fn a_seed_repeats_a_game_and_another_changes_it() {
    let [one, same, other] = [1, 1, 2].map(|seed| played([2, 3], Ruleset::CHINESE, seed));
    assert!(one == same && one != other);
}

#[test]
fn a_level_weakens_no_analysis_and_gains_nothing_from_one() {
    let (mut engine, mut game) = (built_in(1, 0), Game::new(Size::NINE));
    engine.settings_mut().visits = Some(200);
    let analysis = engine.analyze(&game, Color::Black, Komi::default()).unwrap();
    let best = &analysis.variations[0];
    game.play(Color::Black, best.play).unwrap();
    assert!(best.totals.playouts > 12);
    let decision = engine.choose(&game, Color::White, Komi::default()).unwrap();
    assert_eq!((decision.reused, decision.playouts()), (0, 11));
}

#[test]
fn a_weak_level_without_an_evaluator_is_an_error() {
    let mut engine = Engine::new(Simd::widest(), Settings::default());
    engine.settings_mut().level = Level::new(9).unwrap();
    let answer = engine.choose(&Game::new(Size::NINE), Color::Black, Komi::default());
    assert!(matches!(answer, Err(EngineError::LevelWithoutEvaluator)));
}
