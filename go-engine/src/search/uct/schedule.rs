//! What a search's threads share: how far it has come, and how large the next round may be.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use go_core::Totals;

use super::load::Load;
use crate::search::Purpose;

/// A round has at most `playouts so far / GROWTH_DIVISOR` playouts, since all its leaves are selected
/// before any result is known.
const GROWTH_DIVISOR: u64 = 32;

/// Beyond its usual leaves, a round grows this many times more slowly.
const LATER_GROWTH_DIVISOR: u64 = 2;

/// The leaves of a first round. They fill the widest vector.
const FIRST_LEAVES: u64 = 16;

/// Until this share of the time has gone, the pace is too uncertain to stop on.
const MIN_SHARE_OF_TIME: f64 = 0.1;

/// When the engine may pass, the pass gets at least `playouts / PASS_DIVISOR`, so that it can be compared.
const PASS_DIVISOR: u64 = 32;

/// While pondering, a round takes at most this long, so that the search stops soon after it is told to.
const PONDER_LATENCY: Duration = Duration::from_millis(20);

/// A thread's next round.
#[derive(Debug, PartialEq)]
pub(super) struct RoundPlan {
    /// The number of its first playout among those of this search.
    pub(super) first: u64,
    pub(super) leaves: u32,
    /// How many of the leaves must begin with a pass.
    pub(super) passes: u32,
    pub(super) playouts_per_leaf: u32,
}

pub(super) struct Schedule {
    /// The totals behind each edge of the root.
    pub(super) by_edge: Vec<Totals>,
    /// How many of those playouts came with the reused tree.
    pub(super) reused: u64,
    pub(super) purpose: Purpose,
    pub(super) limit: u64,
    /// How long a round takes on a queue, however small it is.
    pub(super) latency: Duration,
    time: Option<Duration>,
    may_pass: bool,
    started: Instant,
    /// The playouts that are done or in flight. An abandoned round leaves them, but its numbers stay used.
    planned: u64,
    next_index: u64,
    done: u64,
    /// When the backend in use began, and what had been done by then.
    pace_from: (Duration, u64),
}

impl Schedule {
    pub(super) fn new(
        by_edge: Vec<Totals>,
        limit: u64,
        time: Option<Duration>,
        may_pass: bool,
        started: Instant,
    ) -> Self {
        let reused = by_edge.iter().map(|totals| totals.playouts).sum();
        Self {
            by_edge,
            reused,
            purpose: Purpose::Move,
            limit,
            time,
            may_pass,
            started,
            latency: Duration::ZERO,
            planned: 0,
            next_index: 0,
            done: 0,
            pace_from: (Duration::ZERO, 0),
        }
    }

    /// The next round for one of `threads`, which is at most `load`, or `None` if the search is over. The first
    /// round is always played.
    pub(super) fn plan_round(&mut self, load: Load, threads: usize) -> Option<RoundPlan> {
        let growth = (self.reused + self.done) / GROWTH_DIVISOR / threads as u64;
        let first_playouts = FIRST_LEAVES * u64::from(load.playouts_per_leaf);
        let mut playouts = growth.max(first_playouts).min(self.limit - self.planned);
        if let Some(time) = self.time {
            let time = time.saturating_sub(self.latency);
            playouts = playouts.min(self.affordable(time, self.started.elapsed(), threads as u64));
        } else if self.purpose == Purpose::Pondering {
            let now = self.started.elapsed();
            playouts = playouts
                .min(self.affordable(now + PONDER_LATENCY, now, threads as u64).max(FIRST_LEAVES));
        }
        let playouts_per_leaf =
            NonZeroU32::new(playouts.min(load.playouts_per_leaf.into()) as u32)?.get();
        let usual = u64::from(load.leaves);
        let batch =
            (growth / LATER_GROWTH_DIVISOR / usual * usual).clamp(usual, load.grown_leaves.into());
        let leaves = (playouts / u64::from(playouts_per_leaf)).min(batch) as u32;
        let (first, is_first) = (self.next_index, self.planned == 0);
        self.planned += u64::from(leaves * playouts_per_leaf);
        self.next_index += u64::from(leaves * playouts_per_leaf);

        let due = if self.may_pass { self.planned.div_ceil(PASS_DIVISOR) } else { 0 };
        let owed = due.saturating_sub(self.by_edge.last().map_or(0, |pass| pass.playouts));
        // The first playout of all is a stone's.
        let most = leaves - u32::from(is_first);
        let passes = owed.div_ceil(playouts_per_leaf.into()).min(most.into()) as u32;
        Some(RoundPlan { first, leaves, passes, playouts_per_leaf })
    }

    /// Cancels a round whose backend has failed.
    pub(super) fn abandon(&mut self, plan: &RoundPlan) {
        self.planned -= u64::from(plan.leaves * plan.playouts_per_leaf);
    }

    /// The spare backend has taken over, so the pace is measured afresh.
    pub(super) fn restart(&mut self) {
        self.latency = Duration::ZERO;
        self.pace_from = (self.started.elapsed(), self.done);
    }

    pub(super) fn record(&mut self, first_moves: impl Iterator<Item = (usize, Totals)>) {
        for (edge, totals) in first_moves {
            self.by_edge[edge] += totals;
            self.done += totals.playouts;
        }
    }

    /// Whether neither the time nor the playouts have run out.
    pub(super) fn is_open(&self) -> bool {
        self.planned < self.limit && self.time.is_none_or(|time| self.started.elapsed() < time)
    }

    /// The most playouts in a thread's next round, which is 0 once the best move cannot change.
    fn affordable(&self, time: Duration, elapsed: Duration, threads: u64) -> u64 {
        let (spent, made) =
            (elapsed.saturating_sub(self.pace_from.0), self.done - self.pace_from.1);
        if made == 0 {
            return if self.planned == 0 || elapsed < time { FIRST_LEAVES } else { 0 };
        }
        let remaining = (made as f64 * time.saturating_sub(elapsed).div_duration_f64(spent)) as u64;
        let is_decided = self.purpose == Purpose::Move
            && elapsed > time.mul_f64(MIN_SHARE_OF_TIME)
            && self.lead() > remaining.saturating_add(self.planned - self.done);
        // A round takes half of its thread's share, in case the machine slows down.
        if is_decided || remaining < FIRST_LEAVES { 0 } else { (remaining / threads / 2).max(1) }
    }

    /// The playouts by which the most searched move leads the next.
    fn lead(&self) -> u64 {
        let (mut best, mut second) = (0, 0);
        for &Totals { playouts, .. } in &self.by_edge {
            (best, second) = (best.max(playouts), second.max(best.min(playouts)));
        }
        best - second
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The next round's size at `millis` of one second, after 1,000 playouts with `best` and `second` on two moves.
    fn affordable(best: u64, second: u64, millis: u64) -> u64 {
        let mut schedule =
            Schedule::new(vec![Totals::default(); 3], u64::MAX, None, false, Instant::now());
        let mut totals = [Totals::default(); 3];
        for (totals, playouts) in totals.iter_mut().zip([second, best, 1000 - best - second]) {
            totals.playouts = playouts;
        }
        schedule.planned = 1000;
        schedule.record(totals.into_iter().enumerate());
        schedule.affordable(Duration::from_secs(1), Duration::from_millis(millis), 1)
    }

    #[test]
    fn it_stops_when_the_second_move_cannot_catch_up_or_time_is_out() {
        assert_eq!(affordable(600, 360, 800), 125);
        assert_eq!(affordable(600, 340, 800), 0);
        assert_eq!(affordable(1000, 0, 490), 520);
        assert_eq!(affordable(1000, 0, 510), 0);
        assert_eq!([affordable(400, 400, 990), affordable(400, 400, 5000)], [0, 0]);
    }

    #[test]
    fn rounds_grow_with_the_tree_and_more_slowly_beyond_the_usual_batch() {
        let leaves_after = |playouts, threads| {
            let mut totals = Totals::default();
            totals.playouts = playouts;
            let mut schedule = Schedule::new(vec![totals], u64::MAX, None, false, Instant::now());
            let load = Load { leaves: 32, grown_leaves: 128, playouts_per_leaf: 1 };
            schedule.plan_round(load, threads).unwrap().leaves
        };
        let on_one = [0, 640, 4095, 4096, 8192, 1 << 30].map(|playouts| leaves_after(playouts, 1));
        assert_eq!(on_one, [16, 20, 32, 64, 128, 128]);
        assert_eq!(leaves_after(8192, 2), 64);
    }

    #[test]
    fn the_pass_gets_its_share_in_rounds_of_any_size() {
        for (batch, playouts_per_leaf) in [(1, 1), (32, 1), (8192, 1), (100, 8)] {
            let mut schedule =
                Schedule::new(vec![Totals::default(); 2], 640_000, None, true, Instant::now());
            while let Some(RoundPlan { leaves, passes, playouts_per_leaf, .. }) = schedule
                .plan_round(Load { leaves: batch, grown_leaves: batch, playouts_per_leaf }, 1)
            {
                let mut totals = [Totals::default(); 2];
                totals[0].playouts = ((leaves - passes) * playouts_per_leaf).into();
                totals[1].playouts = (passes * playouts_per_leaf).into();
                schedule.record(totals.into_iter().enumerate());
            }
            assert!((20_000..20_008).contains(&schedule.by_edge[1].playouts), "{batch}");
        }
    }
}
