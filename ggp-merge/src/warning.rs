//! What went wrong without stopping play.

use std::collections::BTreeSet;
use std::string::String;
use std::sync::{Arc, Mutex, PoisonError};

use crate::WorkerId;

/// A failure that does not stop play. Each is reported once, and again only if it recurs after a
/// recovery.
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
    /// A worker has ended, or its heartbeat has stopped. Its last snapshot still counts.
    #[error("worker {0} has left, or stopped answering")]
    Left(WorkerId),
    /// A snapshot that is stale, corrupt, of another version, or names an illegal move.
    #[error("left out a snapshot of worker {worker}: {cause}")]
    #[non_exhaustive]
    Snapshot {
        /// The worker that it claims to come from.
        worker: WorkerId,
        /// What is wrong with it.
        cause: String,
    },
    /// A helper or a worker could not do a task.
    #[error("worker {worker} cannot search: {cause}")]
    #[non_exhaustive]
    Search {
        /// The helper or worker.
        worker: WorkerId,
        /// Why it could not.
        cause: String,
    },
}

/// What a warning is about: a worker, or else the server.
pub(crate) type Subject = Option<WorkerId>;

type Listener = Arc<dyn Fn(&Warning) + Send + Sync>;

/// Passes on one warning for each subject until that subject recovers. Clones share their state.
#[derive(Clone, Default)]
pub(crate) struct Warner(Arc<Mutex<ActiveWarnings>>);

#[derive(Default)]
struct ActiveWarnings {
    subjects: BTreeSet<Subject>,
    /// Whether the server's warning is about a refused command, which an answer to another does not end.
    is_refusing: bool,
    warn: Option<Listener>,
}

impl Warner {
    fn active(&self) -> std::sync::MutexGuard<'_, ActiveWarnings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn send_to(&self, warn: impl Fn(&Warning) + Send + Sync + 'static) {
        self.active().warn = Some(Arc::new(warn));
    }

    pub(crate) fn warn(&self, warning: Warning) {
        let subject = match warning {
            Warning::Server { .. } => None,
            Warning::Left(worker)
            | Warning::Snapshot { worker, .. }
            | Warning::Search { worker, .. } => Some(worker),
        };
        let mut active = self.active();
        let warn = active.warn.clone().filter(|_| !active.subjects.contains(&subject));
        active.subjects.insert(subject);
        drop(active);
        warn.inspect(|warn| warn(&warning));
    }

    pub(crate) fn mark_recovered(&self, subject: Subject) {
        let mut active = self.active();
        active.subjects.remove(&subject);
        active.is_refusing &= subject.is_some();
    }
}

#[cfg(feature = "cluster")]
impl Warner {
    /// Notes why the server has failed during a task. An `error` with a code is a refusal, and any
    /// other is a lost connection.
    pub(crate) fn mark_task_failed(&self, error: &redis::RedisError) {
        self.active().is_refusing |= error.code().is_some();
    }

    /// The server has answered a command. That is a recovery, unless it has refused one of a task's.
    pub(crate) fn mark_reachable(&self) {
        let mut active = self.active();
        if !active.is_refusing {
            active.subjects.remove(&None);
        }
    }
}
