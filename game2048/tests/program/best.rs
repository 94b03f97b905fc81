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
