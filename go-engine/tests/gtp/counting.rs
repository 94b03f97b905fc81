//! `final_score` and `final_status_list` on finished records, each under its own rules.

use go_engine::gtp::Server;

use crate::{ask, server};

fn load(name: &str) -> Server {
    server(&format!("loadsgf {}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR")))
}

#[test]
fn a_stone_in_ones_own_territory_costs_a_point_under_japanese_rules() {
    assert_eq!(ask(&mut load("japanese-count.sgf"), "final_score"), "W+0.5");
}

#[test]
fn a_seki_lives_while_its_outside_liberties_are_open() {
    let server = &mut load("seki-dame.sgf");
    assert_eq!(ask(server, "final_status_list dead"), "");
    assert!(ask(server, "final_score").starts_with("W+"));
}

#[test]
fn bent_four_in_the_corner_is_dead() {
    assert_eq!(ask(&mut load("bent-four.sgf"), "final_score"), "W+9.5");
}

#[test]
fn new_zealand_rules_give_nothing_for_a_handicap() {
    assert_eq!(ask(&mut load("handicap-rules.sgf"), "final_score"), "B+2");
}

mod published {
    use crate::{ask, server};

    #[test]
    #[ignore = "needs ../shared/go/finished"]
    fn finished_games_are_counted_as_their_players_did() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/go/finished");
        let table = std::fs::read_to_string(format!("{folder}/expected.tsv")).unwrap();
        let rows = Vec::from_iter(table.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))));
        assert_eq!(rows.len(), 37);
        let mut inexact = Vec::new();
        for row in rows {
            let (file, result) = (row[0], row[1]);
            let score = ask(&mut server(&format!("loadsgf {folder}/{file}")), "final_score");
            assert_eq!(score[..1], result[..1], "{file} has the wrong winner");
            if score != result {
                inexact.push(format!("{file} is {result}, not {score}"));
            }
        }
        println!("{inexact:#?}");
        assert!(inexact.len() <= 2);
    }
}
