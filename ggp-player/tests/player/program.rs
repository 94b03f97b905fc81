//! The command line.

use std::io::Write;
use std::process::{Output, Stdio};

use serde_json::{Value, json};

use crate::{Running, manage, post, program, sheet};

/// With the rule sheet on stdin.
fn run(arguments: &str, sheet: impl AsRef<[u8]>) -> Output {
    let mut command = program(arguments);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _ = child.stdin.take().unwrap().write_all(sheet.as_ref());
    child.wait_with_output().unwrap()
}

fn json(arguments: &str, sheet: impl AsRef<[u8]>) -> Value {
    let output = run(&format!("{arguments} - --json"), sheet);
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn check_reads_a_sheet_in_any_encoding() {
    let text = sheet("pond").replace("ann", "zoé");
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.as_bytes(), &utf16, &[b"; caf\xe9\n", text.as_bytes()].concat()] {
        let expected = json!({ "valid": true, "roles": ["zoé", "bob", "cat"], "warnings": [] });
        assert_eq!(json("check", bytes), expected);
    }
    let warnings = &json("check", format!("(<= odd typo)\n{text}"))["warnings"];
    assert_eq!(*warnings, json!(["line 1: `typo` is never defined, so it never holds"]));
}

#[test]
fn perft_and_playouts_run_on_either_reasoner() {
    for reasoner in ["interpreter", "network"] {
        let counts = json(&format!("perft --depth 9 --reasoner {reasoner}"), sheet("tic-tac-toe"));
        assert_eq!(
            counts,
            json!({ "depth": 9, "sequences": 127_872, "terminal": 127_872, "reasoner": reasoner })
        );
        let play = |option| {
            json(&format!("playouts {option} 101 --threads 2 --reasoner {reasoner}"), sheet("hex"))
        };
        let (totals, again) = (play("--count"), play("--playouts"));
        assert_eq!((&totals["playouts"], &totals["reasoner"]), (&json!(101), &json!(reasoner)));
        let goals =
            Vec::from_iter(totals["mean_goals"].as_array().unwrap().iter().flat_map(Value::as_f64));
        assert!(
            (goals[0] + goals[1] - 100.0).abs() < 1e-9 && totals["mean_moves"].as_f64() > Some(9.0)
        );
        assert_eq!(totals["mean_moves"], again["mean_moves"]);
    }
    let totals = json("playouts --seconds 0.05", sheet("pond"));
    assert!(
        totals["seconds"].as_f64() >= Some(0.05) && totals["setup_seconds"].as_f64() > Some(0.0)
    );
}

#[test]
fn a_match_rotates_the_roles_and_reports_by_player() {
    // The second role gets 90 whatever happens, and the others what they pick.
    let text =
        "(role a) (role b) (role c) (pick 0) (pick 30) (<= (legal ?r ?n) (role ?r) (pick ?n))
        (<= (next (got ?r ?n)) (does ?r ?n)) (<= terminal (true (got a ?n))) (goal b 90)
        (<= (goal ?r ?n) (true (got ?r ?n)) (distinct ?r b))";
    let result = json("match --players random,random,uct --games 2 --playouts 500", text);
    assert_eq!((&result["games"], &result["mean_goals"][2]), (&json!(2), &json!(30.0)));
    assert_eq!((&result["wins"], &result["losses"]), (&json!([1, 1, 0]), &json!([1, 1, 2])));
}

#[test]
fn bad_input_gets_its_cause() {
    let (hex, oversized) = (sheet("hex"), " ".repeat(gdl::kif::MAX_BYTES + 1));
    for (arguments, sheet, words) in [
        ("check no-such.kif", "", "cannot read no-such.kif"),
        ("check -", "(role r)\n(<= (legal r ?x) on)", "-: line 2: the rule is unsafe"),
        ("check -", &oversized, "limit of 16 MiB"),
        ("match - --players uct", &hex, "--players names 1, but the game needs 2: black, white"),
        ("match - --players uct,perfect", &hex, "possible values: uct, random"),
        ("playouts - --count 1 --playouts 1", &hex, "not both"),
        ("playouts - --seconds -1", &hex, "a time is a number of seconds"),
        ("playouts - --reasoner network --grounding-seconds 1e-9", &hex, "cannot ground the rules"),
        (
            "perft - --depth 1 --cluster redis://localhost",
            &hex,
            "--cluster, --merge, --share and --weight go with",
        ),
        ("serve --allow-origin *", "", "an origin is"),
        ("worker", "", "cluster"),
    ] {
        let output = run(arguments, sheet);
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(),
            "{arguments}"
        );
        assert!(log.contains(words), "{log}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = program("check").arg(crate::path("hex")).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn serve_plays_a_match_on_loopback() {
    let (mut server, address) = Running::server("--playouts 4000 --threads 2 --seed 1");
    assert!(address.starts_with("127.0.0.1:"));
    let goal =
        manage(&sheet("four-in-a-row"), "600 600", 42, |message| post(&address, message).body);
    assert_eq!((goal, &*server.logged("goals: ")), (Some(100), "red 100, yellow 0"));
    let output = run(&format!("serve --port {}", &address[10..]), "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot listen on port"));
    server.process.kill();
}

/// A rule with 30^8 instances. If `more` denies each of them, none can be skipped.
fn slow_rule(more: &str) -> String {
    let digits = String::from_iter((0..30).map(|digit| format!("(d {digit})")));
    let body = String::from_iter("abcdefgh".chars().map(|name| format!("(d ?{name})")));
    format!(
        "(role r) (init s) {digits} (legal r a) (<= (legal r m) {body} {more})
        (<= (next e) (true s)) (<= terminal (true e)) (goal r 100)"
    )
}

#[test]
fn a_slow_rule_moves_or_fails_by_the_clock() {
    for reasoner in ["auto", "interpreter"] {
        let played = json(&format!("match --seconds 0.1 --reasoner {reasoner}"), slow_rule(""));
        assert_eq!(played["mean_goals"], json!([100.0]));
    }
    let hopeless = slow_rule("(not (distinct (f ?a ?b ?c ?d ?e ?f ?g ?h) none))");
    for command in ["match --seconds 0.1 --memory 8000", "perft --depth 1 --seconds 0.1"] {
        let output = run(&format!("{command} -"), &hopeless);
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && log.ends_with("the time is up\n"), "{log}");
    }
    let output = run("perft --depth 40 --seconds 0.1 -", sheet("four-in-a-row"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("depth 40: the time is up"));
}
