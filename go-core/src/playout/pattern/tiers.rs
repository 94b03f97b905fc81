//! Sorts the legal moves into tiers, and draws from the most urgent one that has any.

use super::Tactics;
use crate::lanes::{Lanes, Planes, each_word, planes};
use crate::playout::grid::Grid;
use crate::playout::step::Games;
use crate::playout::survey;

// How often in 100 draws each tier is looked at. A fight is left now and then, since an escape may be a
// ladder that the playout cannot read.
const FIGHT: u64 = 75;
const VITAL_POINT: u64 = 95;
const SHAPE: u64 = 95;
const CAPTURE: u64 = 90;

/// How often in 100 draws a sacrifice is put off, when it is drawn from among all the moves.
const PUT_OFF: u64 = 50;

/// A candidate in each lane.
pub(super) struct Draw<V, const W: usize> {
    /// One point, or none in the lanes that pass.
    pub(super) stone: Planes<V, W>,
    pub(super) passes: V,
    /// The mask of lanes that play their stone even if it is a sacrifice.
    pub(super) may_sacrifice: V,
}

impl<V: Lanes, const W: usize> Games<V, W> {
    /// `shapes` are the points around the last move that fit one.
    #[inline(always)]
    pub(super) fn draw_from_tiers(
        &mut self,
        grid: &Grid<V, W>,
        shapes: &Planes<V, W>,
    ) -> Draw<V, W> {
        let (own, enemy) = (&self.own, &self.enemy);
        let Tactics { atari, last, put_off } = &self.tactics;
        let empty = self.empty_points(grid);
        let prey = planes!(|i| enemy[i] & atari[i]);
        let breath = planes!(|i| empty[i] | prey[i] | (own[i] & !atari[i]));
        let open = survey::outside_eyes(grid, own, enemy, &empty);
        let allowed = planes!(|i| open[i] & breath.beside(i) & !self.refused[i]);
        let fresh = planes!(|i| allowed[i] & !put_off[i]);

        let near = planes!(|i| last[i] | last.beside(i));
        let fight = near.fill(atari);
        let vital = vital_points(&empty);
        let near_empty = planes!(|i| near[i] & empty[i]);

        let roll = self.random.peek_below(V::splat(100));
        self.random.advance(V::splat(u64::MAX));
        let (mut tier, mut is_urgent) = (fresh, V::splat(0));
        // From the least urgent tier up, each takes the place of those before it.
        macro_rules! prefer {
            ($percent:expr, |$i:ident| $points:expr) => {
                let points = planes!(|$i| fresh[$i] & $points);
                let takes = roll.less_than(V::splat($percent)) & !points.is_empty();
                tier = planes!(|i| takes.select(points[i], tier[i]));
                is_urgent = is_urgent | takes;
            };
        }
        prefer!(CAPTURE, |i| prey.beside(i));
        prefer!(SHAPE, |i| shapes[i]);
        prefer!(VITAL_POINT, |i| vital[i] & (near_empty[i] | near_empty.beside(i)));
        prefer!(FIGHT, |i| fight.beside(i));
        let is_last_resort = tier.is_empty();
        let tier = planes!(|i| tier[i] | (allowed[i] & is_last_resort));

        let (before, count) = tier.ranks();
        let stone = tier.nth(&before, self.random.peek_below(count));
        self.random.advance(V::splat(u64::MAX));
        let may_sacrifice = is_last_resort | (!is_urgent & !roll.less_than(V::splat(PUT_OFF)));
        Draw { stone, passes: count.is_zero(), may_sacrifice }
    }
}

/// The middle of each empty region that is a point with two or more dead ends beside it. A stone there
/// decides between one eye and two.
#[inline(always)]
fn vital_points<V: Lanes, const W: usize>(empty: &Planes<V, W>) -> Planes<V, W> {
    let forks = planes!(|i| empty[i] & empty.twice_beside(i));
    planes!(|i| forks[i] & !forks.beside(i))
}
