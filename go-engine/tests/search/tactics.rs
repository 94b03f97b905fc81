//! Positions in which one move decides the game.

use go_core::Color::{Black, White};

use crate::choices;

#[test]
fn it_takes_the_capture_that_decides_the_game() {
    let race = "
        . X O . O
        X X O X O
        . X O X O
        X X O X O
        X X O X O";
    assert_eq!(choices(race, Black, 0.5), ["D5"; 2]);
}

#[test]
fn it_saves_a_group_in_atari() {
    let in_atari = "
        . X O O O O .
        X X O X X O O
        . X X . X O .
        X X O X X O O
        . X O O O O .
        X X . . . O O
        . X . . . O .";
    assert_eq!(choices(in_atari, Black, -7.5), ["D5"; 2]);
}

const THREE_POINT_EYE: &str = "
    . . . X O . O
    X X X X O O O
    O O O O O . O
    O O O O O O O
    . . . . . . .
    X X X X X X X
    . X . X . X .";

#[test]
fn it_makes_the_second_eye() {
    assert_eq!(choices(THREE_POINT_EYE, Black, -5.5), ["B7"; 2]);
}

#[test]
fn it_kills_a_three_point_eye() {
    assert_eq!(choices(THREE_POINT_EYE, White, -5.5), ["B7"; 2]);
}
