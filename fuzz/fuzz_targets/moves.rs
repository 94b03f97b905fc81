//! Under every ko and suicide rule, arbitrary moves and undos give the same game and the same counts on
//! `go-core` and on the oracle.

#![no_main]

use go_core::Position;
use go_oracle::arbitrary::ko_and_suicide_rules;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [side, rules, actions @ ..] = input else { return };
    let size = go_oracle::size_for_fuzzing(*side, actions.len() / 2);
    let choices = ko_and_suicide_rules();
    let rules = choices[usize::from(*rules) % choices.len()];
    go_oracle::check_game(Position::new(size), rules, actions.as_chunks().0);
});
