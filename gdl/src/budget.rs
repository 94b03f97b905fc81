//! The time and the memory that a reasoner may use.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use crate::Error;

/// The cap on a budget. Tables index their entries with 32 bits, which this much memory cannot
/// overflow.
const MAX_MEMORY: u64 = 8 << 30;

/// How many steps of work pass between two checks of the clock and the memory.
const STEPS_PER_CHECK: usize = 2048;

/// The limits at which a reasoner gives up. The default is 512 MiB, and no deadline.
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
    /// Sets the deadline, or with `None` removes it.
    #[must_use]
    pub fn with_deadline(self, deadline: impl Into<Option<Instant>>) -> Self {
        Self { deadline: deadline.into(), ..self }
    }

    /// Sets the memory limit, in bytes. A limit above 8 GiB counts as 8 GiB.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes.min(MAX_MEMORY.try_into().unwrap_or(usize::MAX)), ..self }
    }

    /// Sets a flag that any thread can raise to end the work, as a deadline would.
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
pub(crate) struct StepCounter(usize);

impl StepCounter {
    pub(crate) fn add(&mut self, steps: usize) {
        self.0 += steps;
    }

    /// Whether the budget should be checked, after this many more steps.
    pub(crate) fn is_due(&mut self, steps: usize) -> bool {
        self.0 += steps;
        let is_due = self.0 >= STEPS_PER_CHECK;
        if is_due {
            self.0 = 0;
        }
        is_due
    }
}

/// The bytes that a vector has allocated.
pub(crate) fn bytes_of<T>(vector: &Vec<T>) -> usize {
    vector.capacity() * size_of::<T>()
}

/// The bytes that a hash table with this capacity has allocated, at a load factor of 7/8.
pub(crate) fn bytes_of_table<Entry>(capacity: usize) -> usize {
    capacity / 7 * 8 * (size_of::<Entry>() + 1)
}
