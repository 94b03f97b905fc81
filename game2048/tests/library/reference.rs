//! Published answers: nneonneo's slides and moves, and an independent program's exact values.

use std::path::Path;

use game2048::{Board, Depth, Direction, Expectimax, Mode, Settings, Solver};

fn rows(name: &str, count: usize) -> Vec<Vec<String>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/2048").join(name);
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let rows: Vec<_> =
        text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect();
    assert_eq!(rows.len(), count);
    rows
}

#[test]
#[ignore = "needs ../shared"]
fn slides_match() {
    for row in rows("slides.tsv", 500) {
        let board: Board = row[0].parse().unwrap();
        assert_eq!(
            Direction::ALL.map(|way| board.slide(way).unwrap_or(board).to_string()),
            row[1..]
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn exact_values_match_to_one_part_in_ten_thousand() {
    for row in rows("exact.tsv", 180) {
        let depth = Depth::new(row[1].parse().unwrap()).unwrap();
        let found = Expectimax::new(Mode::Exact, &mut []).evaluate(row[0].parse().unwrap(), depth);
        for (value, wanted) in found.values.iter().zip(&row[2..6]) {
            match (value, wanted.parse::<f64>().ok()) {
                (Some(value), Some(wanted)) => {
                    assert!((value.to_f64() - wanted).abs() <= 1e-4 * wanted, "{row:?}")
                }
                (value, wanted) => assert_eq!((value, wanted), (&None, None), "{row:?}"),
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_default_search_mostly_plays_nneonneos_move() {
    let solver = Solver::new(Settings::default()).unwrap();
    for (name, count) in [("early.tsv", 300), ("late.tsv", 100)] {
        let agrees = |row: &&Vec<String>| {
            solver.evaluate(row[0].parse().unwrap()).best().unwrap().name() == row[6]
        };
        let same = rows(name, count).iter().filter(agrees).count();
        assert!(100 * same >= 85 * count, "{name}: {same} of {count}");
    }
}
