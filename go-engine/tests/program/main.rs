//! The `go-engine` program, run as its users run it.

mod analyze;
#[cfg(all(unix, feature = "cluster"))]
mod cluster;
mod gnugo;
#[cfg(feature = "cuda")]
mod gpu;
#[cfg(unix)]
mod matches;
mod network;
mod options;
mod play;
mod published;
mod records;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_go-engine");

#[derive(Debug)]
struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    /// Each line of a run that must have succeeded.
    fn json(&self) -> Vec<Value> {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// `words` are split at spaces, and `whole` are passed as they are.
fn command(words: &str, whole: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(words.split_whitespace()).args(whole).env_remove("CLICOLOR_FORCE");
    command.env("TMPDIR", env!("CARGO_TARGET_TMPDIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs in `folder`.
fn run_in(folder: impl AsRef<Path>, words: &str, whole: &[&str]) -> Run {
    finish(command(words, whole).current_dir(folder).spawn().unwrap())
}

/// The names in a folder, sorted.
fn files(folder: impl AsRef<Path>) -> Vec<String> {
    let name = |entry: std::fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names =
        Vec::from_iter(std::fs::read_dir(folder).unwrap().map(Result::unwrap).map(name));
    names.sort();
    names
}

fn start(words: &str, whole: &[&str]) -> Child {
    command(words, whole).spawn().unwrap()
}

fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn run(words: &str) -> Run {
    finish(start(words, &[]))
}

fn run_with_input(words: &str, input: &[u8]) -> Run {
    feed(command(words, &[]), input)
}

fn feed(mut command: Command, input: &[u8]) -> Run {
    let mut child = command.spawn().unwrap();
    // A program that refuses to start has closed its input.
    let _ = child.stdin.as_mut().unwrap().write_all(input);
    finish(child)
}
