//! Stones that live even if their owner always passes, by Benson's algorithm (1976).

use crate::{Board, Color, PointSet};

/// What one colour keeps however many moves its opponent makes in a row.
///
/// ```
/// use go_core::{Board, Color};
///
/// let board: Board = ". X . O X
///                     X X X X X
///                     . . . . .
///                     O O O O O
///                     . . . O .".parse()?;
/// let black = board.pass_alive(Color::Black, false);
/// assert_eq!(black.stones.len(), 7);
/// assert_eq!(black.territory.to_string(), "A5 C5 D5");
/// # Ok::<(), go_core::DiagramError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassAlive {
    /// The stones that can never be captured.
    pub stones: PointSet,
    /// The regions that those stones alone enclose, and in which at most one point is not beside
    /// them. The opponent has no room for two eyes there, so any of its stones there are dead.
    pub territory: PointSet,
}

impl PassAlive {
    /// The stones and the territory together.
    pub fn area(&self) -> PointSet {
        self.stones | self.territory
    }
}

impl Board {
    /// The pass-alive stones and territory of `color`.
    ///
    /// An opponent who `may_suicide` can empty a region of its own stones and fill it in another
    /// order, so a few groups are pass-alive only where suicide is forbidden.
    pub fn pass_alive(&self, color: Color, may_suicide: bool) -> PassAlive {
        let own = self.stones(color);
        let stones = self.pass_alive_stones(color, may_suicide);
        if stones.is_empty() {
            return PassAlive { stones, territory: stones };
        }
        let mut territory = !own - (own - stones).neighbors().fill(!own);
        let interior = territory - own.neighbors();
        for region in interior.fill(territory).components() {
            if (region & interior).len() > 1 {
                territory -= region;
            }
        }
        PassAlive { stones, territory }
    }

    /// A region is a connected set of points without `color`'s stones. It is vital to a group if
    /// each of its empty points is a liberty of that group. Groups with fewer than two vital regions
    /// are removed, with the regions that they touch, until nothing changes.
    fn pass_alive_stones(&self, color: Color, may_suicide: bool) -> PointSet {
        let own = self.stones(color);
        let may_be_empty = if may_suicide { !own } else { self.empty_points() };
        let mut regions = !own - (may_be_empty - own.neighbors()).fill(!own);
        let mut alive = own;
        loop {
            let [mut one_vital, mut two_vital] = [PointSet::empty(self.size()); 2];
            for region in regions.components() {
                let spaces = region & may_be_empty;
                // The region can be vital only to groups that touch its first empty point.
                let first = PointSet::from_points(self.size(), spaces.iter().next());
                for group in first.neighbors().fill(alive).components() {
                    if (spaces - group.neighbors()).is_empty() {
                        two_vital |= one_vital & group;
                        one_vital |= group;
                    }
                }
            }
            let discarded = (alive - two_vital).neighbors().fill(regions);
            if two_vital.is_empty() || discarded.is_empty() {
                return two_vital;
            }
            (alive, regions) = (two_vital, regions - discarded);
        }
    }
}

impl PointSet {
    /// The connected parts of the set, in the order of their first points.
    ///
    /// ```
    /// use go_core::Board;
    ///
    /// let board: Board = ". X .
    ///                     X X .
    ///                     . X .".parse()?;
    /// assert!(board.empty_points().components().map(|part| part.len()).eq([1, 3, 1]));
    /// # Ok::<(), go_core::DiagramError>(())
    /// ```
    pub fn components(&self) -> impl Iterator<Item = Self> + use<> {
        let mut rest = *self;
        core::iter::from_fn(move || {
            let part = Self::from_points(rest.size(), [rest.iter().next()?]).fill(rest);
            rest -= part;
            Some(part)
        })
    }
}
