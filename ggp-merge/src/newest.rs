//! Each worker's newest message of one search, whatever the order in which they come.

use alloc::collections::BTreeMap;

use crate::{OtherPosition, Stamp, WorkerId};

/// A worker's newest message is its greatest. Whole messages are compared, so even two with one
/// sequence number merge the same in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Newest<T> {
    pub(crate) stamp: Stamp,
    by_worker: BTreeMap<WorkerId, T>,
}

impl<T: Ord> Newest<T> {
    pub(crate) const fn new(stamp: Stamp) -> Self {
        Self { stamp, by_worker: BTreeMap::new() }
    }

    pub(crate) fn insert(
        &mut self,
        stamp: Stamp,
        worker: WorkerId,
        message: T,
    ) -> Result<(), OtherPosition> {
        if stamp != self.stamp {
            return Err(OtherPosition);
        }
        if self.by_worker.get(&worker).is_none_or(|kept| *kept < message) {
            self.by_worker.insert(worker, message);
        }
        Ok(())
    }

    pub(crate) fn merge(&mut self, other: Self) -> Result<(), OtherPosition> {
        if other.stamp != self.stamp {
            return Err(OtherPosition);
        }
        let mut messages = other.by_worker.into_iter();
        messages.try_for_each(|(worker, message)| self.insert(other.stamp, worker, message))
    }

    /// In the order of the workers' ids.
    pub(crate) fn messages(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.by_worker.values()
    }
}
