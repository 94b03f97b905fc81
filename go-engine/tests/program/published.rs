//! `loadsgf` and `final_score` on the public records.

use std::fs;

use crate::run_with_input;

#[test]
#[ignore = "needs ../shared/sgf"]
fn loadsgf_reaches_every_published_position() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/sgf");
    let table = fs::read_to_string(format!("{folder}/expected.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))) {
        let commands = format!("loadsgf {folder}/{}\nlist_stones b\nlist_stones w\n", row[0]);
        let replies = run_with_input("gtp --backend simd", commands.as_bytes()).stdout;
        let sorted = |reply: &str| {
            let mut stones = Vec::from_iter(reply.split_whitespace().skip(1));
            stones.sort();
            stones.join(" ")
        };
        assert_eq!(
            Vec::from_iter(replies.split_terminator("\n\n").skip(1).map(sorted)),
            row[4..6],
            "{}",
            row[0]
        );
    }
}

#[test]
#[ignore = "needs ../shared/go/finished"]
fn finished_games_are_counted_as_their_players_did() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/go/finished");
    let table = fs::read_to_string(format!("{folder}/expected.tsv")).unwrap();
    let rows = Vec::from_iter(table.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))));
    assert_eq!(rows.len(), 37);
    let mut inexact = Vec::new();
    for row in rows {
        let (file, result) = (row[0], row[1]);
        let commands = format!("loadsgf {folder}/{file}\nfinal_score\n");
        let replies = run_with_input("gtp --backend simd", commands.as_bytes()).stdout;
        let score = replies.split_whitespace().last().unwrap();
        assert_eq!(score[..1], result[..1], "{file} has the wrong winner: {replies}");
        if score != result {
            inexact.push(format!("{file} is {result}, not {score}"));
        }
    }
    println!("{} of 37 are exact", 37 - inexact.len());
    assert!(inexact.len() <= 2, "{inexact:#?}");
}
