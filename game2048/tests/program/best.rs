//! The `best` command.

use std::io::{BufRead, BufReader, Write};

use game2048::{Board, Depth, Expectimax, Mode, Value};
use serde_json::json;

use crate::{program, run};

const BOARD: &str = "0000001000201236";

#[test]
fn json_has_the_librarys_values_however_the_board_is_given() {
    let board: Board = BOARD.parse().unwrap();
    let found = Expectimax::new(Mode::Exact, &mut []).evaluate(board, Depth::new(2).unwrap());
    let [up, down, left, right] = found.values.map(|value| value.map(Value::to_f64));
    assert_eq!(down, None);
    let cells = "- - - - / - - 2 - / - - 4 - / 2 4 8 64";
    let utf16: Vec<_> =
        format!("\u{feff}{BOARD}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (words, input) in [
        (vec![BOARD], &[][..]),
        (vec![cells], &[]),
        (vec!["-,-,-,-,-,-,2,-,-,-,4,-,2,4,8,64"], &[]),
        (cells.split(' ').collect(), &[]),
        (vec![], cells.as_bytes()),
        (vec!["-"], &utf16),
    ] {
        let answers =
            run(&[&["best"], &words[..], &["--json", "--exact", "--depth", "2"]].concat(), input)
                .json();
        let [answer] = &answers[..] else { panic!("{words:?} gave {answers:?}") };
        assert_eq!(
            answer["values"],
            json!({ "up": up, "down": down, "left": left, "right": right })
        );
        assert_eq!(
            (&answer["board"], &answer["best"]),
            (&json!(BOARD), &json!(found.best().unwrap().name()))
        );
        assert!(answer["nodes"].as_u64() > Some(0));
    }
}

#[test]
fn a_finished_game_is_an_answer() {
    let outcome = run(&["best", "1212212112122121"], "");
    assert_eq!((outcome.code, outcome.out.as_str()), (Some(0), "1212212112122121  game over\n"));
    let answer = &run(&["best", "1212212112122121", "--json", "--seconds", "1000"], "").json()[0];
    assert_eq!(
        (answer.get("best"), answer["values"].get("up")),
        (Some(&json!(null)), Some(&json!(null)))
    );
}

#[test]
fn a_bad_board_is_reported_and_the_rest_are_answered() {
    let outcome = run(&["best", "--json"], format!("{BOARD}\n\n12\n{BOARD}\n"));
    assert_eq!((outcome.code, outcome.json().len()), (Some(1), 2));
    assert_eq!(
        outcome.log,
        "error: line 3: a board has 16 hex digits, not 2\nerror: some of the input could not be read\n"
    );
}

#[test]
fn each_board_is_answered_before_the_next_is_sent() {
    let mut child = program(&["best"]).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut answers = BufReader::new(output).lines();
    for _ in 0..2 {
        writeln!(input, "{BOARD}").unwrap();
        assert!(answers.next().unwrap().unwrap().starts_with(&format!("{BOARD}  best: ")));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_evaluator_is_learned_unless_the_heuristics_options_are_named() {
    for (options, meaning) in [
        (&[][..], "survival"),
        (&["--seconds", "0"], "survival"),
        (&["--depth", "1", "--evaluator", "learned"], "survival"),
        (&["--depth", "1"], "heuristic"),
        (&["--exact"], "heuristic"),
        (&["--strategy", "auto"], "heuristic"),
        (&["--evaluator", "heuristic"], "heuristic"),
    ] {
        let answer = &run(&[&["best", BOARD, "--json"], options].concat(), "").json()[0];
        assert_eq!(answer["meaning"], meaning, "{options:?}");
        assert_eq!(answer["values"]["left"].as_f64().unwrap() <= 1.0, meaning == "survival");
    }
}

#[test]
fn no_evaluator_chooses_certain_death_and_the_choice_is_said_to_matter() {
    let board = "32 8 32 16 / 128 256 16 8 / 1024 2048 32 . / 128 32 64 512\n";
    for options in [
        &[][..],
        &["--evaluator", "heuristic"],
        &["--exact", "--depth", "4"],
        &["--seconds", "0.01"],
    ] {
        let answer = &run(&[&["best", "--json"], options].concat(), board).json()[0];
        assert_eq!(
            (&answer["best"], &answer["matters"]),
            (&json!("down"), &json!(true)),
            "{answer}"
        );
    }
    assert!(run(&["best"], board).out.ends_with("more moves; the choice matters)\n"));
    assert!(run(&["best", "0000011001100000"], "").out.ends_with("down is about as good)\n"));
}

#[test]
fn two_tiles_of_32768_merge() {
    let board = "32768 32768 2 4 / 2 4 8 16 / 4 8 16 32 / 8 16 32 64\n";
    for evaluator in ["learned", "heuristic"] {
        let answer = &run(&["best", "--json", "--evaluator", evaluator], board).json()[0];
        assert!(answer["best"] == "left" || answer["best"] == "right", "{answer}");
        assert_eq!(
            (&answer["board"], &answer["values"]["up"]),
            (&json!("ff12123423453456"), &json!(null))
        );
    }
    assert_eq!(
        run(&["best", "--json"], "65536 . . . / . . . . / . . . . / . . . 2").json()[0]["board"],
        "g000000000000001"
    );
}

#[test]
fn the_odds_of_a_four_reach_the_search() {
    // After `right`, a 2 in the corner ends the game, and a 4 does not.
    let value = |odds| {
        run(&["best", "5670234534564567", "--depth", "1", "--four-odds", odds, "--json"], "").json()
            [0]["values"]["right"]
            .as_f64()
    };
    assert!(value("0") == Some(0.0) && value("1") > Some(0.0));
}
