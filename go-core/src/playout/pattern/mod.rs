//! One step of the `Pattern` policy in every lane.
//!
//! The lanes keep track of which stones are in atari. That shows captures and legal moves outright, so
//! a candidate can fail only by being a self-atari.

mod atari;
mod tiers;
mod window;

pub(super) use atari::survey as stones_in_atari;

use super::grid::Grid;
use super::packed::PackedPosition;
use super::step::Games;
use crate::lanes::{Lanes, Planes, Words, each_word, planes};
use tiers::Draw;
use window::Window;

/// Gives a part of the step a function of its own, which the optimiser may inline again. Without the
/// optimiser, the whole step's vectors in one frame would overflow a thread's stack.
macro_rules! apart {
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
pub(super) struct Tactics<V, const W: usize> {
    /// The stones of both colours whose groups have one liberty.
    atari: Planes<V, W>,
    /// The last move, unless it was a pass.
    last: Planes<V, W>,
    /// The sacrifices put off in this turn.
    put_off: Planes<V, W>,
}

impl<V: Lanes, const W: usize> Tactics<V, W> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { atari: Planes::empty(), last: Planes::empty(), put_off: Planes::empty() }
    }

    #[inline(always)]
    pub(super) fn start(&mut self, lane: usize, start: &PackedPosition) {
        self.atari.set_lane(lane, &start.atari);
        self.last.set_lane(lane, &start.last);
        self.put_off.set_lane(lane, &Words::default());
    }
}

impl<V: Lanes, const W: usize> Games<V, W> {
    /// Draws a candidate in each lane, and plays it or strikes it off. Returns the mask of lanes whose
    /// game has just ended.
    #[inline(always)]
    pub(super) fn pattern_step(&mut self, grid: &Grid<V, W>, records_first_plays: bool) -> V {
        let shapes = apart!(Window::around(&self.tactics.last).shapes(
            &self.own,
            &self.enemy,
            &self.empty_points(grid)
        ));
        let draw = apart!(self.draw_from_tiers(grid, &shapes));
        apart!(self.try_stone(draw, grid, records_first_plays))
    }

    #[inline(always)]
    fn try_stone(&mut self, draw: Draw<V, W>, grid: &Grid<V, W>, records_first_plays: bool) -> V {
        let Draw { stone, passes, may_sacrifice } = draw;
        let Tactics { atari, last, put_off } = self.tactics;

        let near = planes!(|i| stone.beside(i));
        let captured = near.fill(&planes!(|i| self.enemy[i] & atari[i]));
        let joined = planes!(|i| self.own[i] | stone[i]);
        let left = planes!(|i| self.enemy[i] ^ captured[i]);
        let empty = planes!(|i| grid.points[i] ^ joined[i] ^ left[i]);

        // Groups change only if they touch the stone, or the stones that it takes.
        let relieved = planes!(|i| near[i] | captured.beside(i));
        let relieved = relieved.fill(&planes!(|i| self.own[i] & atari[i]));
        let safe = atari::plainly_safe(&joined, &left, &empty);
        let (unsure, suspects) =
            (planes!(|i| stone[i] & !safe[i]), planes!(|i| near[i] & left[i] & !safe[i]));
        let short = atari::short_of_liberties((&unsure, &joined), (&suspects, &left), &empty);
        let given = planes!(|i| short[i] & joined[i]);

        let is_self_atari = !given.is_empty() & captured.is_empty();
        let (mut refuses, mut puts_off) = (V::splat(0), V::splat(0));
        if is_self_atari.to_bits() != 0 {
            let unhurt = planes!(|i| left[i] & !(atari[i] | short[i]));
            let kills = atari::is_sacrifice(&given, &unhurt);
            (refuses, puts_off) = (is_self_atari & !kills, is_self_atari & kills & !may_sacrifice);
        }
        let moves = !(refuses | puts_off);
        let ko = given.is_at_most_one() & !given.is_empty() & captured.is_at_most_one();

        if records_first_plays {
            self.record_first_play(&stone, moves);
        }
        each_word!(|i| {
            self.own[i] = moves.select(left[i], self.own[i]);
            self.enemy[i] = moves.select(joined[i], self.enemy[i]);
            self.refused[i] =
                moves.select(captured[i] & ko, self.refused[i] | (stone[i] & refuses));
            let still = atari[i] ^ captured[i] ^ relieved[i];
            self.tactics.atari[i] = moves.select(still | short[i], atari[i]);
            self.tactics.last[i] = moves.select(stone[i], last[i]);
            self.tactics.put_off[i] = (put_off[i] | stone[i]) & !moves;
        });
        self.count_move(moves, passes)
    }
}
