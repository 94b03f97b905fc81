//! Where handicap stones go.

use go_core::{Point, PointSet, Size};

use crate::evaluate::priors::line_of;

/// The most stones that GTP gives a fixed place on a board of `size`.
pub(crate) fn most_fixed(size: Size) -> usize {
    match size.get() {
        ..7 => 0,
        side if side == 7 || side % 2 == 0 => 4,
        _ => 9,
    }
}

/// GTP's fixed places for `stones`, or `None` if it defines none for that many on this board.
pub(crate) fn fixed(size: Size, stones: usize) -> Option<PointSet> {
    if !(2..=most_fixed(size)).contains(&stones) {
        return None;
    }
    let low = if size.get() < 13 { 2 } else { 3 };
    let (mid, high) = (size.get() / 2, size.get() - 1 - low);
    let ring = [
        (low, low),
        (high, high),
        (low, high),
        (high, low),
        (low, mid),
        (high, mid),
        (mid, low),
        (mid, high),
    ];
    let center = (stones > 4 && stones % 2 == 1).then_some((mid, mid));
    let places = center.into_iter().chain(ring).take(stones);
    Some(PointSet::from_points(size, places.filter_map(|(column, row)| Point::new(column, row))))
}

/// The fixed places as far as they go, and then each stone where it has most room. `stones` is less than
/// the board's area.
pub(crate) fn free(size: Size, stones: usize) -> PointSet {
    let mut placed = fixed(size, stones.min(most_fixed(size))).unwrap_or(PointSet::empty(size));
    while placed.len() < stones {
        let room = |point: &Point| {
            let (column, row) = (point.column(), point.row());
            // Squared distances to the edge and to each stone: the third line equals a gap of three.
            let line = line_of(*point, size.get());
            let gap = |stone: Point| {
                column.abs_diff(stone.column()).pow(2) + row.abs_diff(stone.row()).pow(2)
            };
            placed.iter().map(gap).fold(line * line, usize::min)
        };
        placed.insert((!placed).iter().max_by_key(room).expect("a point is empty"));
    }
    placed
}
