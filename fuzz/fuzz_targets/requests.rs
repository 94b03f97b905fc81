//! Any messages, with a zero byte between them, get one expression each or a printable refusal, and a
//! refusal neither starts nor ends a match.

#![no_main]

use std::time::{Duration, Instant};

use ggp_player::{Host, Reasoner, Settings};

/// So that moves are reached without the fuzzer writing a game first.
const START: &str =
    "(START m a ((role a) (role b) (n 1) (n 2) (<= (legal ?r (go ?n)) (role ?r) (n ?n))
    (<= (next (at ?n)) (does a (go ?n))) (<= terminal (true (at 2))) (goal a 100)) 1 1)";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut settings = Settings::default();
    (settings.playouts, settings.time) = (Some(3), Some(Duration::from_millis(20)));
    // The other target has the network, and this one then needs no thread to ground it.
    settings.reasoner = Reasoner::Interpreter;
    let host =
        Host::new("fuzz", &settings).with_log(|line| assert!(!line.contains(char::is_control)));
    let now = Instant::now();
    assert_eq!(host.answer(START, now).unwrap(), "ready");

    for message in String::from_utf8_lossy(input).split('\0') {
        let before = host.answer("(INFO)", now);
        match host.answer(message, now) {
            Ok(reply) => assert_eq!(gdl::kif::read(&reply).unwrap().len(), 1),
            Err(refusal) => {
                assert!(!refusal.to_string().contains(char::is_control));
                assert_eq!(host.answer("(INFO)", now), before);
            }
        }
    }
});
