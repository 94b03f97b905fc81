//! What workers tell each other while they search.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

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
pub struct Shares {
    stamp: Stamp,
    newest: BTreeMap<WorkerId, Arc<Share>>,
}

impl Shares {
    /// None yet.
    pub const fn new(stamp: Stamp) -> Self {
        Self { stamp, newest: BTreeMap::new() }
    }

    /// Keeps the share, unless it has a newer one from that worker.
    pub fn insert(&mut self, share: impl Into<Arc<Share>>) -> Result<(), OtherPosition> {
        let share = share.into();
        if share.stamp != self.stamp {
            return Err(OtherPosition);
        }
        if self.newest.get(&share.worker).is_none_or(|kept| *kept < share) {
            self.newest.insert(share.worker, share);
        }
        Ok(())
    }

    /// Inserts all of `other`'s shares.
    pub fn merge(&mut self, other: Self) -> Result<(), OtherPosition> {
        if other.stamp != self.stamp {
            return Err(OtherPosition);
        }
        other.newest.into_values().try_for_each(|share| self.insert(share))
    }

    /// The sum of every worker's totals, but for those of `except`.
    pub fn sum(&self, except: Option<WorkerId>) -> TreeTop {
        let mut sum = TreeTop::default();
        let others = self.newest.values().filter(|share| Some(share.worker) != except);
        others.for_each(|share| sum.add(&share.top));
        sum
    }
}
