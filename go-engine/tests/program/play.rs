//! The `play` command.

use go_core::{Game, Move, Size};

use crate::{run, run_with_input};

#[test]
fn it_plays_itself_through_a_legal_game_that_a_seed_repeats() {
    let words =
        "play --size 7 --playouts 1000 --seed 5 --threads 1 --capture-dead --resign-below 0 --json";
    let lines = run(words).json();
    let (result, moves) = lines.split_last().unwrap();
    let mut game = Game::new(Size::new(7).unwrap());
    for line in moves {
        let text = |key: &str| line[key].as_str().unwrap();
        game.play(text("color").parse().unwrap(), text("vertex").parse::<Move>().unwrap()).unwrap();
    }
    assert!(game.is_over() && game.move_count() > 20);
    assert_eq!(result["result"], game.board().score(Default::default()).to_string());
    assert_eq!(run(&format!("{words} --backend scalar")).json(), lines);
}

#[test]
fn a_person_is_asked_again_after_a_slip() {
    let input = b"undo\nhello\n\xff\nj9\nC3\r\nc3\nundo\n\na1\nresign\n";
    let run = run_with_input("play --size 5 --human black --playouts 500 --seed 1", input);
    for message in ["no move to take back", "that is no move", "off the board", "is occupied"] {
        assert!(run.stderr.contains(message), "{run:?}");
    }
    assert!(run.stdout.contains("  1 black C3") && run.stdout.contains("  1 black A1"));
    assert!(run.stdout.ends_with("W+R: black resigns after 2 moves\n"), "{run:?}");
    assert!(!run.stdout.contains('\x1b'));
}

#[test]
fn the_end_of_input_ends_the_game() {
    assert_eq!(run("play --size 5 --human white --playouts 500 --json").json().len(), 1);
}
