//! The masks that fit a layout to one size of board.

use crate::Size;
use crate::lanes::{Lanes, Planes, each_word, planes};

pub(super) struct Grid<V, const W: usize> {
    pub(super) points: Planes<V, W>,
    pub(super) edge: Planes<V, W>,
    /// The points from which a line goes right.
    pub(super) lines_right: Planes<V, W>,
    /// The points from which a line goes up.
    pub(super) lines_up: Planes<V, W>,
}

impl<V: Lanes, const W: usize> Grid<V, W> {
    #[inline(always)]
    pub(super) fn new(size: Size) -> Self {
        let points = planes!(|i| V::splat(Planes::<V, W>::LAYOUT.board_word(size, i)));
        let lines_right = planes!(|i| points[i] & points.right(i));
        let lines_up = planes!(|i| points[i] & points.above(i));
        let inner = planes!(|i| lines_right[i] & lines_up[i] & points.left(i) & points.below(i));
        Self { points, edge: planes!(|i| points[i] ^ inner[i]), lines_right, lines_up }
    }
}
