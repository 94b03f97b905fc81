//! The `play` command.

use game2048::Board;
use serde_json::Value;

use crate::run;

fn games(arguments: &[&str]) -> Vec<[Value; 5]> {
    let games =
        run(&[&["play", "--json", "--depth", "3", "--moves", "300"], arguments].concat(), "")
            .json();
    assert!(games.iter().all(|game| game["nodes"].as_u64() > Some(0) && game["seconds"].is_f64()));
    games
        .iter()
        .map(|game| {
            ["seed", "score", "moves", "max_tile", "board"].map(|field| game[field].clone())
        })
        .collect()
}

#[test]
fn a_seed_gives_one_game_alone_or_among_many_on_any_threads() {
    let alone =
        ["5", "6", "7"].map(|seed| games(&["--seed", seed, "--strategy", "sequential"]).remove(0));
    assert!(alone[0][2] == 300 && alone[0][4] != alone[1][4]);
    for options in
        [["--threads", "1"], ["--threads", "7"], ["--strategy", "static"], ["--memory", "0"]]
    {
        assert_eq!(games(&[&["--seed", "5", "--games", "3"][..], &options].concat()), alone);
    }
}

#[test]
fn many_games_are_played_to_the_end_and_summed_up() {
    let arguments = ["play", "--games", "3", "--depth", "2", "--seed", "18446744073709551615"];
    let outcome = run(&[&arguments[..], &["--json"]].concat(), "");
    let mut scores = Vec::new();
    for game in outcome.json() {
        let board: Board = game["board"].as_str().unwrap().parse().unwrap();
        assert!(board.is_over() && game["max_tile"] == board.max_tile());
        scores.push(game["score"].as_u64().unwrap());
    }
    scores.sort_unstable();
    let mean = scores.iter().sum::<u64>() as f64 / 3.0;
    assert!(outcome.log.starts_with(&format!("3 games: mean score {mean:.0} ")), "{}", outcome.log);
    assert!(outcome.log.contains(&format!("median {}\nreached ", scores[1])));
    assert!(run(&arguments, "").out.ends_with(&outcome.log));
}

#[test]
fn a_game_starts_from_a_board_and_goes_past_32768() {
    let game =
        &run(&["play", "--board", "ff12123423453456", "--moves", "1", "--json"], "").json()[0];
    assert_eq!([&game["score"], &game["max_tile"], &game["moves"]], [65536, 65536, 1]);
    assert!(game["board"].as_str().unwrap().contains('g'));
}

#[test]
fn the_odds_of_a_four_decide_the_new_tiles() {
    for (odds, sum) in [("0", 2 * 32), ("1", 4 * 32)] {
        let game = &run(&["play", "--four-odds", odds, "--moves", "30", "--json"], "").json()[0];
        let board: Board = game["board"].as_str().unwrap().parse().unwrap();
        assert_eq!(board.tiles().iter().sum::<u32>(), sum);
    }
}
