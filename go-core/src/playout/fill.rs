//! The flood fill that finds which stones reach a liberty, for both colours at once.

use super::grid::Grid;
use crate::lanes::{Lanes, Layout, Planes, each_word, planes};

/// The lines of the board along which the fill spreads: those between two of the mover's stones, and
/// those between two points that are not the mover's. The second kind also links an enemy stone to an
/// empty point. That does no harm, since such a stone has a liberty.
pub(super) struct Links<V, const W: usize> {
    right: Planes<V, W>,
    up: Planes<V, W>,
}

impl<V: Lanes, const W: usize> Links<V, W> {
    #[inline(always)]
    pub(super) fn new(grid: &Grid<V, W>, own: &Planes<V, W>) -> Self {
        let other = planes!(|i| !own[i]);
        Self {
            right: planes!(|i| grid.lines_right[i] & (other[i] ^ own.right(i))),
            up: planes!(|i| grid.lines_up[i] & (other[i] ^ own.above(i))),
        }
    }

    /// Only the lines between two stones of one colour.
    #[inline(always)]
    pub(super) fn within_groups(own: &Planes<V, W>, enemy: &Planes<V, W>) -> Self {
        Self {
            right: planes!(|i| (own[i] & own.right(i)) | (enemy[i] & enemy.right(i))),
            up: planes!(|i| (own[i] & own.above(i)) | (enemy[i] & enemy.above(i))),
        }
    }

    /// Spreads `reached` by a fixed sequence of sweeps, which may leave the fill incomplete. Any sequence
    /// with all four directions plays the same games. These two were found by a search for the fewest
    /// instructions in a playout: with fewer sweeps, more lanes need a second step for one move.
    #[inline(always)]
    pub(super) fn spread(&self, reached: &mut Planes<V, W>) {
        macro_rules! sweep {
            ($($direction:ident)*) => {{ $(self.$direction(reached);)* }};
        }
        if const { W == Layout::SMALL.words } {
            sweep!(up left down up left right down left up);
        } else {
            sweep!(down up left right down up left up right down left up);
        }
    }

    /// The mask of lanes where no link leads from a reached point to an unreached one.
    #[inline(always)]
    pub(super) fn is_complete(&self, reached: &Planes<V, W>) -> V {
        let across = planes!(|i| (reached[i] ^ reached.right(i)) & self.right[i]);
        planes!(|i| across[i] | ((reached[i] ^ reached.above(i)) & self.up[i])).is_empty()
    }

    /// Spreads upwards by `W` rows.
    #[inline(always)]
    fn up(&self, reached: &mut Planes<V, W>) {
        let mut linked_up = Planes::<V, W>::empty();
        each_word!(|i| {
            let next = (i + 1) % W;
            linked_up[i] = reached[i] & self.up[i];
            reached[next] = reached[next] | linked_up.below(next);
        });
    }

    /// Spreads downwards by `W` rows.
    #[inline(always)]
    fn down(&self, reached: &mut Planes<V, W>) {
        each_word!(rev | i | reached[i] = reached[i] | (reached.above(i) & self.up[i]));
    }

    /// Spreads left by one point.
    #[inline(always)]
    fn left(&self, reached: &mut Planes<V, W>) {
        each_word!(|i| reached[i] = reached[i] | (reached.right(i) & self.right[i]));
    }

    /// Spreads right to the end of each run of links, by the carry of an addition. With bit 0 on the left:
    ///
    /// ```text
    /// links          1 1 1 1 0
    /// reached        0 1 0 0 0
    /// sum            1 0 0 0 1
    /// sum ^ links    0 1 1 1 1
    /// ```
    #[inline(always)]
    fn right(&self, reached: &mut Planes<V, W>) {
        each_word!(|i| {
            let links = self.right[i];
            reached[i] = reached[i] | (links.plus(reached[i] & links) ^ links);
        });
    }
}
