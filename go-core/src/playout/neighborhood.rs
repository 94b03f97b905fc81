//! What a point's 3x3 neighbourhood shows without a flood fill: eyes, and stones with two liberties.

use super::grid::Grid;
use crate::lanes::{Lanes, Planes, each_word, planes};

/// The empty points that are not eyes of the side to move. `beside_empty` has the points with an empty neighbour.
#[inline(always)]
pub(super) fn outside_eyes<V: Lanes, const W: usize>(
    grid: &Grid<V, W>,
    enemy: &Planes<V, W>,
    empty: &Planes<V, W>,
    beside_empty: &Planes<V, W>,
) -> Planes<V, W> {
    planes!(|i| {
        //  a . b    x is no eye if a neighbour is empty or an enemy, or if two diagonals are enemies.
        //  L x .    Enemies on both a and c count as one at L, so one shift tests both. The other
        //  c . d    cases are an enemy on each side, or on the edge any one enemy.
        let (above, below) = (enemy.above(i), enemy.below(i));
        let (breaks_eye, one) = (enemy[i].or_and(above, below), above | below);
        let diagonals = one.plus(one).majority(one.shift_right(1), grid.edge[i]);
        let beside_enemy = breaks_eye.plus(breaks_eye) | breaks_eye.shift_right(1) | one;
        empty[i] & (beside_enemy | diagonals | beside_empty[i])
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
            let (any_of_three, two_of_three) = (left | right | above, left.majority(right, above));
            one[i] = any_of_three | below;
            two[i] = two_of_three.or_and(any_of_three, below);
        });
        // Adjacent stones share no neighbour, so if each has a liberty, their group has two.
        let with_liberty = planes!(|i| enemy[i] & one[i]);
        Self { one, two: planes!(|i| two[i].or_and(with_liberty[i], with_liberty.beside(i))) }
    }
}
