//! The root level of a merged search: every worker's newest snapshot.

use alloc::vec::Vec;

use crate::newest::Newest;
use crate::{Key, Merged, Rule, Snapshot, Stamp};

/// The newest snapshot of each worker, for one stamp.
///
/// Merging is commutative, associative and idempotent, so snapshots may come late, twice or not at
/// all, as long as each worker's newest does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level(Newest<Snapshot>);

/// The error for a snapshot or a level with another stamp, which was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is for another position")]
#[non_exhaustive]
pub struct OtherPosition;

impl Level {
    /// A level without snapshots.
    pub const fn new(stamp: Stamp) -> Self {
        Self(Newest::new(stamp))
    }

    /// The search that it belongs to.
    pub const fn stamp(&self) -> Stamp {
        self.0.stamp
    }

    /// Keeps the snapshot, unless it has a newer one from that worker.
    pub fn insert(&mut self, snapshot: Snapshot) -> Result<(), OtherPosition> {
        self.0.insert(snapshot.stamp, snapshot.worker, snapshot)
    }

    /// Inserts all of `other`'s snapshots.
    pub fn merge(&mut self, other: Self) -> Result<(), OtherPosition> {
        self.0.merge(other.0)
    }

    /// The snapshots, one for each worker, in the order of their ids.
    pub fn snapshots(&self) -> impl ExactSizeIterator<Item = &Snapshot> + Clone {
        self.0.messages()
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
