//! What one worker has found at its root.

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

/// A move, named so that every worker agrees, however each numbers its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u64);

impl Key {
    /// The key of a move that is spelt as `text`. It is a 64-bit hash, the same in every release.
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        Self(crate::wire::hash(text.as_ref()))
    }
}

/// The id of one search of one position. Snapshots with different stamps never mix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stamp(pub u64);

/// One searcher: a thread or a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkerId(pub u64);

impl WorkerId {
    /// Lower ids are the coordinator's own threads. A cluster's workers have random ones from here up.
    #[cfg(feature = "std")]
    pub(crate) const FIRST_REMOTE: Self = Self(1 << 32);
}

impl fmt::Display for WorkerId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// How much a worker's visits and its vote count: from 0.001 to 1,000,000, and 1 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Weight(pub(crate) u32);

/// A number that is no [`Weight`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a weight is a number from 0.001 to 1000000")]
#[non_exhaustive]
pub struct WeightError;

impl Weight {
    pub(crate) const THOUSANDTHS: core::ops::RangeInclusive<u32> = 1..=1_000_000_000;

    /// Rounds `weight` to the nearest thousandth.
    pub fn new(weight: f64) -> Result<Self, WeightError> {
        let is_valid = (0.001..=1e6).contains(&weight);
        is_valid.then_some(Self((weight * 1e3 + 0.5) as u32)).ok_or(WeightError)
    }

    /// The weight as a number.
    pub fn get(self) -> f64 {
        f64::from(self.0) / 1e3
    }
}

impl Default for Weight {
    fn default() -> Self {
        Self(1000)
    }
}

impl FromStr for Weight {
    type Err = WeightError;

    fn from_str(text: &str) -> Result<Self, WeightError> {
        Self::new(text.parse().map_err(|_| WeightError)?)
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}

/// A move at the root, with all that a search has found behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Child {
    /// The move.
    pub key: Key,
    /// The playouts, or other samples, that began with it.
    pub visits: u64,
    /// The sum of their rewards to the mover, in any unit that all workers share.
    pub reward: u64,
}

impl Child {
    pub(crate) fn add(&mut self, other: &Self) {
        self.visits = self.visits.saturating_add(other.visits);
        self.reward = self.reward.saturating_add(other.reward);
    }
}

/// Sorts `children` by key, and adds together those with the same one.
pub(crate) fn sorted(mut children: Vec<Child>) -> Vec<Child> {
    children.sort_unstable_by_key(|child| child.key);
    children.dedup_by(|next, kept| (next.key == kept.key).then(|| kept.add(next)).is_some());
    children
}

/// From a key, visits and a reward.
impl From<(u64, u64, u64)> for Child {
    fn from((key, visits, reward): (u64, u64, u64)) -> Self {
        Self { key: Key(key), visits, reward }
    }
}

/// A worker's root at one moment. It holds totals, not increments, so a repeat does no harm.
///
/// Snapshots are ordered by their fields, so a worker's newest snapshot is its greatest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Snapshot {
    /// The search that it belongs to.
    pub stamp: Stamp,
    /// Who made it.
    pub worker: WorkerId,
    /// Greater in each later snapshot of this worker and stamp.
    pub sequence: u64,
    /// Whether the worker has stopped.
    pub is_final: bool,
    /// Whether it stopped because it could not search.
    pub has_failed: bool,
    /// How much it counts.
    pub weight: Weight,
    /// Sorted by key, without duplicates.
    pub(crate) children: Vec<Child>,
}

impl Snapshot {
    /// A snapshot that is not final and has a weight of 1. Children with the same key are added
    /// together, saturating at `u64::MAX`.
    pub fn new(
        stamp: Stamp,
        worker: WorkerId,
        sequence: u64,
        children: impl IntoIterator<Item = Child>,
    ) -> Self {
        let children = sorted(Vec::from_iter(children));
        Self {
            stamp,
            worker,
            sequence,
            is_final: false,
            has_failed: false,
            weight: Weight::default(),
            children,
        }
    }

    /// Its children, in the order of their keys.
    pub fn children(&self) -> &[Child] {
        &self.children
    }

    /// The total visits of its children.
    pub fn visits(&self) -> u128 {
        self.children.iter().map(|child| u128::from(child.visits)).sum()
    }
}
