//! `loadsgf` on the public records.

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
