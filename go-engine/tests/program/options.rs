//! Options, `playouts`, and what goes to which stream.

use std::io::Write;

use go_simd::Isa;

use crate::{finish, run, run_with_input, start};

#[test]
fn every_backend_and_thread_count_prints_the_same_playouts() {
    let report = |options: &str| {
        let mut report =
            run(&format!("playouts --size 7 --count 1003 --json {options}")).json().remove(0);
        assert!(report["seconds"].take().as_f64().unwrap() > 0.0);
        (report["backend"].take(), report)
    };
    let (backend, expected) = report("--backend scalar --threads 1");
    assert_eq!((backend, &expected["playouts"]), ("scalar".into(), &1003.into()));
    assert!(
        ["black_wins", "mean_score", "mean_moves"].iter().all(|&key| expected[key].is_number())
    );
    for (isa, threads) in Isa::available().zip(2..) {
        let options = format!("--backend simd --isa {isa} --threads {threads}");
        assert_eq!(report(&options), (format!("simd-{isa}").into(), expected.clone()));
    }
    assert_eq!(report("").0, format!("simd-{}", Isa::widest()));
    assert_ne!(report("--seed 1").1["digest"], expected["digest"]);
    assert_ne!(report("--policy liberty").1["digest"], expected["digest"]);
    assert_eq!(report("--komi -50").1["black_wins"], 1003);
}

#[test]
fn timed_playouts_are_the_first_of_the_counted_ones() {
    let report = |limits: &str| run(&format!("playouts --size 5 --json {limits}")).json().remove(0);
    let timed = report("--seconds 0.05");
    assert!(timed["seconds"].as_f64() >= Some(0.05), "{timed}");
    for option in ["--count", "--playouts", "--seconds 1000 --count"] {
        assert_eq!(report(&format!("{option} {}", timed["playouts"]))["digest"], timed["digest"]);
    }
}

#[test]
fn an_instruction_set_runs_or_is_refused_by_name() {
    for isa in Isa::ALL {
        let run = run(&format!("playouts --count 1 --isa {isa}"));
        assert_eq!(run.code, Some(if isa.is_available() { 0 } else { 1 }));
        assert_eq!(
            run.stderr.contains(&format!("this CPU does not have {isa}")),
            !isa.is_available()
        );
    }
}

#[test]
fn bad_options_name_the_cause() {
    for (words, cause) in [
        ("playouts --size 25", "from 2 to 19"),
        ("playouts --count 0", "--count"),
        ("playouts --count 18446744073709551615", "--count"),
        ("playouts --komi nan", "komi is a number"),
        ("playouts --threads 0", "--threads"),
        ("playouts --policy heavy", "uniform, liberty, pattern"),
        #[cfg(not(feature = "cuda"))]
        ("playouts --backend cuda", "--features cuda"),
        ("playouts --backend simd --kernel block", "go with --backend cuda"),
        ("playouts --playouts-per-candidate 1", "with --count"),
        ("playouts --count 1 --playouts 1", "not both"),
        ("playouts --backend scalar --isa portable", "--isa goes with"),
        ("play --seconds -1", "above 0"),
        ("play --seconds inf", "above 0"),
        ("play --seconds 0", "above 0"),
        ("play --batch 0", "--batch"),
        ("play --memory 0", "--memory"),
        ("play --lag -1", "a lag is"),
        ("match --opponent x --parallel 0", "--parallel"),
        ("play --human red", "a colour is"),
        ("play --resign-below 5", "from 0 to 1"),
        ("match --opponent=", "the command is empty"),
        ("match --opponent='", "not closed"),
        ("match --opponent ./no-such-engine", "the opponent could not be started"),
    ] {
        let run = run(words);
        assert!(matches!(run.code, Some(1 | 2)) && run.stdout.is_empty(), "{run:?}");
        assert!(run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn every_help_has_an_example() {
    for command in ["", "gtp", "play", "playouts", "match"] {
        assert!(run(&format!("{command} --help")).stdout.contains("Example"), "{command}");
    }
}

#[test]
fn only_replies_reach_stdout_with_or_without_the_gtp_command() {
    for words in ["--playouts 5000 --seed 1", "gtp --playouts 5000 --seed 1", "--playouts 5000 gtp"]
    {
        let run = run_with_input(words, b"boardsize 3\nkomi 0.5\ngenmove b\nplay w b2\n\xff\n");
        assert_eq!(run.stdout, "= \n\n= \n\n= B2\n\n? illegal move\n\n? the line is not UTF-8\n\n");
        assert!(run.code == Some(0) && run.stderr.contains("5000 playouts"), "{run:?}");
    }
}

#[test]
fn a_limit_for_each_candidate_asks_for_flat_search() {
    let search = |words: &str| {
        let words = format!("play --size 5 --human white --seed 1 --threads 1 --json {words}");
        run(&words).json()
    };
    let flat = search("--playouts 2600 --search flat");
    assert_eq!(search("--playouts-per-candidate 100"), flat);
    assert_eq!(search("--playouts-per-candidate 100 --search mcts"), search("--playouts 2600"));
    assert_ne!(search("--playouts 2600"), flat);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for words in ["gtp", "play --human black --json", "playouts --count 100000"] {
        let mut child = start(words, &[]);
        drop(child.stdout.take());
        let _ = child.stdin.as_mut().unwrap().write_all(b"pass\n");
        let run = finish(child);
        assert!(run.code == Some(0) && !run.stderr.contains("error"), "{run:?}");
    }
}
