//! What workers tell each other while they search.

use alloc::sync::Arc;

use crate::newest::Newest;
use crate::{OtherPosition, Stamp, TreeTop, WorkerId};

/// The top of one worker's tree at one moment. It holds that worker's own totals, and not increments.
///
/// Shares are ordered by their fields, so a worker's newest share is its greatest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Share {
    /// The search that it belongs to.
    pub stamp: Stamp,
    /// Who made it.
    pub worker: WorkerId,
    /// Greater in each later share of this worker and stamp.
    pub sequence: u64,
    /// Its totals.
    pub top: TreeTop,
}

impl Share {
    /// A share with these fields.
    pub fn new(stamp: Stamp, worker: WorkerId, sequence: u64, top: TreeTop) -> Self {
        Self { stamp, worker, sequence, top }
    }
}

/// The newest share of each worker, for one stamp. A clone copies no tree.
///
/// Merging is commutative, associative and idempotent, so shares may come late, twice or not at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shares(Newest<Arc<Share>>);

impl Shares {
    /// An empty set, for the search with this stamp.
    pub const fn new(stamp: Stamp) -> Self {
        Self(Newest::new(stamp))
    }

    /// Keeps the share, unless it has a newer one from that worker.
    pub fn insert(&mut self, share: impl Into<Arc<Share>>) -> Result<(), OtherPosition> {
        let share = share.into();
        self.0.insert(share.stamp, share.worker, share)
    }

    /// Inserts all of `other`'s shares.
    pub fn merge(&mut self, other: Self) -> Result<(), OtherPosition> {
        self.0.merge(other.0)
    }

    /// The sum of every worker's totals, but for those of `except`.
    pub fn sum(&self, except: Option<WorkerId>) -> TreeTop {
        let mut sum = TreeTop::default();
        let others = self.0.messages().filter(|share| Some(share.worker) != except);
        others.for_each(|share| sum.add(&share.top));
        sum
    }
}
