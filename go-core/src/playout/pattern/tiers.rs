//! Sorts the legal moves into tiers, and draws from the most urgent one that has any.

use super::PatternState;
use crate::lanes::{Lanes, Planes, each_word, planes};
use crate::playout::games::Games;
use crate::playout::grid::Grid;
use crate::playout::neighborhood;

// The chance, in percent, that a draw considers each tier. An atari by the last move is ignored more
// often than the rest, since the escape may be a ladder that the playout cannot read.
const LOCAL_ATARI: u64 = 75;
const VITAL_POINT: u64 = 95;
const SHAPE: u64 = 95;
const CAPTURE: u64 = 90;

/// The chance, in percent, that a sacrifice drawn from among all the candidates is deferred.
const DEFER: u64 = 50;

/// A candidate in each lane.
pub(super) struct TierDraw<V, const W: usize> {
    /// One point, or none in the lanes that pass.
    pub(super) stone: Planes<V, W>,
    pub(super) passes: V,
    /// The mask of lanes that play their stone even if it is a sacrifice.
    pub(super) may_sacrifice: V,
}

impl<V: Lanes, const W: usize> Games<V, W> {
    /// `shapes` are the points around the last move that match a 3x3 shape.
    #[inline(always)]
    pub(super) fn draw_from_tiers(
        &mut self,
        grid: &Grid<V, W>,
        shapes: &Planes<V, W>,
    ) -> TierDraw<V, W> {
        let (own, enemy) = (&self.own, &self.enemy);
        let PatternState { atari, last, deferred } = &self.pattern;
        let empty = self.empty_points(grid);
        let capturable = planes!(|i| enemy[i] & atari[i]);
        let gives_liberty = planes!(|i| empty[i] | capturable[i] | (own[i] & !atari[i]));
        let open = neighborhood::outside_eyes(grid, enemy, &empty, &planes!(|i| empty.beside(i)));
        let allowed = planes!(|i| open[i] & gives_liberty.beside(i) & !self.rejected[i]);
        let candidates = planes!(|i| allowed[i] & !deferred[i]);

        let near = planes!(|i| last[i] | last.beside(i));
        let local_atari = near.fill(atari);
        let vital = vital_points(&empty);
        let near_empty = planes!(|i| near[i] & empty[i]);

        let roll = self.random.peek_below(V::splat(100));
        self.random.advance(V::splat(u64::MAX));
        let (mut tier, mut is_urgent) = (candidates, V::splat(0));
        // The tiers come least urgent first. Each that is considered and not empty replaces the choice so far.
        macro_rules! prefer {
            ($percent:expr, |$i:ident| $points:expr) => {
                let points = planes!(|$i| candidates[$i] & $points);
                let takes = roll.less_than(V::splat($percent)) & !points.is_empty();
                tier = planes!(|i| takes.select(points[i], tier[i]));
                is_urgent = is_urgent | takes;
            };
        }
        prefer!(CAPTURE, |i| capturable.beside(i));
        prefer!(SHAPE, |i| shapes[i]);
        prefer!(VITAL_POINT, |i| vital[i] & (near_empty[i] | near_empty.beside(i)));
        prefer!(LOCAL_ATARI, |i| local_atari.beside(i));
        let is_last_resort = tier.is_empty();
        let tier = planes!(|i| tier[i] | (allowed[i] & is_last_resort));

        let (before, count) = tier.ranks();
        let stone = tier.nth(&before, self.random.peek_below(count));
        self.random.advance(V::splat(u64::MAX));
        let may_sacrifice = is_last_resort | (!is_urgent & !roll.less_than(V::splat(DEFER)));
        TierDraw { stone, passes: count.is_zero(), may_sacrifice }
    }
}

/// The vital points of small eye spaces, where a stone decides between one eye and two. Such a point has
/// two or more empty neighbours, and those have no other empty neighbour.
#[inline(always)]
fn vital_points<V: Lanes, const W: usize>(empty: &Planes<V, W>) -> Planes<V, W> {
    let junctions = planes!(|i| empty[i] & empty.twice_beside(i));
    planes!(|i| junctions[i] & !junctions.beside(i))
}
