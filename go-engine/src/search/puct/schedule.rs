//! How many leaves a thread's next batch may have, and when the search ends.

use std::time::{Duration, Instant};

use super::tree::{ROOT, Tree};
use crate::search::Purpose;

/// A batch starts only if `SAFETY * its expected time` is left, in case the machine slows down.
const SAFETY: f64 = 1.5;

/// Until this share of the time has gone, the pace is too uncertain to stop on.
const MIN_SHARE_OF_TIME: f64 = 0.1;

/// How long an evaluator takes on one size of board.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// A running mean of the time for one leaf.
    per_leaf: Duration,
    /// The quickest batch so far, and how many have been timed.
    quickest: Duration,
    batches: u32,
}

impl Pace {
    pub(super) fn record(&mut self, leaves: usize, elapsed: Duration) {
        let per_leaf = elapsed / leaves as u32;
        // The first batch may include setting up, so the second replaces it.
        let is_early = self.batches < 2;
        self.per_leaf = if is_early { per_leaf } else { (3 * self.per_leaf + per_leaf) / 4 };
        self.quickest = if is_early { elapsed } else { self.quickest.min(elapsed) };
        self.batches = self.batches.saturating_add(1);
    }

    pub(super) fn leaves_in(&self, time: Duration) -> usize {
        time.div_duration_f64(self.per_leaf) as usize
    }

    pub(super) fn is_known(&self) -> bool {
        self.batches >= 2
    }

    /// Whether even one evaluation would take longer than `time`.
    pub(super) fn exceeds(&self, time: Duration) -> bool {
        self.is_known() && self.quickest > time
    }
}

pub(super) struct Schedule {
    pub(super) purpose: Purpose,
    /// The most visits at the root, with those that it came with.
    pub(super) visits: u64,
    pub(super) time: Option<Duration>,
    pub(super) started: Instant,
    pub(super) reused: u64,
    pub(super) batch: usize,
    pub(super) threads: u64,
    pub(super) max_nodes: usize,
}

impl Schedule {
    /// The most leaves that all threads and workers should have in flight.
    pub(super) fn most_in_flight(&self, tree: &Tree) -> u64 {
        let puct = &tree.utility.puct;
        let share =
            if self.time.is_some() { puct.timed_in_flight_share } else { puct.in_flight_share };
        (tree[ROOT].visits as f32 * share) as u64
    }

    /// The most leaves for a batch that starts now. It is 0 when the search is over.
    pub(super) fn batch(&self, tree: &Tree, pace: &Pace) -> usize {
        let visits = tree[ROOT].visits;
        let batch = (self.most_in_flight(tree) / self.threads).clamp(1, self.batch as u64) as usize;
        let Some(time) = self.time else { return batch };
        let elapsed = self.started.elapsed();
        let left = time.saturating_sub(elapsed);
        let to_come = (visits - self.reused) as f64 * left.div_duration_f64(elapsed);
        let is_decided = self.purpose == Purpose::Move
            && elapsed > time.mul_f64(MIN_SHARE_OF_TIME)
            && visits > self.reused + 1
            && tree.lead_of_best() as f64 > to_come + f64::from(tree[ROOT].in_flight);
        if is_decided || left.is_zero() {
            return 0;
        }
        batch.min((left.div_duration_f64(pace.per_leaf) / SAFETY) as usize)
    }

    /// Whether the limits on visits and memory leave room for another leaf, after `in_flight` more visits.
    pub(super) fn has_room(&self, tree: &Tree, in_flight: u64) -> bool {
        tree[ROOT].visits + in_flight < self.visits && tree.nodes.len() < self.max_nodes
    }
}
