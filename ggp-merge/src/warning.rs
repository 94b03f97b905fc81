//! What went wrong without stopping play.

use std::collections::BTreeSet;
use std::string::String;
use std::sync::{Arc, Mutex, PoisonError};

use crate::WorkerId;

/// Something that play goes on without. Each is given once, and again only after it has mended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// The server cannot be used.
    #[error("no cluster at {address} for now: {cause}")]
    #[non_exhaustive]
    Server {
        /// Where it is, without a password.
        address: String,
        /// What happened.
        cause: String,
    },
    /// A worker has ended, or has stopped showing life. Its last snapshot still counts.
    #[error("worker {0} has left, or stopped answering")]
    Left(WorkerId),
    /// A snapshot that is stale, corrupt, of another version, or names an illegal move.
    #[error("left out a snapshot of worker {worker}: {cause}")]
    #[non_exhaustive]
    Snapshot {
        /// Whose it claims to be.
        worker: WorkerId,
        /// What is wrong with it.
        cause: String,
    },
    /// A helper or a worker could not do a task.
    #[error("worker {worker} cannot search: {cause}")]
    #[non_exhaustive]
    Search {
        /// Which one.
        worker: WorkerId,
        /// Why not.
        cause: String,
    },
}

/// What a warning is about: a worker, or else the server.
pub(crate) type Subject = Option<WorkerId>;

type Listener = Arc<dyn Fn(&Warning) + Send + Sync>;

/// Passes on one warning for each spell of trouble. Clones share their memory.
#[derive(Clone, Default)]
pub(crate) struct Warner(Arc<Mutex<Troubles>>);

#[derive(Default)]
struct Troubles {
    subjects: BTreeSet<Subject>,
    warn: Option<Listener>,
}

impl Warner {
    fn troubles(&self) -> std::sync::MutexGuard<'_, Troubles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn send_to(&self, warn: impl Fn(&Warning) + Send + Sync + 'static) {
        self.troubles().warn = Some(Arc::new(warn));
    }

    pub(crate) fn warn(&self, warning: Warning) {
        let subject = match warning {
            Warning::Server { .. } => None,
            Warning::Left(worker)
            | Warning::Snapshot { worker, .. }
            | Warning::Search { worker, .. } => Some(worker),
        };
        let mut troubles = self.troubles();
        let warn = troubles.warn.clone().filter(|_| !troubles.subjects.contains(&subject));
        troubles.subjects.insert(subject);
        drop(troubles);
        warn.inspect(|warn| warn(&warning));
    }

    pub(crate) fn mend(&self, subject: Subject) {
        self.troubles().subjects.remove(&subject);
    }
}
