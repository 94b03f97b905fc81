//! The `match` command, against itself and against opponents that misbehave.

use std::{fs::File, process::Command};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::{PROGRAM, Run, finish, start};

fn play(opponent: &str, options: &str, more: &[&str]) -> Run {
    let words = format!("match --games 2 --size 5 --playouts 3000 --seed 1 --json {options}");
    finish(start(&words, &[&["--opponent", opponent], more].concat()))
}

/// An engine that runs `action` for commands that match `pattern`, and accepts all others.
fn scripted(pattern: &str, action: &str) -> String {
    let cases = format!("{pattern}) {action};; quit) exit;; *) printf '=\\n\\n';;");
    let script = format!("while read -r command; do case $command in {cases} esac; done");
    shlex::try_join(["sh", "-c", &script]).unwrap()
}

fn answering(pattern: &str, reply: &str) -> String {
    scripted(pattern, &format!("printf '{reply}\\r\\n\\r\\n'"))
}

fn counts(run: &Run) -> [u64; 5] {
    let report = run.json().remove(0);
    ["games", "wins", "losses", "draws", "forfeits"].map(|key| report[key].as_u64().unwrap())
}

#[test]
fn colours_alternate_against_a_real_engine() {
    let itself = shlex::try_join([PROGRAM, "--playouts", "3000", "--seed", "2"]).unwrap();
    let run = play(&itself, "--komi 30 --time 60", &[]);
    assert_eq!(counts(&run), [2, 1, 1, 0, 0]);
    assert!(run.stderr.contains("1/2: lost as black") && run.stderr.contains("2/2: won as white"));
}

#[test]
fn games_in_parallel_are_the_games_played_one_by_one() {
    let words = [PROGRAM, "--playouts-per-candidate", "3", "--seed", "2", "--threads", "1"];
    let opponent = shlex::try_join(words).unwrap();
    let games = |parallel| {
        let words = "match --games 7 --size 5 --komi 20 --playouts 300 --seed 1 --threads 1 --json";
        let run = finish(start(words, &["--opponent", &opponent, "--parallel", parallel]));
        let mut lines: Vec<_> = run.stderr.lines().skip(1).map(str::to_owned).collect();
        lines.sort();
        (lines, run.json())
    };
    let (lines, report) = games("1");
    assert!(lines.len() == 7 && report[0]["elo_interval"][0].is_number(), "{lines:?} {report:?}");
    assert_eq!(games("3"), (lines, report));
}

#[test]
fn an_opponent_that_passes_or_resigns_loses() {
    for reply in ["= PASS", "\\n= Resign"] {
        assert_eq!(counts(&play(&answering("genmove*", reply), "", &[])), [2, 2, 0, 0, 0]);
    }
}

#[test]
fn an_opponent_that_misbehaves_forfeits_with_a_message() {
    for (opponent, options, message) in [
        ("false".to_owned(), "", "ended before it answered \"boardsize 5\" (exit status: 1)"),
        (scripted("genmove*", "echo no memory >&2; exit 3"), "", "3, after writing \"no memory\""),
        (scripted("genmove*", "sleep 600"), "--time 1", "did not answer \"genmove"),
        (scripted("genmove*", "yes = $(printf %0999d 0)"), "", "with \"= 000"),
        (answering("genmove*", "= C3"), "", "the illegal move C3: the point is occupied"),
        (answering("genmove*", "= J9"), "", "the illegal move J9: the point is off the board"),
        (answering("genmove*", "= \\033[2J\\377"), "", "with \"\\u{1b}[2J\u{fffd}\""),
        (answering("genmove*", "thinking"), "", "with \"thinking\""),
        (answering("genmove*", "? no idea"), "", "refused \"genmove"),
        (answering("boardsize*", "? unacceptable size"), "", "\"unacceptable size\""),
    ] {
        assert_forfeits(&opponent, options, message);
    }
}

/// These mostly wait, so they do it together.
#[test]
fn an_opponent_that_never_ends_its_reply_forfeits() {
    std::thread::scope(|scope| {
        for script in ["sleep 600", "printf '= A1\\n'", "yes ''"] {
            let opponent = scripted("genmove*", script);
            scope.spawn(move || {
                assert_forfeits(&opponent, "--timeout 1", "did not answer \"genmove")
            });
        }
    });
}

fn assert_forfeits(opponent: &str, options: &str, message: &str) {
    let run = play(opponent, options, &[]);
    assert_eq!(counts(&run), [2, 0, 0, 0, 2], "{run:?}");
    assert_eq!(run.stderr.matches(message).count(), 2, "{run:?}");
    assert_eq!(run.json()[0]["interval"], json!([0.0, 1.0]));
    assert_eq!(run.json()[0]["elo"], json!(null));
}

#[test]
fn the_referee_has_the_last_word() {
    let passer = answering("genmove*", "= pass");
    let with_referee = |reply| play(&passer, "", &["--referee", &answering("final_score", reply)]);
    assert_eq!(counts(&with_referee("= 0")), [2, 0, 0, 2, 0]);
    assert_eq!(counts(&with_referee("= W+1.5")), [2, 1, 1, 0, 0]);
    let run = with_referee("? cannot score");
    assert!(run.code == Some(1) && run.stderr.contains("the referee refused"), "{run:?}");
}

/// The opponent holds a pipe of its own open, whose end shows that it has died.
#[test]
fn a_signal_ends_a_hung_opponent_too() {
    let pipe = format!("{}/opponent-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let hang = format!("(sleep 60; echo alive) >{}", shlex::try_quote(&pipe).unwrap());
    let child = start(
        "match --size 3 --playouts 100 --parallel 1",
        &["--opponent", &scripted("genmove*", &hang)],
    );
    let from_opponent = File::open(&pipe).unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(std::io::read_to_string(from_opponent).unwrap(), "");
    assert_eq!(finish(child).code, None);
    std::fs::remove_file(pipe).unwrap();
}
