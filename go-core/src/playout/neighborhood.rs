//! What a point's 3x3 neighbourhood shows without a flood fill: eyes, and stones with two liberties.

use super::grid::Grid;
use crate::lanes::{Lanes, Planes, each_word, planes};

/// The empty points that are not eyes of the side to move.
#[inline(always)]
pub(super) fn outside_eyes<V: Lanes, const W: usize>(
    grid: &Grid<V, W>,
    own: &Planes<V, W>,
    enemy: &Planes<V, W>,
    empty: &Planes<V, W>,
) -> Planes<V, W> {
    let gaps = planes!(|i| grid.points[i] ^ own[i]);
    planes!(|i| {
        //  a . b    x is no eye if a neighbour is a gap (not the mover's), or if two diagonals are
        //  L x .    enemies. Enemies on both a and c count as a gap at L, so one shift tests both.
        //  c . d    The other cases are an enemy on each side, or on the edge any one enemy.
        let (above, below) = (enemy.above(i), enemy.below(i));
        let (breaks_eye, one) = (gaps[i] | (above & below), above | below);
        let (left, right) = (one.plus(one), one.shift_right(1));
        let open =
            breaks_eye.plus(breaks_eye) | breaks_eye.shift_right(1) | gaps.above(i) | gaps.below(i);
        empty[i] & (open | (left & right) | (grid.edge[i] & (left | right)))
    })
}

/// Liberties that can be seen without a flood fill. Both sets may hold empty points too.
pub(super) struct Liberties<V, const W: usize> {
    /// The points with an empty neighbour, and stray bits off the board.
    pub(super) one: Planes<V, W>,
    /// Stones whose group is sure to have two liberties, so that no move captures it.
    pub(super) two: Planes<V, W>,
}

impl<V: Lanes, const W: usize> Liberties<V, W> {
    #[inline(always)]
    pub(super) fn new(enemy: &Planes<V, W>, empty: &Planes<V, W>) -> Self {
        let (mut one, mut two) = (Planes::<V, W>::empty(), Planes::<V, W>::empty());
        each_word!(|i| {
            let (left, right) = (empty.left(i), empty.right(i));
            let (above, below) = (empty.above(i), empty.below(i));
            let (horizontal, vertical) = (left | right, above | below);
            one[i] = horizontal | vertical;
            two[i] = (left & right) | (above & below) | (horizontal & vertical);
        });
        // Adjacent stones share no neighbour, so if each has a liberty, their group has two.
        let with_liberty = planes!(|i| enemy[i] & one[i]);
        Self { one, two: planes!(|i| two[i] | (with_liberty[i] & with_liberty.beside(i))) }
    }
}
