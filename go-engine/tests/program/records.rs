//! `playouts --sgf` and `match --sgf-dir`.

use std::fs;

use go_sgf::{Collection, Replay};

use crate::{PROGRAM, files, run_in};

#[test]
fn playouts_start_at_the_end_of_a_record() {
    let folder = &tempfile::tempdir().unwrap();
    let playouts = |record: &str, options: &str| {
        fs::write(folder.path().join("game.sgf"), record).unwrap();
        run_in(folder, &format!("playouts --backend simd --count 50 --json {options}"), &[])
    };
    let digest = |options| playouts("(;SZ[7])", options).json()[0]["digest"].clone();
    assert_eq!(digest("--sgf game.sgf"), digest("--size 7"));

    let owned = "(;SZ[3]KM[9.5]AB[aa:cc]AE[aa][cc][bb];B[bb])";
    for (options, wins) in [("--sgf game.sgf", 0), ("--sgf game.sgf --size 3 --komi 8.5", 50)] {
        let row = &playouts(owned, options).json()[0];
        assert_eq!(
            (row["mean_score"].as_f64(), row["black_wins"].as_u64()),
            (Some(9.0), Some(wins))
        );
    }
    assert!(playouts(owned, "--sgf game.sgf --size 9").stderr.contains("the record's, 3"));
}

#[test]
fn a_match_saves_each_game_and_overwrites_none() {
    let folder = &tempfile::tempdir().unwrap();
    let opponent = format!("'{PROGRAM}' gtp --backend simd --threads 1 --playouts 20");
    let words = "match --backend simd --threads 1 --size 5 --komi 0.5 --playouts 200 --json --sgf-dir a/b --opponent";
    let wins = || run_in(folder, words, &[&opponent]).json()[0]["wins"].as_u64().unwrap();
    let saved = |name: &str| fs::read(folder.path().join("a/b").join(name)).unwrap();
    let (early_wins, first, late_wins) = (wins(), saved("game-0001.sgf"), wins());
    let names = files(folder.path().join("a/b"));
    assert_eq!(names, ["game-0001.sgf", "game-0002.sgf", "game-0003.sgf", "game-0004.sgf"]);
    assert_eq!(saved("game-0001.sgf"), first);

    let is_won = |(name, side): &(&String, &str)| {
        let record = Collection::read(&saved(name)).unwrap();
        let mut replay = Replay::new(record.first()).unwrap();
        replay.advance_to(usize::MAX).unwrap();
        assert!(replay.moves_played() > 0 && replay.komi().unwrap() == "0.5".parse().ok());
        assert!(record.first().text(&format!("P{side}")).unwrap().starts_with("Playout"));
        record.first().text("RE").unwrap().starts_with(side)
    };
    let games = names.iter().zip(["B", "W", "B", "W"]);
    assert_eq!(games.filter(is_won).count() as u64, early_wins + late_wins);

    let refused = run_in(folder, &words.replace("a/b", "a/b/game-0001.sgf"), &[&opponent]);
    assert!(refused.code == Some(1) && refused.stderr.contains("cannot write in"), "{refused:?}");
}
