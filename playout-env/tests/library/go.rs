//! Go, against `go_core::Game`, which go-core's own tests hold equal to the oracle.

use go_oracle::arbitrary::for_all;
use playout_env::go_core::{Color, Game, KoRule, Komi, Move, Ruleset, Size};
use playout_env::{Env, GO_PLANES, GoRules, Options, observe_go};
use proptest::prelude::*;

use crate::{Buffers, Twin, check_against, options};

struct GoTwin(Game, GoRules);

impl GoTwin {
    fn new(rules: GoRules) -> Self {
        let mut ruleset = Ruleset::CHINESE;
        ruleset.ko = rules.ko;
        Self(Game::new(rules.size).with_rules(ruleset), rules)
    }
}

impl Twin for GoTwin {
    fn restart(&mut self) {
        *self = Self::new(self.1);
    }

    fn play(&mut self, actions: &[u32], _: &[bool]) -> (Vec<f32>, bool) {
        let Self(game, rules) = self;
        game.play(
            game.position().to_move(),
            Move::from_index(actions[0] as usize, rules.size).unwrap(),
        )
        .unwrap();
        let done = game.is_over() || game.move_count() == rules.max_moves.into();
        let rewards = match done.then(|| game.board().score(rules.komi).winner()).flatten() {
            Some(Color::Black) => [1.0, -1.0],
            Some(Color::White) => [-1.0, 1.0],
            None => [0.0, 0.0],
        };
        (rewards.into(), done)
    }

    fn view(&mut self, _: &[bool]) -> (Vec<bool>, Vec<bool>) {
        let (game, size) = (&self.0, self.1.size);
        let (mut observation, mut legal) =
            (vec![false; size.area() * GO_PLANES], vec![false; size.area()]);
        observe_go(game, &mut observation);
        game.legal_points(game.position().to_move())
            .iter()
            .for_each(|point| legal[point.index(size)] = true);
        legal.push(true);
        (observation, legal)
    }
}

fn check(side: usize, cases: u32, most_games: usize, steps: usize) {
    let ko = prop::sample::select(&[KoRule::Simple, KoRule::Positional, KoRule::Situational][..]);
    for_all(side as u64, cases, (options(most_games), ko, -4..16), |(options, ko, half_points)| {
        let mut rules = GoRules::new(Size::new(side).unwrap());
        (rules.ko, rules.komi) = (ko, Komi::new(f64::from(half_points) / 2.0).unwrap());
        let ended = check_against(
            &options,
            steps,
            |options| Env::go(rules, options).unwrap(),
            || GoTwin::new(rules),
        );
        assert!(ended >= options.games);
    });
}

#[test]
fn tiny_boards_which_often_repeat_equal_the_plain_rules() {
    (2..=4).for_each(|side| check(side, 8, 100, 100));
}

#[test]
fn every_larger_board_equals_the_plain_rules() {
    (5..=19).for_each(|side| check(side, 1, 18, 2 * side * side + 20));
}

#[test]
fn every_instruction_set_writes_a_batch_that_is_too_large_for_the_caches() {
    let rules = GoRules::new(Size::NINETEEN);
    check_against(
        &Options::new(1400),
        2,
        |options| Env::go(rules, options).unwrap(),
        || GoTwin::new(rules),
    );
}

/// It is short, so that it can run on an emulated CPU.
#[test]
fn every_instruction_set_plays_each_layout() {
    [5, 10, 15].into_iter().for_each(|side| check(side, 1, 3, 2 * side * side + 1));
}

fn refusal(ko: KoRule, side: usize, moves: &str) -> Option<String> {
    let mut rules = GoRules::new(Size::new(side).unwrap());
    (rules.ko, rules.max_moves) = (ko, 100);
    let mut env = Env::go(rules, &Options::new(1)).unwrap();
    let mut buffers = Buffers::after_reset(&mut env);
    let mut actions =
        moves.split(' ').map(|play| play.parse::<Move>().unwrap().index(rules.size) as u32);
    actions
        .find_map(|action| buffers.step(&mut env, &[action]).err())
        .map(|error| error.to_string())
}

#[test]
fn a_refusal_names_the_move_and_the_rule() {
    use playout_env::go_core::IllegalMove::*;
    let cycle = "A1 B2 B1 A2 A1 B1 A1";
    for (ko, side, moves, refused, cause) in [
        (KoRule::Simple, 3, "B2 B2", "4 is illegal: white cannot play B2", Occupied),
        (KoRule::Simple, 3, "A2 pass B1 A1", "6 is illegal: white cannot play A1", Suicide),
        (KoRule::Simple, 4, "A2 B2 B1 C1 D4 A1 B1", "13 is illegal: black cannot play B1", Ko),
        (KoRule::Positional, 2, cycle, "2 is illegal: black cannot play A1", Superko),
    ] {
        let expected = format!("game 0: action {refused}: {cause}");
        assert_eq!(refusal(ko, side, moves).unwrap().to_lowercase(), expected.to_lowercase());
    }
    assert_eq!(refusal(KoRule::Simple, 2, cycle), None);
}
