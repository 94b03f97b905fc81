//! What a coordinator asks of its workers.

use alloc::vec::Vec;
use core::time::Duration;

/// A position to search, and the limits. A search ends at the first of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Task {
    /// The position, in whatever encoding the game chooses.
    pub position: Vec<u8>,
    /// The time left. It is a duration and not a deadline, since machines' clocks differ.
    pub time: Option<Duration>,
    /// The visits that each worker is to make.
    pub visits: Option<u64>,
    /// The seed from which each worker's is derived, since equal seeds would duplicate work.
    pub seed: u64,
}

impl Task {
    /// A task without limits, and with the seed 0.
    pub fn new(position: impl Into<Vec<u8>>) -> Self {
        Self { position: position.into(), time: None, visits: None, seed: 0 }
    }

    /// Sets the time within which the task is to be answered.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Sets the visits that each worker is to make.
    #[must_use]
    pub fn with_visits(self, visits: u64) -> Self {
        Self { visits: Some(visits), ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The task as `worker` gets it. Worker 0, which is the coordinator, keeps the seed.
    #[must_use]
    pub fn for_worker(&self, worker: crate::WorkerId) -> Self {
        // SplitMix64's finaliser maps 0 to 0, and scatters the other ids so that workers' seeds
        // differ even between tasks with nearby seeds.
        let bits = (worker.0 ^ worker.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.clone().with_seed(self.seed ^ bits ^ bits >> 31)
    }
}
