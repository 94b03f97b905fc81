//! The `hint` command.

use crate::run;

/// Down is its only move, and leaves the top row empty.
const BOARD: &str = "1234432112340000";

fn boards(arguments: &[&str], input: &str) -> (Vec<String>, String) {
    let outcome = run(&[&["hint", "--json"], arguments].concat(), input);
    assert_eq!(outcome.code, Some(0), "{}", outcome.log);
    (
        outcome.json().iter().map(|answer| answer["board"].as_str().unwrap().into()).collect(),
        outcome.log,
    )
}

#[test]
fn it_follows_the_game_from_the_new_tiles_alone() {
    assert_eq!(run(&["hint", BOARD], "").out, "down\n");
    for (reply, next) in [
        ("b1", "0100"),
        ("B1 4", "0200"),
        ("1 4", "0001"),
        ("1,3,4\r", "0020"),
        ("down a1", "1000"),
        ("D d1 4", "0002"),
    ] {
        assert_eq!(boards(&[BOARD], reply).0, [BOARD, &format!("{next}123443211234")]);
    }
}

#[test]
fn it_asks_for_the_board_when_none_is_given() {
    let (boards, log) =
        boards(&[], "12\nhello\n2 4 8 16\n16 8 4 2\n2 4 8 16\n. . . .\na1\nquit\nb1\n");
    assert_eq!(boards, [BOARD, "1000123443211234"]);
    assert!(log.contains("a board has 16 hex digits, not 2"));
}

#[test]
fn a_slip_is_explained_and_changes_nothing() {
    let (boards, log) = boards(&[BOARD], "a2\na1 8\nleft\ne1\naé\n\n2 2 2 2\na1\n");
    assert_eq!(boards, [BOARD, "1000123443211234"]);
    for cause in ["not empty after down", "a 2 or a 4", "Nothing can slide left", "16 cells, not 4"]
    {
        assert!(log.contains(cause), "{log}");
    }
}

#[test]
fn another_move_an_undo_and_a_new_board_are_followed() {
    let start = "0000010000000000";
    let (boards, _) = boards(&[start], "left\nd4\nundo\nright a1 4\n1212212112122121\na1\n");
    assert_eq!(boards, [start, "0000100000000001", start, "2000000100000000", "1212212112122121"]);
}

#[test]
fn one_letter_names_a_direction() {
    let start = "0000010000000000";
    for (reply, next) in
        [("u d4", "0100000000000001"), ("l\nd4", "0000100000000001"), ("r d4", "0000000100000001")]
    {
        assert_eq!(boards(&[start], reply).0, [start, next]);
    }
}

#[test]
fn a_hint_says_what_its_values_mean() {
    let log = run(&["hint", BOARD], "").log;
    assert!(log.contains("chance to survive about 1000 more moves; it is the only move"), "{log}");
}
