//! `play --human`, with the keys on a pipe.

use game2048::{Direction, WideGame};

use crate::run;

#[test]
fn keys_slide_hint_and_undo() {
    let outcome = run(&["play", "--human", "--seed", "3", "--json"], "u\x1b[Bx\nA?w\x1b[Cuhqdd");
    let mut game = WideGame::new(3);
    for direction in [Direction::Down, Direction::Left, Direction::Up] {
        game.play(direction).unwrap();
    }
    assert_eq!(outcome.json()[0]["board"], game.board().to_string());
    assert!(outcome.log.contains("nothing to undo") && outcome.log.matches("Hint: ").count() == 2);
}

#[test]
fn a_slide_that_moves_nothing_is_explained_and_the_game_ends_when_it_is_lost() {
    let outcome = run(&["play", "--human", "--board", "5354_7843_ab50_7569"], "aw ");
    assert!(
        outcome.log.contains("Nothing can slide left.") && outcome.log.ends_with("Game over.\n"),
        "{}",
        outcome.log
    );
    assert!(outcome.out.contains(", 1 moves"));
}

#[test]
fn space_plays_the_programs_own_move() {
    let board = |options: &[&str]| {
        run(&[&["play", "--seed", "1", "--moves", "9", "--json"], options].concat(), " ".repeat(20))
            .json()[0]["board"]
            .clone()
    };
    assert_eq!(board(&["--human"]), board(&[]));
}
