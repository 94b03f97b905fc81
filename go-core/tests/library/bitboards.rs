//! Bitboards against point sets.

use go_core::{Bitboard, Board, Color, PointSet, Size};
use go_oracle::arbitrary::{for_all, position};

fn check<const WORDS: usize>(board: &Board) {
    let size = board.size();
    if !Bitboard::<WORDS>::holds(size) {
        return;
    }
    let (black, others) = (board.stones(Color::Black), !board.stones(Color::White));
    let [bits, within] = [&black, &others].map(Bitboard::<WORDS>::new);
    assert_eq!((within - bits).to_set(size), board.empty_points());
    assert_eq!(bits.fill(within).to_set(size), black.fill(others));
    assert_eq!(within.fill(bits), bits);

    let mut visited = Vec::new();
    bits.for_each(|point| visited.push(point));
    assert_eq!(visited, Vec::from_iter(black));
    assert!(bits.singles().eq(black.iter().map(Bitboard::point)));
    for count in [0, 1, black.len(), black.len() + 1] {
        assert_eq!(bits.has_at_least(count), black.len() >= count);
        assert_eq!(bits.count_up_to(count), black.len().min(count));
    }

    assert_eq!(bits.neighbors(), bits.neighbor_counts()[0]);
    for (least, found) in (1..).zip(bits.neighbor_counts()) {
        let wanted = size.points().filter(|point| {
            point.neighbors(size).filter(|&next| black.contains(next)).count() >= least
        });
        assert_eq!(found.to_set(size), PointSet::from_points(size, wanted));
    }
}

#[test]
fn bitboards_of_every_width_do_what_point_sets_do() {
    for side in [2, 7, 10, 11, 13, 15, 17, 19] {
        for_all(1, 6, position(Size::new(side).unwrap()), |position| {
            let checks = [check::<1>, check::<2>, check::<3>, check::<4>, check::<5>, check::<6>];
            checks.iter().for_each(|check| check(position.board()));
        });
    }
}

#[test]
fn each_width_holds_the_boards_that_the_docs_say() {
    let largest = |holds: fn(Size) -> bool| (2..=19).rfind(|&side| holds(Size::new(side).unwrap()));
    let widths = [Bitboard::<2>::holds, Bitboard::<3>::holds, Bitboard::<6>::holds];
    assert_eq!(widths.map(largest), [10, 13, 19].map(Some));
}
