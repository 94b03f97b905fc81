//! The flood fill that finds which stones reach a liberty, for both colours at once.

use super::grid::Grid;
use crate::lanes::{Lanes, Layout, Planes, each_word, planes};

/// The lines along which breath passes: those between two of the mover's stones, and those between
/// two other points. An enemy stone may thus be linked to an empty point, where it does breathe.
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

    /// One step's share of the fill. Any sweeps that go all four ways play the same games. These came
    /// from a search for the fewest instructions in a playout: fewer leave more lanes unsettled, and
    /// more cost more than they save.
    #[inline(always)]
    pub(super) fn spread(&self, breath: &mut Planes<V, W>) {
        macro_rules! sweep {
            ($($way:ident)*) => {{ $(self.$way(breath);)* }};
        }
        if const { W == Layout::SMALL.words } {
            sweep!(up left down up left right down left up);
        } else {
            sweep!(down up left right down up left up right down left up);
        }
    }

    /// The mask of lanes where no link leads from breath to a point without it.
    #[inline(always)]
    pub(super) fn are_filled(&self, breath: &Planes<V, W>) -> V {
        let across = planes!(|i| (breath[i] ^ breath.right(i)) & self.right[i]);
        planes!(|i| across[i] | ((breath[i] ^ breath.above(i)) & self.up[i])).is_empty()
    }

    /// By as many rows as there are words.
    #[inline(always)]
    fn up(&self, breath: &mut Planes<V, W>) {
        let mut rising = Planes::<V, W>::empty();
        each_word!(|i| {
            let next = (i + 1) % W;
            rising[i] = breath[i] & self.up[i];
            breath[next] = breath[next] | rising.below(next);
        });
    }

    /// By as many rows as there are words.
    #[inline(always)]
    fn down(&self, breath: &mut Planes<V, W>) {
        each_word!(rev | i | breath[i] = breath[i] | (breath.above(i) & self.up[i]));
    }

    /// By one point.
    #[inline(always)]
    fn left(&self, breath: &mut Planes<V, W>) {
        each_word!(|i| breath[i] = breath[i] | (breath.right(i) & self.right[i]));
    }

    /// To the end of each chain of links, along which a carry runs. With bit 0 on the left:
    ///
    /// ```text
    /// links          1 1 1 1 0
    /// breath         0 1 0 0 0
    /// sum            1 0 0 0 1
    /// sum ^ links    0 1 1 1 1
    /// ```
    #[inline(always)]
    fn right(&self, breath: &mut Planes<V, W>) {
        each_word!(|i| {
            let links = self.right[i];
            breath[i] = breath[i] | (links.plus(breath[i] & links) ^ links);
        });
    }
}
