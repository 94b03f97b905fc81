//! What the threads of one player tell each other, beside their findings.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use gdl::{Error, Totals};

#[derive(Debug, Default)]
pub(crate) struct Signals {
    /// Ends this search and every later one.
    pub(crate) stop: Arc<AtomicBool>,
    /// Ends this search: one thread has its answer.
    pub(crate) is_enough: AtomicBool,
    notes: Mutex<Notes>,
}

/// What a search has met, beside its findings.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub(crate) totals: Option<Totals>,
    /// A limit other than time that ended some thread's search.
    pub(crate) limit: Option<Error>,
}

impl Signals {
    /// Returns the notes of the last search, and is then ready for the next.
    pub(crate) fn reset(&self) -> Notes {
        self.is_enough.store(false, Relaxed);
        std::mem::take(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn note(&self, write: impl FnOnce(&mut Notes)) {
        write(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner));
    }
}
