//! The search with an evaluator.

use std::collections::HashSet;

use go_core::{Color, Game, Komi, Move, Ruleset, Scalar, Size};
use go_engine::go_net::{Isa, Network, random};
use go_engine::{Decision, Engine, Evaluation, Leaf, NetworkEvaluator};
use go_oracle::arbitrary::{for_all, position};
use go_simd::Threaded;
use proptest::prelude::*;

use crate::{Answers, evaluating, game, komi, settings};

/// Arbitrary answers that depend only on the position.
fn noise(leaf: &Leaf<'_>, evaluation: &mut Evaluation) {
    let mut rng = fastrand::Rng::with_seed(leaf.game.position().key());
    evaluation.priors.fill_with(|| rng.f32().powi(6));
    (evaluation.win_rate, evaluation.score) = (rng.f32(), 20.0 * rng.f32() - 10.0);
}

fn visits(decision: &Decision) -> u64 {
    decision.candidates.iter().map(|candidate| candidate.totals.playouts).sum()
}

fn first_move(engine: &mut Engine) -> Decision {
    engine.choose(&Game::new(Size::NINE), Color::Black, Komi::default()).unwrap()
}

#[test]
fn any_search_makes_its_visits_and_a_legal_move_on_any_threads_and_batches() {
    let start = (2..=7_usize).prop_flat_map(|side| position(Size::new(side).unwrap()));
    let rules =
        proptest::sample::select(vec![Ruleset::CHINESE, Ruleset::JAPANESE, Ruleset::TROMP_TAYLOR]);
    for_all(
        16,
        40,
        (start, rules, 2..150_u64, 1..=4_usize, 1..=16_u32),
        |(start, rules, limit, threads, batch)| {
            let settings = settings(|s| (s.visits, s.batch) = (Some(limit), Some(batch)));
            let backend = Threaded::new(Scalar, threads.try_into().unwrap());
            let mut engine = Engine::new(backend, settings).with_evaluator(Answers(noise));
            let mut game = Game::from_position(start).with_rules(rules);
            for _ in 0..3 {
                let color = game.position().to_move();
                let decision = engine.choose(&game, color, komi(0.5)).unwrap();
                let moves =
                    HashSet::<Move>::from_iter(decision.candidates.iter().map(|one| one.play));
                assert!(moves.len() == decision.candidates.len() && moves.contains(&Move::Pass));
                assert!(moves.iter().all(|&play| game.after(color, play).is_ok()));
                // The root has a visit of its own. Under simple ko, a move that repeats a position is left out.
                assert!(
                    visits(&decision) == limit - 1
                        || rules == Ruleset::JAPANESE && visits(&decision) < limit
                );
                game.play(color, decision.best).unwrap();
            }
        },
    );
}

#[test]
fn values_overrule_priors() {
    let (liked, winning): (Move, Move) = ("C3".parse().unwrap(), "E5".parse().unwrap());
    let answer = move |leaf: &Leaf<'_>, one: &mut Evaluation| {
        (one.priors[liked.index(Size::NINE)], one.priors[winning.index(Size::NINE)]) =
            (1000.0, 100.0);
        one.win_rate =
            if leaf.game.moves().next() == Some((Color::Black, winning)) { 0.8 } else { 0.4 };
    };
    assert_eq!(
        [1, 300].map(|visits| first_move(&mut evaluating(visits, answer)).best),
        [liked, winning]
    );
}

#[test]
fn points_decide_between_moves_that_win_equally_often() {
    let board = game("X O . . .\n. O . X .\n. X X O X\n. . . O X\n. . X O X");
    let mut engine = evaluating(400, |leaf, one| {
        let [black, white] = Color::BOTH.map(|color| leaf.game.captures(color) as f32);
        (one.win_rate, one.score) = (1.0, 2.0 * (black - white));
    });
    let mut captures = board.clone();
    captures
        .play(Color::Black, engine.choose(&board, Color::Black, komi(0.5)).unwrap().best)
        .unwrap();
    assert_eq!(captures.captures(Color::Black), 3);
}

#[test]
fn the_tree_follows_the_game_and_no_other() {
    let (mut engine, mut game) = (evaluating(300, noise), Game::new(Size::NINE));
    let first = first_move(&mut engine);
    game.play(Color::Black, first.best).unwrap();
    let second = engine.choose(&game, Color::White, Komi::default()).unwrap();
    assert_eq!((second.reused + 1, visits(&second)), (first.candidates[0].totals.playouts, 299));
    game.play(Color::White, second.best).unwrap();
    assert_eq!(engine.choose(&game, Color::Black, komi(5.5)).unwrap().reused, 0);
}

#[test]
fn noise_and_temperature_vary_the_moves_by_the_seed_alone() {
    let moves = |name: &str, value: f32| {
        let play = |seed| {
            let mut engine = evaluating(40, noise);
            engine.settings_mut().seed = seed;
            engine.settings_mut().puct.set(name, value).unwrap();
            first_move(&mut engine).best
        };
        assert_eq!(play(1), play(1));
        HashSet::<Move>::from_iter((0..12).map(play)).len()
    };
    assert_eq!(moves("temperature", 0.0), 1);
    assert!(moves("temperature", 2.0) > 2 && moves("root_noise", 0.9) > 2);
}

#[test]
fn a_full_tree_ends_the_search() {
    let mut engine = evaluating(u64::MAX, noise);
    engine.settings_mut().memory = 1 << 20;
    assert!((300..2000).contains(&visits(&first_move(&mut engine))));
}

#[test]
fn a_network_plays_the_same_game_on_every_instruction_set() {
    let network = Network::from_bytes(&random::file(1)).unwrap();
    let play = |isa| {
        let evaluator = NetworkEvaluator::new(network.clone()).with_isa(isa).ok()?;
        let settings = settings(|s| (s.visits, s.batch) = (Some(30), Some(4)));
        let (mut engine, mut game) = (
            Engine::new(Scalar, settings).with_evaluator(evaluator),
            Game::new(Size::new(5).unwrap()),
        );
        let mut step = |color| {
            let decision = engine.choose(&game, color, Komi::default()).unwrap();
            game.play(color, decision.best).unwrap();
            decision.candidates
        };
        Some([Color::Black, Color::White, Color::Black].map(&mut step))
    };
    let portable = play(Isa::Portable).unwrap();
    assert!([Isa::Avx2, Isa::Avx512].into_iter().filter_map(play).all(|other| other == portable));
}
