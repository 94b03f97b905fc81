//! The root level of a merged search: every worker's newest snapshot.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::{Key, Merged, Rule, Snapshot, Stamp, WorkerId};

/// The newest snapshot of each worker, for one stamp.
///
/// Merging is commutative, associative and idempotent, so snapshots may come late, twice or not at
/// all, as long as each worker's newest does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    stamp: Stamp,
    snapshots: BTreeMap<WorkerId, Snapshot>,
}

/// The error for a snapshot or a level with another stamp, which was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is for another position")]
#[non_exhaustive]
pub struct OtherPosition;

impl Level {
    /// A level without snapshots.
    pub const fn new(stamp: Stamp) -> Self {
        Self { stamp, snapshots: BTreeMap::new() }
    }

    /// The search that it belongs to.
    pub const fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Keeps the snapshot, unless it has a newer one from that worker.
    pub fn insert(&mut self, snapshot: Snapshot) -> Result<(), OtherPosition> {
        if snapshot.stamp != self.stamp {
            return Err(OtherPosition);
        }
        // Whole snapshots are compared, so even two with one number merge the same in any order.
        if self.snapshots.get(&snapshot.worker).is_none_or(|kept| *kept < snapshot) {
            self.snapshots.insert(snapshot.worker, snapshot);
        }
        Ok(())
    }

    /// Inserts all of `other`'s snapshots.
    pub fn merge(&mut self, other: Self) -> Result<(), OtherPosition> {
        if other.stamp != self.stamp {
            return Err(OtherPosition);
        }
        other.snapshots.into_values().try_for_each(|snapshot| self.insert(snapshot))
    }

    /// The snapshots, one for each worker, in the order of their ids.
    pub fn snapshots(&self) -> impl ExactSizeIterator<Item = &Snapshot> + Clone {
        self.snapshots.values()
    }

    /// How many workers have made at least one visit.
    pub fn workers(&self) -> usize {
        self.snapshots().filter(|snapshot| snapshot.visits() > 0).count()
    }

    /// All workers' visits, without their weights.
    pub fn visits(&self) -> u128 {
        self.snapshots().map(Snapshot::visits).sum()
    }

    /// Every move that any worker names, the best first.
    pub fn ranking(&self, rule: Rule) -> Vec<Merged> {
        rule.rank(self.snapshots())
    }

    /// The best move, or `None` if no worker names any.
    pub fn decide(&self, rule: Rule) -> Option<Key> {
        self.ranking(rule).first().map(Merged::key)
    }
}
