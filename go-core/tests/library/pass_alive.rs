//! Pass-alive stones equal Benson's definition in plain code, and truly cannot be captured.

use std::cell::Cell;
use std::collections::{BTreeSet, HashSet};

use go_core::{Board, Color, Point, PointSet, Size};
use go_oracle::arbitrary::{self, for_all};

type Set = BTreeSet<Point>;

fn beside(size: Size, points: &Set) -> Set {
    points.iter().flat_map(|point| point.neighbors(size)).collect()
}

fn parts(size: Size, mut rest: Set) -> Vec<Set> {
    let mut parts = Vec::new();
    while let Some(first) = rest.pop_first() {
        let (mut part, mut stack) = (Set::new(), vec![first]);
        while let Some(point) = stack.pop() {
            part.insert(point);
            stack.extend(point.neighbors(size).filter(|next| rest.remove(next)));
        }
        parts.push(part);
    }
    parts
}

/// The stones and the territory.
fn plain_pass_alive(board: &Board, color: Color, may_suicide: bool) -> [PointSet; 2] {
    let size = board.size();
    let (own, others): (Set, Set) = size.points().partition(|&p| board.stone(p) == Some(color));
    let (mut groups, mut regions) = (parts(size, own.clone()), parts(size, others));
    let is_vital = |region: &Set, shore: &Set| {
        region.iter().all(|&p| shore.contains(&p) || !may_suicide && board.stone(p).is_some())
    };
    while let Some(weak) = groups.iter().position(|group| {
        let shore = beside(size, group);
        regions.iter().filter(|region| is_vital(region, &shore)).count() < 2
    }) {
        let shore = beside(size, &groups.swap_remove(weak));
        regions.retain(|region| region.is_disjoint(&shore));
    }
    let shore = beside(size, &own);
    regions.retain(|region| !own.is_empty() && region.difference(&shore).count() <= 1);
    [groups, regions].map(|sets| PointSet::from_points(size, sets.into_iter().flatten()))
}

#[test]
fn stones_and_territory_equal_the_plain_definition() {
    let (living, partly_living) = (Cell::new(0), Cell::new(0));
    for size in crate::boundary_sizes() {
        for_all(1, 4000 / size.area().max(40) as u32, arbitrary::position(size), |position| {
            let board = position.board();
            for may_suicide in [false, true] {
                let [black, white] = Color::BOTH.map(|color| {
                    let found = board.pass_alive(color, may_suicide);
                    let expected = plain_pass_alive(board, color, may_suicide);
                    assert_eq!([found.stones, found.territory], expected);
                    if !found.stones.is_empty() {
                        living.update(|count| count + 1);
                        partly_living
                            .update(|n| n + u32::from(found.stones != board.stones(color)));
                    }
                    found.area()
                });
                assert!((black & white).is_empty());
            }
        });
    }
    assert!(living.get() > 50 && partly_living.get() > 10, "{living:?} {partly_living:?}");
}

/// Benson's theorem, by trying every run of White's moves.
#[test]
fn exactly_the_other_stones_can_be_captured() {
    let living = Cell::new(0);
    for_all(2, 300, arbitrary::position(Size::new(4).unwrap()), |position| {
        let start = *position.board();
        if start.empty_points().len() > 7 {
            return;
        }
        let (mut survivors, mut seen) = (start.stones(Color::Black), HashSet::new());
        let mut stack = vec![start];
        while let Some(board) = stack.pop().filter(|_| !survivors.is_empty()) {
            survivors &= board.stones(Color::Black);
            for point in board.empty_points() {
                let mut after = board;
                if after.place(Color::White, point).is_ok() && seen.insert(after) {
                    stack.push(after);
                }
            }
        }
        assert_eq!(start.pass_alive(Color::Black, false).stones, survivors);
        living.update(|count| count + u32::from(!survivors.is_empty()));
    });
    assert!(living.get() > 10);
}

#[test]
fn suicide_can_open_an_eye_to_attack() {
    let board: Board = "
        O . X . X
        . X X X X
        X X . . .
        . . . . .
        . . . . ."
        .parse()
        .unwrap();
    let larger_eye: Board = "
        O O . X .
        O . X X X
        . X X . .
        X X . . .
        . . . . ."
        .parse()
        .unwrap();
    for (board, stones) in [(board, 8), (larger_eye, 8)] {
        assert_eq!(board.pass_alive(Color::Black, false).stones.len(), stones);
        assert!(board.pass_alive(Color::Black, true).stones.is_empty());
    }
}
