//! The flood fill that finds which stones reach a liberty, for both colours at once.

use super::grid::Grid;
use crate::lanes::{Lanes, Planes, each_word, planes};

/// The lines along which breath passes: those between two of the mover's stones, and those between
/// two other points. An enemy stone may thus be linked to an empty point, where it does breathe.
pub(super) struct Links<V, const W: usize> {
    right: Planes<V, W>,
    up: Planes<V, W>,
}

impl<V: Lanes, const W: usize> Links<V, W> {
    #[inline(always)]
    pub(super) fn new(grid: &Grid<V, W>, own: &Planes<V, W>) -> Self {
        Self {
            right: planes!(|i| grid.lines_right[i] & !(own[i] ^ own.right(i))),
            up: planes!(|i| grid.lines_up[i] & !(own[i] ^ own.above(i))),
        }
    }

    /// One step's share of the fill. Fewer sweeps leave more lanes unsettled, and more cost more than
    /// they save. Any choice plays the same games.
    #[inline(always)]
    pub(super) fn spread(&self, breath: &mut Planes<V, W>) {
        self.sweep_left(breath);
        self.sweep_around(breath);
        self.sweep_around(breath);
    }

    /// The mask of lanes where no link leads from breath to a point without it.
    #[inline(always)]
    pub(super) fn are_filled(&self, breath: &Planes<V, W>) -> V {
        let across = planes!(|i| (breath[i] ^ breath.right(i)) & self.right[i]);
        planes!(|i| across[i] | ((breath[i] ^ breath.above(i)) & self.up[i])).is_empty()
    }

    /// Up and down by as many rows as there are words, right to the end of each chain, and left by
    /// one point.
    #[inline(always)]
    fn sweep_around(&self, breath: &mut Planes<V, W>) {
        let mut rising = Planes::<V, W>::empty();
        each_word!(|i| {
            let next = (i + 1) % W;
            rising[i] = breath[i] & self.up[i];
            breath[next] = breath[next] | rising.below(next);
        });
        each_word!(|i| {
            // A carry runs the whole length of a chain of links. With bit 0 on the left:
            //   links           1 1 1 1 0
            //   breath          0 1 0 0 0
            //   sum             1 0 0 0 1
            //   sum ^ links     0 1 1 1 1
            let links = self.right[i];
            breath[i] = breath[i] | (links.plus(breath[i] & links) ^ links);
        });
        each_word!(rev | i | breath[i] = breath[i] | (breath.above(i) & self.up[i]));
        self.sweep_left(breath);
    }

    #[inline(always)]
    fn sweep_left(&self, breath: &mut Planes<V, W>) {
        each_word!(|i| breath[i] = breath[i] | (breath.right(i) & self.right[i]));
    }
}
