//! What the engine asks of an evaluator, and what it does when one is wrong or slow.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use go_core::{Color, Game, Komi, Move, Ruleset, Size};
use go_engine::ggp_merge::{Rule, Team};
use go_engine::{Clock, Engine, Evaluation, Evaluator, EvaluatorError, Leaf, Overtime};
use go_simd::Threaded;

use crate::{evaluating, game, komi, settings};

#[test]
fn an_answer_that_breaks_the_contract_is_an_error_that_names_it() {
    let faults: [(fn(&mut Evaluation), _); 7] = [
        (|one| one.win_rate = f32::NAN, "the win rate is NaN, which is not finite"),
        (|one| one.win_rate = -0.4, "the win rate is -0.4, and not from 0 to 1"),
        (|one| one.score = f32::INFINITY, "the score is inf"),
        (|one| one.priors[3] = -1.0, "a prior is -1"),
        (|one| one.priors.truncate(81), "81 priors, and this board has 82 moves"),
        (|one| one.ownership = vec![0.0; 3], "ownership for 3 points"),
        (|one| one.ownership = vec![f32::NAN; 81], "an ownership is NaN"),
    ];
    for (spoil, cause) in faults {
        // The fault comes in the middle of the search.
        let mut engine = evaluating(500, move |leaf, one| {
            if leaf.game.move_count() > 1 {
                spoil(one);
            }
        });
        let error =
            engine.choose(&Game::new(Size::NINE), Color::Black, Komi::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        engine.settings_mut().visits = Some(2);
        assert!(engine.choose(&Game::new(Size::NINE), Color::Black, Komi::default()).is_ok());
    }
}

#[test]
fn an_evaluators_error_ends_the_search_on_every_thread() {
    struct Failing;
    impl Evaluator for Failing {
        fn evaluate(
            &self,
            leaves: &[Leaf<'_>],
            _: &mut [Evaluation],
        ) -> Result<(), EvaluatorError> {
            if leaves[0].game.move_count() > 1 { Err("out of memory".into()) } else { Ok(()) }
        }
    }
    let backend = Threaded::new(go_core::Scalar, 4.try_into().unwrap());
    let mut engine = Engine::new(backend, settings(|_| ())).with_evaluator(Failing);
    let error =
        engine.ponder(&Game::new(Size::NINE), Color::Black, Komi::default(), |_| true).unwrap_err();
    assert_eq!(error.to_string(), "the evaluator failed: out of memory");
}

#[test]
fn leaves_come_with_the_games_history_rules_and_komi_and_never_twice() {
    let mut start = Game::new(Size::new(4).unwrap()).with_rules(Ruleset::AGA);
    start.play(Color::Black, "B2".parse::<Move>().unwrap()).unwrap();
    let (seen, first) = (Arc::new(Mutex::new(Vec::new())), start.moves().next());
    let log = Arc::clone(&seen);
    let mut engine = evaluating(200, move |leaf, _| {
        assert_eq!(
            (leaf.game.moves().next(), leaf.game.rules(), leaf.komi),
            (first, Ruleset::AGA, komi(3.0))
        );
        log.lock().unwrap().push(leaf.game.position().key());
    });
    let once = engine.analyze(&start, Color::White, komi(3.0)).unwrap();
    let asked = seen.lock().unwrap().len();
    assert!(asked > 100);
    // The second search finds every leaf in the cache.
    assert_eq!(engine.analyze(&start, Color::White, komi(3.0)).unwrap(), once);
    assert_eq!(seen.lock().unwrap().len(), asked);
}

#[test]
fn an_evaluator_too_slow_for_the_clock_gives_way_to_playouts() {
    let mut engine = evaluating(5, |_, _| std::thread::sleep(Duration::from_millis(60)));
    engine.settings_mut().lag = Duration::ZERO;
    engine.warm_up(Size::NINE).unwrap();
    let mut is_evaluated = |millis| {
        let overtime = Overtime::Japanese { period: Duration::from_millis(millis), periods: 1 };
        let (game, clock) = (Game::new(Size::NINE), Clock::new(Duration::ZERO, overtime));
        engine.choose_on_clock(&game, Color::Black, Komi::default(), &clock).unwrap().is_evaluated
    };
    assert_eq!([is_evaluated(30), is_evaluated(30_000)], [false, true]);
}

#[test]
fn dead_stones_are_those_that_the_evaluator_gives_to_the_other_side() {
    let finished = game(
        ". . . X O . .\n. . . X O . .\n. O . X O . .\n. . . X O . .\n. . . X O . .\n. . . X O . .\n. . . X O . .",
    );
    let mut engine = evaluating(1, |_, one| {
        one.ownership = Vec::from_iter((0..49).map(|at| if at % 7 < 4 { 1.0 } else { -1.0 }))
    });
    let count = engine.final_count(&finished, komi(0.5)).unwrap();
    assert_eq!(
        (format!("{:?}", count.status.dead), count.score.to_string()),
        ("{B5}".into(), "B+6.5".into())
    );

    let mut engine = evaluating(1, |_, one| one.ownership = vec![f32::NAN; 49]);
    assert!(engine.final_count(&finished, komi(0.5)).is_err());
}

#[test]
fn an_evaluator_without_a_fingerprint_joins_no_team() {
    let mut engine = evaluating(5, |_, _| ()).with_team(Team::new(), Rule::default());
    let error = engine.choose(&Game::new(Size::NINE), Color::Black, Komi::default()).unwrap_err();
    assert!(error.to_string().contains("team"), "{error}");
}
