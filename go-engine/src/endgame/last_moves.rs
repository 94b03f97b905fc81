//! Which points are still worth a stone when a game is nearly over.

use go_core::{Board, Color, PointSet};

use crate::endgame::ownership::{OwnershipEstimate, neutral_points};

/// A point of someone's area is settled if its ownership is above this.
const SETTLED: f64 = 0.5;

/// The points inside either side's settled area. Under territory scoring a stone there costs a point,
/// unless the opponent must answer it.
pub(super) fn settled_points(estimate: &OwnershipEstimate) -> PointSet {
    let (cleared, mut settled) = (estimate.cleared(), PointSet::empty(estimate.cleared().size()));
    for color in Color::BOTH.into_iter().filter(|_| estimate.has_border() || estimate.is_secure()) {
        let area = cleared.ownership().area(color);
        area.iter()
            .filter(|&point| estimate.ownership(color, point) > SETTLED)
            .for_each(|point| settled.insert(point));
    }
    settled
}

/// The neutral points that `color` can fill without putting itself in atari.
pub(super) fn safe_neutral_points(
    estimate: &OwnershipEstimate,
    board: &Board,
    color: Color,
) -> PointSet {
    let is_safe = |&point: &_| {
        let mut after = *board;
        after
            .place(color, point)
            .is_ok_and(|captured| !captured.is_empty() || after.liberties(point).len() > 1)
    };
    PointSet::from_points(board.size(), neutral_points(estimate.cleared()).iter().filter(is_safe))
}

/// The liberties of the opponent's dead stones, which `color` must fill to capture them.
pub(super) fn capturing_points(
    estimate: &OwnershipEstimate,
    board: &Board,
    color: Color,
) -> PointSet {
    (board.stones(!color) - estimate.cleared().stones(!color)).neighbors() & board.empty_points()
}
