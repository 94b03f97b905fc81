//! Published games, against the answers of ggp-base's prover.

use std::fs;
use std::sync::LazyLock;

use gdl::{Budget, Fault, Interpreter, Network, Rules, kif, perft};
use proptest::prelude::*;
use serde_json::{Value, from_value};

use crate::{Machine, agreement, cases, legal, play, rules};

struct Game {
    name: String,
    text: String,
    rules: Rules,
    network: Option<Network>,
}

fn read(path: &str) -> String {
    let path = format!("{}/../../shared/gdl/{path}", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

static GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| {
    let game = |name: &str| {
        let text = read(&format!("games/{name}.kif"));
        let rules = rules(&text);
        let network = Network::ground(&rules, &Budget::default().with_memory(128 << 20)).ok();
        Game { name: name.to_owned(), text, rules, network }
    };
    let sources = read("SOURCES.tsv");
    let names = sources.lines().skip(1).map(|row| row.split('\t').next().unwrap());
    names.filter(|name| !name.starts_with("invalid/")).map(game).collect()
});

impl Game {
    fn machines(&self) -> Vec<Machine> {
        let network = self.network.iter().map(|network| Box::new(network.machine()) as Machine);
        network.chain([Box::new(Interpreter::new(&self.rules)) as Machine]).collect()
    }
}

#[test]
#[ignore = "needs ../shared/gdl"]
fn all_games_but_one_ground() {
    let others = GAMES.iter().filter(|game| game.network.is_none()).map(|game| &*game.name);
    assert_eq!((GAMES.len(), Vec::from_iter(others)), (46, vec!["laikLee_hex"]));
}

#[test]
#[ignore = "needs ../shared/gdl"]
fn every_row_of_perft_matches() {
    let table = read("perft.tsv");
    assert!(table.lines().count() > 200);
    for row in table.lines().skip(1) {
        let [name, depth, ..] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        for mut machine in GAMES.iter().find(|game| game.name == name).unwrap().machines() {
            let counts = perft(&mut *machine, depth.parse().unwrap(), &Budget::default()).unwrap();
            let own = format!("{name}\t{depth}\t{}\t{}", counts.sequences, counts.terminal);
            assert_eq!(own, row, "{}", machine.name());
        }
    }
}

#[test]
#[ignore = "needs ../shared/gdl"]
fn every_step_of_the_traces_matches() {
    for game in &*GAMES {
        let trace = read(&format!("traces/{}.jsonl", game.name));
        assert!(trace.contains("\"goals\""));
        for mut machine in game.machines() {
            let (mut state, name) = (machine.initial_state().unwrap(), machine.name());
            for line in trace.lines() {
                let step: Value = serde_json::from_str(line).unwrap();
                let list = |value: &Value| from_value::<Vec<String>>(value.clone()).unwrap();
                let (place, is_over) =
                    (format!("{} on the {name}: {line}", game.name), step["terminal"] == true);
                assert_eq!(machine.is_terminal(&state), Ok(is_over), "{place}");
                for role in 0..game.rules.roles().len() {
                    if is_over {
                        let goal = step["goals"][role].as_u64().unwrap() as u8;
                        assert_eq!(machine.goal_values(&state, role), Ok(vec![goal]), "{place}");
                        assert_eq!(game.rules.roles(), list(&step["roles"]));
                    } else {
                        let respell = |text: &String| kif::read(text).unwrap()[0].to_string();
                        let mut moves =
                            Vec::from_iter(list(&step["legal"][role]).iter().map(respell));
                        moves.sort();
                        assert_eq!(legal(&mut machine, &state, role), moves, "{place}");
                    }
                }
                state = match is_over {
                    true => machine.initial_state().unwrap(),
                    false => play(&mut machine, &state, &list(&step["move"])),
                };
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared/gdl"]
fn unsafe_sheets_are_refused_and_a_negated_distinct_plays() {
    for (name, line) in [("3b", 13), ("3e", 8), ("3f", 11)] {
        let error = read(&format!("invalid/test_case_{name}.kif")).parse::<Rules>().unwrap_err();
        assert_eq!((error.fault, error.line), (Fault::Unsafe, Some(line)));
    }
    for mut machine in crate::both(&read("invalid/test_clean_not_distinct.kif")) {
        let start = machine.initial_state().unwrap();
        let end = play(&mut machine, &start, &["proceed"]);
        assert_eq!(machine.goal_values(&end, 0), Ok(vec![100]));
    }
}

#[test]
#[ignore = "needs ../shared/gdl"]
fn the_hard_games_ground_and_the_reasoners_agree_on_them() {
    for name in ["amazons", "chess", "hexPie", "hidato19", "merrills", "queens08ug", "racer"] {
        let text = read(&format!("hard/{name}.kif"));
        let network = Box::new(crate::network(&rules(&text)).machine());
        agreement::follow(&text, [network], <[_]>::to_vec, 1, 100);
    }
}

proptest! {
    #![proptest_config(cases(1))]

    #[test]
    #[ignore = "needs ../shared/gdl"]
    fn the_reasoners_agree_on_disguised_games(seed: u64) {
        for game in GAMES.iter().filter(|game| game.network.is_some()) {
            agreement::agree(&game.text, seed, 120, crate::both);
        }
    }
}
