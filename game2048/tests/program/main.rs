//! The `game2048` program, run as a user runs it.

mod best;
mod hint;
mod human;
mod play;
#[cfg(target_os = "linux")]
mod terminal;
mod train;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

struct Outcome {
    code: Option<i32>,
    out: String,
    log: String,
}

impl Outcome {
    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn program(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_game2048"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env_remove("CLICOLOR_FORCE");
    command
}

fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let mut child = program(arguments).spawn().unwrap();
    // It may rightly end before it has read everything.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { code: output.status.code(), out: text(output.stdout), log: text(output.stderr) }
}

#[test]
fn every_help_has_an_example() {
    for arguments in [
        &["--help"][..],
        &["play", "--help"],
        &["best", "--help"],
        &["hint", "-h"],
        &["train", "-h"],
    ] {
        assert!(run(arguments, "").out.contains("Example"), "{arguments:?}");
    }
}

#[test]
fn bad_arguments_name_the_cause() {
    for (arguments, cause) in [
        (&["play", "--depth", "31"][..], "from 0 to 30"),
        (&["play", "--depth", "-1"], "from 0 to 30"),
        (&["play", "--seconds", "-1"], "0 or more"),
        (&["play", "--seconds", "nan"], "finite"),
        (&["play", "--threads", "0"], "--threads"),
        (&["play", "--games", "0"], "--games"),
        (&["play", "--memory", "99999999999"], "--memory"),
        (&["play", "--strategy", "fast"], "sequential"),
        (&["play", "--four-odds", "1.5"], "from 0 to 1"),
        (&["play", "--four-odds", "nan"], "from 0 to 1"),
        (&["play", "--board", "2 4 8"], "16 cells, not 3"),
        (&["play", "--human", "--games", "2"], "cannot be used with"),
        (&["play", "--weights", "no such file"], "cannot read the weights \"no such file\""),
        (&["play", "--weights", "file", "--evaluator", "heuristic"], "cannot be used with"),
        (&["train", "--out", "file", "--minutes", "-1"], "0 or more"),
        (&["train", "--out", "no such folder/file", "--memory", "64"], "cannot write"),
        (&["train", "--out", "."], "it is not a file"),
        (&["train", "--out", "file", "--memory", "1"], "and the limit is 1 MiB"),
        (&["best", "262144 . . . / . . . . / . . . . / . . . ."], "over 131072"),
        (&["best", "--jsno"], "no option \"--jsno\""),
        (&["best", "2 4 8"], "16 cells, not 3"),
        (&["best", ""], "16 cells, not 0"),
        (&["hint", "12"], "16 hex digits, not 2"),
    ] {
        let outcome = run(arguments, "");
        assert!(matches!(outcome.code, Some(1 | 2)) && outcome.out.is_empty(), "{arguments:?}");
        assert!(outcome.log.contains(cause), "{}", outcome.log);
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for arguments in [&["best"][..], &["play", "--games", "1000000", "--depth", "1"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = program(arguments).stdout(writer).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all("1000000010000000\n".repeat(99).as_bytes());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}
