//! What the inputs show of earlier moves, passes, komi and the rules.

use go_core::{Color, Game, Komi, Move, Ruleset, Size};
use go_net::{Features, Query};

use crate::{features, plane};

/// `moves` is such as `b E5, w pass`.
fn game(rules: Ruleset, moves: &str) -> Game {
    let mut game = Game::new(Size::NINE).with_rules(rules);
    for (color, next) in moves.split(", ").filter_map(|turn| turn.split_once(' ')) {
        game.play(color.parse().unwrap(), next.parse::<Move>().unwrap()).unwrap();
    }
    game
}

/// The moves that the network sees, latest first, and whether it hears that a pass ends the game.
fn shown(features: &Features) -> (String, bool) {
    let name = |age: usize| match features.global[age] {
        1.0 => "pass".to_owned(),
        _ => plane(features, Size::NINE, 9 + age).to_string(),
    };
    (Vec::from_iter((0..5).map(name)).join(" ").trim_end().to_owned(), features.global[14] == 1.0)
}

#[test]
fn history_stops_at_a_move_out_of_turn_and_at_the_end_of_the_game() {
    let strict = Ruleset::TROMP_TAYLOR;
    for (rules, moves, expected, pass_ends_game) in [
        (strict, "b A1, w B2, b C3, w pass, b E5, w F6", "F6 E5 pass C3 B2", false),
        (strict, "b A1, b B2, w C3", "C3 B2", false),
        (strict, "b A1, w pass", "pass A1", true),
        (strict, "b A1, w pass, b pass", "pass", true),
        (strict, "b A1, w pass, b pass, w C3", "C3 pass", false),
        (strict, "b A1, w pass, w pass, b C3", "C3 pass", false),
        (Ruleset::CHINESE, "b A1, w pass", "", false),
        (Ruleset::JAPANESE, "b A1, w pass", "pass A1", true),
    ] {
        let features = features(Query::new(&game(rules, moves), Komi::default()));
        assert_eq!(shown(&features), (expected.to_owned(), pass_ends_game), "{moves}");
    }

    let mut given_the_turn = game(strict, "b A1, w pass");
    given_the_turn.set_to_move(Color::White);
    let features = features(Query::new(&given_the_turn, Komi::default()));
    assert_eq!(shown(&features), (String::new(), false));
}

#[test]
fn a_conservative_pass_hides_only_a_final_pass() {
    for (rules, moves, expected, pass_ends_game) in [
        (Ruleset::TROMP_TAYLOR, "b A1, w pass", "", false),
        (Ruleset::TROMP_TAYLOR, "b pass, w A1", "A1 pass", false),
        (Ruleset::JAPANESE, "b A1, w pass", "pass A1", true),
    ] {
        let game = game(rules, moves);
        let features = features(Query::new(&game, Komi::default()).with_conservative_pass(true));
        assert_eq!(shown(&features), (expected.to_owned(), pass_ends_game), "{moves}");
    }
}

#[test]
fn komi_is_the_movers_and_has_a_limit() {
    for (rules, moves, komi, points, wave) in [
        (Ruleset::CHINESE, "", 7.5, -7.5, -0.5),
        (Ruleset::CHINESE, "b A1", 7.5, 7.5, 0.5),
        (Ruleset::CHINESE, "b A1", 7.0, 7.0, 0.0),
        (Ruleset::CHINESE, "b A1", 6.5, 6.5, -0.5),
        (Ruleset::CHINESE, "b A1", 1000.0, 101.0, 0.0),
        (Ruleset::JAPANESE, "b A1", 6.5, 7.5, 0.0),
        (Ruleset::JAPANESE, "b A2, w A1, b B1, w pass", 6.5, -7.5, 0.0),
    ] {
        let global = features(Query::new(&game(rules, moves), Komi::new(komi).unwrap())).global;
        assert_eq!([global[5], global[18]], [points / 20.0, wave], "{moves} {komi}");
    }
}
