//! Matches the shapes around one stone, in a 5x5 window that fits a single word.

use crate::lanes::{Lanes, Planes, each_word, planes};
use crate::shapes::Surroundings;

const SIDE: u32 = 5;

/// Where one stone lies in each lane.
pub(super) struct Window<V, const W: usize> {
    /// For each word, the mask of lanes whose stone lies in that word.
    is_in: Planes<V, W>,
    /// `(row << lead) >> skip` brings the window's left column to bit 0.
    lead: V,
    skip: V,
}

impl<V: Lanes, const W: usize> Window<V, W> {
    /// The window around `stone`, which is one point or none.
    #[inline(always)]
    pub(super) fn around(stone: &Planes<V, W>) -> Self {
        let mut bit = V::splat(0);
        each_word!(|i| bit = bit | stone[i]);
        let (place, margin) = ((bit.minus(V::splat(1)) & !bit.is_zero()).ones(), V::splat(2));
        let is_low = place.less_than(margin);
        Self {
            is_in: planes!(|i| !stone[i].is_zero()),
            lead: margin.minus(place) & is_low,
            skip: place.minus(margin) & !is_low,
        }
    }

    /// The neighbourhoods of the eight points around the stone. The low half of a word has the mover as X, and the
    /// high half has it as O.
    #[inline(always)]
    pub(super) fn surroundings(
        &self,
        own: &Planes<V, W>,
        enemy: &Planes<V, W>,
        empty: &Planes<V, W>,
    ) -> Surroundings<V> {
        // Two sets tell all four kinds of point apart, since those off the board are in neither.
        let not_enemy = self.extract(&planes!(|i| own[i] | empty[i]));
        let not_own = self.extract(&planes!(|i| enemy[i] | empty[i]));
        let (own, enemy, empty) = (not_enemy & !not_own, not_own & !not_enemy, not_own & not_enemy);
        Surroundings {
            x: surroundings(own, enemy),
            o: surroundings(enemy, own),
            empty: surroundings(empty, empty),
        }
    }

    /// The points around the stone that fit a shape, given their [`surroundings`](Self::surroundings).
    #[inline(always)]
    pub(super) fn shapes(&self, surroundings: &Surroundings<V>) -> Planes<V, W> {
        let fits = surroundings.fit(V::splat(0xffff));
        self.insert(fits | fits.shift_right(16))
    }

    /// The window's 25 points, row by row.
    #[inline(always)]
    fn extract(&self, set: &Planes<V, W>) -> V {
        let mut window = V::splat(0);
        macro_rules! each_row {
            ($($row:literal)*) => {$(
                let mut word = V::splat(0);
                each_word!(|i| word = word | (set.rows_up(i, $row - 2) & self.is_in[i]));
                let row = word.shift_left_by(self.lead).shift_right_by(self.skip);
                window = window | (row & V::splat((1 << SIDE) - 1)).shift_left($row as u32 * SIDE);
            )*};
        }
        each_row!(0 1 2 3 4);
        window
    }

    /// Puts the window's inner 3x3 points, which start at bit 0 of `inner`, back on the board.
    #[inline(always)]
    fn insert(&self, inner: V) -> Planes<V, W> {
        let mut set = Planes::<V, W>::empty();
        macro_rules! each_row {
            ($($row:literal)*) => {$(
                let row = (inner.shift_right($row as u32 * SIDE) & V::splat(0b111)).shift_left(1);
                let row = row.shift_left_by(self.skip).shift_right_by(self.lead);
                let level = planes!(|i| row & self.is_in[i]);
                each_word!(|i| set[i] = set[i] | level.rows_up(i, 1 - $row));
            )*};
        }
        each_row!(0 1 2);
        set
    }
}

/// Packs two windows into the low and high halves of a word, and shifts them nine ways. Entry `k` has, at
/// each of the inner 3x3 points, the bit of cell `k` of that point's neighbourhood.
#[inline(always)]
fn surroundings<V: Lanes>(low: V, high: V) -> [V; 9] {
    let three_rows = V::splat((1 << (3 * SIDE)) - 1);
    let a = (low & three_rows) | high.shift_left(16);
    let b = (low.shift_right(SIDE) & three_rows) | high.shift_right(SIDE).shift_left(16);
    let c = low.shift_right(2 * SIDE) | high.shift_right(2 * SIDE).shift_left(16);
    [
        a,
        a.shift_right(1),
        a.shift_right(2),
        b,
        b.shift_right(1),
        b.shift_right(2),
        c,
        c.shift_right(1),
        c.shift_right(2),
    ]
}
