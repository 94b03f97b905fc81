//! The `train` command, and the files that it makes.

use std::fs;
use std::path::Path;

use crate::{Outcome, run};

fn arguments<'a>(file: &'a Path, more: &[&'a str]) -> Vec<&'a str> {
    [&["train", "--from-scratch", "--memory", "1", "--json", "--out", file.to_str().unwrap()], more]
        .concat()
}

fn train(file: &Path, more: &[&str]) -> Outcome {
    run(&arguments(file, more), "")
}

#[test]
fn it_goes_on_from_its_file_and_the_file_plays() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, resumed] = ["whole", "resumed"].map(|name| folder.path().join(name));
    train(&whole, &["--moves", "20480", "--threads", "1"]);
    train(&resumed, &["--moves", "5120", "--threads", "3"]);
    let result = &train(&resumed, &["--moves", "20480"]).json()[0];
    assert_eq!([&result["moves"], &result["new_moves"]], [20480, 15360]);
    assert!(fs::read(&whole).unwrap() == fs::read(&resumed).unwrap());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    train(&resumed, &["--minutes", "0", "--weights-only"]);
    assert!(6 * fs::metadata(&resumed).unwrap().len() < fs::metadata(&whole).unwrap().len());
    // Again, with memory for larger tables.
    let weights = fs::read(&resumed).unwrap();
    for limit in ["--minutes=0", "--moves=20480"] {
        let again = ["train", limit, "--weights-only", "--out", resumed.to_str().unwrap()];
        assert!(
            run(&again, "").code == Some(0) && fs::read(&resumed).unwrap() == weights,
            "{limit}"
        );
    }
    let values = |options: &[&str]| {
        run(&[&["best", "1000000000221346", "--json"], options].concat(), "").json()[0]["values"]
            .clone()
    };
    let [whole, resumed] =
        [whole, resumed].map(|file| values(&["--weights", file.to_str().unwrap()]));
    assert!(whole == resumed && whole != values(&[]));
}

#[test]
fn a_new_file_starts_from_the_built_in_network() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine");
    run(
        &[
            "train",
            "--out",
            file.to_str().unwrap(),
            "--minutes",
            "0",
            "--memory",
            "64",
            "--weights-only",
        ],
        "",
    );
    assert!(fs::read(file).unwrap() == include_bytes!("../../networks/built-in.weights"));
}

#[test]
fn a_foreign_or_cut_file_is_refused_and_left_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    train(&file, &["--moves", "1"]);
    let cut = fs::read(&file).unwrap()[..100_000].to_vec();
    for (bytes, cause) in
        [(cut, "it is cut short"), (b"my notes".into(), "not a file of 2048 weights")]
    {
        fs::write(&file, &bytes).unwrap();
        for outcome in [
            train(&file, &["--moves", "1"]),
            run(&["play", "--weights", file.to_str().unwrap()], ""),
        ] {
            assert!(outcome.code == Some(1) && outcome.log.contains(cause), "{}", outcome.log);
        }
        assert!(fs::read(&file).unwrap() == bytes);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_saves_and_a_kill_leaves_a_whole_file() {
    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::INT, Signal::KILL] {
        let folder = tempfile::tempdir().unwrap();
        let [file, plain] = ["stopped", "plain"].map(|name| folder.path().join(name));
        let mut child = crate::program(&arguments(&file, &[])).spawn().unwrap();
        while !file.exists() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().success(), signal == Signal::INT);
        let saved = train(&file, &["--minutes", "0"]).json()[0]["moves"].as_u64().unwrap();
        for file in [&file, &plain] {
            assert_eq!(train(file, &["--moves", &(saved + 1).to_string()]).code, Some(0));
        }
        assert!(fs::read(file).unwrap() == fs::read(plain).unwrap());
    }
}
