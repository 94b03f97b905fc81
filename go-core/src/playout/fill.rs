//! The flood fill that finds which stones reach a liberty, for both colours at once.

use super::grid::Grid;
use crate::lanes::{Lanes, Layout, Planes, each_word, planes};

/// The lines of the board along which the fill spreads: those between two enemy stones, and those between two
/// points that are not the enemy's. The second kind also links a friendly stone to an empty point. That does no
/// harm, since such a stone has a liberty, and it makes the links the same wherever the new stone goes.
pub(super) struct Links<V, const W: usize> {
    right: Planes<V, W>,
    up: Planes<V, W>,
}

impl<V: Lanes, const W: usize> Links<V, W> {
    #[inline(always)]
    pub(super) fn new(grid: &Grid<V, W>, enemy: &Planes<V, W>) -> Self {
        Self {
            right: planes!(|i| grid.lines_right[i] & !(enemy[i] ^ enemy.right(i))),
            up: planes!(|i| grid.lines_up[i] & !(enemy[i] ^ enemy.above(i))),
        }
    }

    /// Spreads `reached` by a fixed sequence of sweeps, which may leave the fill incomplete. Any sequence that has
    /// all three sweeps, and ends vertically, plays the same games. These two were found by a search for the fewest
    /// instructions in a playout: with fewer sweeps, more lanes need a second step for one move.
    #[inline(always)]
    pub(super) fn spread(&self, reached: &mut Planes<V, W>) {
        macro_rules! sweep {
            ($($direction:ident)*) => {{ $(self.$direction(reached);)* }};
        }
        if const { W == Layout::SMALL.words } {
            sweep!(vertically left vertically left right left vertically);
        } else {
            sweep!(vertically left right left vertically);
        }
    }

    /// What is left to fill after a [`spread`](Self::spread). Its last sweep has filled each strip from end to end,
    /// so only the links between strips need a look.
    #[inline(always)]
    pub(super) fn unfilled(&self, reached: &Planes<V, W>) -> Unfilled<V> {
        let across = planes!(|i| (reached[i] ^ reached.right(i)) & self.right[i]).strips();
        let (lower, upper) = (reached[W - 1], reached.above(W - 1));
        Unfilled {
            frontier: across.or_and(lower ^ upper, self.up[W - 1]),
            right: planes!(|i| self.right[i] & !reached[i]).strips() | across,
            up: self.up[W - 1] & !(lower & upper),
        }
    }

    /// Spreads into the [strips](Planes::strips) above and below, and then to both ends of each strip. The upward and
    /// the downward chain of instructions overlap.
    #[inline(always)]
    fn vertically(&self, reached: &mut Planes<V, W>) {
        let (top, stride) = (W - 1, Planes::<V, W>::LAYOUT.stride());
        let from_below = (reached[top] & self.up[top]).shift_left(stride);
        reached[top] = reached[top].or_and(reached.above(top), self.up[top]);
        reached[0] = reached[0] | from_below;
        each_word!(|i| if i < top {
            let down = top - 1 - i;
            reached[i + 1] = reached[i + 1].or_and(reached[i], self.up[i]);
            reached[down] = reached[down].or_and(reached[down + 1], self.up[down]);
        });
    }

    /// Spreads left by one point.
    #[inline(always)]
    fn left(&self, reached: &mut Planes<V, W>) {
        each_word!(|i| reached[i] = reached[i].or_and(reached.right(i), self.right[i]));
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

/// The [strips](Planes::strips) in which a fill has more to do.
#[derive(Clone, Copy)]
pub(super) struct Unfilled<V> {
    /// Those from which a link with just one end reached goes right or up. A complete fill has none.
    pub(super) frontier: V,
    /// Those from which a link with an unreached end goes to the strip on the right, and to the one above.
    pub(super) right: V,
    pub(super) up: V,
}

impl<V: Lanes> Unfilled<V> {
    /// Strips in which the fill is known to be complete. They include all of the `asked` ones, or none.
    ///
    /// On a large board some long group is usually still being filled, far from the move. So a second fill, of one
    /// word, spreads from `asked` along the links that are not yet reached. If it ends without meeting the frontier,
    /// nothing can enter its strips any more.
    #[inline(always)]
    pub(super) fn settled<const W: usize>(self, asked: V) -> V {
        let Self { frontier, right, up } = self;
        if const { W == Layout::SMALL.words } {
            return frontier.is_zero();
        }
        let stride = Planes::<V, W>::LAYOUT.stride();
        let (mut strips, mut before) = (asked, asked);
        for _ in 0..2 {
            before = strips;
            strips = strips | (before & right).shift_left(1) | (before & up).shift_left(stride);
            strips =
                strips.or_and(before.shift_right(1), right).or_and(before.shift_right(stride), up);
        }
        frontier.is_zero().or_and(strips, (strips ^ before).or_and(strips, frontier).is_zero())
    }
}
