//! What the threads of one player share, apart from their root statistics.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use gdl::{Error, Totals};

#[derive(Debug, Default)]
pub(crate) struct Signals {
    /// Ends this search and every later one.
    pub(crate) stop: Arc<AtomicBool>,
    /// Ends the current search, because one thread has proven the root or the result is no longer
    /// wanted.
    pub(crate) is_done: AtomicBool,
    report: Mutex<Report>,
}

/// What a search reports apart from its root statistics.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) totals: Option<Totals>,
    /// A limit other than time that ended some thread's search.
    pub(crate) limit: Option<Error>,
}

impl Signals {
    /// Takes the report of the last search, and resets the signals for the next.
    pub(crate) fn reset(&self) -> Report {
        self.is_done.store(false, Relaxed);
        std::mem::take(&mut self.report.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn update_report(&self, write: impl FnOnce(&mut Report)) {
        write(&mut self.report.lock().unwrap_or_else(PoisonError::into_inner));
    }
}
