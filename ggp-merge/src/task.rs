//! What a coordinator asks of its workers.

use alloc::vec::Vec;
use core::time::Duration;

/// A position to search, and the limits. A search ends at the first of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Task {
    /// In whatever form the game likes.
    pub position: Vec<u8>,
    /// The time left. It is a duration, since clocks differ.
    pub time: Option<Duration>,
    /// The visits that each worker is to make.
    pub visits: Option<u64>,
    /// Each worker gets its own from this, since equal seeds would do equal work.
    pub seed: u64,
}

impl Task {
    /// One without limits, and with the seed 0.
    pub fn new(position: impl Into<Vec<u8>>) -> Self {
        Self { position: position.into(), time: None, visits: None, seed: 0 }
    }

    /// The same, to be answered within `time`.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// The same, with `visits` for each worker.
    #[must_use]
    pub fn with_visits(self, visits: u64) -> Self {
        Self { visits: Some(visits), ..self }
    }

    /// The same, with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The task as `worker` gets it. Worker 0, which is the coordinator, keeps the seed.
    #[must_use]
    pub fn for_worker(&self, worker: crate::WorkerId) -> Self {
        // SplitMix64's finaliser: a bijection that keeps 0, so that nearby seeds share no worker's.
        let bits = (worker.0 ^ worker.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.clone().with_seed(self.seed ^ bits ^ bits >> 31)
    }
}
