//! The cuda backend. The faults come from ptx-sim's `PTX_SIM_FAIL`.

use std::fs;
use std::process::Command;

use go_engine::go_net::random;

use crate::{Run, command, feed, run};

fn with_fault(fault: &str, words: &str, input: &str) -> Run {
    let mut command = command(words, &[]);
    command.env("PTX_SIM_FAIL", fault);
    feed(command, input.as_bytes())
}

const GAME: &str = "play --threads 1 --seed 3 --resign-below 0 --json";

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn a_whole_game_has_the_moves_of_the_simd_backend() {
    for (gpu, options) in [
        ("", "--size 7 --playouts 200 --batch 24"),
        ("", "--size 5 --playouts 400 --batch 6 --playouts-per-leaf 8"),
        ("", "--size 9 --playouts 400 --search flat --policy uniform"),
        ("--kernel block", "--size 4 --policy liberty --playouts-per-candidate 8"),
    ] {
        let on_gpu = run(&format!("{GAME} {options} --backend cuda {gpu}"));
        assert!(on_gpu.stderr.contains("on cuda-") && !on_gpu.stderr.contains("CPU"), "{on_gpu:?}");
        assert!(on_gpu.json().len() > 10);
        assert_eq!(on_gpu.json(), run(&format!("{GAME} {options} --backend simd")).json());
    }
}

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn auto_takes_the_gpu_for_large_batches_and_bad_choices_are_named() {
    for (options, backend) in
        [("", "on simd-"), ("--search flat", "on cuda-"), ("--device 0", "on cuda-")]
    {
        let run = run(&format!("{GAME} --size 2 --playouts 5 {options}"));
        assert!(run.stderr.contains(backend), "{run:?}");
    }
    assert_eq!(run("playouts --count 10 --json").json()[0]["backend"], "cuda-thread");
    for (options, cause) in [
        ("--device 99", "no GPU 99"),
        ("--kernel block --size 16", "up to 15x15"),
        ("--kernel block --policy pattern", "only the uniform and liberty"),
    ] {
        let run = run(&format!("playouts --count 10 --backend cuda {options}"));
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn the_block_kernel_refuses_a_large_board_before_the_game() {
    let run = feed(command("--backend cuda --kernel block", &[]), b"boardsize 16\nboardsize 15\n");
    assert_eq!(run.stdout, "? unacceptable size\n\n= \n\n");
}

/// These are counts of PTX instructions, which are the same on every machine.
#[test]
#[ignore = "needs ptx-sim"]
fn the_thread_kernel_keeps_to_its_budget() {
    const PLAYOUTS: f64 = 60_000.0;
    let mut command = command(&format!("playouts --backend cuda --size 9 --count {PLAYOUTS}"), &[]);
    command.env("PTX_SIM_STATS", "1");
    let run = feed(command, b"");
    let total = |key: &str| -> f64 {
        let words = run.stderr.split_whitespace();
        words.filter_map(|word| word.strip_prefix(key)?.parse::<f64>().ok()).sum()
    };
    let (of_threads, of_warps) = (total("thread_instructions="), total("warp_instructions="));
    assert!(of_threads / PLAYOUTS <= 60_000.0 && of_threads / of_warps >= 24.0, "{run:?}");
}

#[test]
#[ignore = "needs ptx-sim"]
fn a_fault_says_what_to_do_and_auto_goes_on_with_the_cpu() {
    for (fault, advice) in [
        ("no-device", "finds no GPU; check nvidia-smi"),
        ("out-of-memory", "out of memory; stop other programs"),
        ("launch", "launch on the GPU failed; check"),
    ] {
        let named = with_fault(fault, "playouts --count 10 --backend cuda", "");
        assert!(named.code == Some(1) && named.stderr.contains(advice), "{named:?}");
        let auto = with_fault(fault, "playouts --count 10 --json", "");
        assert!(auto.stderr.contains(advice), "{auto:?}");
        assert!(auto.json()[0]["backend"].as_str().unwrap().starts_with("simd"));
    }
}

#[test]
#[ignore = "needs ptx-sim"]
fn a_game_goes_on_unchanged_after_a_fault() {
    let words = format!("{GAME} --size 5 --playouts 300 --batch 32");
    let expected = run(&format!("{words} --backend simd")).json();
    for fault in ["out-of-memory", "launch:1", "launch:8"] {
        let run = with_fault(fault, &format!("{words} --backend cuda"), "");
        assert_eq!(run.json(), expected);
        assert_eq!(run.stderr.matches("going on with the CPU").count(), 1, "{run:?}");
    }
}

#[test]
#[ignore = "needs ptx-sim"]
fn a_fault_with_rounds_in_flight_costs_one_warning() {
    let words = "play --size 5 --threads 2 --seed 3 --resign-below 0 --json --backend cuda";
    for options in ["--playouts 3000 --playouts-per-leaf 8", "--visits 30 --seconds 1000"] {
        let run = with_fault("launch:14", &format!("{words} {options}"), "");
        assert!(run.json().len() > 5);
        assert_eq!(run.stderr.matches("going on with the CPU").count(), 1, "{run:?}");
    }
}

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn a_network_evaluates_plays_and_analyses_as_on_the_cpu() {
    let folder = tempfile::tempdir().unwrap();
    let (record, network) = (folder.path().join("game.sgf"), folder.path().join("net.bin"));
    fs::write(&record, "(;SZ[9];B[ee];W[cc];B[gc])").unwrap();
    fs::write(&network, random::file(1)).unwrap();
    let (record, network) = (record.display(), network.display());
    for words in [
        format!("evaluate {record} --json"),
        format!("{GAME} --size 4 --network {network} --visits 6 --batch 2"),
        format!(
            "analyze {record} --network {network} --visits 6 --batch 2 --threads 1 --seed 1 --json"
        ),
    ] {
        let on_gpu = run(&format!("{words} --backend cuda"));
        assert!(!on_gpu.stderr.contains("CPU"), "{on_gpu:?}");
        assert_eq!(on_gpu.json(), run(&words).json());
    }
    let game = run(&format!("{GAME} --size 2 --network {network} --visits 2 --backend cuda"));
    assert!(game.stderr.contains("on the GPU, with the network"), "{game:?}");
}

/// A library of one function stands in front of the driver's, and gives the code.
#[test]
#[ignore = "needs a GPU or ptx-sim, and a C compiler"]
fn the_codes_that_cust_does_not_know_get_their_causes() {
    let folder = tempfile::tempdir().unwrap();
    for (functions, code, cause) in [
        (&["cuInit"][..], 803, "of different versions"),
        (&["cuDevicePrimaryCtxRetain"], 46, "busy or unavailable"),
        (&["cuModuleLoadData", "cuModuleLoadDataEx"], 221, "libnvidia-ptxjitcompiler"),
    ] {
        let (source, library) = (folder.path().join("fault.c"), folder.path().join("fault.so"));
        let define = |function| format!("int {function}(void) {{ return {code}; }}\n");
        fs::write(&source, String::from_iter(functions.iter().map(define))).unwrap();
        assert!(
            Command::new("cc")
                .args(["-shared", "-o"])
                .args([&library, &source])
                .status()
                .unwrap()
                .success()
        );
        let mut command = command("playouts --count 1 --backend cuda", &[]);
        command.env("LD_PRELOAD", &library);
        let run = feed(command, b"");
        let is_named =
            run.stderr.contains(cause) && run.stderr.contains(&format!("CUDA error {code}"));
        assert!(run.code == Some(1) && is_named, "{run:?}");
    }
}
