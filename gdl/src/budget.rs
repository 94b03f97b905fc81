//! The time and the memory that a reasoner may use.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use crate::Error;

/// Tables count their entries in 32 bits, which this much memory cannot overflow.
const MOST_MEMORY: u64 = 8 << 30;

/// The small steps between two looks at the clock and the memory.
const STEPS: usize = 2048;

/// When to give up. The default is 512 MiB, and no deadline.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    memory: usize,
    stop: Option<Arc<AtomicBool>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { deadline: None, memory: 512 << 20, stop: None }
    }
}

impl Budget {
    /// The same, until `deadline` if there is one.
    #[must_use]
    pub fn with_deadline(self, deadline: impl Into<Option<Instant>>) -> Self {
        Self { deadline: deadline.into(), ..self }
    }

    /// The same, with this many bytes, of which at most 8 GiB are used.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes.min(MOST_MEMORY.try_into().unwrap_or(usize::MAX)), ..self }
    }

    /// The same, until some thread sets `stop`.
    #[must_use]
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// Whether the deadline has passed or the flag is set.
    pub fn is_out_of_time(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(crate) fn memory(&self) -> usize {
        self.memory
    }

    pub(crate) fn check(&self, bytes: usize) -> Result<(), Error> {
        match () {
            () if bytes > self.memory => Err(Error::Memory(self.memory)),
            () if self.is_out_of_time() => Err(Error::Time),
            () => Ok(()),
        }
    }
}

/// Counts steps, so that a hot loop seldom reads the clock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pace(usize);

impl Pace {
    pub(crate) fn add(&mut self, steps: usize) {
        self.0 += steps;
    }

    /// Whether the budget should be checked, after this many more steps.
    pub(crate) fn is_due(&mut self, steps: usize) -> bool {
        self.0 += steps;
        let is_due = self.0 >= STEPS;
        if is_due {
            self.0 = 0;
        }
        is_due
    }
}

/// What a vector has allocated.
pub(crate) fn bytes_of<T>(vector: &Vec<T>) -> usize {
    vector.capacity() * size_of::<T>()
}

/// What a hash table with this capacity has allocated, at a load of seven eighths.
pub(crate) fn bytes_of_table<Entry>(capacity: usize) -> usize {
    capacity / 7 * 8 * (size_of::<Entry>() + 1)
}
