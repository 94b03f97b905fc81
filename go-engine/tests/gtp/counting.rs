//! `final_score` and `final_status_list` on finished records, and the count of drawn boards.

use go_core::{Board, Color, Game, Komi, Position, Ruleset, Symmetry};
use go_engine::gtp::Server;
use go_engine::{Count, Engine, Settings};
use go_simd::Simd;

use crate::{ask, server};

fn load(name: &str) -> Server {
    server(&format!("loadsgf {}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR")))
}

#[test]
fn a_stone_in_ones_own_territory_costs_a_point_under_japanese_rules() {
    assert_eq!(ask(&mut load("japanese-count.sgf"), "final_score"), "W+0.5");
}

#[test]
fn a_seki_lives_while_its_outside_liberties_are_open() {
    let server = &mut load("seki-dame.sgf");
    assert_eq!(ask(server, "final_status_list dead"), "");
    assert!(ask(server, "final_score").starts_with("W+"));
}

#[test]
fn bent_four_in_the_corner_is_dead() {
    assert_eq!(ask(&mut load("bent-four.sgf"), "final_score"), "W+9.5");
}

#[test]
fn new_zealand_rules_give_nothing_for_a_handicap() {
    assert_eq!(ask(&mut load("handicap-rules.sgf"), "final_score"), "B+2");
}

/// The count under Japanese rules without komi. A diagram has its dead stones in lower case, and
/// they must be found however the board is turned.
fn count(diagram: &str) -> Count {
    let board: Board = diagram.to_uppercase().parse().unwrap();
    let living: Board = diagram.replace(['x', 'o'], ".").parse().unwrap();
    let dead = living.empty_points() - board.empty_points();
    let mut engine = Engine::new(Simd::widest(), Settings::default());
    let counts = Symmetry::ALL.map(|symmetry| {
        let position = Position::from_board(board.transformed(symmetry), Color::Black);
        let game = Game::from_position(position).with_rules(Ruleset::JAPANESE);
        let count = engine.final_count(&game, Komi::new(0.0).unwrap()).unwrap();
        assert_eq!(count.status.dead, dead.transformed(symmetry), "{symmetry:?}");
        count
    });
    counts[0]
}

#[test]
fn a_race_that_neither_side_can_win_is_seki() {
    let count = count(
        ". O X . O X . . .
         . O X . O X . . .
         . O X X O X . . .
         . O . X O . X . .
         . O . X O . X . .
         . O O O X X X . .
         . . . O X . . . .
         . . . O X . . . .
         . . . O X . . . .",
    );
    assert_eq!(count.status.seki.len(), 11);
    assert_eq!(count.score.to_string(), "B+12");
}

#[test]
fn a_group_lives_if_its_outside_liberties_give_it_time() {
    let board: Board = ". . . X O . . . .
                        O O O X O O . . .
                        O X X X . O . . .
                        X X . . O O . . .
                        . . O O O . . . .
                        O O O O O O O O O
                        X X X X X X X X X
                        . . . . . . . . .
                        . . . . . . . . ."
        .parse()
        .unwrap();
    let status = Engine::new(Simd::widest(), Settings::default()).final_status(&board).unwrap();
    assert!((status.dead & board.stones(Color::Black)).is_empty(), "{}", status.dead);
}

#[test]
fn the_eyes_of_a_seki_are_no_territory() {
    let count = count(
        ". X . O . O . X .
         X X X O O O . X .
         . . O X X X X X .
         O O O X . . . . .
         . . O X . . . . .
         . . O X . . . . .
         . . O X . . . . .
         . . O X . . . . .
         . . O X . . . . .",
    );
    assert_eq!(Color::BOTH.map(|color| count.territory(color).len()), [33, 10]);
}

#[test]
fn bent_four_is_dead_however_many_outside_liberties_it_has() {
    count(
        "O O O . x . O . .
         . x x x x . O . .
         x x . . . . O . .
         . . . O O O O . .
         O O O O . . . . .
         O O O O O O O O O
         X X X X X X X X X
         . . . . . . . . .
         . . . . . . . . .",
    );
}

#[test]
fn a_killing_shape_inside_an_eye_is_no_seki() {
    count(
        ". O x O O . x O .
         . O x O O x x O .
         . O x x x x . O .
         . O . . . . O O .
         . O O O O O O . .
         O O O O O O O O O
         X X X X X X X X X
         . . . . . . . . .
         . . . . . . . . .",
    );
}

#[test]
fn a_gap_in_a_border_does_not_cost_the_territory_behind_it() {
    let count = count(
        ". . . . X O . . .
         . . . . X O . . .
         . . X . X O . O .
         . . . X . O . . .
         . . . . . O . . .
         . . . X . O . O .
         . . X . X O . . .
         . . . . X O . . .
         . . . . X O . . .",
    );
    assert!(count.territory(Color::Black).len() >= 28, "{}", count.territory(Color::Black));
    assert_eq!(count.territory(Color::White).len(), 25);
}

#[test]
fn a_false_eye_that_must_be_filled_is_no_territory() {
    let count = count(
        ". . . X O . . . .
         . . . X O . . . .
         . X . X O . O . .
         . . . X O . . . .
         . . . X O . . . .
         X X X X O . O . .
         . X O O O . . . .
         X O . O . . . . .
         . . O . . . . . .",
    );
    assert!(!count.territory(Color::Black).contains("A3".parse().unwrap()));
    assert_eq!(count.territory(Color::Black).len(), 14);
}
