//! One step of the `Pattern` policy in every lane.
//!
//! The lanes keep track of which stones are in atari. Captures and legal moves follow directly from that,
//! so a candidate can fail only by being a self-atari.

mod atari;
mod placed;
mod tiers;
mod window;

pub(super) use atari::stones_in_atari;
pub(super) use placed::Placed;

use super::games::Games;
use super::grid::Grid;
use super::packed::PackedPosition;
use crate::lanes::{Lanes, Planes, Words, each_word, planes};
use tiers::TierDraw;
use window::Window;

/// Gives a part of the step a function of its own, which the optimiser may inline again. Without the
/// optimiser, the whole step's vectors in one frame would overflow a thread's stack.
macro_rules! outlined {
    ($part:expr) => {
        if const { V::COUNT == 1 } {
            $part
        } else {
            let mut result = None;
            V::enter(
                #[inline(always)]
                || result = Some($part),
            );
            result.expect("`enter` calls its work")
        }
    };
}

/// What the policy remembers beside the stones.
#[derive(Clone, Copy)]
pub(super) struct PatternState<V, const W: usize> {
    /// The stones of both colours whose groups have one liberty.
    atari: Planes<V, W>,
    /// The last move, unless it was a pass.
    last: Planes<V, W>,
    /// The sacrifices deferred in this turn.
    deferred: Planes<V, W>,
}

impl<V: Lanes, const W: usize> PatternState<V, W> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { atari: Planes::empty(), last: Planes::empty(), deferred: Planes::empty() }
    }

    #[inline(always)]
    pub(super) fn start(&mut self, lane: usize, start: &PackedPosition) {
        self.atari.set_lane(lane, &start.atari);
        self.last.set_lane(lane, &start.last);
        self.deferred.set_lane(lane, &Words::default());
    }
}

impl<V: Lanes, const W: usize> Games<V, W> {
    /// Draws a candidate in each lane, and plays, defers or rejects it. Returns the mask of lanes whose
    /// game has just ended.
    #[inline(always)]
    pub(super) fn pattern_step(&mut self, grid: &Grid<V, W>, records_first_plays: bool) -> V {
        let window = Window::around(&self.pattern.last);
        let surroundings =
            outlined!(window.surroundings(&self.own, &self.enemy, &self.empty_points(grid)));
        let shapes = outlined!(window.shapes(&surroundings));
        let draw = outlined!(self.draw_from_tiers(grid, &shapes));
        outlined!(self.try_stone(draw, grid, records_first_plays))
    }

    #[inline(always)]
    fn try_stone(
        &mut self,
        draw: TierDraw<V, W>,
        grid: &Grid<V, W>,
        records_first_plays: bool,
    ) -> V {
        let TierDraw { stone, passes, may_sacrifice } = draw;
        let PatternState { atari, last, deferred } = self.pattern;

        let Placed { own_after, enemy_after, captured, own_touched, new_atari, own_in_atari } =
            Placed::new(grid, &stone, &self.own, &self.enemy, &atari);

        let is_self_atari = !own_in_atari.is_empty() & captured.is_empty();
        let (mut rejects, mut defers) = (V::splat(0), V::splat(0));
        if is_self_atari.to_bits() != 0 {
            let safe_enemies = planes!(|i| enemy_after[i] & !(atari[i] | new_atari[i]));
            let kills = atari::is_sacrifice(&own_in_atari, &safe_enemies);
            (rejects, defers) = (is_self_atari & !kills, is_self_atari & kills & !may_sacrifice);
        }
        let moves = !(rejects | defers);
        let ko =
            own_in_atari.is_at_most_one() & !own_in_atari.is_empty() & captured.is_at_most_one();

        if records_first_plays {
            self.record_first_play(&stone, moves);
        }
        each_word!(|i| {
            self.own[i] = moves.select(enemy_after[i], self.own[i]);
            self.enemy[i] = moves.select(own_after[i], self.enemy[i]);
            self.rejected[i] =
                moves.select(captured[i] & ko, self.rejected[i] | (stone[i] & rejects));
            let old_atari = atari[i] ^ captured[i] ^ own_touched[i];
            self.pattern.atari[i] = moves.select(old_atari | new_atari[i], atari[i]);
            self.pattern.last[i] = moves.select(stone[i], last[i]);
            self.pattern.deferred[i] = (deferred[i] | stone[i]) & !moves;
        });
        self.count_move(moves, passes)
    }
}
